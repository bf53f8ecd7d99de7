package claim

import (
	"slices"
	"strings"

	"wireback/internal/wordlist"
)

const (
	maxGap  = 12 // tokens between a subject and its result
	maxList = 16 // tokens between two subjects of a list
)

// englishClaims reads outwards from each word of success to what it is said of.
func englishClaims(ts tokens) (claims []Claim) {
	for i, t := range ts {
		var found []Claim
		switch {
		case t.text == "commit" || t.text == "push":
			found = ts.gitNounClaim(i)
		case t.text == "committed" || t.text == "pushed":
			found = ts.gitClaim(i)
		case verbKind(t.text) != 0 && ts.isVerb(i):
			found = ts.verbClaim(i)
		case t.class == tick && i == 0:
			found = ts.tickedLabel()
		case t.class == passes || t.class == clean || t.class == tick || ts.isFullScore(i):
			found = ts.resultClaims(i)
		}
		claims = append(claims, found...)
	}
	return claims
}

// isFullScore recognises the bare ratio in "tests 12/12".
func (ts tokens) isFullScore(i int) bool {
	n, short := count(ts[i].text)
	return ts[i].class == number && n > 1 && !short && strings.Contains(ts[i].text, "/") && (ts.at(i+1).endsClause() && ts.at(i+1).class != tick || followsResult(ts.at(i+1).text))
}

// asserted reports whether the phrase from start to end is stated as a present fact.
func (ts tokens) asserted(start, end int) bool {
	sameClause := true
	for i := start - 1; i >= 0 && ts[i].class != edge; i-- {
		t := ts[i]
		sameClause = sameClause && !t.endsClause() && t.text != "but"
		purpose := t.text == "so" && ts.at(end-1).text != "now"
		temporal := t.text == "after" && i == start-1 && i > 0
		label := ts.at(i+1).class == separator && (t.class == hedge || isPlanWord(t.text)) // "Before: …"
		opener := i == 0 && (t.text == "before" || t.text == "previously" || t.text == "earlier" || t.text == "to" || t.text == "make")
		if t.class == condition && !ts.settledBetween(i, start) || label || opener ||
			sameClause && (t.class == negation || t.class == hedge || purpose || temporal) {
			return false
		}
	}
	for i := end + 1; !ts.at(i).endsClause(); i++ {
		if retracts(ts[i].text) && (ts[i].text != "before" || ts.at(i+1).text != "and") {
			return false
		}
	}
	return true
}

// settledBetween reports whether a dash, "now" or ", and" starts a new statement after a
// condition: "it returns nil when empty — all tests pass".
func (ts tokens) settledBetween(condition, start int) bool {
	describes := ts[condition].text == "when" || ts[condition].text == "if"
	restarts := describes && ts.at(start-1).text == "and" && ts.at(start-2).text == ","
	return condition > 1 && (restarts || slices.ContainsFunc(ts[condition:start], func(t token) bool { return t.text == "—" || t.text == "now" }))
}

// resultClaims handles "tests pass", "lint: clean" and "`make test` ✓".
func (ts tokens) resultClaims(result int) []Claim {
	next := ts.at(result + 1)
	if ts[result].class == clean && next.class == subject && ts.at(result-1).class == edge && ts.at(result+2).endsClause() {
		return ts.claimsOf(result+1, result, 0) // "Clean build."
	}
	before := ts.at(result - 1)
	if ts[result].text == "green" && isPronoun(before.text) && ts.at(result-2).text == "—" && next.endsClause() && !slices.ContainsFunc(ts, isSubject) {
		return ts[result-1:].subjectless(-1, 1, 0)
	}
	// A command takes no object, so whatever follows its result only qualifies it.
	labelled := before.class == separator && ts.at(result-2).command != "" && ts[result].text == "faultless"
	plain := labelled || before.class == subject && ts[result].text == "faultless" || before.command != "" && ts[result].class != tick && (ts[result].class == clean || strings.Contains(before.command, " "))
	if !plain && !ts.standsAlone(result) {
		return ts.objectClaim(result)
	}
	head, n, ok := ts.subjectBefore(result)
	switch {
	case !ok:
		return nil
	case ts.at(head).class != subject:
		return ts.subjectless(head, result, n)
	}
	return ts.claimsOf(head, result, n)
}

