package episodic

import (
	"iter"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A section is a heading that counts hits, with the lines below it.
type section struct {
	id       string
	count    int
	gloss    string
	evidence []Evidence
	// countAt spans the heading's digits, and end is after the last line that is not blank.
	countAt [2]int
	end     int
}

// maxCount keeps sums far from overflow.
const maxCount = 1_000_000

func parse(content string) (sections []section) {
	var current *section
	for start, line := range proseLines(content) {
		trimmed := strings.TrimSpace(line)
		if isHeading(trimmed) {
			current = nil
			if found, ok := parseHeading(line); ok {
				found.countAt[0] += start
				found.countAt[1] += start
				found.end = start + len(line)
				sections = append(sections, found)
				current = &sections[len(sections)-1]
			}
			continue
		}
		if current == nil || trimmed == "" {
			continue
		}
		current.end = start + len(line)
		if evidence, ok := parseEvidence(trimmed); ok {
			current.evidence = append(current.evidence, evidence)
		} else if current.gloss == "" && len(current.evidence) == 0 && isSentence(trimmed) {
			current.gloss = strings.TrimPrefix(trimmed, `\`)
		}
	}
	return sections
}

// proseLines yields the offset and text of each line outside code fences.
func proseLines(content string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start, fence := 0, ""
		for line := range strings.Lines(content) {
			before := fence
			if fence = fenceAfter(line, fence); before == "" && fence == "" && !yield(start, line) {
				return
			}
			start += len(line)
		}
	}
}

// fenceAfter returns the marker of the fence that is open after a line.
func fenceAfter(line, open string) string {
	line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return open
	}
	rest := strings.TrimLeft(line, line[:1])
	marker := line[:len(line)-len(rest)]
	switch {
	case open == "" && !strings.Contains(rest, "`"):
		return marker
	case rest == "" && strings.HasPrefix(marker, open):
		return ""
	}
	return open
}

func isHeading(trimmed string) bool {
	return strings.HasPrefix(strings.TrimPrefix(trimmed, "\ufeff"), "#")
}

// isSentence tells a gloss from the lists, tables and rules that other programs put there.
func isSentence(trimmed string) bool {
	return !strings.ContainsAny(trimmed[:1], "-|<>") && !strings.HasPrefix(trimmed, "* ")
}

// parseHeading reads "### L03 · 8 hit(s)" with any punctuation between the parts.
func parseHeading(line string) (section, bool) {
	id, rest := cutID(line)
	rest = strings.TrimLeftFunc(rest, isPunctuation)
	unit := strings.TrimLeft(rest, "0123456789,")
	digits := rest[:len(rest)-len(unit)]
	count, err := strconv.Atoi(strings.ReplaceAll(digits, ",", ""))
	word, _ := cutID(unit)
	if word = strings.ToLower(word); err != nil || count > maxCount || word != "hit" && word != "hits" {
		return section{}, false
	}
	at := len(line) - len(rest)
	return section{id: ID(id), count: count, countAt: [2]int{at, at + len(digits)}}, !isSummary(line, id)
}

// isSummary tells the headings that sum up other ones: "### Total: 9 hits", and
// above that level a title, as in "# 2026-06-17: 9 hits" or "## Monday, 9 hits".
func isSummary(line, id string) bool {
	first, _ := utf8.DecodeRuneInString(id)
	return id == "Total" || id == "TOTAL" || !strings.Contains(line, "###") && !isNumbered(id) && !unicode.IsLower(first)
}

// parseEvidence reads "- 14:02 3f9a1c · what happened <!-- key -->".
func parseEvidence(trimmed string) (Evidence, bool) {
	clock, rest, _ := strings.Cut(strings.TrimPrefix(trimmed, "- "), " ")
	if len(clock) != len("14:02") || clock[2] != ':' || !isDigit(clock[0]) || !isDigit(clock[4]) {
		return Evidence{}, false
	}
	session, what, _ := strings.Cut(rest, " ·")
	what, _, _ = strings.Cut(what, keyOpen)
	return Evidence{Clock: clock, Session: session, Text: strings.TrimSpace(what)}, true
}

// cutID splits off the first word, with the decoration before it.
func cutID(s string) (id, rest string) {
	s = strings.TrimLeftFunc(s, isPunctuation)
	rest = strings.TrimLeftFunc(s, isIDRune)
	return strings.TrimRightFunc(s[:len(s)-len(rest)], isPunctuation), rest
}

// ID turns a name into the form in which it is written: one word, and l03 as L03.
func ID(name string) string {
	const longest = 100
	words := strings.FieldsFunc(name, func(r rune) bool { return !isIDRune(r) })
	runes := []rune(strings.Join(words, "-"))
	id := strings.TrimFunc(string(runes[:min(len(runes), longest)]), isPunctuation)
	if isNumbered(id) {
		return strings.ToUpper(id)
	}
	return id
}

// Fold returns the key under which two spellings of an id are equal.
func Fold(id string) string {
	id = strings.ToLower(ID(id))
	if isNumbered(id) {
		return "l" + strings.TrimLeft(id[1:], "0")
	}
	return id
}

// FoldLesson is Fold for the ids of lessons, whose files spell "-" as "_" too.
func FoldLesson(id string) string { return strings.ReplaceAll(Fold(id), "_", "-") }

func isNumbered(id string) bool {
	return len(id) > 1 && (id[0] == 'l' || id[0] == 'L') && strings.Trim(id[1:], "0123456789") == ""
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isPunctuation(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
}

func isIDRune(r rune) bool { return !isPunctuation(r) || r == '-' || r == '_' || r == '.' }
