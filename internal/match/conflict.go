package match

import (
	"fmt"
	"slices"
)

// disagreement says how the query contradicts a document, or returns "".
func (ix *Index) disagreement(query *reading, doc int) string {
	asked, stated := query.terms(), ix.head(doc).terms()
	if word := ix.reversed(stated, asked); word != "" {
		return fmt.Sprintf("it asks for %q, which the lesson rules out", word)
	}
	if word := ix.reversed(asked, stated); word != "" {
		return fmt.Sprintf("it rules out %q, which the lesson asks for", word)
	}
	return ""
}

// reversed finds a word that one side rules out and the other asks for.
func (ix *Index) reversed(against, other []term) string {
	takes := func(terms []term, t term, s stance) bool {
		return slices.ContainsFunc(terms, func(u term) bool { return u.concept == t.concept && u.stance == s })
	}
	for start, end := 0, 0; start < len(against); start = end {
		var total, agreed, opposed float64
		word := ""
		for end = start; end < len(against) && against[end].clause == against[start].clause; end++ {
			t := against[end]
			if t.stance != shunned || takes(against, t, wanted) {
				continue
			}
			w := ix.weight(t)
			total += w
			if takes(other, t, shunned) {
				agreed += w
			} else if takes(other, t, wanted) {
				opposed, word = opposed+w, t.word
			}
		}
		if opposed > agreed && !against[start].reported {
			return word
		}
	}
	return ""
}
