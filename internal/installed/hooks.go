// Package installed says which hooks Wireback consists of, and keeps the record of where they
// were registered. Session start reads it, so it knows nothing of editing settings.
package installed

import (
	"wireback/internal/hook"
)

// The programs that Claude Code runs, which are also their parts' names in the journal.
const (
	RadarHook  = "radar-hook"
	StopReview = "stop-review"
	Reinforce  = "reinforce"
)

// Programs lists the programs that Claude Code runs.
func Programs() []string { return []string{RadarHook, StopReview, Reinforce} }

// A Hook is one of our programs on one event.
type Hook struct {
	Event   string
	Program string
	// Matcher names the tools of a tool event, so that no process starts for the others.
	Matcher string
	// Timeout is in seconds. Zero leaves the client's ten minutes, which a `verify` may need.
	Timeout int
}

// Hooks lists all that a complete install registers.
func Hooks() []Hook {
	const editors = "Edit|Write|MultiEdit"
	return []Hook{
		{Event: hook.SessionStart, Program: RadarHook, Timeout: 15},
		{Event: hook.UserPromptSubmit, Program: RadarHook, Timeout: 10},
		{Event: hook.PreToolUse, Program: StopReview, Matcher: "Bash|PowerShell|NotebookEdit|" + editors},
		{Event: hook.PostToolUse, Program: StopReview, Matcher: editors},
		{Event: hook.Stop, Program: StopReview},
		{Event: hook.Stop, Program: Reinforce, Timeout: 30},
		{Event: hook.SubagentStop, Program: StopReview},
		// Without a timeout the client ends a SessionEnd hook after 1.5 seconds.
		{Event: hook.SessionEnd, Program: Reinforce, Timeout: 30},
	}
}

// Args returns what a program must be given to act as a hook.
func Args(program string) []string {
	if program == Reinforce {
		return []string{"--hook"}
	}
	return []string{}
}
