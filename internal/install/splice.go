package install

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	byteOrderMark = "\uFEFF"
	jsonSpace     = " \t\r\n"
)

// A node is a value in a JSON text that is known to be valid, with its place in that text.
type node struct {
	gjson.Result
	key string
	// from is where the member starts, key included; the value itself spans start to end.
	from, start, end int
}

func rootOf(doc string) node {
	start := len(doc) - len(strings.TrimLeft(strings.TrimPrefix(doc, byteOrderMark), jsonSpace))
	raw := strings.TrimRight(doc[start:], jsonSpace)
	return node{Result: gjson.Parse(raw), from: start, start: start, end: start + len(raw)}
}

// children returns the members of an object or the elements of an array.
func (n node) children() []node {
	if n.Type != gjson.JSON {
		return nil
	}
	var all []node
	at := 1
	// Only white space and punctuation lie between two tokens, so the first match is the token.
	seek := func(token string) int {
		at += strings.Index(n.Raw[at:], token) + len(token)
		return n.start + at - len(token)
	}
	n.ForEach(func(key, value gjson.Result) bool {
		child := node{Result: value, key: key.Str}
		if n.IsObject() {
			child.from = seek(key.Raw)
			child.start = seek(value.Raw)
		} else {
			child.start = seek(value.Raw)
			child.from = child.start
		}
		child.end = child.start + len(value.Raw)
		all = append(all, child)
		return true
	})
	return all
}

// member returns the last member with this key, which is the one that the client reads.
func (n node) member(key string) (found node) {
	for _, child := range n.children() {
		if child.key == key {
			found = child
		}
	}
	return found
}

// A layout is how a file is indented. A file on one line has neither field.
type layout struct{ newline, indent string }

func layoutOf(doc string) layout {
	style := layout{newline: "\n", indent: "  "}
	if strings.Contains(doc, "\r\n") {
		style.newline = "\r\n"
	}
	root := rootOf(doc)
	if members := root.children(); len(members) > 0 {
		if !strings.Contains(root.Raw, "\n") {
			return layout{}
		}
		if indent := marginAt(doc, members[0].from); indent != "" {
			style.indent = indent
		}
	}
	return style
}

// marginAt returns the indentation of the line that holds this offset.
func marginAt(doc string, offset int) string {
	line := doc[strings.LastIndexByte(doc[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// appendTo adds a last element to an array or, given a key, a last member to an object.
func (l layout) appendTo(doc string, parent node, key string, value any) (string, error) {
	outer := marginAt(doc, parent.start)
	if l.newline == "" {
		outer = ""
	}
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(outer+l.indent, l.indent)
	if err := encoder.Encode(value); err != nil {
		return "", err
	}
	added := strings.ReplaceAll(strings.TrimSuffix(encoded.String(), "\n"), "\n", l.newline)
	if key != "" {
		added = `"` + key + `": ` + added
	}
	added = l.newline + outer + l.indent + added

	siblings := parent.children()
	if len(siblings) == 0 {
		return doc[:parent.start+1] + added + l.newline + outer + doc[parent.end-1:], nil
	}
	end := siblings[len(siblings)-1].end
	return doc[:end] + "," + added + doc[end:], nil
}

// cut removes a child with the comma and white space that came with it: the inverse of appendTo.
func cut(doc string, parent, child node) string {
	siblings := parent.children()
	for i, sibling := range siblings {
		switch {
		case sibling.start != child.start:
		case i > 0:
			return doc[:siblings[i-1].end] + doc[child.end:]
		case len(siblings) > 1:
			return doc[:child.from] + doc[siblings[1].from:]
		}
	}
	return doc[:parent.start+1] + doc[parent.end-1:]
}
