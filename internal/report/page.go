package report

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"slices"

	"wireback/internal/stats"
)

//go:embed page
var pageFiles embed.FS

const (
	// The charts span at least and at most this many weeks; the figures and the JSON have no limit.
	minChartWeeks = 10
	maxChartWeeks = 105
	// openLessons are shown at once; the rest wait behind a fold.
	openLessons = 8
)

// page is the Report with its charts laid out.
type page struct {
	Report
	RecentWeeks, EarlierWeeks int
	HitChart                  lineChart
	HitColumns                columnChart
	TurnColumns               columnChart
	TokenColumns              columnChart
	TopLessons, OtherLessons  []lessonRow
	Frictions                 []frictionPanel
}

type lessonRow struct {
	LessonResult
	Timeline timeline
}

type frictionPanel struct {
	Name       string
	Comparison stats.Comparison
	Chart      lineChart
}

// WriteHTML draws the report as one page that has no script and loads nothing.
func (r Report) WriteHTML(w io.Writer) error {
	t, err := template.New("page.html").Funcs(template.FuncMap{
		"change": Change, "difference": difference, "certainty": certainty, "span": span, "decimal": decimal,
		"thousands": thousands, "compact": compact, "plural": plural, "date": longDate,
		"ranges": rangeRows, "blockShares": blockShares, "funnelShares": funnelShares,
		"share": func(part, whole int) string { return fmt.Sprintf("%.2f%%", percent(float64(part), float64(whole))) },
	}).ParseFS(pageFiles, "page/*")
	if err != nil {
		return fmt.Errorf("the report's template: %w", err)
	}
	return t.Execute(w, layOut(r))
}

// charted copies the values of the weeks that the charts span, with empty ones before a short history.
func charted[T any](weekly []T) []T {
	padding := make([]T, max(0, minChartWeeks-len(weekly)))
	return slices.Concat(padding, weekly[max(0, len(weekly)-maxChartWeeks):])
}

func layOut(r Report) page {
	p := page{Report: r, RecentWeeks: RecentWeeks, EarlierWeeks: EarlierWeeks}
	if len(r.Weeks) == 0 {
		return p
	}
	weeks := charted(r.Weeks)
	for i := len(weeks) - len(r.Weeks) - 1; i >= 0; i-- {
		weeks[i].Monday = addDays(weeks[i+1].Monday, -7)
	}

	p.HitChart = rateChart("Hits per 100 turns by week", weeks, func(w Week) stats.Rate { return w.HitRate }, nil, true)
	p.HitColumns = weeklyColumns("Hits by week", weeks, func(w Week) int { return w.Hits }, "hit")
	p.TurnColumns = weeklyColumns("Turns by week", weeks, func(w Week) int { return w.Turns }, "turn")
	p.TokenColumns = weeklyColumns("Median tokens per session by week", weeks, func(w Week) int { return w.TokensPerSession }, "token")

	var rows []lessonRow
	for _, l := range r.Lessons {
		l.Weekly = charted(l.Weekly)
		rows = append(rows, lessonRow{l, lessonTimeline(weeks, l)})
	}
	open := min(openLessons, len(rows))
	p.TopLessons, p.OtherLessons = rows[:open], rows[open:]

	panel := func(name string, c stats.Comparison, of func(Week) stats.Rate) frictionPanel {
		// A band is too busy at this size, and the intervals that matter are below the chart.
		return frictionPanel{name, c, rateChart(name+" per 100 turns by week", weeks, of, c.Baseline.Per100, false)}
	}
	p.Frictions = []frictionPanel{
		panel("Corrections", r.Friction.Corrections, func(w Week) stats.Rate { return w.Corrections }),
		panel("Interrupts", r.Friction.Interrupts, func(w Week) stats.Rate { return w.Interrupts }),
		panel("Failed commands", r.Friction.FailedCommands, func(w Week) stats.Rate { return w.FailedCommands }),
	}
	p.Weeks = slices.Clone(r.Weeks)
	slices.Reverse(p.Weeks)
	return p
}
