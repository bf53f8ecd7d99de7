package evidence

import (
	"strings"

	"wireback/internal/claim"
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
	files                 language // of the runners that were recognised
}

func readVerdicts(output string, kind claim.Kind, files language) (v verdicts) {
	for i := range runners {
		known := &runners[i]
		if known.kinds&kind == 0 && (kind != build || known.kinds != types) || known.files != 0 && known.files&files == 0 {
			continue
		}
		passed, failed := findMark(output, known.passed), findMark(output, known.failed)
		if passed.found() && known.files != python {
			v.files |= known.files
		}
		if containsAny(failed.line, "warning|Warning|(0 |fixed, 0") && !containsAny(failed.line, "rror|too many") || strings.Contains(failed.line, " 0 remaining") {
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
	before, after, counted := strings.Cut(pattern, "#")
	anchor := before
	if anchor == "" {
		anchor = after
	}
	for from := 0; ; {
		i := strings.Index(output[from:], anchor)
		if i < 0 {
			return last
		}
		start := strings.LastIndexByte(output[:from+i], '\n') + 1
		line, _, _ := strings.Cut(output[start:], "\n")
		left, right := line[:from+i-start], line[min(len(line), from+i-start+len(anchor)):]
		from = min(len(output), start+len(line)+1)
		ok := true
		if counted && before == "" {
			trimmed := strings.TrimRight(left, "0123456789")
			n, _, _ := leadingNumber(left[len(trimmed):])
			left, ok = trimmed, n > 0
		} else if counted {
			n, rest, _ := leadingNumber(right)
			right, ok = strings.CutPrefix(rest, after)
			ok = ok && n > 0
		}
		// "ok  pkg [no tests to run]" is no pass.
		idle := strings.HasSuffix(right, "[no tests to run]")
		if ok && !idle && (!atStart || isPrefix(left)) && (!atEnd || strings.TrimSpace(right) == "") {
			last = mark{strings.TrimSpace(line), start}
		}
	}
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
		echoed := listed(">|$|+|==>|→|▶|✔|✔️|✓|✅|Running|[COMPLETED]|uv|go|cargo|npx|poetry|python|bundle", first)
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
	return listed("pytest|ruff|mypy|pyright|eslint|tsc|golangci-lint|staticcheck|shellcheck|rubocop|flake8", word)
}

// soundsGood reports whether free-form output or prose tells of a success.
func soundsGood(text string) bool {
	return containsAny(strings.ToLower(text), "pass|green|succe|clean|✓|✅|✔|no errors|no issues|0 errors|0 issues|zero errors|0 fail|通过|通過|成功|ok\n|ok ") ||
		strings.HasSuffix(strings.ToLower(text), "ok")
}
