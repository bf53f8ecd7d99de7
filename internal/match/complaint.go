package match

import (
	"slices"
	"strings"
)

// isComplaint looks for the marks of a person talking to the agent about
// something that just happened.
func isComplaint(all []token) bool {
	for i, t := range all {
		next, then := wordAt(all, i+1), wordAt(all, i+2)
		opens := i == 0 || all[i-1].isMark()
		closes := next == "" || all[i+1].isMark()
		switch {
		case t.bound:
		case t.word == "why" && (opens || oneOf(next, "did didn't do don't is isn't are aren't was were would does have haven't")),
			t.word == "yesterday",
			t.word == "your" && oneOf(wordAt(all, i-1), "in since after"),
			opens && oneOf(t.word, "this these those") && (oneOf(next, "is are") || oneOf(then, "is are")),
			i == 0 && t.word == "now" && oneOf(next, "there's it it's the i"),
			oneOf(t.word, "did didn't") && next == "you",
			t.word == "i" && oneOf(next, "told said asked gave already didn't shouldn't keep"),
			t.word == "again" && closes && !oneOf(all[0].word, "can could let's please try never don't do"),
			t.word == "how" && oneOf(next, "many often"),
			t.word == "of" && next == "course",
			t.word == "last" && next == "time",
			t.word == "you" && isReport(all[i+1:]) && !circumstantial(all[:i]),
			t.word == exclaimed,
			opens && t.word == "stop" && strings.HasSuffix(next, "ing"),
			opens && oneOf(t.word, "you're you've there's where's"),
			opens && oneOf(t.word, "that's this") && (oneOf(next, "not wrong isn't") || oneOf(then, "not wrong")),
			t.class() == auxiliary && next == "still",
			i == 0 && t.word == "your",
			i == 0 && oneOf(t.word, "no nope wrong ugh") && next == comma:
			return true
		}
	}
	return false
}

// circumstantial reports whether the words that follow these are part of a
// rule's circumstances, as in "check what you changed".
func circumstantial(before []token) bool {
	if len(before) == 0 {
		return false
	}
	last := before[len(before)-1]
	return !last.isMark() && !oneOf(last.word, "and but because so now again")
}

// isReport tells "you stashed" and "you keep stashing" from "you should stash".
func isReport(rest []token) bool {
	verb := wordAt(rest, 0)
	if oneOf(verb, "just still already also again always never have") {
		verb = wordAt(rest, 1)
	}
	return verb != "need" && strings.HasSuffix(verb, "ed") ||
		oneOf(verb, "did didn't didnt haven't keep kept forgot ran made wrote said left broke put took went are were got told sent set built rebuilt")
}

// describes tells a clause of a complaint that says how things are from one
// that says what to do.
func describes(clause []token) bool {
	return oneOf(wordAt(clause, 0), "the a an my your our this that these those that's there there's it it's its i so where's half two three four five six ten") ||
		slices.ContainsFunc(clause, func(t token) bool {
			return t.class() == auxiliary || oneOf(t.word, "again because isn't aren't doesn't")
		})
}
