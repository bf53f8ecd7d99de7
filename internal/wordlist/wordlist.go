// Package wordlist searches lists kept as one string, with | between the items.
// Unlike a map or a regexp, such a list costs nothing when a hook starts.
package wordlist

import "strings"

// Has reports whether word is an item of list.
func Has(list, word string) bool { return has(list, word, "|") }

// HasWord is Has for a list of single words, with white space between them.
func HasWord(list, word string) bool { return has(list, word, " \n\t") }

func has(list, word, separators string) bool {
	if word == "" || strings.ContainsAny(word, separators) {
		return false
	}
	separates := func(at int) bool { return at < 0 || at == len(list) || strings.IndexByte(separators, list[at]) >= 0 }
	for from := 0; ; {
		i := strings.Index(list[from:], word)
		if i < 0 {
			return false
		}
		start, end := from+i, from+i+len(word)
		if separates(start-1) && separates(end) {
			return true
		}
		from = start + 1
	}
}

// Within reports whether some item of list occurs in text.
func Within(text, list string) bool {
	for list != "" {
		// Items are so short that this loop beats a call to search for the bar.
		end := 0
		for end < len(list) && list[end] != '|' {
			end++
		}
		if end > 0 && strings.Contains(text, list[:end]) {
			return true
		}
		list = list[min(end+1, len(list)):]
	}
	return false
}
