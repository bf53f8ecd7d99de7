package job

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"wireback/internal/job/scheduler"
	"wireback/internal/jsonfile"
	"wireback/internal/safefile"
	"wireback/internal/workspace"
)

// ScheduleOptions narrow and steer Schedule and Unschedule.
type ScheduleOptions struct {
	Names     []string // only these jobs; none means all of the user's and the project's
	Scheduler string   // "" keeps a timer where it is, and puts a new one in this machine's scheduler
	DryRun    bool
}

// Change is a timer that was installed or removed, or on a dry run would be.
type Change struct {
	Job       string           `json:"job"`
	Timer     string           `json:"timer"`
	Removed   bool             `json:"removed"`
	Scheduler string           `json:"scheduler"`
	Schedule  string           `json:"schedule,omitempty"`
	NextDue   time.Time        `json:"next_due,omitzero"`
	Files     []scheduler.File `json:"files,omitempty"`
}

// Schedule makes the timers match the config: one for each job that has a
// schedule, none for the rest, and the watchdog's. With a fault in the config
// it changes nothing. It returns the changes made, also beside an error.
func (m *Manager) Schedule(project *workspace.Project, options ScheduleOptions) ([]Change, error) {
	return m.schedule(m.scopes(project), options)
}

func (m *Manager) schedule(scopes []scope, options ScheduleOptions) ([]Change, error) {
	jobs, err := choose(scopes, options.Names)
	if err != nil {
		return nil, err
	}
	var wanted []timer
	for _, j := range jobs {
		if !j.Schedule.IsZero() {
			wanted = append(wanted, j.timer())
		} else if len(options.Names) > 0 {
			return nil, fmt.Errorf(`job %q has no schedule: add one, such as schedule = "30 2 * * *"`, j.Name)
		}
	}
	if len(wanted) > 0 {
		wanted = append(wanted, scopes[0].watchdog.timer())
	}
	return m.reconcile(scopes, wanted, options)
}

// choose returns the named jobs, or all of them, unless anything is in the way.
// The user's config always has to be sound, since the watchdog comes from it.
func choose(scopes []scope, names []string) (jobs []*Job, err error) {
	if len(names) == 0 {
		for _, s := range scopes {
			jobs, err = append(jobs, s.jobs...), errors.Join(err, errors.Join(s.problems...))
			for _, held := range s.held {
				err = errors.Join(err, held)
			}
		}
		return jobs, err
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		j, err := findIn(scopes, name)
		if err != nil {
			return nil, err
		}
		jobs = append(jobs, j)
	}
	return jobs, errors.Join(scopes[0].problems...)
}

// Unschedule removes the timers of the user's and the project's jobs, whatever
// the state of the config. Receipts are kept.
func (m *Manager) Unschedule(project *workspace.Project, options ScheduleOptions) ([]Change, error) {
	changes, err := m.reconcile(m.scopes(project), nil, options)
	for _, name := range options.Names {
		if err == nil && !slices.ContainsFunc(changes, func(c Change) bool { return c.Job == name }) {
			err = fmt.Errorf("job %q has no timer here; for another project's, add --project DIR", name)
		}
	}
	return changes, err
}

func (o ScheduleOptions) covers(name string) bool {
	return len(o.Names) == 0 || slices.Contains(o.Names, name)
}

// reconcile installs the wanted timers and removes the others that the options
// cover in these scopes. The watchdog goes with the last job's timer.
func (m *Manager) reconcile(scopes []scope, wanted []timer, options ScheduleOptions) ([]Change, error) {
	if !options.DryRun {
		if err := m.env.PrepareHome(); err != nil {
			return nil, err
		}
		unlock, err := safefile.Lock(m.store("").path(".lock"))
		if err != nil {
			return nil, err
		}
		defer unlock()
	}
	existing, err := m.timers()
	if err != nil {
		return nil, err
	}
	unwanted := slices.DeleteFunc(slices.Clone(existing), func(t timer) bool {
		return !options.covers(t.Job) || !slices.ContainsFunc(scopes, t.belongsTo) ||
			slices.ContainsFunc(wanted, func(w timer) bool { return w.id == t.id })
	})
	if dog := m.timer(watchdogID); dog != nil && len(wanted) == 0 && len(unwanted) == len(existing) {
		unwanted = append(unwanted, *dog)
	}

	// Render everything first, so that one timer's fault changes none.
	changes := make([]Change, len(wanted))
	for i := range wanted {
		if changes[i], err = m.prepare(&wanted[i], options.Scheduler); err != nil {
			return nil, fmt.Errorf("scheduling %s: %w", wanted[i].Job, err)
		}
	}
	for i, t := range wanted {
		if options.DryRun {
			break
		}
		if err := m.install(t, scopes[0].watchdog); err != nil {
			return changes[:i], fmt.Errorf("scheduling %s: %w", t.Job, err)
		}
	}
	removed, err := m.removeAll(unwanted, options.DryRun)
	return slices.Concat(changes, removed), err
}

