package evidence

import (
	"strings"

	"wireback/internal/claim"
	"wireback/internal/wordlist"
)

// Verdicts stand at the end of an output, and a wrapper's echo at its start.
const (
	keptHead = 2 << 10
	keptTail = 10 << 10
)

// clip keeps the ends of an output, without colours.
func clip(text string) string {
	if len(text) > keptHead+keptTail {
		head, tail := text[:keptHead], text[len(text)-keptTail:]
		text = head[:strings.LastIndexByte(head, '\n')+1] + tail[strings.IndexByte(tail, '\n')+1:]
	}
	if !strings.ContainsAny(text, "\x1b\r") {
		return text
	}
	var b strings.Builder
	for {
		before, after, found := strings.Cut(text, "\x1b[")
		b.WriteString(before)
		if !found {
			return strings.ReplaceAll(strings.ReplaceAll(b.String(), "\r\n", "\n"), "\r", "\n")
		}
		after = strings.TrimLeft(after, "0123456789;?")
		text = after[min(1, len(after)):]
	}
}

// mark is a line of output that gives a verdict. The zero mark is none.
type mark struct {
	line string
	at   int // where the line starts
}

func (m mark) found() bool { return m.line != "" }

func latest(a, b mark) mark {
	if b.found() && (!a.found() || b.at > a.at) {
		return b
	}
	return a
}

// verdicts are the last lines of an output that speak for or against one kind of check.
type verdicts struct {
	passed, failed, empty mark
}

func readVerdicts(output string, kind claim.Kind, files language) (v verdicts) {
	for i := range runners {
		known := &runners[i]
		if known.kinds&kind == 0 && (kind != build || known.kinds != types) || known.files != 0 && known.files&files == 0 {
			continue
		}
		passed, failed := findMark(output, known.passed), findMark(output, known.failed)
		if wordlist.Within(failed.line, ": warning|: note|, 0 remaining") {
			failed = mark{}
		}
		v.passed, v.failed, v.empty = latest(v.passed, passed), latest(v.failed, failed), latest(v.empty, findMark(output, known.empty))
	}
	if kind == tests {
		v.addTallies(output)
	}
	return v
}

// findMark returns the last line that fits one of the patterns, as described for [runner].
func findMark(output, patterns string) (last mark) {
	for pattern := range strings.SplitSeq(patterns, "|") {
		if pattern != "" {
			last = latest(last, findPattern(output, pattern))
		}
	}
	return last
}

func findPattern(output, pattern string) (last mark) {
	pattern, atStart := strings.CutPrefix(pattern, "^")
	pattern, atEnd := strings.CutSuffix(pattern, "$")
	anchor, _, _ := strings.Cut(strings.TrimPrefix(pattern, "#"), "#")
	for from := 0; from < len(output); {
		i := strings.Index(output[from:], anchor)
		if i < 0 {
			break
		}
		start := from + strings.LastIndexByte(output[from:from+i], '\n') + 1
		line, _, _ := strings.Cut(output[start:], "\n")
		left := line[:from+i-start]
		if from = start + len(line) + 1; pattern[0] == '#' {
			left = strings.TrimRight(left, "0123456789")
		}
		right, ok := cutPattern(line[len(left):], pattern)
		idle := strings.HasSuffix(right, "[no tests to run]") // Go says "ok" even then
		if ok && !idle && (!atStart || isPrefix(left)) && (!atEnd || strings.TrimSpace(right) == "") {
			last = mark{strings.TrimSpace(line), start}
		}
	}
	return last
}

// cutPattern matches the start of text, with # for a number above zero.
func cutPattern(text, pattern string) (rest string, ok bool) {
	for {
		literal, more, counted := strings.Cut(pattern, "#")
		if text, ok = strings.CutPrefix(text, literal); !ok || !counted {
			return text, ok
		}
		n, after, _ := leadingNumber(text)
		if n == 0 {
			return text, false
		}
		text, pattern = after, more
	}
}

// languagesSeen guesses from a wrapper's output which code it checked.
func languagesSeen(output string) (seen language) {
	for _, sign := range [...]struct {
		lang  language
		words string
	}{
		{golang, "ok  \t|go test|go build|go vet|golangci|.go:|0 issues."},
		{javascript, "vitest|jest|tsc|eslint|biome|npm |bun |Test Files|Test Suites|.ts|.js"},
		{python, "pytest|ruff|mypy|.py| passed in "},
		{rust, "cargo |test result: |Finished `"},
		{ruby, "rspec|rubocop| examples, "},
	} {
		if wordlist.Within(output, sign.words) {
			seen |= sign.lang
		}
	}
	return seen
}

// isPrefix reports whether text is only indentation, or the label that a task
// runner or a file viewer puts before each line.
func isPrefix(text string) bool {
	text = strings.TrimSpace(text)
	if strings.Trim(text, "0123456789→:") == "" {
		return true
	}
	bracketed := text[0] == '[' && strings.HasSuffix(text, "]")
	return bracketed || strings.HasSuffix(text, ":") && strings.Count(text, ":") > 1 && !strings.Contains(text, " ") && !strings.Contains(text, ".go:")
}

// announced returns the kinds of the commands and hooks that an output names
// as it starts them ("> tsc --noEmit") or ticks them off ("ruff....Passed").
func announced(output string) (kinds claim.Kind) {
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		if _, command, ok := strings.Cut(line, "] $ "); ok {
			line = "$ " + command
		} else if _, command, ok := strings.Cut(line, ": > "); ok {
			line = "> " + command
		}
		first, _, _ := strings.Cut(line, " ")
		echoed := wordlist.Has(">|$|+|==>|→|▶|✔|✔️|✓|✅|Running|[COMPLETED]|uv|go|cargo|npx|poetry|python|bundle", first)
		if echoed || strings.HasSuffix(line, ".Passed") || isToolName(first) {
			for word := range strings.FieldsSeq(strings.ReplaceAll(strings.ToLower(line), "type check", "typecheck")) {
				if !strings.ContainsAny(word, "/@") {
					kinds |= claim.KindOf(word)
				}
			}
		}
	}
	return kinds
}

// isToolName reports whether a line that starts with this word is make's echo of a runner.
func isToolName(word string) bool {
	return wordlist.Has("pytest|ruff|mypy|pyright|eslint|tsc|golangci-lint|staticcheck|shellcheck|rubocop|flake8", word)
}

// soundsGood reports whether free-form output or prose tells of a success.
func soundsGood(text string) bool {
	text = strings.ToLower(text)
	return wordlist.Within(text, "pass|green|succe|clean|✓|✅|✔|no errors|no issues|no warnings|no offenses|0 errors|0 issues|zero errors|0 fail|通过|通過|成功|ok\n|ok ") ||
		strings.HasSuffix(text, "ok")
}

// lastLines returns the last n lines of an output.
func lastLines(output string, n int) string {
	start := len(strings.TrimRight(output, "\n"))
	for ; n > 0 && start > 0; n-- {
		start = strings.LastIndexByte(output[:start], '\n')
	}
	return output[max(0, start):]
}
