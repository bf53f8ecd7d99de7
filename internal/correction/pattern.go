package correction

import "strings"

// A pattern is a run of words, matched without being compiled:
//
//	a|b     either word
//	a|b?    either, or none
//	@verb   a word of a class (see class)
//	*ing    a word with that ending; * alone is any word but a pause
//	...     up to six words
//	!a|b    the next word, if there is one, is none of these
//	$       the end of the sentence or of a clause
//
// The first part must be a plain choice of words.

// place is where in a sentence a pattern may begin.
type place int

const (
	anywhere place = iota
	// clause is the start of a sentence or of a clause, after any fillers.
	clause
	// head is the start of a sentence, after any fillers and an opening "no".
	head
	// opening is the head of the prompt's first sentence.
	opening
	// early is anywhere in the prompt's first sentence, if that is a short one.
	early
)

const (
	maxGap        = 6
	shortSentence = 30
)

func (s sentence) has(at place, pattern string) bool {
	words := s.words
	switch {
	case at == early && len(words) > shortSentence:
		return false
	case at == head, at == opening:
		words = words[:s.headLength]
	}
	// This is the hot loop, so the first part of the pattern is taken apart once, not once a word.
	choices, rest, _ := strings.Cut(pattern, " ")
	for choices != "" {
		var choice string
		choice, choices, _ = strings.Cut(choices, "|")
		literal := choice[0] != '@' && choice[0] != '*'
		for i := range words {
			w := &words[i]
			if literal && w.text != choice || at == clause && !w.leads {
				continue
			}
			if (literal || fits(choice, w.text)) && s.startsWith(i+1, rest) && !s.supposes(i) {
				return true
			}
		}
	}
	return false
}

// markClauses notes the words at which the sentence and its clauses can be said to start.
func (s *sentence) markClauses() {
	leads := true
	for i := range s.words {
		w := &s.words[i]
		w.leads = leads
		if leads && s.headLength == i {
			s.headLength++
		}
		leads = w.text == pause || leads && (listed(fillers, w.text) || listed(refusals, w.text))
	}
}

func (s sentence) hasAny(at place, patterns []string) bool {
	for _, pattern := range patterns {
		if s.has(at, pattern) {
			return true
		}
	}
	return false
}

// supposes reports whether the words from i on are a condition, as in "push if you have not".
func (s sentence) supposes(i int) bool {
	return i > 0 && listed("if unless when whether until once case so sure ensure", s.words[i-1].text) && listed("you we it that this i", s.words[i].text) &&
		(i > 1 || s.words[0].text != "so")
}

// startsWith reports whether the pattern matches from word i on.
func (s sentence) startsWith(i int, pattern string) bool {
	if pattern == "" {
		return true
	}
	part, rest, _ := strings.Cut(pattern, " ")
	atEnd := i >= len(s.words)
	switch {
	case part == "$":
		return (atEnd || s.words[i].text == pause) && s.startsWith(i, rest)
	case part == "...":
		for gap := 0; gap <= maxGap && i+gap <= len(s.words); gap++ {
			if s.startsWith(i+gap, rest) {
				return true
			}
		}
		return false
	case part[0] == '!':
		return (atEnd || !oneOf(part[1:], s.words[i].text)) && s.startsWith(i, rest)
	}
	part, optional := strings.CutSuffix(part, "?")
	if !atEnd && oneOf(part, s.words[i].text) && s.startsWith(i+1, rest) {
		return true
	}
	return optional && s.startsWith(i, rest)
}

func (s sentence) startsWithAny(i int, patterns []string) bool {
	for _, pattern := range patterns {
		if s.startsWith(i, pattern) {
			return true
		}
	}
	return false
}

// skip returns the index of the first word from i on that is not in the list.
func (s sentence) skip(i int, list string) int {
	for i < len(s.words) && listed(list, s.words[i].text) {
		i++
	}
	return i
}

func oneOf(choices, word string) bool {
	for choices != "" {
		var choice string
		if choice, choices, _ = strings.Cut(choices, "|"); fits(choice, word) {
			return true
		}
	}
	return false
}

func fits(choice, word string) bool {
	switch choice[0] {
	case '@':
		return listed(class(choice), word)
	case '*':
		return word != pause && strings.HasSuffix(word, choice[1:]) && (choice == "*" || !listed(notInflected, word))
	}
	return choice == word
}

// listed reports whether a list of words, separated by spaces, has this one.
func listed(list, word string) bool {
	for from := 0; word != ""; {
		i := strings.Index(list[from:], word)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(word)
		if (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return true
		}
		from = end
	}
	return false
}
