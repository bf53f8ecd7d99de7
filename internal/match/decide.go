package match

import (
	"cmp"
	"slices"
	"strings"
)

const (
	candidates = 3   // how many of the best-ranked documents are read closely
	farBehind  = 0.5 // unless they score less than this share of the best
	bodyShare  = 0.6 // what a word earns for being only in the body
	asideShare = 0.5 // what a word in a reason counts for
)

// rule is a document read closely.
type rule struct {
	head [][]term // the sentences of its summary and title
	body [][]term // those of its body's opening that give an instruction
}

// likeness is how far a query and a document are about the same thing.
type likeness struct {
	doc int
	// ofQuery is the share of the query that the document has; ofRule is the
	// largest share of one of the document's statements that the query has.
	ofQuery, ofRule float64
	// words is how many the query shares with the head; shared is their weight.
	words  int
	shared float64
	// pointed is set when both sides ask for, or both rule out, one of them.
	pointed bool
	// central is set when one of them is more than the rule's circumstances.
	central bool
	// score orders the candidates; rival is the next one's as a share of it.
	score, rival float64
}

// same asks more of a rule than of a complaint. A rule with words of its own
// is another rule on the same subject; a complaint's are only the occasion,
// so it is enough that it points at one document clearly. The thresholds are
// empirical; docs/accuracy.md says on what.
func (l likeness) same(complaint bool) bool {
	if substantial := l.words >= 3 && l.shared >= 0.95 || l.words == 2 && l.shared >= 1.5; !substantial {
		// "No, use pnpm" has one word to go on, and so has "commit this".
		return l.pointed && (l.ofQuery >= 0.75 && l.ofRule >= 0.45 && l.shared >= 0.7 || l.ofQuery >= 0.99 && l.ofRule >= 0.8)
	}
	if complaint && (l.rival <= 0.8 || l.ofRule >= 0.8) && l.ofQuery >= 0.38 && l.ofRule >= 0.2 && l.ofQuery+l.ofRule >= 0.72 {
		return true
	}
	if !l.central || complaint && l.ofRule < 0.6 {
		return false
	}
	if unrivalled := l.rival <= 0.1 && l.shared >= 2.5; unrivalled && l.ofQuery >= 0.68 && l.ofRule >= 0.3 {
		return true
	}
	return l.ofQuery >= 0.66 && l.ofRule >= 0.4 && l.ofQuery+l.ofRule >= 1.25
}

func (l likeness) close() bool { return l.ofQuery >= 0.3 && l.ofRule >= 0.2 && l.strength() >= 1.1 }

func (l likeness) strength() float64 { return 2*l.ofQuery + l.ofRule }

func (ix *Index) decide(query *reading, ranked []scored) Result {
	var closest []likeness
	for _, r := range ranked[:min(len(ranked), candidates)] {
		if r.score < ranked[0].score*farBehind {
			break
		}
		l := ix.compare(query, r.doc)
		l.score = r.score * l.strength()
		closest = append(closest, l)
	}
	slices.SortStableFunc(closest, func(a, b likeness) int { return cmp.Compare(b.score, a.score) })
	if len(closest) > 1 {
		closest[0].rival = closest[1].score / closest[0].score
	}
	if len(closest) == 0 || !closest[0].close() {
		return Result{Verdict: Unrelated, Best: -1, Reason: "nothing is close"}
	}
	result := ix.judge(query, closest[0])
	// A rule and its opposite rank alike, so when both are known the one that
	// agrees may well come second.
	for _, l := range closest[1:] {
		if result.Verdict != Same && l.ofQuery >= closest[0].ofQuery && l.ofRule >= closest[0].ofRule && l.shared >= closest[0].shared && l.same(false) {
			if other := ix.judge(query, l); other.Verdict == Same {
				return other
			}
		}
	}
	return result
}

func (ix *Index) judge(query *reading, l likeness) Result {
	r := ix.rule(l.doc)
	if why := ix.contradiction(query, r); why != "" {
		return Result{Verdict: Opposite, Best: l.doc, Reason: why}
	}
	if !l.same(query.complaint) || query.inquiry {
		return Result{Verdict: Unsure, Best: l.doc, Reason: "it is on the same subject"}
	}
	if why := ix.difference(query, r); why != "" {
		return Result{Verdict: Unsure, Best: l.doc, Reason: why}
	}
	return Result{Verdict: Same, Best: l.doc, Reason: "it says the same"}
}

func (ix *Index) rule(doc int) *rule {
	if r := ix.rules[doc]; r != nil {
		return r
	}
	d := ix.docs[doc]
	r := &rule{head: ix.readRule(d.Summary).sentences}
	title := d.Title
	if !strings.Contains(title, " ") {
		title = strings.NewReplacer("-", " ", "_", " ").Replace(strings.TrimPrefix(title, "feedback"))
	}
	// A title often just names the topic, which is not to ask for it.
	for _, sentence := range ix.readRule(title).sentences {
		for i, t := range sentence {
			if t.stance == wanted && !sentence[0].ordered {
				sentence[i].stance = neutral
			}
		}
		r.head = append(r.head, sentence)
	}
	for _, sentence := range ix.readRule(d.Body).sentences {
		if slices.ContainsFunc(sentence, func(t term) bool { return t.ordered }) {
			r.body = append(r.body, sentence)
		}
	}
	ix.rules[doc] = r
	return r
}

func has(terms []term, t term) bool {
	return slices.ContainsFunc(terms, func(u term) bool { return u.concept == t.concept })
}

func (ix *Index) compare(query *reading, doc int) likeness {
	l, r := likeness{doc: doc}, ix.rule(doc)
	asked, stated := query.distinct(), slices.Concat(r.head...)
	var total, found float64
	for _, t := range asked {
		w := ix.weight(t)
		if t.aside {
			w *= asideShare
		}
		total += w
		if has(stated, t) {
			found += w
			l.words, l.shared = l.words+1, l.shared+w
			l.central = l.central || takes(stated, t, wanted) || takes(stated, t, shunned)
			l.pointed = l.pointed || t.stance != neutral && t.prior() > commonPrior && takes(stated, t, t.stance) && (t.ordered || t.reported || len(asked) > 1)
		} else if ix.frequencies(append([]string{t.stem}, words().group[t.concept]...)...)[doc] > 0 {
			found += w * bodyShare
		}
	}
	l.ofQuery = found / total
	for _, sentence := range r.head {
		l.ofRule = max(l.ofRule, ix.covered(sentence, asked, 1))
	}
	for _, sentence := range r.body {
		l.ofRule = max(l.ofRule, ix.covered(sentence, asked, 1)*bodyShare)
	}
	return l
}

// covered is the share of a statement, reasons aside, that asked has. With a
// floor under its weight, one usual word cannot cover a statement in full.
func (ix *Index) covered(statement, asked []term, floor float64) float64 {
	var total, found float64
	for _, t := range distinct(statement) {
		if t.aside {
			continue
		}
		if total += ix.weight(t); has(asked, t) {
			found += ix.weight(t)
		}
	}
	return found / max(total, floor, 1e-9)
}
