package match

import (
	"fmt"
	"slices"
	"strings"
)

// Debug is temporary.
var Debug func(string)

// likeness is how far a query and a document are about the same thing.
type likeness struct {
	doc int
	// ofQuery is the share of the query that the document has; ofRule is the
	// largest share of the title or of a summary sentence that the query has.
	ofQuery, ofRule float64
	// shared is the weight of the words that the query shares with the head.
	shared float64
	// lead is the document's rank score over the best of the others.
	lead float64
}

func (l likeness) same(complaint bool) bool {
	if complaint {
		return l.ofQuery >= 0.45 && l.ofRule >= 0.3 && l.shared >= 0.7 && l.lead >= 1.3 || l.same(false)
	}
	return l.ofQuery >= 0.7 && l.ofRule >= 0.45
}

func (l likeness) close() bool { return l.ofQuery >= 0.4 && l.ofRule >= 0.25 }

func (ix *Index) decide(query *reading, ranked []scored) Result {
	if len(ranked) == 0 {
		return Result{Verdict: Unrelated, Best: -1, Reason: "no lesson shares a word with it"}
	}
	l := ix.compare(query, ranked, 0)
	why := ix.disagreement(query, l.doc)
	if Debug != nil {
		Debug(fmt.Sprintf("c=%v q=%.2f r=%.2f s=%.1f l=%.1f %s", query.complaint, l.ofQuery, l.ofRule, l.shared, l.lead, why))
	}
	switch {
	case !l.close():
		return Result{Verdict: Unrelated, Best: -1, Reason: "nothing is close"}
	case why != "":
		return Result{Verdict: Opposite, Best: l.doc, Reason: why}
	case l.same(query.complaint):
		return Result{Verdict: Same, Best: l.doc, Reason: "it says the same"}
	}
	return Result{Verdict: Unsure, Best: l.doc, Reason: "it is on the same subject"}
}

// head reads a document's title and summary.
func (ix *Index) head(doc int) *reading {
	if r := ix.readings[doc]; r != nil {
		return r
	}
	d := ix.docs[doc]
	r := ix.read(d.Summary)
	title := d.Title
	if !strings.Contains(title, " ") {
		title = strings.NewReplacer("-", " ", "_", " ").Replace(strings.TrimPrefix(title, "feedback"))
	}
	// A title often just names the topic, which is not to ask for it.
	for _, sentence := range ix.read(title).sentences {
		for i, t := range sentence {
			if sentence[i].clause = -t.clause; t.stance == wanted && !t.ordered {
				sentence[i].stance = neutral
			}
		}
		r.sentences = append(r.sentences, sentence)
	}
	ix.readings[doc] = r
	return r
}

func has(terms []term, t term) bool {
	return slices.ContainsFunc(terms, func(u term) bool { return u.concept == t.concept })
}

func (ix *Index) compare(query *reading, ranked []scored, at int) likeness {
	l := likeness{doc: ranked[at].doc, lead: 9}
	if len(ranked) > 1 {
		l.lead = ranked[at].score / ranked[1-min(at, 1)].score
	}
	head := ix.head(l.doc)
	asked, stated := query.distinct(), head.distinct()
	var total, found float64
	for _, t := range asked {
		w := ix.weight(t)
		if t.aside {
			w /= 2
		}
		total += w
		if has(stated, t) {
			found += w
			l.shared += w
		} else if ix.frequencies(t.stem, true)[l.doc] > 0 {
			found += w * 0.6
		}
	}
	l.ofQuery = found / total
	for _, sentence := range head.sentences {
		total, found = 0, 0
		for _, t := range distinct(sentence) {
			if t.aside {
				continue
			}
			w := ix.weight(t)
			if total += w; has(asked, t) {
				found += w
			}
		}
		l.ofRule = max(l.ofRule, found/max(total, 1))
	}
	return l
}
