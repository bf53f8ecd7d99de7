package match

import (
	"fmt"
	"slices"
)

// doubt is evidence that a query goes against a rule. A strength of 1 is a
// whole prohibition that the other side asks for.
type doubt struct {
	strength float64
	why      string
}

// sum adds up signs, and gives the strongest as the reason.
func sum(signs ...doubt) (total doubt) {
	var strongest float64
	for _, sign := range signs {
		if total.strength += sign.strength; sign.strength > strongest {
			strongest, total.why = sign.strength, sign.why
		}
	}
	return total
}

// doubt weighs what shows that a query goes against a rule, and then that
// together with what it lacks to show that it agrees.
func (ix *Index) doubt(query *reading, r *rule) (conflict, all doubt) {
	said, head := query.terms(), slices.Concat(r.head...)
	asked, stated := settled(said, head), settled(head, said)
	urged := only(asked, func(t term) bool {
		// In a longer complaint, a negation that is no instruction tells what went wrong.
		return !t.reported && (!query.complaint || t.ordered || len(asked) <= terseQuery)
	})
	ours, theirs := voiceOf(asked), voiceOf(stated)
	const askedFor, ruledOut = "it asks for %q, which the lesson rules out", "it rules out %q, which the lesson asks for"
	own, its := ix.clash(stated, theirs, ours), ix.clash(urged, ours, theirs)
	conflict = sum(
		own.doubt(0.8, askedFor), its.doubt(0.95, ruledOut),
		// The body has bans for special cases, so agreement with the head outweighs it.
		ix.clash(only(settled(r.body, said), isOrdered), theirs, ours).doubt(0.5*(1-own.agreed), askedFor),
		reversed(asked, stated, func(t term) int8 { return int8(t.order) }, "it puts %q before %q, and the lesson after"),
		reversed(urged, stated, func(t term) int8 { return int8(t.stance) }, "it rules out %q for %q, and the lesson does the reverse"),
		antonym(asked, stated), swap(said, r.summary.terms(), query.complaint), exchanged(said, r.summary.terms()),
	)
	if query.complaint {
		// "You ran the linter again" is against running it, but "you broke the
		// tests" is not against tests.
		if c := ix.clash(only(asked, isReported), ours, voiceOf(only(stated, isOrdered))); c.opposed >= 0.9 {
			conflict = sum(conflict, c.doubt(0.75, ruledOut))
		}
		return conflict, conflict
	}
	lack := ix.disagreement(query, r, max(own.agreed, its.agreed))
	lack.strength = max(0, lack.strength) // agreeing on one thing does not undo a conflict on another
	return conflict, sum(conflict, lack)
}

// terseQuery is the most words that a bare "no, not npm" has.
const terseQuery = 3

func isOrdered(t term) bool  { return t.ordered }
func isReported(t term) bool { return t.reported }
func isBlamed(t term) bool   { return t.blamed }
func isOrder(t term) bool    { return t.ordered && t.stance == wanted }
func isBan(t term) bool      { return t.bans() == 1 }
func isNegative(t term) bool { return t.stance == shunned || t.negated || t.blamed }

// faintly is how firmly a word is meant when it is only near the point.
const faintly = 0.4

func (t term) bans() float64 {
	switch {
	case t.stance == shunned && !t.remote:
		return 1
	case t.stance == shunned, t.stance == neutral && t.negated && !t.remote && !t.described:
		return faintly
	}
	return 0
}

func (t term) asks() float64 {
	switch {
	case t.bans() > 0 || t.described:
		return 0
	case t.stance == neutral, t.blamed:
		return faintly
	}
	return 1
}

// voice is how firmly a text asks for each concept, and rules it out.
type voice map[string]struct{ asks, bans float64 }

func voiceOf(terms []term) voice {
	v := voice{}
	for _, t := range terms {
		said := v[t.concept]
		said.asks, said.bans = max(said.asks, t.asks()), max(said.bans, t.bans())
		v[t.concept] = said
	}
	return v
}

// against is how far a voice opposes the ban on t, from -1 when it agrees to 1.
func (v voice) against(t term) float64 {
	switch said := v[t.concept]; {
	case said.bans > 0 && said.asks < 1:
		return -said.bans
	case said.bans >= t.bans():
		return 0
	default:
		return said.asks - said.bans
	}
}

// clash is the largest share of a prohibition that the other text asks for,
// and the largest that it rules out too.
type clash struct {
	opposed, agreed float64
	word            string
}

func (c clash) doubt(weight float64, format string) doubt {
	return doubt{weight * c.opposed, fmt.Sprintf(format, c.word)}
}

func (ix *Index) clash(terms []term, own, other voice) (c clash) {
	for len(terms) > 0 {
		var total, net, heaviest float64
		word := ""
		for clause := terms[0].clause; len(terms) > 0 && terms[0].clause == clause; terms = terms[1:] {
			t := terms[0]
			w := ix.weight(t) * t.bans()
			if own[t.concept].asks == 1 { // the "git" of "git switch, not git checkout"
				w *= 0.1
			}
			against := w * other.against(t)
			if total, net = total+w, net+against; against > heaviest {
				word, heaviest = t.word, against
			}
		}
		share := net / max(total, 0.5) // one usual word is not a whole prohibition
		if c.agreed = max(c.agreed, -share); share > c.opposed {
			c.opposed, c.word = share, word
		}
	}
	return c
}

// settled lifts the ban of "never X without Y" when the other text wants Y too.
func settled(terms, other []term) []term {
	wants := func(u term) bool { return u.bans() == 0 && (u.stance == wanted || u.order == earlier) }
	if !slices.ContainsFunc(terms, func(t term) bool { return t.order == earlier && t.stance != shunned && has(other, t, wants) }) {
		return terms
	}
	terms = slices.Clone(terms)
	for i, t := range terms {
		if t.order == later && t.stance == shunned {
			terms[i].stance, terms[i].negated = neutral, false
		}
	}
	return terms
}

// reversed finds two words that the texts put on opposite sides, -1 and 1, of
// an order or a preference.
func reversed(asked, stated []term, side func(term) int8, format string) doubt {
	on := func(s int8) func(term) bool { return func(t term) bool { return side(t) == s } }
	moved := func(s int8) int {
		return slices.IndexFunc(asked, func(t term) bool {
			return side(t) == s && has(stated, t, on(-s)) && !has(stated, t, on(s)) && !has(asked, t, on(-s))
		})
	}
	if a, b := moved(-1), moved(1); a >= 0 && b >= 0 {
		return doubt{1, fmt.Sprintf(format, asked[a].word, asked[b].word)}
	}
	return doubt{}
}

func antonym(asked, stated []term) doubt {
	for _, t := range asked {
		for _, u := range stated {
			if slices.Contains(words().opposite[t.concept], u.concept) && t.stance == u.stance && t.stance != neutral && (!has(stated, t) || isOrder(u) && isOrder(t) && !has(stated, t, isOrder)) && !has(asked, u) {
				return doubt{1, fmt.Sprintf("it has %q where the lesson has %q", t.word, u.word)}
			}
		}
	}
	return doubt{}
}
