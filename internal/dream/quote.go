package dream

import (
	"slices"
	"strings"
	"unicode"
)

// shortestQuote is the fewest bytes that show anything, unless they are a whole sentence.
const shortestQuote = 10

// quoted looks a quote up in the words that it claims to come from, and returns
// the whole sentences in which it stands. So "use npm here" cannot be lifted out
// of "never use npm here", and what is stored is the source and not the copy.
// Case, spacing and the style of quotation marks may differ.
func quoted(source, quote string) (sentences string, found bool) {
	original := []rune(source)
	plain := strings.Map(plainRune, source)
	wanted := strings.Trim(strings.Map(plainRune, strings.Join(strings.Fields(quote), " ")), " '.…。")
	at := strings.Index(plain, wanted)
	if at < 0 || !strings.ContainsFunc(wanted, unicode.IsLetter) {
		return "", false
	}
	start := len([]rune(plain[:at]))
	end := start + len([]rune(wanted))
	for start > 0 && !endsSentence(original, start-1) {
		start--
	}
	for end < len(original) && !endsSentence(original, end-1) {
		end++
	}
	sentences = strings.TrimSpace(string(original[start:end]))
	return sentences, len(wanted) >= min(shortestQuote, len(strings.TrimRightFunc(sentences, unicode.IsPunct)))
}

// plainRune keeps the number of runes, so that positions carry over.
func plainRune(r rune) rune {
	if strings.ContainsRune("\"`‘’“”", r) {
		return '\''
	}
	return unicode.ToLower(r)
}

func endsSentence(runes []rune, i int) bool {
	if strings.ContainsRune("。！？", runes[i]) {
		return true
	}
	return strings.ContainsRune(".!?", runes[i]) && (i+1 == len(runes) || runes[i+1] == ' ')
}

// overlaps reports whether one of two passages holds the other.
func overlaps(a, b string) bool {
	a, b = strings.Map(plainRune, a), strings.Map(plainRune, b)
	return strings.Contains(a, strings.TrimRight(b, ".!…")) || strings.Contains(b, strings.TrimRight(a, ".!…"))
}

// shows reports whether the agent really did or said this in the turn.
func (t *turn) shows(evidence string) bool {
	return slices.ContainsFunc(append([]string{t.Said}, t.Did...), func(deed string) bool {
		_, found := quoted(deed, evidence)
		return found || evidence != "" && strings.HasPrefix(deed+" ", "ran "+evidence+" ")
	})
}
