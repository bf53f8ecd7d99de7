package match

import (
	"cmp"
	"slices"
	"strings"
)

const (
	candidates = 3   // how many of the best-ranked documents are read closely
	farBehind  = 0.5 // unless they score less than this share of the best
	rankPoints = 4   // what one that scored nothing would lose
)

// The lines that decide a verdict. docs/accuracy.md says how they were set.
const (
	alike       = 7.5 // points of likeness for the same rule
	doubtPoints = 2   // more are needed, for each unit by which agreement is lacking
	near        = 5.0 // for one worth showing to a person
	tie         = 0.3 // a difference that means nothing

	doubtful    = 0.5  // doubt that keeps a match from counting
	opposed     = 0.7  // doubt that makes it the opposite rule
	conflicting = 0.45 // if this much of it is conflict, and not just want of agreement
)

// rule is a document read closely.
type rule struct {
	head    [][]term // the sentences of its summary and title
	body    []term   // the opening of its body
	summary *reading
}

func (ix *Index) decide(query *reading, ranked []scored) Result {
	var closest []likeness
	for _, r := range ranked[:min(len(ranked), candidates)] {
		if r.score >= ranked[0].score*farBehind {
			l := ix.compare(query, r.doc)
			l.points -= rankPoints * (1 - r.score/ranked[0].score)
			closest = append(closest, l)
		}
	}
	slices.SortStableFunc(closest, func(a, b likeness) int { return cmp.Compare(b.points, a.points) })
	if len(closest) == 0 || closest[0].points < near && !closest[0].terse {
		return Result{Verdict: Unrelated, Best: -1, Reason: "nothing is close"}
	}
	// A rule and its opposite are equally alike, so when both are known the
	// one that agrees may well come second.
	for _, l := range closest {
		if l.points < closest[0].points-tie {
			break
		}
		if result := ix.judge(query, l); result.Verdict == Same {
			return result
		}
	}
	return ix.judge(query, closest[0])
}

func (ix *Index) judge(query *reading, l likeness) Result {
	switch conflict, d := ix.doubt(query, ix.rule(l.doc)); {
	case conflict.strength >= conflicting && d.strength >= opposed:
		return Result{Verdict: Opposite, Best: l.doc, Reason: conflict.why}
	case l.points < alike+doubtPoints*(d.strength-conflict.strength) && !l.terse || query.inquiry:
		return Result{Verdict: Unsure, Best: l.doc, Reason: "it is on the same subject"}
	case d.strength >= doubtful:
		return Result{Verdict: Unsure, Best: l.doc, Reason: d.why}
	}
	return Result{Verdict: Same, Best: l.doc, Reason: "it says the same"}
}

func (ix *Index) rule(doc int) *rule {
	if r := ix.rules[doc]; r != nil {
		return r
	}
	d := ix.docs[doc]
	summary := ix.readRule(d.Summary)
	r := &rule{head: summary.sentences, body: ix.readRule(d.Body).terms(), summary: summary}
	title := d.Title
	if !strings.Contains(title, " ") {
		title = strings.NewReplacer("-", " ", "_", " ").Replace(strings.TrimPrefix(title, "feedback"))
	}
	r.head = slices.Concat(r.head, ix.readRule(title).sentences)
	ix.rules[doc] = r
	return r
}

// has reports whether terms hold the same concept as t, with every quality given.
func has(terms []term, t term, qualities ...func(term) bool) bool {
	return slices.ContainsFunc(terms, func(u term) bool {
		return u.concept == t.concept && !slices.ContainsFunc(qualities, func(is func(term) bool) bool { return !is(u) })
	})
}

func only(terms []term, keep func(term) bool) []term {
	return slices.DeleteFunc(slices.Clone(terms), func(t term) bool { return !keep(t) })
}
