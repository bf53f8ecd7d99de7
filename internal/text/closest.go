package text

import "strings"

// Closest returns the option of which word is most likely a misspelling, or ""
// if none is near.
func Closest(word string, options []string) string {
	word = strings.ToLower(word)
	best, bestDistance := "", max(2, len(word)/3)+1
	for _, option := range options {
		if gap := len(word) - len(option); max(gap, -gap) >= bestDistance {
			continue
		}
		if d := distance(word, strings.ToLower(option)); d < bestDistance && d < len(word) {
			best, bestDistance = option, d
		}
	}
	return best
}

// distance counts the bytes to insert, delete or replace to turn a into b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			replace := diagonal
			if a[i] != b[j] {
				replace++
			}
			diagonal, row[j+1] = row[j+1], min(replace, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
