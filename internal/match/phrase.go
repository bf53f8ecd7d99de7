package match

import "slices"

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
	return slices.ContainsFunc(p.words[:i], func(t token) bool { return oneOf(t.word, list) })
}

// alternative handles "X instead of Y" and its like.
func (p *parser) alternative(i int, word, next string) (used int, ok bool) {
	switch {
	case word == "instead" && next == "of", word == "rather" && next == "than",
		word == "over" && p.follows(i, "prefer prefers preferred preference favor favors favour favours"):
		p.scope(-p.now.stance)
	case word == "than" && p.follows(i, "better"):
		p.scope(shunned)
	default:
		return 0, false
	}
	return 0, true
}

// negation handles what negates without a negator, and negators that do not.
func (p *parser) negation(i int, word, next string) (used int, ok bool) {
	switch {
	case word == "turn" && next == "off", oneOf(word, "leave leaves left leaving") && next == "out":
		p.flip()
		return 1, true
	case word == "out" && p.follows(i, "leave keep get take"), word == "off" && p.follows(i, "turn turned switch keep leave be"):
		p.predicate(forbidden)
	case word == "not" && oneOf(next, "only just"): // asks for more, not for less
		p.scope(neutral)
	case oneOf(word, "no nope") && next == comma, word == "stop" && next == "":
	case oneOf(word, doubled) && p.negated, oneOf(wordAt(p.words, i-1), doubled) && p.words[i].class() == negator:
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
	case oneOf(next, "when if after once on"):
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
	stillNegated := p.negated && oneOf(next, "call push commit merge") // "don't just edit and push"
	switch {
	case oneOf(word, "regardless despite although though"):
		p.scope(neutral)
		p.now.despite = oneOf(word, "regardless despite")
	case word == "for" && p.now.stance == wanted && len(p.terms) > p.main:
		p.scope(neutral)
	case word == "to" && oneOf(next, "avoid prevent save"), word == "so" && i > 0, word == "as" && wordAt(p.words, i-1) == comma:
		p.explain()
	case word == "then" && len(p.terms) > 0 && p.terms[0].stance == wanted:
		for i := range p.terms {
			p.terms[i].order = earlier
		}
		p.opening = later
		p.open(i + 1)
	case word == "and" && !stillNegated && (oneOf(next, imperatives) || oneOf(next, "never don't")):
		p.open(i + 1)
	default:
		return 0, false
	}
	return 0, true
}
