package match

import (
	"slices"

	"wireback/internal/wordlist"
)

// Verbs that blame their subject.
const harms = "fails|fail|breaks|break|destroys|leaks|crashes|hangs|rejects|omits|drops|loses|corrupts|hides|causes|triggers|deadlocks|ignores|misses|masks|mask|overwrites|skips"

// phrase handles the words whose meaning depends on their neighbours. It
// returns how many more words it used, and whether word i was one of them.
func (p *parser) phrase(i int) (used int, ok bool) {
	if p.words[i].bound {
		return 0, false
	}
	for _, handle := range []func(int, string, string) (int, bool){p.alternative, p.negation, p.restriction, p.link} {
		if used, ok = handle(i, p.words[i].word, wordAt(p.words, i+1)); ok {
			break
		}
	}
	return used, ok
}

// follows reports whether a word of the list comes before word i.
func (p *parser) follows(i int, list string) bool {
	return slices.ContainsFunc(p.words[:i], func(t token) bool { return wordlist.Has(list, t.word) })
}

// alternative handles "X instead of Y" and its like.
func (p *parser) alternative(i int, word, next string) (used int, ok bool) {
	switch {
	case word == "instead" && next == "of", word == "replacing" && p.now.stance == wanted && len(p.terms) > 0, word == "rather" && next == "than",
		word == "over" && (p.follows(i, "prefer|prefers|preferred|preference|favor|favors|favour|favours|choose|pick|reach") || i <= 2 && !p.now.ordered && !p.complaint):
		if p.now.stance == shunned {
			p.scope(wanted)
		} else {
			p.scope(shunned)
		}
	case word == "than" && p.follows(i, "better|matters|important"), word == "to" && i > 1 && p.words[0].word == "prefer" && !p.follows(i, "to") && !p.follows(len(p.words), "over"):
		p.scope(shunned)
	default:
		return 0, false
	}
	return 0, true
}

// negation handles what negates without a negator, and negators that do not.
func (p *parser) negation(i int, word, next string) (used int, ok bool) {
	switch {
	case word == "turn" && next == "off", wordlist.Has("leave|leaves|left|leaving|filter", word) && next == "out":
		p.flip()
		return 1, true
	case wordlist.Has(harms, word) && p.now.stance == wanted && !p.now.ordered:
		for j := p.main; j < len(p.terms); j++ {
			p.terms[j].blamed = true
		}
		return 0, false
	case word == "with" && p.follows(i, "replace"), word == "to" && p.follows(i, "from") && wordlist.Has("switch|migrate", p.words[0].word):
		p.restate(shunned)
		p.scope(wanted)
	case word == "wastes", word == "out" && p.follows(i, "leave|keep|get|take"), word == "alone" && p.follows(i, "leave"),
		word == "off" && p.follows(i, "turn|turned|switch|keep|leave|be"):
		p.predicate(forbidden)
	case p.words[i].class() == negativeVerb && wordlist.Has("in|the|a", wordAt(p.words, i-1)): // a noun: "in bypass mode"
		p.add(p.words[i])
	case word == "once" && (next == "per" || wordlist.Has("at|in|for", next) || wordlist.Has("at|exactly", wordAt(p.words, i-1))): // a count, and no condition
		p.add(p.words[i])
	case word == "not" && wordlist.Has("only|just", next): // asks for more, not for less
		p.scope(neutral)
		p.now.negated = true
		return 1, true
	case wordlist.Has("no|nope", word) && next == comma, word == "stop" && next == "":
	case wordlist.Has(doubled, word) && p.negated, wordlist.Has(doubled, wordAt(p.words, i-1)) && p.words[i].class() == negator:
	default:
		return 0, false
	}
	return 0, true
}

// restriction reads "X only if Y" and "only X if Y" as "never X without Y".
func (p *parser) restriction(i int, word, next string) (used int, ok bool) {
	switch {
	case word != "only":
		return 0, false
	case wordlist.Has("when|if|after|once", next), next == "on" && p.now.ordered:
		p.restate(shunned)
		p.precondition(wanted)
		return 1, true
	case i == 0 || p.words[i-1].class() == modal:
		if at := slices.IndexFunc(p.words[i:], func(t token) bool { return t.class() == condition || t.class() == after }); at > 0 {
			p.words = slices.Concat(p.words[:i+at], p.words[i:i+1], p.words[i+at:]) // the same as the first form
		}
	}
	return 0, true
}

// link handles the words that may join one clause to the next.
func (p *parser) link(i int, word, next string) (used int, ok bool) {
	stillNegated := p.negated && wordlist.Has("call|push|commit|merge", next) // "don't just edit and push"
	switch {
	case wordlist.Has("regardless|despite|although|though|unlike|whatever", word):
		p.scope(neutral)
	case word == "for" && p.now.stance == wanted && len(p.terms) > p.main:
		p.scope(neutral)
	case word == "to" && (wordlist.Has("avoid|prevent|save|stop", next) || wordAt(p.words, i-1) == comma), word == "so" && i > 0 && (next == "that" || p.now.ordered || wordAt(p.words, i-1) != comma), word == "as" && wordAt(p.words, i-1) == comma:
		p.explain()
	case (word == "then" || word == "and" && p.follows(i, "first") && (wordAt(p.words, i-1) == "first" || wordAt(p.words, i-2) == "first")) && len(p.terms) > 0 && p.terms[0].stance == wanted:
		for i := range p.terms {
			p.terms[i].order = earlier
		}
		p.opening = later
		p.open(i + 1)
	case word == "and" && !stillNegated && (commands(p.words[i+1:]) && (!p.negated || wordlist.Has(imperatives, next)) || wordlist.Has("never|don't|no|be|there's|now|nobody", next)):
		p.open(i + 1)
	default:
		return 0, false
	}
	return 0, true
}