// prepare completes a timer's record and renders it.
func (m *Manager) prepare(t *timer, schedulerName string) (Change, error) {
	t.Since, t.Path = m.Now(), os.Getenv("PATH")
	if old := m.timer(t.id); old != nil {
		schedulerName = cmp.Or(schedulerName, old.Scheduler)
		if old.Schedule.String() == t.Schedule.String() { // scheduling again does not excuse a run that is owed
			t.Since = old.Since
		}
	}
	s, err := m.OpenScheduler(schedulerName)
	if err != nil {
		return Change{}, err
	}
	if t.Program, err = program(); err != nil {
		return Change{}, err
	}
	t.Scheduler = s.Name()
	files, err := s.Render(m.spec(*t))
	return Change{Job: t.Job, Timer: m.timerName(t.id), Scheduler: t.Scheduler, Schedule: t.Schedule.String(), NextDue: t.Schedule.Next(m.Now()), Files: files}, err
}

func (m *Manager) install(t timer, dog watchdog) error {
	if old := m.timer(t.id); old != nil && old.unreadable == nil && old.Scheduler != t.Scheduler {
		if err := m.remove(*old); err != nil {
			return err
		}
	}
	s, err := m.OpenScheduler(t.Scheduler)
	if err != nil {
		return err
	}
	if t.id == watchdogID {
		if err := jsonfile.Write(m.store(t.id).path(alertsFile), dog.alerts); err != nil {
			return err
		}
	}
	// The record comes first, so that no timer exists without being watched.
	if err := jsonfile.Write(m.store(t.id).path(timerFile), t); err != nil {
		return err
	}
	if err := s.Install(m.spec(t)); err != nil {
		return err
	}
	return s.Check(m.timerName(t.id))
}

func (m *Manager) remove(t timer) error {
	s, err := m.OpenScheduler(t.Scheduler)
	if err != nil {
		return err
	}
	if err := s.Remove(m.timerName(t.id)); err != nil {
		return err
	}
	if t.id == watchdogID { // it has no history, and the next one starts afresh
		return os.RemoveAll(string(m.store(t.id)))
	}
	return removeFile(m.store(t.id).path(timerFile))
}

// removeAll goes on after a failure, and returns what it did remove.
func (m *Manager) removeAll(timers []timer, dryRun bool) (changes []Change, failures error) {
	for _, t := range timers {
		if !dryRun {
			if err := m.remove(t); err != nil {
				failures = errors.Join(failures, fmt.Errorf("removing the timer %s: %w", m.timerName(t.id), err))
				continue
			}
		}
		changes = append(changes, Change{Job: t.Job, Timer: m.timerName(t.id), Removed: true, Scheduler: t.Scheduler})
	}
	return changes, failures
}

// RemoveTimers removes every timer of this home, in all projects, and the
// watchdog's: those on record, and any left from before the home was deleted.
// Receipts are kept. It returns the timers removed, also beside an error.
func (m *Manager) RemoveTimers(dryRun bool) ([]Change, error) {
	timers, err := m.timers()
	if err != nil {
		return nil, err
	}
	if dog := m.timer(watchdogID); dog != nil {
		timers = append(timers, *dog)
	}
	for _, name := range scheduler.Names() {
		s, err := m.OpenScheduler(name)
		if err != nil {
			continue
		}
		installed, _ := s.List(m.timerPrefix()) // a scheduler that is not on this machine has none
		for _, timerName := range installed {
			id := timerName[len(m.timerPrefix()):]
			if !slices.ContainsFunc(timers, func(t timer) bool { return t.id == id && t.Scheduler == s.Name() }) {
				timers = append(timers, timer{id: id, Job: id, Scheduler: s.Name()})
			}
		}
	}
	return m.removeAll(timers, dryRun)
}
