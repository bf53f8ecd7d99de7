// Package evidence says what a transcript shows: whether the claims of a
// message are supported, what the current turn changed, and whether a command
// passed after the last edit.
//
// Every question walks the events from the newest and stops as soon as it is
// answered. Nothing is run, printed or written, and no file is opened, so a
// live hook and a replay reach the same verdict. Doubt counts for the claim.
//
// What is known about each tool is in two tables, runners.go and tasks.go.
package evidence

import (
	"iter"

	"wireback/internal/transcript"
)

// Session is a transcript up to the moment that is judged. To judge a subagent,
// give the events of its own transcript.
type Session struct {
	// Events yields the newest event first. It is ranged over once per question.
	Events iter.Seq[transcript.Event]
	// Subagent returns the events of a subagent's own transcript in the same
	// order. If it is nil, returns nil or yields nothing, the subagent's report
	// is taken at its word.
	Subagent func(agentID string) iter.Seq[transcript.Event]
	// Cwd stands in for events that do not say where they happened.
	Cwd string
}

// Fault is why a claim or a required run is not supported. The empty Fault means that it is.
type Fault string

// The faults.
const (
	NoRun   Fault = "no-run"  // no such command ran, or it found nothing to check
	Failed  Fault = "failed"  // the last run failed
	Hidden  Fault = "hidden"  // a pipe or redirect hid its verdict
	Pending Fault = "pending" // it is still running
	Stale   Fault = "stale"   // code that it covers changed afterwards
)
