package claim

import (
	"slices"
	"strings"

	"wireback/internal/wordlist"
)

// subjectBefore walks left from a result to what it is said of. It returns
// where it stopped and the count that it passed.
func (ts tokens) subjectBefore(result int) (head, n int, ok bool) {
	words := 0 // passed on the way, and no part of the verb
	// "All" and "both" can reach back over anything.
	resumed := wordlist.Has("all|both", ts.at(result-1).text) || wordlist.Has("all|both", ts.at(result-2).text)
	for i, steps := result-1, 0; steps < maxGap; i, steps = i-1, steps+1 {
		switch t := ts.at(i); {
		case t.class == subject:
			return i, n, words == 0 || resumed || ts.goesOn(i)
		case t.class == edge:
			return i, n, words == 0
		case t.class == number && words == 0:
			value, short := count(t.text)
			if short || t.text == "0" {
				return 0, 0, false
			}
			n = value
		case t.class == closer:
			i = ts.opening(i)
		case t.class == comma && words == 0 && !ts.joinsNumbers(i):
			if !ts.resumes(i) {
				return 0, 0, false
			}
			resumed = true
		case t.class == comma && !resumed:
			// The result is shared by a list, unless the list only names places: "tests for `a` and `b`".
			if head = ts.previousItem(i + 2); head >= 0 || !ts.listsPlaces(i) {
				return head, n, head >= 0 && words == 1 && ts.isPlural(result)
			}
		case t.class == separator && (words == 0 || resumed):
			resumed = resumed || isPronoun(ts.at(i+1).text) && ts.at(i+2).class == passes
		case t.class == filler || t.class == tick || t.class == number || t.class == comma || isUnit(t.text):
		case t.text == "to" && strings.HasPrefix(ts.at(i-1).text, "continue"):
		case t.class == clean && i == result-1:
		case (t.class == other || t.class == code) && !wordlist.Has("ci|so|but|because|that|since", t.text):
			words++
		default:
			return 0, 0, false
		}
	}
	return 0, 0, false
}

// opening returns where the brackets that close at i begin.
func (ts tokens) opening(i int) int {
	for i > 0 && ts[i].text != "(" && ts[i].text != "（" {
		i--
	}
	return i
}

func (ts tokens) joinsNumbers(i int) bool {
	return ts.at(i-1).class == number && ts.at(i+1).class == number
}

func (ts tokens) listsPlaces(i int) bool {
	return ts.at(i+1).class == code || ts.at(i+1).class == comma
}

// resumes reports whether what follows the comma at i speaks of the subject
// before it: "I ran the tests and they pass", "19 tests, all passing".
func (ts tokens) resumes(i int) bool {
	next, before := ts.at(i+1), ts.at(i-1)
	switch {
	case next.text == "faultless":
		return isUnit(before.text) || before.class == subject && before.kind == Tests // "9 examples, 0 failures"
	case next.class == passes:
		return next.text == "passing" || next.text == "green" || before.class == filler
	}
	return isPronoun(next.text) || next.text == "it" && before.class == subject
}

// goesOn reports whether the words after the subject at head describe it, as in
// "the tests in this package", and do not make a new noun, as in "the test data".
func (ts tokens) goesOn(head int) bool {
	next := ts.at(head + 1)
	return next.class == number || next.class == code || ts[head].command != "" && next.class == separator ||
		wordlist.Has("in|for|on|across|under|from|of|against|covering|i|added|written|updated", next.text)
}

// isPlural reports whether the result can be said of a whole list.
func (ts tokens) isPlural(result int) bool {
	return ts[result].text != "passes" && ts[result].text != "succeeds" && ts.at(result-1).text != "is"
}

// previousItem finds the subject before the item that starts at from in a list
// such as "tests, `gofmt`, docs and lint", or returns -1.
func (ts tokens) previousItem(from int) int {
	for i := from - 1; i > from-maxList; i-- {
		t := ts.at(i)
		lone := (t.class == code || t.class == other) && ts.at(i-1).class == comma && (i == from-1 || ts.at(i+1).class == comma)
		switch {
		case t.class == subject && ts.at(i+1).class == comma && !ts.isObject(i):
			return i
		case t.class != comma && (!lone || strings.HasSuffix(t.text, "ed") || t.text == "done"):
			return -1
		}
	}
	return -1
}

// isObject reports whether the subject word at i belongs to a verb of its own:
// "added tests, lint is clean".
func (ts tokens) isObject(i int) bool {
	c, _ := ts.nounPhrase(i)
	return c.Command == "" && slices.ContainsFunc(c.Scope, func(word string) bool { return strings.HasSuffix(word, "ed") || word == "wrote" || word == "for" })
}

// nounPhrase reads the words before the subject at head.
func (ts tokens) nounPhrase(head int) (c Claim, start int) {
	c = Claim{Kind: ts[head].kind, Command: ts[head].command, Vague: ts[head].text == "e2e" && ts[head].extended}
	for start = head; start > head-6; start-- {
		switch t := ts.at(start - 1); {
		case t.class == number:
			n, short := count(t.text)
			if c.Count = n; short || t.text == "0" {
				c.Kind = 0
			}
		case t.class == subject && ts[head].kind == Checks:
			c.Kind = t.kind
		case t.text == "so" || t.text == "after" || t.text == "with":
			return c, start
		case t.text == "automated" && c.Kind == Checks:
			return c, start - 1 // whatever else narrows them
		case t.class == filler || isDeterminer(t.text):
		case t.class == other || t.class == code || t.class == subject:
			c.Scope = append(c.Scope, strings.TrimPrefix(t.text, "`"))
		default:
			return c, start
		}
	}
	return c, start
}
