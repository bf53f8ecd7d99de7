package cron

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"pgregory.net/rapid"

	"wireback/internal/testkit/property"
)

func TestParseNormalises(t *testing.T) {
	for expr, want := range map[string]string{
		" 30  2\t* * * ":        "30 2 * * *",
		"@Daily":                "0 0 * * *",
		"0 9 * jan,Jul mon-fri": "0 9 * 1,7 1-5",
		"0 9 * * SAT-SUN":       "0 9 * * 6-7",
		"0 0 29 2 *":            "0 0 29 2 *",
	} {
		if got, err := Parse(expr); err != nil || got.String() != want {
			t.Errorf("Parse(%q) = %q, %v; want %q", expr, got, err, want)
		}
	}
}

func TestParseRefusesWhatACrontabCannotHold(t *testing.T) {
	for expr, want := range map[string]string{
		"":               "five fields",
		"nightly":        "five fields",
		"@reboot":        "five fields",
		"@everysecond":   "five fields",
		"0 30 2 * * *":   "five fields",
		"0 0 * * * 2030": "five fields",
		"0,60 * * * *":   "minute",
		"5/10 * * * *":   "minute",
		"*/0 * * * *":    "minute",
		"*/90 * * * *":   "minute",
		"+5 * * * *":     "minute",
		"1,,2 * * * *":   "minute",
		"0 22-2 * * *":   "hour",
		"0 0 L * *":      "day of the month",
		"0 0 ? * 1":      "day of the month",
		"0 0 * * 1#2":    "weekday",
		"0 0 1 * *,1":    "weekday",
		"0 0 30 2 *":     "never",
	} {
		if _, err := Parse(expr); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q): %v; want an error about %q", expr, err, want)
		}
	}
}

func TestNextAcrossClockChanges(t *testing.T) {
	for _, c := range []struct{ zone, expr, from, want string }{
		{"Europe/Berlin", "30 2 * * *", "2026-03-28T02:30:01+01:00", "2026-03-30T02:30:00+02:00"},
		{"Europe/Berlin", "30 2 * * *", "2026-10-24T02:30:01+02:00", "2026-10-25T02:30:00+01:00"},
		{"Europe/Berlin", "30 2 * * *", "2026-10-25T02:30:01+02:00", "2026-10-26T02:30:00+01:00"},
		{"America/New_York", "30 2 * * *", "2026-03-07T02:30:01-05:00", "2026-03-09T02:30:00-04:00"},
		{"America/New_York", "30 1 * * *", "2026-10-31T01:30:01-04:00", "2026-11-01T01:30:00-05:00"},
	} {
		zone, err := time.LoadLocation(c.zone)
		if err != nil {
			t.Fatal(err)
		}
		from, _ := time.Parse(time.RFC3339, c.from)
		s, _ := Parse(c.expr)
		if got := s.Next(from.In(zone)).Format(time.RFC3339); got != c.want {
			t.Errorf("%s after %s in %s = %s, want %s", c.expr, c.from, c.zone, got, c.want)
		}
	}
}

// nextByFields finds the next due minute from the fields alone, which is all
// that systemd and launchd are given.
func nextByFields(s Schedule, t time.Time) time.Time {
	has := func(f Field, v int) bool { return f == nil || slices.Contains(f, v) }
	for t = t.Truncate(time.Minute).Add(time.Minute); ; t = t.Add(time.Minute) {
		day, weekday := has(s.Days, t.Day()), has(s.Weekdays, int(t.Weekday()))
		dayDue := day && weekday || s.EitherDay && (day || weekday)
		if !dayDue || !has(s.Months, int(t.Month())) {
			t = t.Truncate(24 * time.Hour).Add(24*time.Hour - time.Minute)
		} else if has(s.Hours, t.Hour()) && has(s.Minutes, t.Minute()) {
			return t
		}
	}
}

func TestFieldsAgreeWithNext(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		var fields []string
		for _, r := range [][2]int{{0, 59}, {0, 23}, {1, 31}, {1, 12}, {0, 7}} {
			a := rapid.IntRange(r[0], r[1]).Draw(t, "from")
			b := rapid.IntRange(a, r[1]).Draw(t, "to")
			step := rapid.IntRange(1, 7).Draw(t, "step")
			fields = append(fields, rapid.SampledFrom([]string{
				"*", fmt.Sprint(a), fmt.Sprintf("%d,%d", b, a), fmt.Sprintf("%d-%d", a, b),
				fmt.Sprintf("*/%d", step), fmt.Sprintf("%d-%d/%d", a, b, step),
			}).Draw(t, "field"))
		}
		s, err := Parse(strings.Join(fields, " "))
		if err != nil {
			if !strings.Contains(err.Error(), "never") {
				t.Fatalf("%q: %v", fields, err)
			}
			return
		}
		from := time.Unix(rapid.Int64Range(1.7e9, 2e9).Draw(t, "time"), 0).UTC()
		if got, want := s.Next(from), nextByFields(s, from); !got.Equal(want) {
			t.Fatalf("%q after %s: Next says %s, the fields say %s", s, from, got, want)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"30 2 * * *", "*/5 9-17 1,15 jan-jun sat-sun", "@weekly"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, expr string) {
		s, err := Parse(expr)
		if err != nil {
			return
		}
		if strings.Trim(s.String(), "0123456789*/,- ") != "" {
			t.Fatalf("%q gives %q, which is not safe in a crontab", expr, s)
		}
		if again, err := Parse(s.String()); err != nil || again.String() != s.String() {
			t.Fatalf("%q gives %q, which reads back as %q, %v", expr, s, again, err)
		}
	})
}
