package report

import (
	"cmp"
	"slices"

	"wireback/internal/activity"
	"wireback/internal/stats"
)

// lessonResults has a result for each id with a hit or a dated step. Those that something was done
// about come first, then the most frequent.
func lessonResults(lessons []Lesson, hits []Hit, l ledger, all period) []LessonResult {
	byID := map[string][]Hit{}
	for _, h := range hits {
		byID[h.ID] = append(byID[h.ID], h)
	}
	weeks := weeksOf(all)
	results := []LessonResult{}
	for _, lesson := range lessons {
		if len(byID[lesson.ID]) > 0 || lesson.Graduated != "" || lesson.Enforced != "" {
			results = append(results, lessonResult(lesson, byID[lesson.ID], l, weeks, all))
		}
	}
	rank := func(r LessonResult) int {
		if r.Change != nil && r.Hits > 0 {
			return 0
		}
		return 1
	}
	slices.SortFunc(results, func(a, b LessonResult) int {
		return cmp.Or(rank(a)-rank(b), b.Hits-a.Hits, cmp.Compare(a.ID, b.ID))
	})
	return results
}

func lessonResult(lesson Lesson, hits []Hit, l ledger, weeks []period, all period) LessonResult {
	r := LessonResult{Lesson: lesson, Hits: countHits(all, hits), Weekly: make([]int, len(weeks))}
	for i, week := range weeks {
		r.Weekly[i] = countHits(week, hits)
	}
	seen := extent(ledger{}, hits)
	r.FirstSeen, r.LastSeen = earliest(lesson.FirstSeen, seen.from), seen.to
	if len(hits) == 0 {
		return r
	}
	r.Rate = stats.Estimate(l.hitUnits(all, hits))

	if changed := earliest(lesson.Graduated, lesson.Enforced); changed != "" {
		// The day of the first hit and that of the change are left out. Both were picked for having a hit, so
		// counting them would make every lesson look as if it had worked.
		before := period{addDays(seen.from, 1), addDays(changed, -1)}
		after := period{addDays(changed, 1), all.to}
		change := stats.Compare(l.hitUnits(before, hits), l.hitUnits(after, hits))
		r.Change = &change
	}
	return r
}

// earliest is the earlier of two days, of which either may be empty.
func earliest(a, b string) string { return min(cmp.Or(a, b), cmp.Or(b, a)) }

// experiment compares whole sessions by the group that chance put them in. Hits that name no
// session belong to neither group.
func experiment(withheld map[string]bool, sessions map[string]activity.Counts, hits []Hit) *Experiment {
	if len(withheld) == 0 {
		return nil
	}
	hitsIn := map[string]int{}
	for _, h := range hits {
		hitsIn[h.Session] += h.Count
	}
	hitUnits, correctionUnits := map[bool]tally{true: {}, false: {}}, map[bool]tally{true: {}, false: {}}
	for session, group := range withheld {
		if c := sessions[session]; c.Turns > 0 {
			hitUnits[group].add(session, hitsIn[session], c.Turns)
			correctionUnits[group].add(session, c.Corrections, c.Turns)
		}
	}
	return &Experiment{
		Hits:        stats.Compare(hitUnits[true].list(), hitUnits[false].list()),
		Corrections: stats.Compare(correctionUnits[true].list(), correctionUnits[false].list()),
	}
}

// friction sets the recent work against the work from before Wireback was installed or, when there
// is too little of that, against the first weeks on record. The two never overlap.
func friction(l ledger, installed string) Friction {
	worked := extent(l, nil)
	last := recent(worked.to)
	baseline := period{worked.from, min(addDays(worked.from, 7*RecentWeeks-1), addDays(last.from, -1))}

	var f Friction
	before := period{worked.from, addDays(installed, -1)}
	if installed != "" && installed <= worked.to && len(l.sessionsIn(before)) >= stats.MinUnits {
		f.BeforeInstall, baseline = true, before
		last.from = max(last.from, installed)
	}
	then, now := l.sessionsIn(baseline), l.sessionsIn(last)
	if len(then) > 0 {
		f.BaselineFrom, f.BaselineTo = baseline.from, baseline.to
	}
	compare := func(of func(activity.Counts) int) stats.Comparison {
		return stats.Compare(countUnits(then, of), countUnits(now, of))
	}
	f.Corrections, f.Interrupts, f.FailedCommands = compare(corrections), compare(interrupts), compare(failedCommands)
	return f
}
