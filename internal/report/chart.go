package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"wireback/internal/stats"
)

// Charts are laid out in percent of their box, so that they fit any width while their text keeps
// its size. Y runs downwards, as in SVG.

// thinWeek is the number of turns below which a week's rate says little. Such a week is drawn
// hollow, and does not set the scale.
const thinWeek = 20

type lineChart struct {
	Label          string
	Line, Band     string // SVG paths
	Points         []point
	Grid           []tick
	Dates          []tick
	Baseline       *tick
	Dense, HasThin bool
}

type point struct {
	X, Y float64
	Thin bool
	Over bool // it lies above the chart
	Tip  string
}

type tick struct {
	At    float64
	Label string
}

type bar struct {
	X, Y, Width, Height float64
	Class, Tip          string
}

// percent is part of whole in percent, to two decimals and within the box.
func percent(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return math.Round(min(max(part/whole, 0), 1)*1e4) / 100
}

// ceiling rounds up to a number whose half is round too.
func ceiling(x float64) float64 {
	if x <= 1 {
		return 1
	}
	power := math.Pow(10, math.Floor(math.Log10(x)))
	for _, step := range []float64{1, 1.2, 1.6, 2, 2.4, 3, 4, 5, 6, 8} {
		if x <= step*power {
			return step * power
		}
	}
	return 10 * power
}

// rateChart draws a weekly rate and, if banded, its interval. Weeks without turns are gaps, not zeros.
func rateChart(label string, weeks []Week, of func(Week) stats.Rate, baseline *stats.Interval, banded bool) lineChart {
	headroom := 1.05
	if banded {
		headroom = 2
	}
	top := scale(weeks, of, baseline, headroom)
	y := func(v float64) float64 { return percent(top-v, top) }
	chart := lineChart{Label: label, Grid: grid(top, decimal), Dates: dates(weeks), Dense: len(weeks) > 30}
	if baseline != nil {
		chart.Baseline = &tick{At: y(baseline.Value)}
	}
	var line, upper, lower []string
	endRun := func() {
		if len(line) > 0 {
			chart.Line += "M" + strings.Join(line, "L")
		}
		if len(line) > 0 && banded {
			slices.Reverse(lower)
			chart.Band += "M" + strings.Join(append(upper, lower...), "L") + "Z"
		}
		line, upper, lower = nil, nil, nil
	}
	for i, w := range weeks {
		rate := of(w)
		if rate.Turns < thinWeek {
			endRun()
		}
		if rate.Per100 == nil {
			continue
		}
		p := point{X: percent(float64(i)+0.5, float64(len(weeks))), Y: y(rate.Per100.Value), Thin: rate.Turns < thinWeek}
		p.Over = rate.Per100.Value > top
		p.Tip = fmt.Sprintf("Week of %s: %s per 100 turns (%s), %d in %s",
			longDate(w.Monday), decimal(rate.Per100.Value), span(rate.Per100), rate.Events, plural(rate.Turns, "turn"))
		chart.Points = append(chart.Points, p)
		if p.Thin {
			chart.HasThin = true
			continue
		}
		line = append(line, fmt.Sprintf("%g %g", p.X, p.Y))
		edges := []float64{p.X}
		if len(line) == 1 && (i+1 == len(weeks) || of(weeks[i+1]).Turns < thinWeek) {
			edges = []float64{p.X - 0.6, p.X + 0.6} // a week on its own needs some width to show
		}
		for _, x := range edges {
			upper = append(upper, fmt.Sprintf("%.2f %g", x, y(rate.Per100.High)))
			lower = append(lower, fmt.Sprintf("%.2f %g", x, y(rate.Per100.Low)))
		}
	}
	endRun()
	return chart
}

// scale leaves room for the estimates and for most of the intervals; the widest run off the top.
func scale(weeks []Week, of func(Week) stats.Rate, baseline *stats.Interval, headroom float64) float64 {
	var solid, thin float64
	for _, w := range weeks {
		switch rate := of(w); {
		case rate.Per100 == nil:
		case rate.Turns < thinWeek:
			thin = max(thin, rate.Per100.Value)
		default:
			solid = max(solid, min(rate.Per100.High, headroom*rate.Per100.Value))
		}
	}
	if solid == 0 {
		solid = thin
	}
	if baseline != nil {
		solid = max(solid, baseline.Value)
	}
	return ceiling(solid)
}

func grid(top float64, format func(float64) string) []tick {
	label := func(v float64) string { return strings.TrimSuffix(format(v), ".0") }
	return []tick{{0, label(top)}, {50, label(top / 2)}, {100, "0"}}
}

