package match

import (
	"math"
	"slices"
)

const (
	bodyShare  = 0.6 // what a word earns for being only in the body
	asideShare = 0.5 // what a word in a reason counts for
)

// likeness is how far a query and a document are about the same thing,
// whatever each says about it.
type likeness struct {
	doc    int
	points float64
	// terse is set when the query is too short to earn many points, but all of
	// it is the point of the rule: "no, use pnpm".
	terse bool
}

// overlap sorts the words of a query, by weight, by where a document has them.
type overlap struct {
	total, head, body float64
	foreign           float64 // in no form, and with no related word
	pointed           float64 // in the head, and asked for or ruled out alike
	words             float64 // how many are in the head; a very usual one is part of one
}

func (ix *Index) compare(query *reading, doc int) likeness {
	r, o := ix.rule(doc), ix.overlap(query, doc)
	asked, stated := query.terms(), slices.Concat(r.head...)
	ofRule := ix.restated(r, asked)

	points := 4*ofRule +
		2.5*math.Log((1+o.head+bodyShare*o.body)/(1+o.foreign)) +
		1.2*min(o.words, 3) +
		2*inSequence(asked, slices.Concat(stated, r.body))
	// A rule with words of its own is another rule on the same subject. Those
	// of a complaint are mostly the occasion, provided that it touches the rule.
	if query.complaint && ofRule >= 0.15 && o.head >= 0.2*o.total {
		points += 2.1 + 1.6*min(1, o.pointed)
	}
	return likeness{doc, points, o.head == o.total && o.pointed >= 0.7 && ofRule >= 0.45}
}

func (ix *Index) overlap(query *reading, doc int) (o overlap) {
	asked, stated := distinct(query.terms()), slices.Concat(ix.rule(doc).head...)
	for _, t := range asked {
		w := ix.weight(t)
		if t.aside {
			w *= asideShare
		}
		o.total += w
		switch {
		case has(stated, t):
			o.head, o.words = o.head+w, o.words+min(1, w/0.3)
			takesSide := t.stance != neutral && (t.ordered || t.reported || len(asked) > 1)
			if takesSide && has(stated, t, func(u term) bool { return u.stance == t.stance }) {
				o.pointed += w
			}
		case ix.frequencies(append([]string{t.stem}, words().group[t.concept]...)...)[doc] > 0:
			o.body += w
		case ix.frequencies(ix.related(t)...)[doc] == 0:
			o.foreign += w
		}
	}
	return o
}

// restated is the largest share of one sentence of the rule, reasons aside,
// that asked has. A scrap of a longer rule cannot be restated in full.
func (ix *Index) restated(r *rule, asked []term) (share float64) {
	least := max(1, min(2, ix.weigh(distinct(slices.Concat(r.head...)))/2))
	for _, sentence := range r.head {
		point := only(distinct(sentence), func(t term) bool { return !t.aside })
		found := only(point, func(t term) bool { return has(asked, t) })
		share = max(share, ix.weigh(found)/max(ix.weigh(point), least))
	}
	return share
}

// inSequence is the share of asked that follows the same word in the document.
func inSequence(asked, document []term) float64 {
	var count float64
	for i := 1; i < len(asked); i++ {
		for j := 1; j < len(document); j++ {
			if asked[i].concept == document[j].concept && asked[i-1].concept == document[j-1].concept {
				count++
				break
			}
		}
	}
	return count / float64(len(asked))
}
