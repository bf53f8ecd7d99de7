package radar

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"wireback/internal/episodic"
)

// TrendWeeks is how many weeks the user is shown.
const TrendWeeks = 4

// A Week is the hits of one ISO week.
type Week struct {
	Year   int    `json:"year"`
	Number int    `json:"week"`
	Monday string `json:"monday"`
	Hits   int    `json:"hits"`
}

// A Trend is consecutive weeks, oldest first.
type Trend []Week

// ReadTrend sums the hits for the last weeks, the current one included.
func ReadTrend(hits episodic.Store, now time.Time, weeks int) (Trend, error) {
	sinceMonday := (int(now.Local().Weekday()) + 6) % 7
	trend := make(Trend, weeks)
	for i := range trend {
		monday := daysBefore(now, sinceMonday+7*(weeks-1-i))
		trend[i].Year, trend[i].Number = monday.ISOWeek()
		trend[i].Monday = episodic.Day(monday)
	}
	tallies, err := hits.Read(daysBefore(now, sinceMonday+7*(weeks-1)), now)
	week := 0
	for _, tally := range tallies {
		for week+1 < weeks && trend[week+1].Monday <= tally.Day {
			week++
		}
		trend[week].Hits += tally.Count
	}
	return trend, err
}

// Empty reports whether no week has a hit.
func (t Trend) Empty() bool { return !slices.ContainsFunc(t, func(w Week) bool { return w.Hits > 0 }) }

// String is such as "W22:178 → W23:68 → W24:31 → W25:14".
func (t Trend) String() string {
	weeks := make([]string, len(t))
	for i, week := range t {
		weeks[i] = fmt.Sprintf("W%02d:%d", week.Number, week.Hits)
	}
	return strings.Join(weeks, " → ")
}
