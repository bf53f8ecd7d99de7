// Package text makes other people's words safe to store, print and inject.
package text

import (
	"hash/fnv"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maskMargin is how far past the cap Line still looks, so that a secret lying
// across the cut is seen whole.
const maskMargin = 8 << 10

// Line returns s as one line of at most limit characters, with secrets masked.
// The result cannot open or close a tag, or control a terminal.
func Line(s string, limit int) string {
	s = strings.TrimSpace(s)
	s = s[:min(len(s), limit*utf8.UTFMax+maskMargin)]
	s = strings.Join(strings.Fields(strings.Map(visible, withoutColour(s))), " ")
	return Cap(defuseTags(Mask(s)), limit)
}

// Cap shortens s to at most limit characters, ending in an ellipsis if it must cut.
func Cap(s string, limit int) string {
	if utf8.RuneCountInString(s) <= limit {
		return s
	}
	if limit < 1 {
		return ""
	}
	return strings.TrimRight(string([]rune(s)[:limit-1]), " ") + "…"
}

// withoutColour drops a terminal's colour codes, and others of their form.
func withoutColour(s string) string {
	pieces := strings.Split(s, "\x1b[")
	for i, piece := range pieces[1:] {
		rest := strings.TrimLeft(piece, "0123456789;:?")
		_, final := utf8.DecodeRuneInString(rest)
		pieces[1+i] = rest[final:]
	}
	return strings.Join(pieces, "")
}

func visible(r rune) rune {
	const nonJoiner, joiner = '\u200c', '\u200d' // Persian and emoji need these two.
	switch {
	case unicode.IsControl(r):
		return ' '
	case r >= utf8.RuneSelf && r != nonJoiner && r != joiner && unicode.Is(unicode.Cf, r):
		return -1
	}
	return r
}

// defuseTags swaps the brackets of anything like a tag for look-alikes. It
// leaves "a < 3" and "2>&1" alone, since the agent may have to run them.
func defuseTags(s string) string {
	if !strings.Contains(s, "<") {
		return s
	}
	var out strings.Builder
	lastClose, open := strings.LastIndexByte(s, '>'), false
	for i, r := range s {
		switch {
		case r == '<' && (i < lastClose || startsTagName(s[i+1:])):
			r, open = '‹', true
		case r == '>' && open:
			r, open = '›', false
		}
		out.WriteRune(r)
	}
	return out.String()
}

func startsTagName(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return unicode.IsLetter(r) || strings.ContainsRune("/!?|", r)
}

// Key is a stable name of 16 hex digits for its parts. It tells things apart;
// it is no defence against someone who wants a collision.
func Key(parts ...string) string {
	hash := fnv.New64a()
	for _, part := range parts {
		_, _ = hash.Write([]byte(part + "\x00")) // A hash never fails.
	}
	digits := strconv.FormatUint(hash.Sum64(), 16)
	return strings.Repeat("0", 16-len(digits)) + digits
}

// Count is "1 hit" or "3 hits", for nouns whose plural adds an s.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// IsAlphanumeric reports whether r is an ASCII letter or digit.
func IsAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}
