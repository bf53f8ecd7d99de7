package config

import "strings"

const maxDepth = 32

// TooDeep reports whether TOML text nests further than any real file does. The
// library's memory grows with the square of the depth, so a few kilobytes of
// brackets or dotted keys would crash a hook.
func TooDeep(toml string) bool {
	brackets, dots := 0, 0
	for i := 0; i < len(toml); i++ {
		switch toml[i] {
		case '[', '{':
			brackets++
		case ']', '}':
			brackets = max(0, brackets-1)
		case '.':
			dots++
		case '=', ',', '\n':
			dots = 0
		case '#':
			comment, _, _ := strings.Cut(toml[i:], "\n")
			i += len(comment) - 1
		case '"', '\'':
			i += quotedLength(toml[i:]) - 1
		}
		if brackets+dots > maxDepth {
			return true
		}
	}
	return false
}

// quotedLength measures the string with which s begins.
func quotedLength(s string) int {
	delimiter := s[:1]
	if triple := strings.Repeat(delimiter, 3); strings.HasPrefix(s, triple) {
		delimiter = triple
	}
	for i := len(delimiter); i < len(s); i++ {
		if s[i] == '\\' && s[0] == '"' {
			i++
		} else if strings.HasPrefix(s[i:], delimiter) {
			// A multi-line string may end in quotes of its own.
			return len(s) - len(strings.TrimLeft(s[i:], s[:1]))
		}
	}
	return len(s)
}
