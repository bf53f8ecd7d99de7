package reinforce

import (
	"errors"
	"time"

	"wireback/internal/activity"
	"wireback/internal/hook"
	"wireback/internal/learn"
)

// catchUpTime keeps the end of a session within the 1.5 s that the client allows by default.
const catchUpTime = 500 * time.Millisecond

// serve learns from the new part of the session's transcript. It says nothing: what it finds is
// shown by the radar and at the next session's start.
func serve(r *hook.Request) (hook.Outcome, error) {
	if r.Event != hook.Stop && r.Event != hook.SessionEnd {
		return hook.Outcome{Declined: "not an event that reinforce handles"}, nil
	}
	if r.Transcript == "" {
		return hook.Outcome{}, errors.New("the hook payload has no transcript_path")
	}
	learner := learn.Open(r.Project, learn.Options{Now: r.Now, Session: r.Session, Begin: r.Begin})
	var report learn.Report
	var err error
	if r.Event == hook.Stop {
		report, err = learner.Transcripts(r.Transcript)
	} else {
		report, err = learner.CatchUp(r.Transcript, r.Now.Add(catchUpTime))
		err = errors.Join(err, learner.Expire(), activity.Refresh(r.Project, r.Transcript))
	}
	outcome := hook.Outcome{In: report.Prompts, Out: report.Effects(), Counts: report.Counts(), Declined: declined(report)}
	return outcome, errors.Join(append(report.Problems, err)...)
}
