package learn

import (
	"path/filepath"
	"strings"
	"time"

	"wireback/internal/safefile"
)

// A clock is the time as far as it can be trusted to delete by. The system's may be a year out for
// a moment, so a second opinion is taken from the last other day on which there was a run.
type clock struct {
	// earliest is the time up to which things have surely aged, and latest the time to note new things at.
	earliest, latest time.Time
}

// readClock keeps the two latest days of use in a file, the current one first.
func (l *Learner) readClock() (clock, error) {
	path, today := filepath.Join(l.dir, "days"), l.now.UTC().Format(time.DateOnly)
	src, err := safefile.ReadText(path)
	if err != nil && !safefile.Missing(err) {
		return clock{}, err
	}
	last, before, _ := strings.Cut(strings.TrimSpace(src), " ")
	if last != today {
		before = last
		if !l.dryRun {
			if err := safefile.Write(path, []byte(today+" "+before+"\n")); err != nil {
				return clock{}, err
			}
		}
	}
	// With no other day the zero time results, and nothing is old enough to go.
	other, _ := time.Parse(time.DateOnly, before)
	if other.After(l.now) {
		return clock{earliest: l.now, latest: other}, nil
	}
	return clock{earliest: other, latest: l.now}, nil
}

func (c clock) day() string { return c.latest.UTC().Format(time.DateOnly) }
