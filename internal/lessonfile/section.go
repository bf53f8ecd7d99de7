package lessonfile

import (
	"slices"
	"strings"
)

// lessons decides what the unit is in a section: the section itself, its
// bullets, or its subsections. A top section is a collection by definition.
func (s *section) lessons(top bool) []Entry {
	id, title := clean(s.text)
	if !top && aboutTheFile().MatchString(title) {
		return nil
	}
	if collection := top && aboutLessons().MatchString(title); id != "" || s.isRecord() && !collection {
		return s.records()
	}
	var below []Entry
	diary := s.isDiary()
	for _, child := range s.children {
		if diary && child.isDated() && !child.isRecord() && len(child.children) == 0 {
			below = append(below, child.whole()...)
		} else {
			below = append(below, child.lessons(false)...)
		}
	}
	if len(s.fields()) > 1 && len(below) == 0 {
		return s.records()
	}
	listed := s.listed(top)
	switch {
	case top && len(below) > 0 && strings.HasSuffix(s.introduction(), ":"):
		return below // the list says how to keep the file
	case !top && len(below) == 0 && s.isOneLesson(title, len(listed)):
		return s.whole()
	}
	return append(listed, below...)
}

// isDiary reports whether most subsections are dated records. The other dated
// ones are then a lesson each too, only told without labels.
func (s *section) isDiary() bool {
	records := 0
	for _, child := range s.children {
		if child.isDated() && child.isRecord() {
			records++
		}
	}
	return records*2 > len(s.children)
}

// isDated reports whether the heading is a date and a title.
func (s *section) isDated() bool {
	_, title := clean(s.text)
	return title != "" && leadingDate().MatchString(s.text) && !notALesson().MatchString(title)
}

// isOneLesson judges a section that has no labelled fields.
func (s *section) isOneLesson(title string, listed int) bool {
	if listed == 0 {
		_, prose := clean(s.prose())
		return prose != "" && !notALesson().MatchString(prose) || len(s.blocks) > 0 && s.blocks[0].kind == code || len(s.blocks) == 0 && (imperative().MatchString(title) || strings.HasSuffix(title, "."))
	}
	if !slices.ContainsFunc(s.blocks, func(b block) bool { return !b.hasBoldLead() && b.kind != code }) && listed > 1 {
		return false
	}
	// A story with a list in it, and not a list with a line to introduce it.
	story := s.blocks[0].kind == paragraph && slices.ContainsFunc(s.blocks[1:], func(b block) bool { return b.kind == paragraph || b.kind == code })
	activity, _, _ := strings.Cut(title, " ") // "Deploying the app to the staging cluster" is a topic
	topic := listed > 1 && strings.HasSuffix(activity, "ing") && !imperative().MatchString(title)
	return statesSomething(title) && !topic || readField(s.text).value != "" || story
}

// isRecord reports whether the section is made of labelled fields.
func (s *section) isRecord() bool {
	labelled := 0
	for _, child := range s.children {
		if child.label().rank != 0 {
			labelled++
		}
	}
	if len(s.children) > 0 {
		return labelled > 1 && labelled*2 >= len(s.children) || labelled == len(s.children) && s.level > 1
	}
	fields := s.fields()
	return len(fields) > 1 && len(fields)*3 > count(s.blocks, item) || len(fields) == 1 && count(s.blocks, item) < 2
}

func count(blocks []block, kind blockKind) (n int) {
	for _, b := range blocks {
		if b.kind == kind {
			n++
		}
	}
	return n
}

// label reads a heading that is only a label, such as "What happened".
func (s *section) label() field {
	if f := readField(s.text); f.value == "" {
		return f
	}
	return field{}
}

func (s *section) fields() []field {
	var fields []field
	for i, b := range s.blocks {
		for _, f := range b.fields() {
			if f.value == "" && i+1 < len(s.blocks) {
				f.value = s.blocks[i+1].text
			} else if items := s.itemsAfter(i); b.kind == paragraph && len(items) > 0 && strings.HasSuffix(f.value, ":") {
				f.value += " " + strings.Join(items, "; ")
			}
			fields = append(fields, f)
		}
	}
	for _, child := range s.children {
		if f := child.label(); f.rank != 0 {
			f.value = child.prose()
			fields = append(fields, f)
		}
	}
	return fields
}

// fields reads the labelled lines of a block, each up to the next.
func (b block) fields() []field {
	var fields []field
	for line := range strings.Lines(b.text) {
		if f := readField(line); f.rank != 0 {
			fields = append(fields, f)
		} else if len(fields) > 0 {
			fields[len(fields)-1].value += line
		}
	}
	return fields
}

// prose is the section's first words, with the list that they lead into.
func (s *section) prose() string {
	for i, b := range s.blocks {
		if b.text == "" {
			continue
		}
		return b.words(s.itemsAfter(i))
	}
	return ""
}

// itemsAfter is the list that block i leads into with a colon.
func (s *section) itemsAfter(i int) (items []string) {
	for _, next := range s.blocks[i+1:] {
		if next.kind != item || !strings.HasSuffix(s.blocks[i].text, ":") {
			break
		}
		items = append(items, next.text)
	}
	return items
}

func (b block) words(following []string) string {
	if items := append(slices.Clone(b.nested), following...); len(items) > 0 && strings.HasSuffix(strings.TrimRight(b.text, "*"), ":") {
		return b.text + " " + strings.Join(items, "; ")
	}
	return b.text
}

// introduction is the paragraph just before the first bullet.
func (s *section) introduction() string {
	if at := slices.IndexFunc(s.blocks, func(b block) bool { return b.kind == item }); at > 0 {
		return s.blocks[at-1].text
	}
	return ""
}

func (s *section) whole() []Entry {
	id, _ := clean(s.text)
	return withID(id, entry(wording(s.text, s.fields(), s.prose()), s.content(), s.line))
}

// records splits a section of fields where its first label comes round again,
// or where a numbered list from earlier in the file carries on.
func (s *section) records() []Entry {
	first := *s
	first.blocks = nil
	parts, resumed := []*section{&first}, &section{}
	opener := ""
	for i, b := range s.blocks {
		if b.number > 1 && b.hasBoldLead() && (i == 0 || s.blocks[i-1].kind != item || len(resumed.blocks) > 0) {
			resumed.blocks = append(resumed.blocks, b)
			continue
		}
		if fields := b.fields(); len(fields) > 0 && opener == "" {
			opener = fields[0].label
		} else if len(fields) > 0 && fields[0].label == opener {
			parts = append(parts, &section{block: block{line: b.line}})
		}
		last := parts[len(parts)-1]
		last.blocks = append(last.blocks, b)
	}
	entries := resumed.listed(false)
	for _, part := range parts {
		entries = append(entries, part.whole()...)
	}
	return entries
}

// wording picks the words that best state a lesson told at length.
func wording(heading string, fields []field, prose string) string {
	_, title := clean(heading)
	var best field
	for _, f := range fields {
		if _, f.value = clean(f.value); f.rank > best.rank && f.value != "" {
			best = f
		}
	}
	_, prose = clean(prose)
	switch {
	case imperative().MatchString(title) && statesSomething(title):
		return title
	case best.rank == ruleField:
		return strings.TrimSuffix(best.value, ":")
	case best.rank == remedyField:
		prose = best.value
	case statesSomething(title):
		return title
	}
	if title == "" || prose == "" {
		return title + prose
	}
	return strings.TrimRight(title, ".:") + ": " + strings.TrimSuffix(prose, ":")
}
