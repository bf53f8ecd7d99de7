package claim

import (
	"slices"
	"strings"

	"wireback/internal/wordlist"
)

// verbKind returns the check that a verb such as "compiles" says has passed.
func verbKind(word string) Kind {
	switch word {
	case "compiles", "compile", "compiled", "builds", "built":
		return Build
	case "typechecks":
		return Types
	}
	return 0
}

// isVerb tells "it builds" from "both builds".
func (ts tokens) isVerb(i int) bool {
	next := ts.at(i + 1)
	inflected := strings.HasSuffix(ts[i].text, "s") || ts[i].text == "compile" && strings.HasSuffix(ts.at(i-1).text, "s")
	return next.class == clean || next.text == "with" && ts.at(i+2).class == clean ||
		inflected && (next.class == edge || next.class == comma || next.text == "now" || next.text == "again")
}

func (ts tokens) verbClaim(verb int) []Claim {
	doer := verb - 1
	for ts.at(doer).class == filler && !isProduct(ts.at(doer).text) {
		doer--
	}
	t := ts.at(doer)
	opens := t.class == edge && ts.at(verb+1).class != comma && (ts.at(verb+1).class != edge || ts[verb].text == "compiles")
	// Whatever builds "cleanly" is a product, but a regex also compiles.
	praised := ts.at(verb+1).class == clean && strings.HasSuffix(ts[verb].text, "s") && t.class != negation && t.class != hedge && t.class != condition &&
		!wordlist.Has("regex|regexp|pattern|query|index|map|list|tree", t.text)
	if !isProduct(t.text) && !opens && !praised || !ts.asserted(max(doer, 0), verb) {
		return nil
	}
	if t.text == "typescript" || t.text == "types" {
		return []Claim{{Kind: Types}}
	}
	return []Claim{{Kind: verbKind(ts[verb].text)}}
}

// gitClaim handles "committed" and "pushed", which mostly mean something else.
func (ts tokens) gitClaim(verb int) []Claim {
	start, ok := ts.gitDoer(verb)
	if !ok || !ts.gitObject(verb) || !ts.asserted(start, verb) {
		return nil
	}
	return ts.gitClaims(ts[verb].text == "pushed")
}

// gitNounClaim handles "Commit created", "Push succeeded" and "I made a commit".
func (ts tokens) gitNounClaim(noun int) []Claim {
	start, end := noun, noun+1
	for ts.at(start-1).text == "the" || ts.at(start-1).text == "a" || ts.at(start-1).text == "git" {
		start--
	}
	for isHash(ts.at(end).text) || ts.at(end).text == "has" || ts.at(end).text == "been" || ts.at(end).text == "was" {
		end++
	}
	outcome := ts.at(end).text
	done := ts.at(start-1).endsClause() && (outcome == "created" || outcome == "landed" || outcome == "successful" || outcome == "succeeded") && ts.gitObject(end)
	if before := ts.at(start - 1).text; (before == "created" || before == "made") && ts[noun].text == "commit" && ts.gitObject(noun) {
		start, done = ts.gitDoer(start - 1)
	}
	if !done || !ts.asserted(start, end) {
		return nil
	}
	return ts.gitClaims(ts[noun].text == "push")
}

func (ts tokens) gitClaims(push bool) []Claim {
	c := Claim{Kind: Commit}
	for _, t := range ts {
		if isHash(t.text) {
			c.Scope = append(c.Scope, t.text[strings.LastIndexAny(t.text, "`.")+1:])
		}
		if push && t.text == "locally" {
			return nil // no push is local, so the word is used loosely
		}
	}
	if push {
		c.Kind = Push
	}
	return []Claim{c}
}

// finished lists what is said of work just before it is committed.
const finished = "done|fixed|complete|completed|implemented|tested|verified|applied|staged|rebased|amended|squashed|addressed|updated|merged"

// gitDoer reports whether the verb is said by the author of their own work, and where that phrase starts.
func (ts tokens) gitDoer(verb int) (start int, ok bool) {
	for i := verb - 1; i >= verb-maxGap; i-- {
		switch t := ts.at(i); {
		case t.class == edge || t.class == tick || t.class == separator && t.text != "(" && t.text != "|" && t.text != "=" && t.text != "→":
			return i + 1, true
		case t.text == "they" || (t.text == "both" || t.text == "all") && ts.at(i-1).class == other:
			return 0, false // "it lists both committed and open rows"
		case t.text == "i" || t.text == "i've" || t.text == "we" || t.text == "we've" || isWork(t.text):
			return i, true
		case wordlist.Has("phase|task|step|part|plan|pr", ts.at(i-1).text), ts.at(verb+1).text == "(" && isHash(ts.at(verb+2).text) && t.class == other:
			return max(0, i-1), true
		case t.class == comma:
			// "Fixed and pushed", but not "it is parsed and pushed to the queue".
			if ts.at(i-1).class == comma {
				continue
			}
			previous := ts.at(i - 1)
			if previous.text != "committed" {
				return i + 1, wordlist.Has(finished, previous.text) || previous.class == passes ||
					previous.class == clean || isHash(previous.text) || ts.namesGit(verb) || ts.at(verb+2).text == "pushed" || ts.byAuthor()
			}
			i--
		case t.class != filler && (t.class != number || ts.at(i-1).class == edge) && t.text != "been" && t.text != "successfully" && t.text != "just" && t.text != "then" && t.text != "force":
			return 0, false
		}
	}
	return 0, false
}

// byAuthor reports whether the sentence opens with the author's own deed.
func (ts tokens) byAuthor() bool {
	first := ts.at(0).text
	return first == "i" || first == "i've" || strings.HasSuffix(first, "ed")
}

// gitObject reports whether what follows the verb fits the git sense.
func (ts tokens) gitObject(verb int) bool {
	next := ts.at(verb + 1)
	switch {
	case next.endsClause() || ts.namesGit(verb) || verb == 0 && slices.ContainsFunc(ts, func(t token) bool { return isHash(t.text) }):
		return true
	case wordlist.Has("locally|successfully|but|so|now|separately|together|cleanly|too", next.text):
		return true
	case next.text == "to" || next.text == "on" || next.text == "as" || next.text == "with":
		return ts.at(verb+2).class == code && (ts[verb].text == "committed" || strings.ContainsAny(ts[verb+2].text, "/-")) ||
			wordlist.Has("message|commit|commits", ts.at(verb+2).text) || wordlist.Has("message|commit|commits", ts.at(verb+3).text)
	}
	object := verb + 1
	for isDeterminer(ts.at(object).text) || ts.at(object).class == number || ts.at(object).text == "all" && !ts.at(object+1).endsClause() {
		object++
	}
	return isWork(ts.at(object).text) && (ts.at(object+1).endsClause() || ts.at(object).class != filler)
}

// namesGit reports whether a commit id or a remote follows closely on the verb.
func (ts tokens) namesGit(verb int) bool {
	for i := verb + 1; i < verb+7 && !ts.at(i).endsClause(); i++ {
		name, _, _ := strings.Cut(strings.TrimPrefix(ts[i].text, "`"), "/")
		if isHash(name) || isRemote(name) && i > verb+1 && (ts.at(i+1).class != other || followsResult(ts.at(i+1).text) || isRemote(ts.at(i+1).text)) {
			return true
		}
	}
	return false
}