// dates labels at most five weeks, which is what fits on a phone.
func dates(weeks []Week) []tick {
	step := (len(weeks) + 4) / 5
	var ticks []tick
	for i := step / 2; i < len(weeks); i += step {
		label := formatDay(weeks[i].Monday, "2 Jan")
		if len(weeks) > 30 {
			label = formatDay(weeks[i].Monday, "Jan ’06")
		}
		ticks = append(ticks, tick{percent(float64(i)+0.5, float64(len(weeks))), label})
	}
	return ticks
}

type columnChart struct {
	Label string
	Bars  []bar
	Grid  []tick
	Dates []tick
}

func weeklyColumns(label string, weeks []Week, of func(Week) int, unit string) columnChart {
	values := make([]int, len(weeks))
	for i, w := range weeks {
		values[i] = of(w)
	}
	top := ceiling(float64(max(2, slices.Max(values))))
	whole := func(v float64) string { return compact(int(v)) }
	top += math.Mod(top, 2) // no half counts on the axis
	return columnChart{Label: label, Bars: columns(weeks, values, top, unit), Grid: grid(top, whole), Dates: dates(weeks)}
}

func columns(weeks []Week, values []int, top float64, unit string) []bar {
	var bars []bar
	n := float64(len(weeks))
	width := min(0.7, n/25)
	for i, v := range values {
		if v == 0 {
			continue
		}
		height := max(percent(float64(v), top), 3)
		bars = append(bars, bar{
			X: percent(float64(i)+0.5-width/2, n), Width: percent(width, n),
			Y: percent(100-height, 100), Height: height,
			Tip: fmt.Sprintf("Week of %s: %s", longDate(weeks[i].Monday), plural(v, unit)),
		})
	}
	return bars
}

type timeline struct {
	Bars  []bar
	Marks []mark
}

type mark struct {
	X           float64
	Class, Name string
	Date        string
}

// lessonTimeline draws a lesson's hits by week above the days on which it moved on.
func lessonTimeline(weeks []Week, l LessonResult) timeline {
	t := timeline{Bars: columns(weeks, l.Weekly, float64(max(3, slices.Max(l.Weekly))), "hit")}
	start := parseDay(weeks[0].Monday)
	for _, m := range []mark{
		{Class: "seen", Name: "first seen", Date: l.FirstSeen},
		{Class: "graduated", Name: "graduated", Date: l.Graduated},
		{Class: "enforced", Name: "enforced", Date: l.Enforced},
	} {
		if m.Date != "" {
			m.X = percent(float64(parseDay(m.Date).Sub(start)+12*time.Hour), float64(len(weeks))*float64(7*24*time.Hour))
			if m.Date[:4] == weeks[len(weeks)-1].Monday[:4] {
				m.Date = formatDay(m.Date, "2 Jan")
			} else {
				m.Date = longDate(m.Date)
			}
			t.Marks = append(t.Marks, m)
		}
	}
	return t
}

// rangeRow is one side of a comparison: a dot on its interval.
type rangeRow struct {
	Name, Class      string
	Rate             stats.Rate
	Low, Value, High float64
}

func rangeRows(c stats.Comparison, baseline, compared string) []rangeRow {
	rows := []rangeRow{{Name: baseline, Class: "base", Rate: c.Baseline}, {Name: compared, Class: "now", Rate: c.Compared}}
	var top float64
	for _, row := range rows {
		if row.Rate.Per100 != nil {
			top = max(top, row.Rate.Per100.High)
		}
	}
	for i, row := range rows {
		if r := row.Rate.Per100; r != nil {
			rows[i].Low, rows[i].Value, rows[i].High = percent(r.Low, top), percent(r.Value, top), percent(r.High, top)
		}
	}
	return rows
}

type share struct {
	bar
	Name, Meaning string
	Count         int
}

func blockShares(b Blocks) []share {
	shares := []share{
		{bar{Class: "failure"}, "Found a real failure", "The block stopped a false claim.", b.Failure},
		{bar{Class: "passed"}, "Ran the check and passed", "The claim was true, and now there is evidence.", b.Passed},
		{bar{Class: "retracted"}, "Took the claim back", "The final answer no longer made it.", b.Retracted},
		{bar{Class: "unresolved"}, "Left unresolved", "The claim stood unproven, or the turn was cut short.", b.Unresolved},
	}
	before, total := 0, float64(b.Total())
	for i, s := range shares {
		shares[i].X, shares[i].Width = percent(float64(before), total), percent(float64(s.Count), total)
		before += s.Count
	}
	return shares
}

// funnelShares uses a logarithmic scale: thousands of turns come down to a handful of checks.
func funnelShares(steps []Step) []share {
	most := 0
	for _, s := range steps {
		most = max(most, s.Count)
	}
	shares := make([]share, len(steps))
	for i, s := range steps {
		shares[i] = share{Name: s.Name, Count: s.Count}
		shares[i].Width = percent(math.Log1p(float64(s.Count)), math.Log1p(float64(most)))
	}
	return shares
}
