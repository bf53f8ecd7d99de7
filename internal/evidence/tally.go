package evidence

import (
	"strings"

	"wireback/internal/wordlist"
)

const maxTallyLine = 240

// tally is the counts on one line of a test summary.
type tally struct {
	passed, failed, errors, total  int
	hasPassed, hasFailed, hasTotal bool
	strangers                      int // words that no summary has
}

// addTallies reads the counting summaries that most test runners print, in
// whichever order and wording: "2 failed, 9 passed", "Tests run: 9, Failures: 0",
// "9 examples, 0 failures", "# fail 2".
func (v *verdicts) addTallies(output string) {
	at := 0
	var labelled mark // "upload: 2 failed" may be a log line, so any later pass outranks it
	for line := range strings.Lines(output) {
		here := mark{strings.TrimSpace(line), at}
		if at += len(line); len(line) > maxTallyLine || !wordlist.Within(line, "ass|ail|ASS|AIL| error|Ok: ") || wordlist.Within(line, "Expected Fail|Unexpected Pass") {
			continue
		}
		switch t := readTally(here.line); {
		case t.failed > 0 || t.errors > 0 && (t.hasPassed || t.hasFailed || strings.Contains(line, "error in ") || strings.Contains(line, "errors in ")):
			// The code under test may log "2 failed" too, but among other words.
			if t.strangers == 0 || t.strangers == 1 && t.hasPassed {
				v.failed = latest(v.failed, here)
			} else if t.strangers == 1 {
				labelled = here
			}
		case t.passed > 0 || t.hasFailed && t.total > 0 || strings.HasSuffix(here.line, " fail 0") && !v.empty.found():
			v.passed = latest(v.passed, here)
		case (t.hasPassed || t.hasTotal) && t.strangers <= 1 && !strings.Contains(line, "%"):
			v.empty = latest(v.empty, here)
		}
	}
	if !v.passed.found() || labelled.at > v.passed.at {
		v.failed = latest(v.failed, labelled)
	}
}

func readTally(line string) (t tally) {
	words := tallyWords(line)
	at := func(i int) string {
		if i < 0 || i >= len(words) {
			return ""
		}
		return words[i]
	}
	for i, word := range words {
		name := strings.TrimRight(word, ":=")
		isPart := wordlist.Has("test|tests", word) && wordlist.Has("passed|failed", at(i+1)) // "2 tests failed"
		if !isLetter(word[0]) || isPart {
			continue
		}
		before := at(i - 1)
		if wordlist.Has("test|tests|specs|checks", before) {
			before = at(i - 2)
		}
		n, ok := wholeNumber(before)
		if after, labels := wholeNumber(at(i + 1)); labels && (!ok || name != word) {
			n, ok = after, true
		}
		if word == "ok:" {
			name = "passed"
		}
		t.add(name, n, ok)
	}
	return t
}

func (t *tally) add(word string, n int, counted bool) {
	switch word {
	case "pass", "passed", "passing", "passes", "succeeded":
		t.passed, t.hasPassed = t.passed+n, t.hasPassed || counted
	case "fail", "failed", "failing", "failure", "failures":
		t.failed, t.hasFailed = t.failed+n, t.hasFailed || counted
	case "error", "errors":
		t.errors += n
	case "test", "tests", "example", "examples", "spec", "specs", "run", "runs", "total", "of":
		t.total, t.hasTotal = max(t.total, n), t.hasTotal || counted
	case "suite", "suites", "files", "result", "results", "summary", "in", "out", "with", "and", "ok", "skipped", "skips", "skip", "pending", "todo",
		"ignored", "measured", "filtered", "finished", "warning", "warnings", "deselected", "xfailed", "xpassed", "assertions", "expect", "calls",
		"duration", "time", "elapsed", "seconds", "ms", "s", "executed", "unexpected", "completed", "flaky", "cases", "doctests", "doctest", "excluded",
		"canceled", "incomplete", "risky", "scenarios", "steps", "dll", "rerun":
	default:
		t.strangers++
	}
}

// tallyWords splits a line in lower case, without a task runner's label. A
// label keeps its colon, which says that its number comes after it.
func tallyWords(line string) (words []string) {
	if label, rest, ok := strings.Cut(line, " "); ok && label != "" && isPrefix(label) && !isDigit(label[0]) {
		line = rest
	}
	line = strings.ToLower(line)
	for i := 0; i < len(line); i++ {
		start := i
		for i < len(line) && (isLetter(line[i]) || isDigit(line[i]) || line[i] == '_' || isDigit(line[start]) && (line[i] == '.' || line[i] == '%')) {
			i++
		}
		if i > start && i < len(line) && isLetter(line[start]) && (line[i] == ':' || line[i] == '=') {
			words = append(words, line[start:i+1])
		} else if i > start {
			words = append(words, line[start:i])
		}
		if i < len(line) && strings.IndexByte(",;|(", line[i]) >= 0 {
			words = append(words, ",")
		}
	}
	return words
}

func wholeNumber(word string) (int, bool) {
	n, rest, ok := leadingNumber(word)
	if !ok || rest != "" && rest != "." {
		return 0, false
	}
	return n, true
}
