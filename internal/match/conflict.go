package match

import (
	"fmt"
	"slices"
)

// Shares of a prohibition.
const some, half, most = 0.15, 0.5, 0.7

// contradiction says how the query goes against a rule, or returns "".
func (ix *Index) contradiction(query *reading, r *rule) string {
	asked, stated := query.terms(), slices.Concat(r.head...)
	word := ix.reversed(stated, asked, some)
	if word == "" {
		// The body tells stories, so only a whole prohibition counts there.
		told := slices.DeleteFunc(slices.Concat(r.body...), func(t term) bool { return t.stance == shunned && takes(stated, t, wanted) })
		word = ix.reversed(told, asked, most)
	}
	if word != "" {
		return fmt.Sprintf("it asks for %q, which the lesson rules out", word)
	}
	share := some
	if query.complaint {
		share = half
	}
	if word := ix.reversed(asked, stated, share); word != "" {
		return fmt.Sprintf("it rules out %q, which the lesson asks for", word)
	}
	if first, then := moved(asked, stated, earlier), moved(asked, stated, later); first != "" && then != "" {
		return fmt.Sprintf("it puts %q before %q, and the lesson after", first, then)
	}
	for _, t := range asked {
		for _, u := range stated {
			if slices.Contains(words().opposite[t.concept], u.concept) && t.stance == u.stance && t.stance != neutral && !has(stated, t) && !has(asked, u) {
				return fmt.Sprintf("it has %q where the lesson has %q", t.word, u.word)
			}
		}
		if t.despite && takes(stated, t, neutral) && !slices.ContainsFunc(stated, func(u term) bool { return u.despite }) {
			return fmt.Sprintf("it overrides the lesson's condition about %q", t.word)
		}
	}
	return ""
}

func takes(terms []term, t term, s stance) bool {
	return slices.ContainsFunc(terms, func(u term) bool { return u.concept == t.concept && u.stance == s })
}

// moved finds a word that asked puts in one place and stated only in the other.
func moved(asked, stated []term, o order) string {
	for _, t := range asked {
		if t.order == o && placed(stated, t, -o) && !placed(stated, t, o) && !placed(asked, t, -o) {
			return t.word
		}
	}
	return ""
}

func placed(terms []term, t term, o order) bool {
	return slices.ContainsFunc(terms, func(u term) bool { return u.concept == t.concept && u.order == o })
}

// prohibitions returns the clauses that rule something out. A word that the
// text also asks for, as firmly, is left out: the "git" of "git switch, not
// git checkout".
func prohibitions(terms []term) [][]term {
	var clauses [][]term
	for _, t := range terms {
		alsoWanted := func(u term) bool { return u.concept == t.concept && u.stance == wanted && (u.ordered || !t.ordered) }
		if t.stance != shunned || slices.ContainsFunc(terms, alsoWanted) {
			continue
		}
		if last := len(clauses) - 1; last >= 0 && clauses[last][0].clause == t.clause {
			clauses[last] = append(clauses[last], t)
		} else {
			clauses = append(clauses, []term{t})
		}
	}
	return clauses
}

// reversed finds a word that one side rules out and the other asks for, in a
// prohibition of which at least the given share is asked for.
func (ix *Index) reversed(against, other []term, share float64) string {
	instructions := slices.DeleteFunc(slices.Clone(other), func(t term) bool { return !t.ordered })
	for _, clause := range prohibitions(against) {
		var total, agreed, opposed, heaviest float64
		word := ""
		for _, t := range clause {
			w := ix.weight(t)
			total += w
			// Only an instruction can oppose a report, or a word that this side mentions too.
			switch {
			case takes(other, t, shunned):
				agreed += w
			case takes(other, t, wanted) && (takes(instructions, t, wanted) || !t.reported && !takes(against, t, wanted)):
				if opposed += w; w > heaviest {
					word, heaviest = t.word, w
				}
			}
		}
		needed := share
		if clause[0].reported { // "you broke the tests" is not against tests
			needed = 0.9
		} else if word == clause[0].word && share <= half { // the very thing, whatever follows it
			needed = 0
		}
		restated := slices.ContainsFunc(prohibitions(other), func(theirs []term) bool { return ix.covered(theirs, clause, 0) >= 0.75 })
		if opposed >= needed*total && opposed*1.5 > agreed && !restated {
			return word
		}
	}
	return ""
}
