// Package wordlist searches lists kept as one string, with | between the items.
// Unlike a map or a regexp, such a list costs nothing when a hook starts.
package wordlist

import "strings"

// Has reports whether word is an item of list.
func Has(list, word string) bool {
	for item := range strings.SplitSeq(list, "|") {
		if item == word {
			return word != ""
		}
	}
	return false
}

// Within reports whether some item of list occurs in text.
func Within(text, list string) bool {
	for start, end := 0, 0; start < len(list); start = end + 1 {
		// Items are so short that this loop beats a call to search for the bar.
		for end = start; end < len(list) && list[end] != '|'; {
			end++
		}
		if end > start && end-start <= len(text) && strings.Contains(text, list[start:end]) {
			return true
		}
	}
	return false
}
