package memory

import (
	"errors"
	"slices"
	"strings"
)

// The four keys that Wireback owns.
const (
	keyObservations = "observations"
	keyConfidence   = "confidence"
	keyLastUpdated  = "last_updated"
	keyTier         = "tier"
)

// Edit is the change of one frontmatter key. An empty value is an absent key.
type Edit struct {
	Key  string `json:"key"`
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
}

// splice applies edits to src and keeps every other byte. It adds frontmatter
// to a file that has none, and takes it away again with the last key.
func splice(src string, edits []Edit) (string, error) {
	for _, edit := range edits {
		h, err := readHeader(src)
		switch {
		case err != nil:
			return "", err
		case h.found:
			src = h.apply(src, edit)
		case strings.HasPrefix(src[h.body:], "+++"):
			return "", errors.New("its frontmatter is TOML; only YAML frontmatter (---) can be edited")
		case edit.To != "":
			eol := lineEnding(src)
			src = src[:h.body] + "---" + eol + edit.Key + ": " + edit.To + eol + "---" + eol + src[h.body:]
		}
	}
	return src, nil
}

func (h header) apply(src string, edit Edit) string {
	if !h.has(edit.Key) {
		if edit.To == "" {
			return src
		}
		return src[:h.insertAt] + h.indent + edit.Key + ": " + edit.To + lineEnding(src[:h.start]) + src[h.insertAt:]
	}
	// Every copy of the key, last first so that earlier positions stay valid.
	for _, f := range slices.Backward(h.fields) {
		switch {
		case f.key != edit.Key:
		case edit.To != "" || f.inline:
			src = f.replace(src, edit.To)
		case f.line == h.start && f.next == h.end:
			src = src[:h.fence] + src[h.body:]
		default:
			src = src[:f.line] + src[f.next:]
		}
	}
	return src
}

// replace keeps the spacing before the value and a comment after it.
func (f field) replace(src, value string) string {
	end := f.start + len(withoutComment(src[f.start:f.end]))
	if src[f.start-1] == ':' {
		value = " " + value
	}
	if end < len(src) && src[end] == '#' {
		value += " "
	}
	return src[:f.start] + value + src[end:]
}

func lineEnding(src string) string {
	if first, _, _ := strings.Cut(src, "\n"); strings.HasSuffix(first, "\r") {
		return "\r\n"
	}
	return "\n"
}
