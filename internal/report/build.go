package report

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"wireback/internal/activity"
	"wireback/internal/enforce"
	"wireback/internal/stats"
)

// History is what is known about a project. Days are local, written YYYY-MM-DD.
type History struct {
	Project  string
	Activity []activity.Entry
	Hits     []Hit
	Lessons  []Lesson
	// Standings are those of the Lessons that have a memory file.
	Standings []enforce.Standing
	// Withheld has every session that the experiment enrolled, and whether it went without the radar.
	Withheld map[string]bool
	// Installed is the day on which a hook first ran here; empty if none has.
	Installed string
	// Replayed is the day on which a replay first recorded its hits; empty if none has.
	Replayed string
	// Checked are the days on which the checks ran live.
	Checked map[string]bool
	// Queued is the number of entries in the review queue.
	Queued   int
	Parts    []Part
	Problems []string
}

// Hit is one or more occurrences of a mistake. Session is empty when it is not known.
type Hit struct {
	ID, Day, Session string
	Count            int
	// ReportOnly hits have a row of their own but, as on the radar, no part in the totals.
	ReportOnly bool
}

const (
	charactersPerToken = 4
	// replayedDays is how far back a replay is taken to have looked: the installer's span, and that
	// for which the client keeps transcripts.
	replayedDays = 30
)

// Build works out the report as of now.
func Build(h History, now time.Time) Report {
	r := Report{Project: h.Project, Generated: now.Truncate(time.Second), Problems: append([]string{}, h.Problems...), Weeks: []Week{}}
	today := now.Format(time.DateOnly)
	// Anything dated after today was written under a wrong clock, and would drag "recent" with it.
	allHits := slices.DeleteFunc(slices.Clone(h.Hits), func(hit Hit) bool { return hit.Day > today })
	slices.SortFunc(allHits, func(a, b Hit) int { return cmp.Compare(a.Day, b.Day) })
	hits := slices.DeleteFunc(slices.Clone(allHits), func(hit Hit) bool { return hit.ReportOnly })
	l := newLedger(h.Activity, now.Location()).only(func(day string) bool { return day <= today })

	all := extent(l, allHits)
	r.From, r.To = all.from, all.to
	sessions := l.sessionsIn(all)
	var total activity.Counts
	for _, c := range sessions {
		total.Add(c)
		r.Sessions += min(c.Turns, 1)
	}
	r.Turns, r.Corrections = total.Turns, total.Corrections
	watched := l.only(h.watchedOn(allHits))
	for _, hit := range hits {
		r.Hits += hit.Count
		if !watched.rated(hit) {
			r.UnratedHits += hit.Count
		}
	}

	hitUnits := func(p period) []stats.Unit { return watched.hitUnits(p, hits) }
	last := recent(all.to)
	earlier := period{addDays(last.from, -7*EarlierWeeks), addDays(last.from, -1)}
	r.Overall = stats.Compare(hitUnits(earlier), hitUnits(last))
	for _, p := range weeksOf(all) {
		week := weekOf(p, l, hits)
		week.HitRate = stats.Estimate(hitUnits(p))
		r.Weeks = append(r.Weeks, week)
	}

	r.Lessons = lessonResults(h.Lessons, allHits, watched, all)
	r.Experiment = experiment(h.Withheld, sessions, hits)
	r.Blocks = blocks(h.Activity)
	r.Friction = friction(l, h.Installed)
	r.Funnel = funnel(h, total)
	r.Cost = Cost{
		Tokens: total.Tokens, CacheReads: total.CacheReads, TokensPerSession: medianTokens(sessions),
		InjectedCharacters: total.Injected, InjectedTokens: total.Injected / charactersPerToken,
	}
	return r
}

// watchedOn tells on which days a mistake would have been counted. The turns of other days would
// pass for flawless ones: before anything looked, and whenever the hooks were off or broken.
func (h History) watchedOn(hits []Hit) func(day string) bool {
	const never = "9999"
	since, liveSince := cmp.Or(earliest(extent(ledger{}, hits).from, h.Installed), never), never
	if h.Replayed != "" {
		since = min(since, addDays(h.Replayed, -replayedDays))
	}
	for day := range h.Checked {
		liveSince = min(liveSince, day)
	}
	return func(day string) bool { return h.Checked[day] || since <= day && day < liveSince }
}

// extent is the span of days that have a turn or a hit; both ends are empty when none has.
func extent(l ledger, hits []Hit) period {
	var days []string
	for _, w := range l.work {
		if w.Turns > 0 {
			days = append(days, w.day)
		}
	}
	for _, h := range hits {
		days = append(days, h.Day)
	}
	if len(days) == 0 {
		return period{}
	}
	return period{slices.Min(days), slices.Max(days)}
}

// weeksOf lists the ISO weeks that a period touches.
func weeksOf(p period) []period {
	if p.from == "" {
		return nil
	}
	var weeks []period
	sinceMonday := (int(parseDay(p.from).Weekday()) + 6) % 7
	for monday := addDays(p.from, -sinceMonday); monday <= p.to; monday = addDays(monday, 7) {
		weeks = append(weeks, period{monday, addDays(monday, 6)})
	}
	return weeks
}

func weekOf(p period, l ledger, hits []Hit) Week {
	year, number := parseDay(p.from).ISOWeek()
	sessions := l.sessionsIn(p)
	w := Week{
		Name: fmt.Sprintf("%d-W%02d", year, number), Monday: p.from, Hits: countHits(p, hits),
		Corrections:      stats.Estimate(countUnits(sessions, corrections)),
		Interrupts:       stats.Estimate(countUnits(sessions, interrupts)),
		FailedCommands:   stats.Estimate(countUnits(sessions, failedCommands)),
		TokensPerSession: medianTokens(sessions),
	}
	w.Turns = w.Corrections.Turns
	return w
}

func corrections(c activity.Counts) int    { return c.Corrections }
func interrupts(c activity.Counts) int     { return c.Interrupts }
func failedCommands(c activity.Counts) int { return c.FailedCommands }

func countHits(p period, hits []Hit) int {
	count := 0
	for _, h := range within(p, hits) {
		count += h.Count
	}
	return count
}

func medianTokens(sessions map[string]activity.Counts) int {
	var tokens []int
	for _, c := range sessions {
		if c.Tokens > 0 {
			tokens = append(tokens, c.Tokens)
		}
	}
	if len(tokens) == 0 {
		return 0
	}
	slices.Sort(tokens)
	return (tokens[(len(tokens)-1)/2] + tokens[len(tokens)/2]) / 2
}

func blocks(entries []activity.Entry) Blocks {
	count := map[activity.Outcome]int{}
	for _, e := range entries {
		count[e.Outcome]++
	}
	return Blocks{
		Passed: count[activity.Passed], Failure: count[activity.Failure],
		Retracted: count[activity.Retracted], Unresolved: count[activity.Unresolved],
	}
}

// funnel counts at each step the lessons that got at least that far.
func funnel(h History, total activity.Counts) Funnel {
	at := map[enforce.Stage]int{}
	for _, l := range h.Lessons {
		at[l.Stage]++
	}
	graduated := at[enforce.Graduated] + at[enforce.Enforced]
	kept := at[enforce.Active] + graduated
	return Funnel{Parts: append([]Part{}, h.Parts...), Steps: []Step{
		{"Turns", total.Turns},
		{"Corrections", total.Corrections},
		{"Lessons proposed", h.Queued + kept},
		{"Lessons kept", kept},
		{"Graduated or enforced", graduated},
		{"Enforced", at[enforce.Enforced]},
	}}
}
