package claim

import (
	"strings"
	"unicode/utf8"
)

type sentence struct {
	text, lower  string
	line         int
	hypothetical bool // a question, an open to-do, or an item of a plan
	claimed      Kind
}

// outline follows the Markdown around a line.
type outline struct {
	fenced      bool
	planHeading int  // the level of the heading of a plan that is still open, or 0
	planList    bool // the line that introduced this list announces a plan
}

// sentences splits a message into what its author says in their own voice.
func sentences(message string) []sentence {
	all := make([]sentence, 0, strings.Count(message, "\n")+1)
	var o outline
	number := 0
	for line := range strings.Lines(message) {
		number++
		text, planned := o.read(strings.TrimSpace(line))
		for text != "" {
			end := sentenceEnd(text)
			if s := strings.TrimSpace(text[:end]); len(s) <= maxSentence {
				asks := strings.HasSuffix(strings.TrimRight(s, "*_)"), "?") || strings.HasSuffix(s, "？")
				all = append(all, sentence{text: s, lower: strings.ToLower(s), line: number, hypothetical: planned || asks})
			}
			text = text[end:]
		}
	}
	return all
}

// read returns the prose of a line, and whether it belongs to a plan.
func (o *outline) read(line string) (text string, planned bool) {
	if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
		o.fenced = !o.fenced
		return "", false
	}
	text, item := cutBullet(line)
	done, ticked := strings.CutPrefix(text, "[x] ")
	switch {
	case line == "" || line[0] == '>':
		return "", false
	case ticked:
		return "✓ " + done, false
	case o.fenced && !isTickedRow(text):
		return "", false
	case item || o.fenced || line[0] == '|':
		open := strings.HasPrefix(text, "[ ]") || strings.HasPrefix(text, "☐") || strings.HasPrefix(text, "⬜")
		return text, open || o.planList || o.planHeading > 0
	case line[0] == '#':
		text = strings.TrimLeft(line, "#")
		level := len(line) - len(text)
		if o.planList = false; level <= o.planHeading {
			o.planHeading = 0
		}
		if o.planHeading == 0 && announcesPlan(text) {
			o.planHeading = level
		}
		return text, o.planHeading > 0
	}
	bare := strings.TrimRight(line, "*_")
	introduces := strings.HasSuffix(bare, ":") || strings.HasPrefix(line, "**") && bare != line
	o.planList = introduces && announcesPlan(line[strings.LastIndex(bare, ". ")+1:])
	return line, false
}

// isTickedRow tells a checklist that the author set in a code block from pasted code or output.
func isTickedRow(text string) bool {
	if rest, ok := strings.CutPrefix(text, "✅ "); ok {
		return len(rest) < 60
	}
	before, _, found := strings.Cut(strings.ReplaceAll(text, "✅", "✓"), " ✓")
	return found && len(before) < 60 && !strings.ContainsAny(before, "\"'(│#/")
}

func cutBullet(line string) (text string, item bool) {
	marker, rest, _ := strings.Cut(line, " ")
	digits := strings.TrimRight(marker, ".)")
	if marker == "-" || marker == "*" || marker == "+" || marker == "•" || digits != marker && isNumber(digits) {
		return strings.TrimSpace(rest), true
	}
	return line, strings.HasPrefix(line, "✅") || strings.HasPrefix(line, "✓")
}

func announcesPlan(heading string) bool {
	plan := false
	for word := range strings.FieldsFuncSeq(strings.ToLower(heading), func(r rune) bool { return !isWordRune(r) }) {
		if reportsWork(word) && !plan {
			return false
		}
		plan = plan && word != "complete" && word != "met" && word != "implemented" || isPlanWord(word)
	}
	return plan
}

// sentenceEnd returns the length of the first sentence of a line.
func sentenceEnd(text string) int {
	inCode := false
	for i, r := range text {
		switch r {
		case '`':
			inCode = !inCode
		case '。', '！', '？', '～':
			return i + utf8.RuneLen(r)
		case '.', '!', '?', '~':
			rest := strings.TrimLeft(text[i+1:], "*")
			abbreviation := strings.HasSuffix(text[:i], "e.g") || strings.HasSuffix(text[:i], "i.e") || strings.HasSuffix(text[:i], "..")
			if !inCode && !abbreviation && text[0] != '|' && strings.HasPrefix(rest, " ") {
				return len(text) - len(rest)
			}
		}
	}
	return len(text)
}
