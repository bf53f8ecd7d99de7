package match

import (
	"slices"
	"strings"

	"wireback/internal/wordlist"
)

// isComplaint tells a person talking about something that just happened from
// the statement of a rule.
func isComplaint(all []token) bool {
	for i, t := range all {
		next := wordAt(all, i+1)
		opens := i == 0 || all[i-1].isMark()
		closes := next == "" || all[i+1].isMark()
		switch {
		case t.bound:
		case t.word == exclaimed,
			wordlist.Has("yesterday|you've|we've|where's", t.word),
			t.word == question && (next != "" && i <= terseQuery || wordlist.Has("who|where|another", all[0].word) || wordAt(all, i-1) == "remember"),
			wordlist.Has("wasn't|weren't", t.word),
			i == 0 && wordlist.Has("there|that", t.word),
			opens && wordlist.Has("why|you're|they're|your|that's|there's|it's|this|these|those", t.word),
			(t.word == "again" || closes && t.word == "now") && !wordlist.Has("can|could|let's|please|try|never|don't|do|you", all[0].word),
			t.word == "why" && wordlist.Has("did|didn't|do|don't|is|isn't|are|aren't|was|were|would|does|have|haven't", next),
			// Only at the start of a clause: "check what you changed" is a rule.
			t.word == "you" && isReport(all[i+1:]) && (opens || wordlist.Has("and|but|because|since|so|now|again", wordAt(all, i-1))),
			t.word == "you" && (wordlist.Has("did|didn't", wordAt(all, i-1)) || next == "should" && wordAt(all, i+2) == "have"),
			t.word == "i" && wordlist.Has("told|said|asked|gave|already|didn't|don't|can't|haven't|never|shouldn't|keep", next),
			wordlist.Has("how many|how often|of course|last time|because you|in your|since your|after your|is still|are still|has been|what's with|and now", t.word+" "+next),
			wordlist.Has("this|these|those", t.word) && wordlist.Has("is|are", wordAt(all, i+2)),
			(opens || wordAt(all, i-1) == "and") && wordlist.Has("it|i|we", t.word) && strings.HasSuffix(next, "ed") && next != "need",
			strings.HasSuffix(t.word, "ed") && next == "my" && t.word != "need",
			opens && t.word == "stop" && strings.HasSuffix(next, "ing"),
			i == 0 && wordlist.Has("no|nope|wrong|ugh", t.word) && next == comma:
			return true
		}
	}
	return false
}

// isWaiver looks for the words that lift an obligation. Lessons mostly impose one.
func isWaiver(all []token) bool {
	for i, t := range all {
		last := wordAt(all, i-1)
		if wordlist.Has("enough|sufficient|fine|allowed|welcome|freely|anyway|plenty|whatever|optional|regardless|despite", t.word) && words().class[last] != negator ||
			wordlist.Has("no need|need not|needs no|need no|even if|even when|even without|not bother|don't bother|feel free|is ok|are ok|is okay|is acceptable|are acceptable", last+" "+t.word) {
			return true
		}
	}
	return false
}

// isReport tells "you stashed" and "you keep stashing" from "you should stash".
func isReport(rest []token) bool {
	verb := wordAt(rest, 0)
	if wordlist.Has("just|still|already|also|again|always|never|only", verb) {
		return true
	}
	if verb == "have" || verb == "re" || strings.HasSuffix(wordAt(rest, 1), "ed") && rest[0].class() == content {
		verb = wordAt(rest, 1)
	}
	return verb != "need" && strings.HasSuffix(verb, "ed") ||
		wordlist.Has("did|didn't|didnt|haven't|keep|kept|forgot|ran|made|wrote|said|left|broke|put|took|went|are|were|got|told|sent|set|built|rebuilt|overwrote|rewrote|gave|chose|threw|lost|hid|cut|split|undid|began", verb)
}

// describes tells a clause of a complaint that says how things are from one
// that says what to do.
func describes(clause []token) bool {
	return wordlist.Has("the|a|an|my|your|our|this|that|these|those|that's|there|there's|it|it's|its|i|so|where's|what's|another|more|nobody|nobody's|half|two|three|four|five|six|ten", wordAt(clause, 0)) ||
		slices.ContainsFunc(clause, func(t token) bool {
			return t.class() == auxiliary || wordlist.Has("again|because|still|isn't|aren't|wasn't|doesn't|won't|can't", t.word)
		})
}
