package status

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"wireback/internal/report"
	"wireback/internal/stats"
	"wireback/internal/text"
)

const (
	labelWidth = 9
	barWidth   = 20
	minWidth   = 40
	// Lists are cut to these lengths, so that the screen stays one screen.
	shownJobs     = 4
	shownProblems = 2
	shownActions  = 2
)

// The terminal's own sixteen colours suit both its light and its dark theme.
func bold(s string) string   { return lipgloss.NewStyle().Bold(true).Render(s) }
func faint(s string) string  { return lipgloss.NewStyle().Faint(true).Render(s) }
func good(s string) string   { return lipgloss.NewStyle().Foreground(lipgloss.Green).Render(s) }
func bad(s string) string    { return lipgloss.NewStyle().Foreground(lipgloss.Red).Render(s) }
func warm(s string) string   { return lipgloss.NewStyle().Foreground(lipgloss.Yellow).Render(s) }
func accent(s string) string { return lipgloss.NewStyle().Foreground(lipgloss.Blue).Render(s) }

// safe keeps other people's words from moving the cursor.
func safe(s string) string { return text.Line(s, 400) }

func pad(s string, width int) string {
	return s + strings.Repeat(" ", max(0, width-ansi.StringWidth(s)))
}

// Screen draws the status within width columns. It is styled: write it through a writer that drops
// what the destination cannot show.
func (s Status) Screen(width int) string {
	width = max(width, minWidth)
	room := width - labelWidth
	name := ansi.Truncate(safe(filepath.Base(s.Project)), width/2, "…")
	about := faint(fmt.Sprintf("%s in %s", text.Count(s.Totals.Turns, "turn"), text.Count(s.Totals.Sessions, "session")))
	if s.Off {
		about = warm("Wireback is off here")
	}

	var out strings.Builder
	fmt.Fprintln(&out, ansi.Truncate(bold(name)+"  "+about, width, "…"))
	for _, section := range []struct {
		label string
		lines []string
	}{
		{"Radar", s.radarLines(room)},
		{"Trend", s.trendLines(room)},
		{"Lessons", []string{s.Lessons.line()}},
		{"Jobs", s.jobLines()},
		{"Broken", shortened(s.Problems, shownProblems, func(p string) string { return bad("✗ ") + safe(p) })},
		{"Next", s.nextLines()},
	} {
		label := "\n" + pad(bold(section.label), labelWidth)
		for _, line := range section.lines {
			// Wrap lets a final hyphen overhang, hence the second pass.
			for part := range strings.SplitSeq(ansi.Hardwrap(lipgloss.Wrap(line, room, ""), room, true), "\n") {
				fmt.Fprintln(&out, label+part)
				label = pad("", labelWidth)
			}
		}
	}
	return out.String()
}

func shortened[T any](items []T, limit int, line func(T) string) []string {
	var lines []string
	for i, item := range items {
		if i == limit {
			return append(lines, faint(fmt.Sprintf("and %d more", len(items)-limit)))
		}
		lines = append(lines, line(item))
	}
	return lines
}

func (s Status) radarLines(room int) []string {
	if len(s.Radar) == 0 {
		return []string{faint("Nothing has recurred in the last 14 days.")}
	}
	id := func(r Recurring) string { return ansi.Truncate(safe(r.ID), room/3, "…") }
	idWidth, countWidth := 0, 0
	for _, r := range s.Radar {
		idWidth, countWidth = max(idWidth, ansi.StringWidth(id(r))), max(countWidth, len(fmt.Sprint(r.Hits)))
	}
	var lines []string
	for _, r := range s.Radar {
		line := pad(id(r), idWidth) + " " + warm(fmt.Sprintf("×%-*d", countWidth, r.Hits)) + "  " + safe(r.Gloss)
		lines = append(lines, ansi.Truncate(line, room, "…"))
	}
	return lines
}

const idleTrend = "No turns and no hits in the last four weeks."

func (s Status) idle() bool {
	return !slices.ContainsFunc(s.Trend, func(w Week) bool { return w.Hits > 0 || w.Turns > 0 })
}

// trendLines draws rates, or bare counts when no week has turns to set them against.
func (s Status) trendLines(room int) []string {
	if s.idle() {
		return []string{faint(idleTrend)}
	}
	rated := slices.ContainsFunc(s.Trend, func(w Week) bool { return w.Rate.Per100 != nil })
	value := func(w Week) float64 {
		switch {
		case !rated:
			return float64(w.Hits)
		case w.Rate.Per100 != nil:
			return w.Rate.Per100.Value
		}
		return 0
	}
	// The earlier rate is part of the scale, so that the bars agree with the verdict below them.
	top := 0.0
	if earlier := s.Overall.Baseline.Per100; rated && earlier != nil {
		top = earlier.Value
	}
	for _, w := range s.Trend {
		top = max(top, value(w))
	}

	var lines []string
	length := min(barWidth, room/4)
	for _, w := range s.Trend {
		filled := int(math.Ceil(float64(length) * value(w) / cmp.Or(top, 1)))
		line := w.Name + " " + accent(strings.Repeat("━", filled)) + faint(strings.Repeat("┄", length-filled))
		counts := text.Count(w.Hits, "hit") + " in " + text.Count(w.Rate.Turns, "turn")
		if w.Rate.Events < w.Hits {
			counts = fmt.Sprintf("%d of %s", w.Rate.Events, counts)
		}
		switch {
		case w.Rate.Per100 != nil:
			line += fmt.Sprintf(" %5.1f per 100 turns  %s", w.Rate.Per100.Value, faint(counts))
		case w.Hits > 0:
			line += "  " + text.Count(w.Hits, "hit")
		case w.Turns > 0:
			line += faint("  " + text.Count(w.Turns, "turn") + ", not checked")
		default:
			line += faint("  no turns")
		}
		lines = append(lines, ansi.Truncate(line, room, "…"))
	}
	return append(lines, s.verdictLine())
}

