package lessonfile

import (
	"slices"
	"strings"
)

// listed returns a lesson for each bullet and table row, and for each
// paragraph that is set off like one by a date, an id or a bold opening.
func (s *section) listed(top bool) []Entry {
	bold := 0
	for _, b := range s.blocks {
		if b.kind == paragraph && b.hasBoldLead() {
			bold++
		}
	}
	boldCounts := len(s.children) == 0 && (top || bold > 1) && count(s.blocks, item) <= bold
	// A bare text file has nothing but its lessons.
	plain := s.level == 0 && len(s.children) == 0 && count(s.blocks, paragraph) == len(s.blocks)

	var entries []Entry
	for _, b := range s.blocks {
		switch {
		case b.kind == row:
			entries = append(entries, b.rowEntry()...)
		case b.kind == code && len(entries) > 0:
			entries[len(entries)-1].Body += "\n\n" + strings.TrimSpace(b.source)
		case b.kind == item, b.kind == paragraph && boldCounts && b.hasBoldLead():
			entries = append(entries, b.entries()...)
		case b.kind == paragraph && (plain || leadingDate().MatchString(b.text) || leadingID().MatchString(b.text)):
			entries = append(entries, b.lineEntries()...)
		}
	}
	return entries
}

func (b block) hasBoldLead() bool { return boldLead().MatchString(b.text) }

func (b block) entries() []Entry {
	_, lead := clean(b.text)
	nested := &section{}
	for _, text := range b.nested {
		nested.blocks = append(nested.blocks, block{kind: item, text: text, source: text, line: b.line})
	}
	const longestTopic = 3
	switch fields := append(b.fields(), nested.fields()...); {
	case len(fields) > 1:
		return entry(wording(lead, fields, ""), b.source, b.line)
	case len(b.nested) > 0 && wordCount(lead) <= longestTopic && !imperative().MatchString(lead+" "):
		return nested.listed(false) // a topic or a date, with its lessons beneath
	}
	words := b.words(nil)
	if m := boldLead().FindStringSubmatch(words); m != nil && strings.HasSuffix(m[1], ".") && wordCount(m[1]) > longestTopic {
		words = m[0] // the rest is its story
	} else if m := closingRule().FindStringSubmatch(strings.ReplaceAll(words, "\n", " ")); m != nil && imperative().MatchString(m[1]) {
		words = m[1]
	}
	return entry(words, b.source, b.line)
}

// lineEntries takes each line for a lesson, unless it carries on a sentence.
func (b block) lineEntries() []Entry {
	var entries []Entry
	lines := strings.Split(b.text, "\n")
	for start, end := 0, 1; end <= len(lines); end++ {
		if end < len(lines) && lines[end] != "" && 'a' <= lines[end][0] && lines[end][0] <= 'z' && !imperative().MatchString(lines[end]) {
			continue
		}
		text := strings.Join(lines[start:end], " ")
		rule := text
		if cells := strings.Split(text, " | "); len(cells) == 3 && leadingDate().MatchString(text) { // date, mistake, rule
			rule = cells[2]
		}
		entries, start = append(entries, entry(rule, text, b.line+start)...), end
	}
	return entries
}

// rowEntry reads a row whose table has a column of lessons, or starts with ids.
func (b block) rowEntry() []Entry {
	id, _ := clean(b.cells[0])
	column, best := -1, contextField
	var body strings.Builder
	for i, cell := range b.cells[:min(len(b.cells), len(b.columns))] {
		body.WriteString("- " + b.columns[i] + ": " + cell + "\n")
		if r := readField(b.columns[i]).rank; r > best && wordCount(cell) > 1 {
			column, best = i, r
		}
	}
	if column < 0 && id != "" {
		column = slices.IndexFunc(b.cells, func(cell string) bool { return wordCount(cell) > 1 })
	}
	if column < 0 {
		return nil
	}
	return withID(id, entry(b.cells[column], body.String(), b.line))
}
