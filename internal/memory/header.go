package memory

import (
	"errors"
	"io"
	"strings"

	"github.com/adrg/frontmatter"
	"gopkg.in/yaml.v2"
)

const byteOrderMark = "\uFEFF"

// header is a file's frontmatter with the position of every value, so that one
// can be replaced without encoding the rest again. It is read key by key
// because strict YAML rejects real files ("description: Fix: this") and cuts
// others short ("description: see PR #12").
type header struct {
	found      bool
	fence      int // where the opening one starts
	start, end int // the lines between the two fences
	body       int // where the text after the closing fence starts
	fields     []field

	// Where a new key goes: the end of the metadata block if there is one,
	// since the client would move it there, else the end of the header.
	insertAt int
	indent   string
}

// field is one key at top level or directly under "metadata:".
type field struct {
	key        string // lower case
	nested     bool
	inline     bool // inside "metadata: {…}"
	line       int  // start of the key's line
	start, end int  // the value, with its continuation lines
	next       int  // start of the line after the value
}

var errUnclosed = errors.New("its frontmatter opens with --- and is never closed")

// readHeader finds the frontmatter of src. A file may have none.
func readHeader(src string) (header, error) {
	top := len(src) - len(strings.TrimPrefix(src, byteOrderMark))
	if h := headerAt(src, top); h.found {
		return h, nil
	}
	first, rest, _ := strings.Cut(strings.TrimLeft(src[top:], " \t\r\n"), "\n")
	switch first = strings.TrimSpace(first); {
	case strings.HasPrefix(first, "---\r"):
		return header{body: top}, errors.New("its lines end in a bare carriage return; save it with LF or CRLF line ends")
	case strings.HasPrefix(first, "#"), strings.HasPrefix(first, "<!--"):
		// Under a title, only known keys tell frontmatter from a pair of rules.
		if h := headerAt(src, len(src)-len(rest)); h.has("name") || h.has("description") || h.has(keyObservations) {
			return h, nil
		}
	case first == "---":
		second, _, _ := strings.Cut(rest, "\n")
		if _, _, isKey := splitKey(second); isKey {
			return header{body: top}, errUnclosed
		}
	}
	return header{body: top}, nil
}

func headerAt(src string, offset int) header {
	var h header
	size := 0
	locate := frontmatter.NewFormat("---", "---", func(block []byte, _ any) error {
		h.found, size = true, len(block)
		return io.EOF // spares the library a copy of the body
	})
	if _, _ = frontmatter.Parse(strings.NewReader(src[offset:]), nil, locate); !h.found {
		return header{}
	}
	h.fence = offset + strings.Index(src[offset:], "---")
	h.start = h.fence + strings.IndexByte(src[h.fence:], '\n') + 1
	h.end = h.start + size
	_, body, _ := strings.Cut(src[h.end:], "\n")
	h.body = len(src) - len(body)
	h.scan(src)
	if block := strings.TrimSpace(src[h.start:h.end]); len(h.fields) == 0 && block != "" && block[0] != '#' {
		return header{} // prose between two rules
	}
	return h
}

// scan records the fields of the block.
func (h *header) scan(src string) {
	h.insertAt = h.end
	topIndent, nestedIndent := -1, -1
	inMetadata := false
	open := -1 // the field that deeper lines continue
	next := h.start
	for line := range strings.Lines(src[h.start:h.end]) {
		at := next
		next += len(line)
		content := strings.TrimRight(line, " \t\r\n")
		trimmed := strings.TrimLeft(content, " \t")
		indent := len(content) - len(trimmed)
		if trimmed == "" || trimmed[0] == '#' {
			continue
		}
		key, value, isKey := splitKey(trimmed)
		if isKey && topIndent < 0 {
			topIndent, h.indent = indent, content[:indent]
		}
		if inMetadata && isKey && indent > topIndent && nestedIndent < 0 {
			nestedIndent, h.indent = indent, content[:indent]
		}
		if indent <= topIndent {
			inMetadata = false
		}
		if inMetadata && nestedIndent >= 0 {
			h.insertAt = next
		}
		switch {
		case isKey && (indent <= topIndent || inMetadata && indent <= nestedIndent):
			f := field{key: key, nested: inMetadata, line: at, start: at + indent + value, end: at + len(content), next: next}
			h.fields, open = append(h.fields, f), len(h.fields)
			if key == "metadata" && !f.nested {
				inMetadata = withoutComment(src[f.start:f.end]) == ""
				h.scanInline(src, f)
			}
		case open >= 0:
			h.fields[open].end, h.fields[open].next = at+len(content), next
		}
	}
}

