package correction

import (
	"slices"
	"strings"

	"wireback/internal/wordlist"
)

// A pattern is a run of words, matched without being compiled:
//
//	a|b     either word
//	a|b?    either, or none
//	@verb   a word of a class (see class)
//	@past   a verb in the past tense
//	*ing    a word with that ending; * alone is any word but a pause
//	...     up to six words
//	!a|b    the next word, if there is one, is none of these
//	$       the end of the sentence or of a clause
//	<a|b    the word before the one just matched, if there is one, is none of these
//
// The first part must be a plain choice of words. A pattern may begin anywhere, unless it has one of these in front:
//
//	^       the start of the sentence, after any fillers and an opening "no"
//	,       the same, or the start of a clause

const maxGap = 6

// find returns the index of the first word from which the pattern matches, or -1. Words in the moods of except begin no match.
func (s sentence) find(pattern string, except mood) int {
	words := s.words
	pattern, atHead := strings.CutPrefix(pattern, "^ ")
	pattern, atClause := strings.CutPrefix(pattern, ", ")
	if atHead {
		words = words[:s.headLength]
	}
	// This is the hot loop, so the first part of the pattern is taken apart once, not once a word.
	at := -1
	choices, rest, _ := strings.Cut(pattern, " ")
	for choices != "" {
		var choice string
		choice, choices, _ = strings.Cut(choices, "|")
		literal := choice[0] != '@' && choice[0] != '*'
		if literal && s.sieve&sieveBit(choice) == 0 {
			continue
		}
		for i := range words {
			w := &words[i]
			if literal && w.text != choice || w.mood&except != 0 || atClause && !w.leads {
				continue
			}
			if (literal || fits(choice, w.text)) && s.startsWith(i+1, rest) {
				at, words = i, words[:i]
				break
			}
		}
	}
	return at
}

// sieveBit maps a word to one of 64 bits.
func sieveBit(word string) uint64 { return 1 << ((int(word[0])*5 + len(word)*11) % 64) }

// asserts reports whether any of the patterns matches outside a question.
func (s sentence) asserts(patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return s.find(pattern, asked) >= 0 })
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
	case part[0] == '<':
		return (i < 2 || !oneOf(part[1:], s.words[i-2].text)) && s.startsWith(i, rest)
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

// lengthOfAny returns the number of words in the first of the patterns to match from word i on, or 0.
// The patterns must have no gaps or options.
func (s sentence) lengthOfAny(i int, patterns []string) int {
	for _, pattern := range patterns {
		if s.startsWith(i, pattern) {
			return strings.Count(pattern, " ") + 1
		}
	}
	return 0
}

// skip returns the index of the first word from i on that is not in the list.
func (s sentence) skip(i int, list string) int {
	for i < len(s.words) && wordlist.HasWord(list, s.words[i].text) {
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
		if choice == "@past" {
			return fits("*ed", word) || wordlist.HasWord(irregularPasts, word)
		}
		return wordlist.HasWord(class(choice), word)
	case '*':
		return word != pause && strings.HasSuffix(word, choice[1:]) && (choice == "*" || !wordlist.HasWord(notInflected, word))
	}
	return choice == word
}
