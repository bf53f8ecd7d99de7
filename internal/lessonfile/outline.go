package lessonfile

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	segments "github.com/yuin/goldmark/text"

	"wireback/internal/text"
)

type blockKind int

const (
	paragraph blockKind = iota
	item                // of a top-level list
	row                 // of a table
	code
	heading
)

// block is a top-level piece of Markdown.
type block struct {
	kind   blockKind
	text   string   // its first paragraph
	nested []string // the same for each item of a list inside it
	source string   // all of it, as written
	line   int
	level  int // of a heading
	number int // of an item in a numbered list

	cells, columns []string
}

// section is a heading and all that is under it.
type section struct {
	block
	blocks   []block
	children []*section
}

// tooDeep returns the first line that opens more quotes and lists than any
// person would, or 0. The parser's time grows with the square of their number.
func tooDeep(src string) int {
	const deepest = 200
	number := 0
	for line := range strings.Lines(src) {
		number++
		rest := strings.TrimLeft(line, " \t>-*+.)0123456789")
		if markers := line[:len(line)-len(rest)]; strings.Count(markers, ">")+strings.Count(markers, " ")+strings.Count(markers, "\t") > deepest {
			return number
		}
	}
	return 0
}

// outline parses Markdown whose first line has the given number.
func outline(src string, firstLine int) *section {
	root := &section{block: block{line: firstLine}}
	open := []*section{root}
	for _, b := range blocks(src, firstLine) {
		if b.kind != heading {
			last := open[len(open)-1]
			last.blocks = append(last.blocks, b)
			continue
		}
		for open[len(open)-1].level >= b.level {
			open = open[:len(open)-1]
		}
		child, parent := &section{block: b}, open[len(open)-1]
		parent.children = append(parent.children, child)
		open = append(open, child)
	}
	return root
}

// content is the section as written, without its heading.
func (s *section) content() string {
	var all strings.Builder
	for _, b := range s.blocks {
		all.WriteString(b.source)
	}
	for _, child := range s.children {
		all.WriteString(child.source + child.content())
	}
	return all.String()
}

func blocks(src string, firstLine int) []block {
	source := []byte(src)
	// Text is taken as written, so the inline parsers are left out.
	blocksOnly := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))
	doc := blocksOnly.Parse(segments.NewReader(source))
	var all []block
	var starts []int
	addAt := func(at int, b block) {
		if at >= 0 {
			all, starts = append(all, b), append(starts, strings.LastIndexByte(src[:at], '\n')+1)
		}
	}
	add := func(n ast.Node, b block) { addAt(startOf(n), b) }
	for n := doc.FirstChild(); n != nil; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Heading:
			add(n, block{kind: heading, text: firstText(n, source), level: n.Level})
		case *ast.Paragraph:
			splitTable(strings.Split(firstText(n, source), "\n"), func(line int, b block) { addAt(n.Lines().At(line).Start, b) })
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			add(n, block{kind: code})
		case *ast.List:
			number := n.Start
			for li := n.FirstChild(); li != nil; li = li.NextSibling() {
				b := block{kind: item, text: firstText(li, source), number: number}
				if inner, ok := li.LastChild().(*ast.List); ok {
					b.nested = childTexts(inner, source)
				}
				if add(li, b); n.IsOrdered() {
					number++
				}
			}
		}
	}
	line, at := firstLine, 0
	for i := range all {
		start, end := max(starts[i], at), len(src)
		if i+1 < len(all) {
			end = max(start, starts[i+1])
		}
		line += strings.Count(src[at:start], "\n")
		all[i].line, all[i].source, at = line, src[start:end], start
	}
	return all
}

// splitTable gives the prose of a paragraph and the rows of a table that ends it.
// The parser's own extension for tables would add a millisecond to every start of wireback.
func splitTable(lines []string, add func(line int, b block)) {
	header := slices.IndexFunc(lines[1:], func(line string) bool {
		return strings.Contains(line, "|") && strings.Contains(line, "-") && strings.Trim(line, "|:- \t") == ""
	})
	if header < 0 {
		header = len(lines)
	}
	if header > 0 {
		add(0, block{kind: paragraph, text: strings.Join(lines[:header], "\n")})
	}
	for i := header + 2; i < len(lines); i++ {
		columns := text.Cells(lines[header])
		cells := make([]string, len(columns))
		copy(cells, text.Cells(lines[i]))
		add(i, block{kind: row, cells: cells, columns: columns})
	}
}

// startOf is an offset on the node's first line, or -1 if it is empty.
func startOf(n ast.Node) int {
	for ; n != nil && n.Type() == ast.TypeBlock; n = n.FirstChild() {
		if _, fenced := n.(*ast.FencedCodeBlock); fenced {
			return n.Pos()
		}
		if n.Lines().Len() > 0 {
			return n.Lines().At(0).Start
		}
	}
	return -1
}

func firstText(n ast.Node, source []byte) string {
	for ; n != nil && n.Type() == ast.TypeBlock; n = n.FirstChild() {
		if lines := n.Lines(); lines.Len() > 0 && !n.IsRaw() {
			parts := make([]string, lines.Len())
			for i := range parts {
				segment := lines.At(i)
				parts[i] = strings.TrimSpace(string(segment.Value(source)))
			}
			return strings.Join(parts, "\n")
		}
	}
	return ""
}

func childTexts(n ast.Node, source []byte) []string {
	var texts []string
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		texts = append(texts, firstText(child, source))
	}
	return texts
}
