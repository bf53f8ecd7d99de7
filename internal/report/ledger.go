package report

import (
	"maps"
	"slices"
	"sort"
	"time"

	"wireback/internal/activity"
	"wireback/internal/stats"
)

// work is one session's activity on one day.
type work struct {
	day, session string
	activity.Counts
}

// period is a span of days, both ends included.
type period struct{ from, to string }

// within returns the items of a period, from a list in order of days.
func within[T interface{ date() string }](p period, items []T) []T {
	from := sort.Search(len(items), func(i int) bool { return items[i].date() >= p.from })
	to := sort.Search(len(items), func(i int) bool { return items[i].date() > p.to })
	return items[from:max(from, to)]
}

func (w work) date() string { return w.day }
func (h Hit) date() string  { return h.Day }

// recent is the RecentWeeks that end on the given day.
func recent(to string) period { return period{addDays(to, 1-7*RecentWeeks), to} }

// ledger is the work that was done, in order of days. It turns hits and counts into the
// independent units that the statistics need.
type ledger struct {
	work     []work
	days     map[string]bool
	sessions map[string]bool
	keeps    func(day string) bool // nil keeps every day
}

func newLedger(entries []activity.Entry, zone *time.Location) ledger {
	l := ledger{days: map[string]bool{}, sessions: map[string]bool{}}
	index := map[[2]string]int{}
	for _, e := range slices.SortedStableFunc(slices.Values(entries), func(a, b activity.Entry) int { return a.At.Compare(b.At) }) {
		day := e.At.In(zone).Format(time.DateOnly)
		key := [2]string{day, e.Session}
		if _, ok := index[key]; !ok {
			index[key] = len(l.work)
			l.work = append(l.work, work{day: day, session: e.Session})
		}
		l.work[index[key]].Add(e.Counts)
		if e.Turns > 0 {
			l.days[day], l.sessions[e.Session] = true, true
		}
	}
	return l
}

// only is the ledger of the days that keep accepts.
func (l ledger) only(keep func(day string) bool) ledger {
	l.work = slices.DeleteFunc(slices.Clone(l.work), func(w work) bool { return !keep(w.day) })
	l.keeps = keep
	return l
}

// rated tells whether the turns that a hit came from were counted.
func (l ledger) rated(h Hit) bool {
	if l.keeps != nil && !l.keeps(h.Day) {
		return false
	}
	if h.Session == "" {
		return l.days[h.Day]
	}
	return l.sessions[h.Session]
}

// hitUnits gives one unit per session. A hit that another program wrote names no session; then all
// that is known is the day, so the whole period is taken day by day.
func (l ledger) hitUnits(p period, hits []Hit) []stats.Unit {
	hits = slices.DeleteFunc(slices.Clone(within(p, hits)), func(h Hit) bool { return !l.rated(h) })
	byDay := slices.ContainsFunc(hits, func(h Hit) bool { return h.Session == "" })
	units := tally{}
	add := func(day, session string, events, turns int) {
		if byDay {
			session = day
		}
		units.add(session, events, turns)
	}
	for _, w := range within(p, l.work) {
		add(w.day, w.session, 0, w.Turns)
	}
	for _, h := range hits {
		add(h.Day, h.Session, h.Count, 0)
	}
	return units.list()
}

// sessionsIn adds up each session's work in a period.
func (l ledger) sessionsIn(p period) map[string]activity.Counts {
	sessions := map[string]activity.Counts{}
	for _, w := range within(p, l.work) {
		sum := sessions[w.session]
		sum.Add(w.Counts)
		sessions[w.session] = sum
	}
	return sessions
}

// countUnits gives one unit per session for one of the counts.
func countUnits(sessions map[string]activity.Counts, of func(activity.Counts) int) []stats.Unit {
	units := tally{}
	for session, c := range sessions {
		units.add(session, of(c), c.Turns)
	}
	return units.list()
}

type tally map[string]stats.Unit

func (t tally) add(key string, events, turns int) {
	if events+turns > 0 {
		t[key] = stats.Unit{Events: t[key].Events + events, Turns: t[key].Turns + turns}
	}
}

// list is in a fixed order, so that sums of floats come out the same every time.
func (t tally) list() []stats.Unit {
	units := make([]stats.Unit, 0, len(t))
	for _, key := range slices.Sorted(maps.Keys(t)) {
		units = append(units, t[key])
	}
	return units
}
