package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"wireback/internal/stats"
)

// Change words a comparison in a few words, such as "down 42%".
func Change(c stats.Comparison) string {
	switch {
	case c.Verdict == stats.TooLittleData:
		return "too little data"
	case c.Verdict == stats.Unclear:
		return "no clear change"
	case c.Ratio == nil:
		return "up from none"
	case c.Ratio.Value == 0:
		return "down to none"
	case c.Verdict == stats.Lower:
		return fmt.Sprintf("down %.0f%%", 100*(1-c.Ratio.Value))
	default:
		return fmt.Sprintf("up %.0f%%", 100*(c.Ratio.Value-1))
	}
}

// difference words the experiment's comparison, which is between groups and not over time.
func difference(c stats.Comparison) string {
	switch c.Verdict {
	case stats.Unclear:
		return "no clear difference"
	case stats.TooLittleData:
		return Change(c)
	default:
		return Change(c) + " with the radar"
	}
}

// certainty gives the interval of a change, or says what is missing for one.
func certainty(c stats.Comparison) string {
	a, b := c.Baseline, c.Compared
	switch {
	case c.Ratio != nil:
		return fmt.Sprintf("95%% interval %s to %s", signed(c.Ratio.Low), signed(c.Ratio.High))
	case c.Verdict != stats.TooLittleData:
		return fmt.Sprintf("from 0 to %d", b.Events)
	case min(a.Units, b.Units) < stats.MinUnits:
		return fmt.Sprintf("needs %d sessions a side; has %d and %d", stats.MinUnits, a.Units, b.Units)
	default:
		return fmt.Sprintf("needs %d cases in all; has %d", stats.MinEvents, a.Events+b.Events)
	}
}

func signed(ratio float64) string {
	return strings.Replace(fmt.Sprintf("%+.0f%%", 100*(ratio-1)), "-", "−", 1)
}

func span(i *stats.Interval) string { return decimal(i.Low) + "–" + decimal(i.High) }

func decimal(v float64) string {
	if v >= 99.95 {
		return thousands(int(math.Round(v)))
	}
	return strconv.FormatFloat(v, 'f', 1, 64)
}

func thousands(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", thousands(n/1000), n%1000)
}

func compact(n int) string {
	value, suffix := float64(n), ""
	for _, next := range []string{"k", "M", "B"} {
		if value >= 999.5 {
			value, suffix = value/1000, next
		}
	}
	return strconv.FormatFloat(value, 'g', 3, 64) + suffix
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return thousands(n) + " " + noun + "s"
}

// parseDay reads a day that this package wrote. It is in UTC, where every day has 24 hours.
func parseDay(day string) time.Time {
	t, _ := time.Parse(time.DateOnly, day)
	return t
}

func formatDay(day, layout string) string { return parseDay(day).Format(layout) }

func longDate(day string) string { return formatDay(day, "2 Jan 2006") }

func addDays(day string, n int) string { return parseDay(day).AddDate(0, 0, n).Format(time.DateOnly) }
