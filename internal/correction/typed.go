package correction

import (
	"strings"
	"unicode"

	"wireback/internal/wordlist"
)

const (
	// longPrompt is the length in bytes past which a prompt is mostly a document. People put their
	// own words before or after one, so only its first and last paragraphs are read.
	longPrompt = 1500
	// longLine is more than anyone types without a line break.
	longLine = 1200
	// edge is how much of each end of a prompt is looked at, which bounds the work on a huge paste.
	edge = 16 << 10
)

// Typed returns the lines of a prompt that a person seems to have written for the agent, leaving
// out fenced, quoted, indented and tagged blocks, logs, diffs and documents.
func Typed(prompt string) []string {
	if len(prompt) > 2*edge {
		// What is left out may open a fence, so the far end cannot be told from pasted text.
		prompt = prompt[:edge]
		prompt = prompt[:strings.LastIndexByte(prompt, '\n')+1]
	}
	var paragraphs [][]string
	var closer string // ends the block that is being skipped
	size, fresh := 0, true
	for raw := range strings.Lines(strings.TrimSpace(prompt)) {
		line := strings.TrimSpace(raw)
		if closer != "" {
			if strings.Contains(line, closer) {
				closer = ""
			}
			continue
		}
		if isHeading(line) {
			break
		}
		line, closer = cutBlock(line)
		line, introduces := cutIntroduction(line)
		if line == "" || isIndented(raw) || isMachineText(line) {
			fresh = true
			continue
		}
		if fresh {
			paragraphs = append(paragraphs, nil)
		}
		last := &paragraphs[len(paragraphs)-1]
		*last, size, fresh = append(*last, line), size+len(line), false
		if introduces && closer == "" {
			break
		}
	}
	if size > longPrompt && len(paragraphs) > 2 {
		paragraphs = [][]string{paragraphs[0], paragraphs[len(paragraphs)-1]}
	}
	var lines []string
	for _, p := range paragraphs {
		lines = append(lines, p...)
	}
	return lines
}

// cutBlock returns the part of a line before a fence or a tag opens, and the text that will close
// the block if it goes on past this line.
func cutBlock(line string) (before, closer string) {
	for _, fence := range []string{"```", "~~~", `"""`} {
		if before, after, ok := strings.Cut(line, fence); ok {
			if strings.Contains(after, fence) {
				fence = ""
			}
			return strings.TrimSpace(before), fence
		}
	}
	if tag, ok := strings.CutPrefix(line, "<"); ok {
		if end := strings.IndexAny(tag, " >"); end > 0 && unicode.IsLetter(rune(tag[0])) {
			if closer = "</" + tag[:end]; strings.Contains(line, closer) {
				closer = ""
			}
			return "", closer
		}
	}
	return line, ""
}

// cutIntroduction cuts a line at a colon that hands over to someone else's words, as in "the reviewer wrote: …".
func cutIntroduction(line string) (before string, introduces bool) {
	for from := 0; ; {
		i := strings.IndexByte(line[from:], ':')
		if i < 0 {
			return line, false
		}
		from += i + 1
		if from < len(line) && line[from] != ' ' {
			continue
		}
		lead := strings.Fields(strings.ToLower(line[max(0, from-40) : from-1]))
		for _, word := range lead[max(0, len(lead)-2):] {
			if wordlist.HasWord(introducers, word) {
				return line[:from-1], true
			}
		}
	}
}

func isHeading(line string) bool {
	return strings.HasPrefix(line, "#") && strings.HasPrefix(strings.TrimLeft(line, "#"), " ")
}

// isIndented spots text copied from a terminal or an editor. The client's input box does not indent.
func isIndented(raw string) bool {
	return strings.HasPrefix(raw, "  ") || strings.HasPrefix(raw, "\t")
}

// isMachineText spots quotations, prompts, comments, tables, diffs and log lines.
func isMachineText(line string) bool {
	if len(line) > longLine {
		return true
	}
	for _, prefix := range []string{">", "$ ", "+", "|", "//", "/*", "@@", "{", "}", "[", "⏺", "⎿", "●", "│", "❯", "✓", "✗", "⚠"} {
		if strings.HasPrefix(line, prefix) && !strings.HasPrefix(line, "[Image") {
			return true
		}
	}
	first, _, _ := strings.Cut(line, " ")
	if len(first) >= 8 && first[0] >= '0' && first[0] <= '9' && strings.ContainsAny(first, ":-/") {
		return true
	}
	return wordlist.HasWord(logLevels, first) || strings.HasSuffix(line, ";") && strings.ContainsAny(line, "(=") || strings.HasSuffix(line, "{")
}
