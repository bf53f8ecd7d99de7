package job

import (
	"fmt"
	"time"

	"wireback/internal/text"
)

// Report is the state of one job. Its text is masked and on one line.
type Report struct {
	Name    string   `json:"name"`
	Status  Status   `json:"status"`
	LastRun *Receipt `json:"last_run"` // the last scheduled run that ended

	// Healthy means that the last scheduled run was verified and still counts.
	// Failing means that a person has to act. A job that waits for its first
	// run is neither.
	Healthy bool   `json:"healthy"`
	Failing bool   `json:"failing"`
	Detail  string `json:"detail,omitempty"`
	Fix     string `json:"fix,omitempty"`

	Project   string    `json:"project,omitempty"` // its root; empty for a job of the user's
	Schedule  string    `json:"schedule,omitempty"`
	Scheduler string    `json:"scheduler,omitempty"` // empty if it was never given a timer
	NextDue   time.Time `json:"next_due,omitzero"`
	Owner     string    `json:"owner,omitempty"`
	Runbook   string    `json:"runbook,omitempty"`
	History   []Receipt `json:"history,omitempty"` // empty unless filled from Manager.History

	id      string
	catchUp bool
}

// Label names the job, with its project if it has one.
func (r Report) Label() string {
	if r.Project == "" {
		return r.Name
	}
	return r.Name + " in " + text.Line(r.Project, detailLimit)
}

// ClockFormat is how the times of runs are shown.
const ClockFormat = "Mon 2 Jan 15:04"

const rescheduleFix = "run `wireback job schedule`"

// fail sets a status that needs a person.
func (r *Report) fail(status Status, detail, fix string) {
	r.Status, r.Healthy, r.Failing = status, false, true
	r.Detail, r.Fix = text.Line(detail, detailLimit), text.Line(fix, detailLimit)
}

// report works out a job's state from its files alone. timerOff is why its
// timer will not fire, if the caller knows that it will not.
func (m *Manager) report(t timer, timerOff string) Report {
	r := Report{
		Name: t.Job, Project: t.Project, Schedule: t.Schedule.String(), Scheduler: t.Scheduler, id: t.id, catchUp: t.CatchUp,
		Owner: text.Line(t.Owner, detailLimit), Runbook: text.Line(t.Runbook, detailLimit),
	}
	last, running, err := m.store(t.id).receipts()
	r.LastRun = last
	now := m.Now()
	switch {
	case t.unreadable != nil:
		r.fail(Unscheduled, t.unreadable.Error(), rescheduleFix)
	case timerOff != "" && last != nil && last.Status != OK:
		r.fail(Unscheduled, fmt.Sprintf("%s, and its last scheduled run was %s: %s", timerOff, last.Status, last.Detail), last.fix()+"; then "+rescheduleFix)
	case timerOff != "":
		r.fail(Unscheduled, timerOff, rescheduleFix)
	case err != nil:
		r.fail(Stale, err.Error(), "the next scheduled run replaces it")
	default:
		r.NextDue = t.Schedule.Next(now)
		r.judge(t, running, now)
	}
	if running != nil {
		r.showRunning(running, now)
	}
	return r
}

// due is when the run after last should have started.
func (t timer) due(last *Receipt, zone *time.Location) time.Time {
	// A new schedule starts afresh, unless a run was already owed when it was set.
	if last == nil || last.Ended.Before(t.Since) && (last.NextDue.IsZero() || last.NextDue.After(t.Since)) {
		return t.Schedule.Next(t.Since.In(zone))
	}
	return t.Schedule.Next(last.Ended.In(zone))
}

// judge gives the status of a job whose timer is on.
func (r *Report) judge(t timer, running *Receipt, now time.Time) {
	last := r.LastRun
	due := t.due(last, now.Location())
	overdue := now.After(due.Add(time.Duration(t.Grace))) && (running == nil || !running.Scheduled)
	late := fmt.Sprintf("was due %s and did not start", due.Format(ClockFormat))
	lateFix := fmt.Sprintf("check that %s is running and that the machine is awake then; catch_up = true makes up for it", t.Scheduler)
	switch {
	case last == nil && overdue:
		r.fail(NeverRan, late, lateFix)
	case last == nil:
		r.Status, r.Detail = NeverRan, "first due "+due.Format(ClockFormat)
	case overdue:
		r.fail(Missed, late, lateFix)
	case last.Status != OK:
		r.fail(last.Status, last.Detail, last.fix())
	case last.Ended.After(now.Add(clockSkew)):
		r.fail(Stale, "the last run is dated in the future, so a missed one would not show", "check the clock")
	default:
		r.Status, r.Healthy = OK, true
		for _, out := range last.Outputs {
			// A run in progress is free to clear its output away first.
			if decay := out.decay(now); decay != "" && running == nil {
				r.fail(Stale, decay, "find what changed the file; the next scheduled run writes it again")
			}
		}
	}
}

// showRunning changes the status but not the health: a job that fails every
// time must not turn green for as long as it is trying.
func (r *Report) showRunning(run *Receipt, now time.Time) {
	detail := "since " + run.Started.In(now.Location()).Format(ClockFormat)
	if now.After(run.Deadline) {
		r.fail(Running, detail+", which is past its time limit", "end the `wireback job run` process, unless the machine has only been asleep")
		return
	}
	if r.Failing {
		detail += fmt.Sprintf("; before that, %s: %s", r.Status, r.Detail)
	}
	r.Status, r.Detail = Running, detail
}

// fix says what to do about a run that was not verified.
func (r Receipt) fix() string {
	switch r.Status {
	case NotStarted:
		return fmt.Sprintf("correct it, then try `wireback job run %s`", r.Job)
	case AuthFailed:
		return "give the job credentials that work without a terminal (for Wireback's own model calls: `wireback auth`)"
	default:
		return "read " + r.Log
	}
}

// Advice is what Report.Advice would be after this run.
func (j *Job) Advice(run Receipt) []string {
	return Report{Fix: run.fix(), Owner: text.Line(j.Owner, detailLimit), Runbook: text.Line(j.Runbook, detailLimit)}.Advice()
}

// Advice is the fix, owner and runbook, as labelled lines, for a job that is failing.
func (r Report) Advice() []string {
	if r.Fix == "" {
		return nil
	}
	var lines []string
	for _, line := range [][2]string{{"fix", r.Fix}, {"owner", r.Owner}, {"runbook", r.Runbook}} {
		if line[1] != "" {
			lines = append(lines, line[0]+": "+line[1])
		}
	}
	return lines
}