// scanInline records the fields of a one-line "metadata: {a: 1, b: 2}".
func (h *header) scanInline(src string, metadata field) {
	value := withoutComment(src[metadata.start:metadata.end])
	if !strings.HasPrefix(value, "{") || !strings.HasSuffix(value, "}") {
		return
	}
	at := metadata.start + 1
	for pair := range strings.SplitSeq(value[1:len(value)-1], ",") {
		lead := len(pair) - len(strings.TrimLeft(pair, " "))
		if key, start, ok := splitKey(strings.TrimRight(pair[lead:], " ")); ok {
			end := at + len(strings.TrimRight(pair, " "))
			h.fields = append(h.fields, field{key: key, nested: true, inline: true, start: at + lead + start, end: end})
		}
		at += len(pair) + 1
	}
}

// splitKey reads "key: value" and returns where the value starts.
func splitKey(line string) (key string, value int, ok bool) {
	name, rest, found := strings.Cut(line, ":")
	name = strings.Trim(name, " \t\"'")
	notInKey := func(r rune) bool {
		return r != '_' && r != '-' && r != '.' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
	}
	if !found || name == "" || strings.ContainsFunc(name, notInKey) || strings.HasPrefix(rest, "//") {
		return "", 0, false
	}
	return strings.ToLower(name), len(line) - len(strings.TrimLeft(rest, " \t")), true
}

func (h header) has(key string) bool {
	_, ok := h.lookup(key)
	return ok
}

// lookup prefers a key at top level to the same key under metadata.
func (h header) lookup(key string) (found field, ok bool) {
	for _, f := range h.fields {
		if f.key == key && (!ok || found.nested && !f.nested) {
			found, ok = f, true
		}
	}
	return found, ok
}

// raw is a short value as it is written, without a trailing comment.
func (h header) raw(src, key string) string {
	f, _ := h.lookup(key)
	return strings.TrimSpace(withoutComment(src[f.start:f.end]))
}

// word is a short value such as a number, a date or an id.
func (h header) word(src, key string) string {
	value := unquote(h.raw(src, key))
	if value == "null" || value == "~" {
		return ""
	}
	return value
}

// prose is a free-text value on one line. Here " #" starts no comment.
func (h header) prose(src, key string) string {
	f, _ := h.lookup(key)
	value := strings.TrimSpace(src[f.start:f.end])
	if marker, text, ok := strings.Cut(value, "\n"); ok && strings.Trim(withoutComment(marker), ">|+-0123456789\r") == "" {
		value = text // a block scalar
	} else {
		value = unquote(value)
	}
	if strings.ContainsAny(value, "\r\n\t") || strings.HasPrefix(value, " ") {
		return strings.Join(strings.Fields(value), " ")
	}
	return value
}

func unquote(value string) string {
	if len(value) < 2 || value[0] != '"' && value[0] != '\'' {
		return value
	}
	quote, inner := value[0], value[1:len(value)-1]
	closed := value[len(value)-1] == quote
	if closed && !strings.ContainsAny(inner, `\`+string(quote)) {
		return inner
	}
	// As the value of a key, so that text after the closing quote is an error and is not dropped.
	var decoded struct{ V string }
	if yaml.Unmarshal([]byte("v: "+strings.ReplaceAll(value, "\n", "\n ")), &decoded) == nil {
		return decoded.V
	}
	if closed {
		return inner
	}
	return value
}

func withoutComment(value string) string {
	if strings.HasPrefix(value, "#") {
		return ""
	}
	for _, marker := range []string{" #", "\t#"} {
		value, _, _ = strings.Cut(value, marker)
	}
	return strings.TrimRight(value, " \t")
}
