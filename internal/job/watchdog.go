package job

import (
	"context"
	"errors"
	"fmt"
	"time"

	"wireback/internal/job/cron"
	"wireback/internal/jsonfile"
	"wireback/internal/text"
)

const (
	// watchdogID cannot be a job's, whose names start with a letter or digit.
	watchdogID      = "_watchdog"
	watchdogDefault = "*/15 * * * *"
	// catchUpPatience is how long the watchdog waits to see a missed job start.
	catchUpPatience = 5 * time.Second
)

// watchdog is the validated [watchdog] table.
type watchdog struct {
	schedule cron.Schedule
	alerts
}

func (w watchdog) timer() timer {
	return timer{id: watchdogID, Job: "watchdog", Schedule: w.schedule, policy: policy{Grace: Duration(defaultGrace), CatchUp: true}}
}

// WatchdogState says whether anything is watching the jobs.
type WatchdogState struct {
	// Needed is false while no job has a timer; the other fields are then empty.
	Needed bool `json:"needed"`
	// Alive means that its timer is on and it is not overdue.
	Alive bool `json:"alive"`
	// Failing means that it is dead, or could not deliver its last alert.
	Failing bool     `json:"failing"`
	LastRun *Receipt `json:"last_run"`         // its detail lists what that round found
	Detail  string   `json:"detail,omitempty"` // a clause about "the watchdog", when failing
	Fix     string   `json:"fix,omitempty"`
}

// watchdogState is for a home with scheduled jobs. timerOff, if given, asks the scheduler.
func (m *Manager) watchdogState(timerOff func(timer) string) WatchdogState {
	state := WatchdogState{Needed: true, Failing: true, Detail: "the watchdog has no timer", Fix: rescheduleFix}
	t := m.timer(watchdogID)
	if t == nil {
		return state
	}
	var off string
	if timerOff != nil && t.unreadable == nil {
		off = timerOff(*t)
	}
	r := m.report(*t, off)
	state.LastRun = r.LastRun
	switch {
	case !r.Failing:
		state.Alive, state.Failing, state.Detail, state.Fix = true, false, "", ""
	case r.Status == Failed:
		state.Alive, state.Detail = true, "the watchdog cannot raise an alarm: "+r.Detail
		state.Fix = "correct [watchdog], then try `wireback job status --watchdog`"
	case r.Status == Missed || r.Status == NeverRan:
		state.Detail = "the watchdog is dead: it " + r.Detail
		state.Fix = fmt.Sprintf("check that %s is running, then %s", t.Scheduler, rescheduleFix)
	default:
		state.Detail, state.Fix = "the watchdog is dead: "+r.Detail, r.Fix
	}
	return state
}

// Watch is one round of the watchdog: it starts the missed jobs that may catch
// up, checks every scheduled job of the home, and raises the alarm. The error
// says that it could not. Only a scheduled round starts jobs, holds back an
// alert that was sent already, and counts as a sign of life.
func (m *Manager) Watch(ctx context.Context, scheduled bool) (Overview, error) {
	r := Receipt{Job: "watchdog", Scheduled: true, Started: m.Now(), File: m.store(watchdogID).path(lastFile)}
	overview, err := m.StatusEverywhere(nil)
	if err == nil && scheduled && m.catchUp(ctx, overview.Failing()) {
		overview, err = m.StatusEverywhere(nil)
	}
	if err != nil {
		overview.Problems = append(overview.Problems, err.Error())
	}
	err = errors.Join(err, m.raise(ctx, overview, scheduled))
	if !scheduled {
		return overview, err
	}
	r.Status, r.Detail, r.Ended = OK, text.Line(overview.summary(), detailLimit), m.Now()
	if err != nil {
		r.Status, r.Detail = Failed, text.Line(err.Error(), detailLimit)
	}
	if t := m.timer(watchdogID); t != nil {
		r.NextDue = t.Schedule.Next(r.Ended)
	}
	err = errors.Join(err, m.env.PrepareHome(), jsonfile.Write(r.File, r))
	if overview.Watchdog.Needed {
		overview.Watchdog = m.watchdogState(nil)
	}
	return overview, err
}

// catchUp has the scheduler start the missed jobs that ask for it, and reports
// whether it tried any. One that does not start stays missed, and is reported.
func (m *Manager) catchUp(ctx context.Context, failing []Report) (tried bool) {
	missed := func(r Report) bool { return r.Status == Missed || r.Status == NeverRan }
	var started []timer
	for _, r := range failing {
		t := m.timer(r.id)
		if t == nil || !missed(r) || !r.catchUp {
			continue
		}
		if s, err := m.OpenScheduler(t.Scheduler); err == nil && s.Start(m.spec(*t)) == nil {
			started = append(started, *t)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, catchUpPatience)
	defer cancel()
	for _, t := range started {
		for missed(m.report(t, "")) {
			if !sleep(ctx, 50*time.Millisecond) {
				break
			}
		}
	}
	return len(started) > 0
}
