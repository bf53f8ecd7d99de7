package enforce

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"wireback/internal/check"
	"wireback/internal/config"
	"wireback/internal/episodic"
	"wireback/internal/memory"
	"wireback/internal/workspace"
)

// Stage is how far a lesson has come.
type Stage string

// The stages.
const (
	Active    Stage = "active"
	Graduated Stage = "graduated"
	Enforced  Stage = "enforced"
	Retired   Stage = "retired"
)

// Stages lists them, the furthest first.
func Stages() []Stage { return []Stage{Enforced, Graduated, Active, Retired} }

// StageOf reads no file. A check that is off, or only watches, enforces nothing.
func StageOf(cfg *config.Config, l memory.Lesson) Stage {
	table, hasCheck := CheckOf(cfg, l)
	switch mode := check.Mode(table.Mode); {
	case l.Retired():
		return Retired
	case hasCheck && mode != check.Off && mode != check.Watch:
		return Enforced
	case l.Graduated():
		return Graduated
	}
	return Active
}

// Standing is a lesson and how it has been doing.
type Standing struct {
	memory.Lesson
	Stage    Stage
	Timeline memory.Timeline
	// Hits are those of the last 14 days; Relapses are those among them that
	// came after the lesson graduated.
	Hits, Relapses int
}

// Slipping reports whether the lesson has graduated and still gets hits: being
// told is not enough, so it wants a check.
func (s Standing) Slipping() bool { return s.Stage == Graduated && s.Relapses > 0 }

// Command is what to run about a slipping lesson.
func (s Standing) Command() string { return "wireback enforce " + CheckID(s.Lesson) }

const recentDays = 14

// Standings describes lessons, furthest stage first and then strongest first.
// It reads the recent hit files and the change log, and nothing if there are no
// lessons. What it could work out is returned beside any error.
func Standings(p *workspace.Project, lessons []memory.Lesson, now time.Time) ([]Standing, error) {
	if len(lessons) == 0 {
		return nil, nil
	}
	tallies, hitsErr := episodic.Hits(p).Read(now.AddDate(0, 0, 1-recentDays), now)
	changes, logErr := memory.Open(p).Changes()
	timelines := memory.Timelines(changes)
	hits := map[string][]episodic.Tally{}
	for _, t := range tallies {
		hits[memory.FoldID(t.ID)] = append(hits[memory.FoldID(t.ID)], t)
	}
	standings := make([]Standing, len(lessons))
	for i, l := range lessons {
		id := memory.FoldID(l.ID)
		s := Standing{Lesson: l, Stage: StageOf(p.Config(), l), Timeline: timelines[id]}
		for _, t := range hits[id] {
			if s.Hits += t.Count; l.Graduated() {
				s.Relapses += s.relapses(t, changes)
			}
		}
		standings[i] = s
	}
	order := Stages()
	slices.SortFunc(standings, func(a, b Standing) int {
		return cmp.Or(slices.Index(order, a.Stage)-slices.Index(order, b.Stage), memory.Stronger(a.Lesson, b.Lesson))
	})
	return standings, errors.Join(hitsErr, logErr)
}

// relapses counts a day's hits that came after graduation. Hits are dated to
// the minute, so the one that earned it is told apart by its session.
func (s Standing) relapses(t episodic.Tally, changes []memory.Change) int {
	graduated := s.Timeline.Graduated.Local()
	switch day := episodic.Day(graduated); {
	case graduated.IsZero() || t.Day > day:
		return t.Count
	case t.Day < day:
		return 0
	}
	n := t.Count
	for _, e := range t.Evidence {
		earnedIt := func(c memory.Change) bool {
			return c.Lesson == s.ID && c.Session != "" && !c.Time.After(graduated) && episodic.SessionTag(c.Session) == e.Session
		}
		if e.Clock < graduated.Format("15:04") || slices.ContainsFunc(changes, earnedIt) {
			n--
		}
	}
	return max(n, 0)
}
