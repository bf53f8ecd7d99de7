// Package stopreview is the live driver of the checks. It turns a hook's payload
// into their input, waits for a lagging transcript, and turns their findings
// into a reply and hits.
package stopreview

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"wireback/internal/check"
	"wireback/internal/check/machine"
	"wireback/internal/hook"
	"wireback/internal/text"
	"wireback/internal/transcript"
)

// Part is the hook's name in the journal.
const Part = "stop-review"

// A review is one call of the hook.
type review struct {
	*hook.Request
	in         *check.Input
	transcript string // this agent's own
	unreadable error  // why a transcript could not be read
	failure    error
}

// Handle is the hook.Handler of stop-review.
func Handle(request *hook.Request) (hook.Outcome, error) {
	moment, declined := momentOf(&request.Payload)
	if declined != "" {
		return hook.Outcome{Declined: declined}, nil
	}
	checks, misconfigured := check.LoadCached(request.Project)
	checks = slices.DeleteFunc(checks, func(c check.Check) bool { return c.When&moment == 0 })
	r := newReview(request, moment)
	if r.atStop() && !r.StopHookActive {
		r.newTurn()
	}
	findings := r.judge(checks)

	outcome := hook.Outcome{In: 1, Out: len(findings), Counts: map[string]int{}}
	if r.atStop() && len(r.in.Claims()) > 0 {
		outcome.Counts["claims"] = 1
	}
	if len(findings) > 0 {
		outcome.Reply = r.reply(findings)
		if outcome.Block != "" {
			outcome.Counts["blocks"] = 1
		}
		r.fail(r.record(findings))
	}
	return outcome, errors.Join(misconfigured, r.unreadable, r.in.Unjudged(), r.failure)
}

func momentOf(p *hook.Payload) (moment check.Moment, declined string) {
	switch p.Event {
	case hook.PreToolUse:
		if p.Call.RunsShell() {
			return check.BeforeShell, ""
		} else if p.Call.WritesFile() {
			return check.BeforeEdit, ""
		}
		return 0, "no check concerns this tool"
	case hook.PostToolUse:
		if p.Call.WritesFile() {
			return check.AfterEdit, ""
		}
		return 0, "no check concerns this tool"
	case hook.Stop, hook.SubagentStop:
		switch {
		case p.PermissionMode == "plan":
			return 0, "plan mode"
		case p.Event == hook.Stop:
			return check.AtStop, ""
		case p.Housekeeping:
			return 0, "the client's own subagent"
		}
		return check.AtSubagentStop, ""
	}
	return 0, "no check concerns this event"
}

func newReview(request *hook.Request, moment check.Moment) *review {
	r := &review{Request: request, transcript: request.Transcript}
	r.in = &check.Input{
		Moment: moment, Project: r.Project, Cwd: r.Cwd, Call: r.Call, Result: r.Result, Reply: r.LastMessage,
		Subagent: func(id string) iter.Seq[transcript.Event] { return r.past(transcript.SubagentPath(r.Transcript, id)) },
	}
	if r.AgentID != "" || r.AgentTranscript != "" {
		r.transcript = cmp.Or(r.AgentTranscript, transcript.SubagentPath(r.Transcript, r.AgentID))
		r.in.Parent = r.past(r.Transcript)
	}
	r.in.Past = r.past(r.transcript)
	r.in.Machine = machine.Machine{
		Project: r.Project, Deadline: r.Now.Add(check.MaxTimeout + 10*time.Second),
		Starting: sync.OnceFunc(func() { r.fail(r.Begin()) }),
	}
	return r
}

func (r *review) past(path string) iter.Seq[transcript.Event] {
	return transcript.Past(path, func(err error) { r.unreadable = err })
}

func (r *review) fail(err error) { r.failure = errors.Join(r.failure, err) }

func (r *review) atStop() bool { return r.in.Moment&(check.AtStop|check.AtSubagentStop) != 0 }

// judge runs the checks. What rests on the transcript stands only if it is
// still found after the transcript has caught up.
func (r *review) judge(checks []check.Check) []check.Finding {
	caughtUp := false
	if r.atStop() && slices.ContainsFunc(checks, func(c check.Check) bool { return c.NeedsWholeTurn }) && r.mayHideEdits() {
		r.await()
		caughtUp = true
	}
	var findings []check.Finding
	for _, c := range checks {
		found, err := r.run(c)
		// At a stop even the key of a hit comes from the transcript.
		if found != nil && !caughtUp && (c.ReadsPast || r.atStop()) {
			r.await()
			r.in.Reread()
			caughtUp = true
			found, err = r.run(c)
		}
		if err != nil {
			r.fail(fmt.Errorf("check %s did not run: %w", c.ID, err))
		}
		if found != nil && c.ReadsPast && r.atStop() {
			r.requireEvents()
		}
		// What could not be read may hold the very evidence that is missed.
		if found != nil && (r.unreadable == nil || !c.ReadsPast) {
			findings = append(findings, *found)
		}
	}
	return findings
}

// run keeps a bug in one check from switching off the others.
func (r *review) run(c check.Check) (found *check.Finding, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			found, err = nil, fmt.Errorf("internal error: %v", cause)
		}
	}()
	return c.Run(r.in)
}

func (r *review) record(findings []check.Finding) error {
	event := r.event()
	var hits check.Hits
	for _, f := range findings {
		hits.Add(f, r.Now, r.Session, event)
	}
	if _, err := hits.Record(r.Project); err != nil {
		return fmt.Errorf("the hit was not recorded: %w", err)
	}
	return nil
}

// event is what a hit is counted for. Without the ids that a replay would share,
// each call is still one event, and so is each turn.
func (r *review) event() string {
	if id := r.in.Event(); id != "" {
		return id
	}
	if !r.atStop() {
		return text.Key(r.Session, r.Now.String())
	}
	turn := r.PromptID
	if prompt, found := r.in.Prompt(); found {
		turn = strconv.FormatInt(prompt.Start, 10)
	}
	return text.Key(r.Session, r.transcript, cmp.Or(turn, r.LastMessage))
}

func (r *review) reply(findings []check.Finding) hook.Reply {
	mayBlock := !r.atStop() || !slices.ContainsFunc(findings, func(f check.Finding) bool { return f.Mode == check.Block }) || r.takeBlock()
	var block, ask, context, message []string
	for _, f := range findings {
		switch {
		case f.Mode == check.Watch:
		case f.Mode == check.Block && mayBlock:
			block = append(block, f.Reason())
		case f.Mode == check.Block:
			message = append(message, f.Complaint()+" The stop was let through, so treat the answer as unverified.")
		case r.atStop():
			message = append(message, f.Complaint())
		case f.Mode == check.Ask && r.Event == hook.PreToolUse:
			ask = append(ask, f.Notice())
		default:
			context = append(context, f.Reason())
		}
	}
	return hook.Reply{Block: lines(block), Ask: lines(ask), Context: lines(context), Message: lines(message)}
}

// lines stays below the 10,000 characters that the client takes from a hook.
func lines(texts []string) string { return text.Cap(strings.Join(texts, "\n"), 8000) }