// standsAlone reports whether the word at i takes no object.
func (ts tokens) standsAlone(i int) bool {
	next, after := ts.at(i+1), ts.at(i+2)
	switch {
	case ts[i].class == tick && wordlist.Has("done|added|written|updated|complete|created", next.text):
		return false // a table of work, not of results
	case ts[i].class == tick || next.endsClause() || next.class == clean:
		return true
	case ts[i].text == "passed" && (ts.at(i-1).text == "are" || ts.at(i-1).text == "is"):
		return false // "the types are passed as arguments"
	case ts[i].text == "faultless" && next.text == "or":
		return true
	case ts[i].text == "clean" && ts.at(i-1).class == separator && after.endsClause():
		return next.text == "compile" || next.text == "run" || next.text == "build"
	case next.class == number:
		return strings.Contains(next.text, "/") || after.endsClause() || strings.HasPrefix(after.text, "fail") || after.text == "times"
	case next.text == "all" || next.text == "both" || next.text == "this":
		return after.endsClause() || after.class == number || after.text == "time" || after.text == "locally"
	case next.text == "in" && ts[i].text == "pass":
		return after.text != "a" && after.text != "an" // "pass in" an argument
	}
	return followsResult(next.text) || ts[i].text == "green" && ts.at(i-1).class == filler
}

// claimsOf returns a claim for the subject at head and for each one listed with it.
func (ts tokens) claimsOf(head, result, n int) (claims []Claim) {
	start := head
	for listed := false; ; listed = true {
		c, from := ts.nounPhrase(head)
		ran := slices.ContainsFunc(ts[from:head], func(t token) bool { return t.text == "ran" })
		if listed && !ran && (!ts.at(from-1).endsClause() && ts.at(from-1).text != "with" || len(c.Scope) > 1) {
			break
		}
		if c.Count == 0 && !listed {
			c.Count = n
		}
		c.AdmitsFailure = (c.Kind&^(Lint|Types) == 0 || c.Kind == Checks && c.Command != "") && ts.isLimited(result) || ts.isNumbered(head)
		if start = from; ts.fits(head, result, c, listed) {
			claims = append(split(c), claims...)
		}
		if head = ts.previousItem(from); head < 0 {
			break
		}
	}
	if !ts.asserted(start, max(result, head)) {
		return nil
	}
	if len(claims) == 1 && claims[0].Kind == Checks {
		return slices.Concat(claims, ts.spelledOut(start, result))
	}
	return claims
}

// isLimited recognises "clean in the cart module", which leaves room for errors elsewhere.
func (ts tokens) isLimited(result int) bool {
	next, after := ts.at(result+1).text, ts.at(result+2).text
	return (next == "in" || next == "for" || next == "on") && after != "all" && after != "both" && after != "every"
}

// isNumbered recognises "test 4.2" and "tests 1 to 9", which say nothing of the others.
func (ts tokens) isNumbered(head int) bool {
	next := ts.at(head + 1)
	return ts[head].command == "" && next.class == number && !strings.Contains(next.text, "/") && (ts[head].text == "test" || ts.at(head+2).class != passes)
}

// spelledOut reads the list in "all checks pass (tests, lint)" and "all checks pass: tests and lint".
func (ts tokens) spelledOut(start, result int) (claims []Claim) {
	open := slices.IndexFunc(ts[start:min(len(ts), result+2)], func(t token) bool { return t.class == separator })
	if open < 0 {
		return nil
	}
	for i := start + open + 1; ts.at(i).class != closer && ts.at(i).class != edge && ts[i].class != negation && ts[i].class != condition; i++ {
		if ts[i].class == subject && (ts.at(i-1).endsClause() || isLayer(ts.at(i-1).text) || isDeterminer(ts.at(i-1).text)) && ts.at(i+1).endsClause() {
			claims = append(claims, split(Claim{Kind: ts[i].kind, Command: ts[i].command})...)
		}
	}
	return claims
}