func (s Status) verdictLine() string {
	c := s.Overall
	if c.Verdict == stats.TooLittleData {
		return faint("Too little data to tell a change from chance.")
	}
	words := report.Change(c)
	last, _ := time.Parse(time.DateOnly, s.LastActive) // A verdict implies that there is one.
	return byVerdict(c, strings.ToUpper(words[:1])+words[1:]) + fmt.Sprintf(": %.1f in the %d weeks to %s, %.1f in the %d before.",
		c.Compared.Per100.Value, report.RecentWeeks, last.Format("2 Jan"), c.Baseline.Per100.Value, report.EarlierWeeks)
}

func byVerdict(c stats.Comparison, words string) string {
	switch c.Verdict {
	case stats.Lower:
		return good(words)
	case stats.Higher:
		return bad(words)
	default:
		return words
	}
}

func (s Stages) line() string {
	stage := func(n int, name string) string {
		if n == 0 {
			return faint("0 " + name)
		}
		return bold(fmt.Sprint(n)) + " " + name
	}
	return strings.Join([]string{
		stage(s.Pending, "to review"), stage(s.Active, "active"), stage(s.Graduated, "graduated"), stage(s.Enforced, "enforced"),
	}, faint(" → "))
}

// jobLines gives each job that is not healthy a line, and the healthy ones one together.
func (s Status) jobLines() []string {
	var others []Job
	var healthy []string
	for _, j := range s.Jobs {
		if j.Healthy {
			healthy = append(healthy, safe(j.Name))
		} else {
			others = append(others, j)
		}
	}
	slices.SortStableFunc(others, func(a, b Job) int { return flag(b.Failing) - flag(a.Failing) })
	lines := shortened(others, shownJobs, func(j Job) string {
		if j.Failing {
			return bad("✗ ") + safe(j.Name) + "  " + bad(j.Status)
		}
		return faint("· ") + safe(j.Name) + "  " + faint(j.Status)
	})
	if len(healthy) > 0 {
		names := shortened(healthy, shownJobs, func(name string) string { return name })
		lines = append(lines, good("✓ ")+strings.Join(names, ", "))
	}
	return lines
}

func (s Status) nextLines() []string {
	if len(s.Next) == 0 {
		return []string{faint("Nothing needs you.")}
	}
	var lines []string
	for _, a := range s.Next[:min(shownActions, len(s.Next))] {
		lines = append(lines, safe(a.Why), faint("$ ")+accent(safe(a.Command)))
	}
	return lines
}

// Overview draws several projects, each in a few lines.
func Overview(projects []Status, width int) string {
	if len(projects) == 0 {
		return "Wireback has not seen any project yet. `wireback install` registers its hooks.\n"
	}
	width = max(width, minWidth)
	var blocks []string
	for _, s := range projects {
		title := safe(s.Project)
		if excess := ansi.StringWidth(title) - width; excess > 0 {
			title = ansi.TruncateLeft(title, excess+2, "…")
		}
		lines := []string{bold(title)}
		add := func(label, line string) {
			lines = append(lines, ansi.Truncate("  "+pad(faint(label), labelWidth)+line, width, "…"))
		}
		var radar []string
		for _, r := range s.Radar {
			radar = append(radar, safe(r.ID)+" "+warm(fmt.Sprintf("×%d", r.Hits)))
		}
		if len(radar) > 0 {
			add("Radar", strings.Join(radar, "  "))
		}
		add("Trend", s.trendSummary())
		add("Lessons", s.Lessons.line())
		for _, line := range s.jobLines() {
			add("Jobs", line)
		}
		if len(s.Next) > 0 {
			add("Next", accent(safe(s.Next[0].Command)))
		}
		blocks = append(blocks, strings.Join(lines, "\n")+"\n")
	}
	return strings.Join(blocks, "\n")
}

func (s Status) trendSummary() string {
	if s.idle() {
		return faint(idleTrend)
	}
	var weeks []string
	for _, w := range s.Trend {
		weeks = append(weeks, fmt.Sprintf("%s:%d", w.Name, w.Hits))
	}
	return strings.Join(weeks, faint(" → ")) + faint("  per turn: ") + byVerdict(s.Overall, report.Change(s.Overall))
}
