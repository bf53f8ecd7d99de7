// Package lessonfile finds the lessons in the files that people already keep:
// lists of bullets, a heading per lesson, incident records, tables, blocks of
// frontmatter, or one section of a CLAUDE.md.
package lessonfile

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"wireback/internal/memory"
)

// Entry is one lesson found in a file.
type Entry struct {
	ID   string // the file's own id for it, if it has one
	Text string // the rule, on one line
	Body string // all that the file says about it
	Line int
}

// Parse returns the lessons in src. The file's name
// tells a file of lessons from one of general instructions. With a heading,
// only the sections whose title contains it are read.
func Parse(name, src, heading string) ([]Entry, error) {
	src = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(src) // Markdown knows only the plain space
	if line := tooDeep(src); line > 0 {
		return nil, fmt.Errorf("%s:%d: lists or quotes are nested too deeply", name, line)
	}
	records := frontmatterRecords(src)
	if len(records) > 1 || len(records) == 1 && records[0].isLesson() && heading == "" {
		var entries []Entry
		for _, r := range records {
			entries = append(entries, r.entry()...)
		}
		return entries, nil
	}
	root := outline(src, 1)
	if len(records) == 1 && records[0].line == 1 {
		root = outline(records[0].body, records[0].bodyLine)
	}
	var entries []Entry
	for _, s := range chosen(root, filepath.Base(name), heading) {
		entries = append(entries, s.lessons(true)...)
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Compare(a.Line, b.Line) })
	return entries, nil
}

// chosen returns the parts of the file that hold lessons.
func chosen(root *section, name, heading string) []*section {
	if heading != "" {
		return root.find(regexp.MustCompile("(?i)" + regexp.QuoteMeta(strings.ToValidUTF8(heading, ""))))
	}
	if len(root.children) == 1 && root.children[0].level == 1 && !root.children[0].isRecord() {
		root = root.children[0] // the file's title
	}
	if aboutLessons().MatchString(name) || aboutLessons().MatchString(root.text) {
		return []*section{root}
	}
	if sections := root.find(aboutLessons()); len(sections) > 0 && !slices.ContainsFunc(root.children, (*section).isRecord) {
		return sections
	}
	if instructionFile().MatchString(name) {
		return root.find(aboutLessons())
	}
	return []*section{root}
}

func (s *section) find(title *regexp.Regexp) []*section {
	var found []*section
	for _, child := range s.children {
		if title.MatchString(child.text) {
			found = append(found, child)
		} else {
			found = append(found, child.find(title)...)
		}
	}
	return found
}

// entry makes a lesson of some Markdown, or nothing if it says nothing.
func entry(markdown, body string, line int) []Entry {
	id, words := clean(markdown)
	if wordCount(words) < 2 || notALesson().MatchString(words) {
		return nil
	}
	body = strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(body), "\n---"))
	return []Entry{{ID: id, Text: opening(words), Body: body, Line: line}}
}

func withID(id string, entries []Entry) []Entry {
	if len(entries) == 1 && memory.ValidID(id) {
		entries[0].ID = id
	}
	return entries
}

// record is a block of frontmatter and the text up to the next one.
type record struct {
	memory.Lesson
	body           string
	line, bodyLine int
}

var namingKey = lazy(`(?m)^(?:id|name|title|description|trigger|paths|globs):`)

func frontmatterRecords(src string) []record {
	var records []record
	lines := slices.Collect(strings.Lines(src))
	isFence := func(line string) bool { return strings.TrimRight(line, " \t\n") == "---" }
	inCode := false
	for i := 0; i < len(lines); i++ {
		if strings.HasPrefix(lines[i], "```") {
			inCode = !inCode
		}
		if inCode || !isFence(lines[i]) {
			continue
		}
		size := slices.IndexFunc(lines[i+1:], isFence)
		if size < 1 || strings.TrimSpace(lines[i+1]) == "" || i > 0 && !namingKey().MatchString(strings.Join(lines[i+1:][:size], "")) {
			continue
		}
		// A malformed count or confidence does not matter here: neither is imported.
		header, _ := memory.Parse("", strings.Join(lines[i:][:size+2], ""))
		if header.Body == "" {
			records = append(records, record{Lesson: header, line: i + 1, bodyLine: i + size + 3})
			i += size + 1
		}
	}
	for i := range records {
		end := len(lines)
		if i+1 < len(records) {
			end = records[i+1].line - 1
		}
		records[i].body = strings.Join(lines[records[i].bodyLine-1:end], "")
	}
	return records
}

// isLesson tells a file that is one lesson from a collection with a header.
func (r record) isLesson() bool {
	if aboutLessons().MatchString(r.Name + " " + r.Description) {
		return false
	}
	return r.ID != "" || r.Type != "" || r.Name != "" && (statesSomething(r.Name) || r.main().isRecord())
}

func (r record) main() *section {
	root := outline(r.body, r.bodyLine)
	if len(root.children) == 1 && len(root.blocks) == 0 {
		return root.children[0]
	}
	return root
}

func (r record) entry() []Entry {
	words := r.Description
	if words == "" && statesSomething(r.Name) {
		words = r.Name
	}
	main := r.main()
	return withID(r.ID, entry(cmp.Or(words, wording(cmp.Or(r.Name, main.text), main.fields(), main.prose())), r.body, r.line))
}