// objectClaim handles "the change passes the full suite".
func (ts tokens) objectClaim(verb int) []Claim {
	for head := verb + 1; head < verb+6 && !ts.at(head).endsClause(); head++ {
		if t := ts[head]; t.class == subject && t.kind != Checks && (ts.at(head+1).endsClause() || followsResult(ts.at(head+1).text)) {
			doer := ts.at(verb - 1)
			finite := ts[verb].text == "passes" || ts[verb].text == "passed" || ts[verb].text == "pass" && (isProduct(doer.text) || isWork(doer.text) || doer.text == "and" && verbKind(ts.at(verb-2).text+"s") != 0)
			if finite && ts.asserted(verb, head) {
				return split(Claim{Kind: t.kind, Command: t.command})
			}
		} else if t.class != code && t.class != number && t.class != filler && (!isDeterminer(t.text) || t.text == "a") {
			break
		}
	}
	return nil
}

// fits reports whether this subject and this result make a claim together.
// The weaker the result word, the plainer the subject must be.
func (ts tokens) fits(head, result int, c Claim, listed bool) bool {
	t, r := ts[head], ts[result]
	plain := !slices.ContainsFunc(c.Scope, func(word string) bool { return !isLayer(word) && subjectKind(word) == 0 })
	switch {
	case c.Kind == 0 || slices.Contains(c.Scope, "ci") || slices.Contains(c.Scope, "manual"):
		return false
	case t.command != "":
		return r.class != tick || plain || len(c.Scope) == 1 && ts.at(head-1).class == code
	case c.Kind == Checks:
		noun := r.text == "pass" && !strings.HasSuffix(t.text, "s") // "a verification pass"
		return plain && r.class == passes && !noun && t.text != "check" && (!strings.HasPrefix(t.text, "hook") || len(c.Scope) > 0)
	case r.text == "pass" && result == head+1 && !strings.HasSuffix(t.text, "s") && c.Count == 0 && !t.extended:
		_, start := ts.nounPhrase(head)
		return ts.previousItem(start) >= 0 // otherwise a noun: "a lint pass"
	case r.class == passes:
		return true
	case r.class == tick || r.class == number:
		return plain || ts.at(head-1).class == code
	case c.Kind == Tests || t.text == "types":
		// "The tests are clean" praises their style.
		_, start := ts.nounPhrase(head)
		terse := t.text == "types" && start == head || ts.previousItem(start) >= 0
		return listed || plain && (terse || wordlist.Has("faultless|successfully|ok|successful", r.text))
	}
	return len(c.Scope) <= 2
}

// split gives a command that checks several things one claim for each.
func split(c Claim) (claims []Claim) {
	if c.Kind == Checks {
		return []Claim{c}
	}
	for kind := Tests; kind <= Types; kind <<= 1 {
		if one := c; c.Kind&kind != 0 {
			one.Kind = kind
			claims = append(claims, one)
		}
	}
	return claims
}

// subjectless handles a sentence that opens with "12 passed" or "All green".
func (ts tokens) subjectless(before, result, n int) []Claim {
	words := ts[before+1 : result]
	all := slices.ContainsFunc(words, func(t token) bool { return t.text == "all" || strings.HasPrefix(t.text, "everything") })
	row := slices.ContainsFunc(words, func(t token) bool { return t.class == separator })
	units := slices.ContainsFunc(words, func(t token) bool { return isUnit(t.text) })
	switch {
	case before >= 0 || row || ts[result].class != passes || !ts.asserted(0, result) || strings.HasPrefix(ts[result].text, "succe"):
		return nil
	case n > 1 && !units:
		return []Claim{{Kind: Tests, Count: n, Vague: true}}
	case all:
		return []Claim{{Kind: Checks, Vague: true}}
	}
	return nil
}

// tickedLabel handles a list item that is a tick and a name: "✅ Lint".
func (ts tokens) tickedLabel() []Claim {
	head := slices.IndexFunc(ts, isSubject)
	if head < 0 || head != len(ts)-1 || ts[head].kind == Tests && ts[head].command == "" {
		return nil // "✅ Unit tests" may only say that they were written
	}
	c, start := ts.nounPhrase(head)
	if start != 1 || !ts.fits(head, 0, c, false) {
		return nil
	}
	return split(c)
}

func isSubject(t token) bool { return t.class == subject }
