package match

import "slices"

// disagreement is what a stated rule lacks to show that it agrees with a
// lesson. There are too many ways to oppose one to know them all, but few of
// them repeat its remedy, keep its limits and ask for nothing else. Ruling out
// the same thing, by the share sharedBan, makes up for some of that.
func (ix *Index) disagreement(query *reading, r *rule, sharedBan float64) doubt {
	head, lesson := slices.Concat(r.head...), r.summary
	said := settled(query.terms(), head)
	whole := slices.Concat(head, r.body)
	signs := []doubt{
		{-0.35 * sharedBan, ""},
		{0.45 * (1 - sharedBan) * ix.remedyMissed(said, head), "it does not ask for what the lesson asks for"},
		{0.45 * ix.unsupported(said, whole), "it says something that the lesson does not"},
	}
	add := func(found bool, strength float64, why string) {
		if found {
			signs = append(signs, doubt{strength, why})
		}
	}
	add(slices.ContainsFunc(said, isBan) && !slices.ContainsFunc(head, isNegative),
		0.3*(1-ix.clash(said, voiceOf(said), voiceOf(whole)).agreed), "it rules something out, and the lesson does not")
	add(slices.ContainsFunc(settled(head, query.terms()), isNegative) && !slices.ContainsFunc(query.terms(), isNegative), 0.35, "the lesson rules something out, and it does not")
	add(query.waives && !lesson.waives, 0.8, "it makes an exception that the lesson does not")
	add(lesson.narrow && !query.narrow, 0.25, `the lesson says "only", and it does not`)
	add(query.narrow != lesson.narrow && query.broad != lesson.broad && query.narrow != query.broad, 0.5, `one says "only" where the other says "all"`)
	add(substitutes(said, lesson.terms(), whole), 0.47, "it names something that the lesson does not")
	// The opposite of a rule is seldom given with the rule's own reason.
	add(slices.ContainsFunc(said, func(t term) bool { return t.aside && has(head, t) }), -0.35, "")
	return sum(signs...)
}

// remedyMissed is how far said fails to name what a rule tells the agent to
// do. Half of its words name it fully.
func (ix *Index) remedyMissed(said, rule []term) float64 {
	remedy := distinct(only(rule, func(t term) bool {
		return isOrder(t) && !has(rule, t, func(u term) bool {
			return u.stance == shunned || u.blamed || u.stance == neutral && u.clause < t.clause
		})
	}))
	if len(remedy) == 0 {
		return 0
	}
	named := only(remedy, func(t term) bool {
		return has(said, t, func(u term) bool { return u.stance == wanted || u.stance == neutral && u.order != later })
	})
	return max(0, 1-2*ix.weigh(named)/ix.weigh(remedy))
}

// unsupported is the share of what said asks for or rules out on which a
// document does not take the same side.
func (ix *Index) unsupported(said, document []term) float64 {
	meant := only(said, func(t term) bool { return t.stance != neutral })
	alone := only(meant, func(t term) bool {
		if isOrder(t) && has(document, t, isBlamed) {
			return !has(document, t, isOrder)
		}
		return !has(document, t, func(u term) bool { return u.stance == t.stance })
	})
	return ix.weigh(alone) / max(ix.weigh(meant), 0.5)
}
