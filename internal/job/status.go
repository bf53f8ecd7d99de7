package job

import (
	"fmt"
	"slices"

	"wireback/internal/safefile"
	"wireback/internal/workspace"
)

// Overview is the state of a set of jobs and of the watchdog over them.
type Overview struct {
	Jobs     []Report      `json:"jobs"`
	Watchdog WatchdogState `json:"watchdog"`
	// Problems are faults in the config, each with its file, line and fix.
	Problems []string `json:"problems,omitempty"`
}

// Failing returns the jobs that need a person.
func (o Overview) Failing() []Report {
	return slices.DeleteFunc(slices.Clone(o.Jobs), func(r Report) bool { return !r.Failing })
}

// Healthy reports whether every job is verified and nothing else is wrong.
func (o Overview) Healthy() bool {
	return len(o.Problems) == 0 && !o.Watchdog.Failing && !slices.ContainsFunc(o.Jobs, func(r Report) bool { return !r.Healthy })
}

// Glance reports on every scheduled job of the home, in all projects, and on
// the watchdog. It reads receipts alone: no config, and no subprocess. So a
// timer that was turned off shows only once a run is missed. With no jobs it
// costs two failed system calls.
func (m *Manager) Glance() (Overview, error) {
	timers, err := m.timers()
	if err != nil {
		return Overview{}, err
	}
	overview := Overview{Jobs: m.untimedFailures(timers)}
	if len(timers) > 0 {
		overview.Watchdog = m.watchdogState(nil)
	}
	for _, t := range timers {
		overview.Jobs = append(overview.Jobs, m.report(t, ""))
	}
	return overview, nil
}

// Status reports on the user's jobs and the project's, scheduled or not. It
// reads the config and asks the scheduler about each timer. The project may be nil.
func (m *Manager) Status(project *workspace.Project) (Overview, error) {
	return m.status(project, false)
}

// StatusEverywhere is Status, with every other project that has a timer.
func (m *Manager) StatusEverywhere(project *workspace.Project) (Overview, error) {
	return m.status(project, true)
}

func (m *Manager) status(project *workspace.Project, everywhere bool) (Overview, error) {
	timers, err := m.timers()
	overview := Overview{Jobs: []Report{}}
	if err != nil {
		return overview, err
	}
	if len(timers) > 0 {
		overview.Watchdog = m.watchdogState(m.timerOff)
	}
	scopes := m.scopes(project)
	// A timer's job is read from the folder that the timer runs in, which may be
	// another worktree than this one.
	byDir := map[string]scope{}
	for _, s := range scopes {
		byDir[s.dir] = s
	}
	for _, t := range timers {
		if !everywhere && !slices.ContainsFunc(scopes, t.belongsTo) {
			continue
		}
		if _, loaded := byDir[t.Dir]; !loaded {
			byDir[t.Dir] = m.scopeAt(t.Dir)
		}
		overview.Jobs = append(overview.Jobs, m.inspect(t, byDir[t.Dir]))
	}
	for _, s := range scopes {
		for _, problem := range s.problems {
			overview.Problems = append(overview.Problems, problem.Error())
		}
		overview.Jobs = append(overview.Jobs, m.withoutTimers(s)...)
	}
	if everywhere {
		for _, r := range m.untimedFailures(timers) {
			if !slices.ContainsFunc(overview.Jobs, func(listed Report) bool { return listed.id == r.id }) {
				overview.Jobs = append(overview.Jobs, r)
			}
		}
	}
	return overview, nil
}

// untimedFailures reports on the jobs that a scheduler of the user's own started
// with --scheduled, and that failed. Nothing tells when such a job is given up,
// so a failure counts for a week.
func (m *Manager) untimedFailures(timers []timer) (reports []Report) {
	ids, _ := m.ids() // reading the timers has met the same error
	for _, id := range ids {
		if slices.ContainsFunc(timers, func(t timer) bool { return t.id == id }) {
			continue
		}
		last, _, _ := m.store(id).receipts()
		if last != nil && last.Untimed && last.Status != OK && m.Now().Sub(last.Ended) < 7*day {
			r := Report{Name: last.Job, LastRun: last, id: id}
			r.fail(last.Status, last.Detail, last.fix())
			reports = append(reports, r)
		}
	}
	return reports
}

// inspect reports on a timer, knowing what the config says today.
func (m *Manager) inspect(t timer, s scope) Report {
	j, obstacle := s.forTimer(t.Job).find(t.Job)
	switch {
	case t.unreadable != nil:
		return m.report(t, "")
	case obstacle != nil:
		r := m.report(t, "")
		remove := "wireback job schedule --remove " + t.Job
		if t.Dir != "" {
			remove += fmt.Sprintf(" --project %q", t.Dir)
		}
		r.fail(NotStarted, "it cannot start: "+obstacle.Error(), "correct that, or drop the timer with `"+remove+"`")
		return r
	case j == nil:
		r := m.report(t, "")
		r.fail(NotStarted, "it has a timer, but is no longer in the config", "put it back, or "+rescheduleFix+" to drop the timer")
		return r
	case j.Schedule.String() != t.Schedule.String():
		return m.report(t, fmt.Sprintf("its timer still has the old schedule %q", t.Schedule))
	}
	t.policy = j.timer().policy
	return m.report(t, m.timerOff(t))
}

// withoutTimers reports on the scope's jobs that were never given a timer. Only
// one that asks for a timer, or whose last scheduled run went wrong, is failing.
func (m *Manager) withoutTimers(s scope) (reports []Report) {
	for _, j := range s.jobs {
		if m.timer(j.id) == nil {
			r := m.report(j.timer(), "it has no timer")
			if j.Schedule.IsZero() && r.Status == Unscheduled && (r.LastRun == nil || r.LastRun.Status == OK) {
				r.Failing, r.Detail, r.Fix = false, "it has no schedule", "give it one, then "+rescheduleFix
			}
			reports = append(reports, r)
		}
	}
	for _, held := range s.held {
		if validName(held.Name) && m.timer(jobID(s.root, held.Name)) == nil {
			reports = append(reports, Report{
				Name: held.Name, Project: s.root, Status: Unscheduled, id: jobID(s.root, held.Name),
				Detail: "the repository's config is not trusted", Fix: "run `wireback trust`",
			})
		}
	}
	return reports
}

// timerOff says why a timer will not fire, or returns "".
func (m *Manager) timerOff(t timer) string {
	if !safefile.Exists(t.Program) {
		return "its timer starts " + t.Program + ", which is gone"
	}
	s, err := m.OpenScheduler(t.Scheduler)
	if err == nil {
		err = s.Check(m.timerName(t.id))
	}
	if err != nil {
		return "its timer is off: " + err.Error()
	}
	return ""
}
