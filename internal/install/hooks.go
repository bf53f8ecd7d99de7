// Package install registers Wireback's hooks in Claude Code's settings, removes them again, and
// reads what is registered. An edit changes no byte of a settings file but those of our entries.
package install

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// The programs that Claude Code runs.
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
	const editors = "Edit|Write|MultiEdit|NotebookEdit"
	return []Hook{
		{Event: "SessionStart", Program: RadarHook, Timeout: 15},
		{Event: "UserPromptSubmit", Program: RadarHook, Timeout: 10},
		{Event: "PreToolUse", Program: StopReview, Matcher: "Bash|PowerShell|" + editors},
		{Event: "PostToolUse", Program: StopReview, Matcher: editors},
		{Event: "Stop", Program: StopReview},
		{Event: "Stop", Program: Reinforce, Timeout: 30},
		{Event: "SubagentStop", Program: StopReview},
		// Without a timeout the client ends a SessionEnd hook after 1.5 seconds.
		{Event: "SessionEnd", Program: Reinforce, Timeout: 30},
	}
}

// Args returns what a program must be given to act as a hook.
func Args(program string) []string {
	if program == Reinforce {
		return []string{"--hook"}
	}
	return []string{}
}

// Executable returns the path of one of our programs in the folder bin.
func Executable(bin, program string) string {
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	return filepath.Join(bin, program)
}

// group and handler are the client's shapes: an event holds groups, and a group holds handlers.
type group struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []handler `json:"hooks"`
}

type handler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	// Args, even when empty, makes the client start Command without a shell.
	Args    []string `json:"args,omitzero"`
	Timeout int      `json:"timeout,omitempty"`
}

// handler spells the hook so that every client runs the same thing. One that predates `args`
// ignores them and gives Command to a shell, so the shell is only skipped where that is harmless:
// no arguments, and a path that needs no quotes.
func (h Hook) handler(bin string) (handler, error) {
	path := filepath.ToSlash(Executable(bin, h.Program))
	if strings.Contains(path, "${") {
		return handler{}, fmt.Errorf("%s: Claude Code would read \"${\" in this path as a placeholder; install in another folder", path)
	}
	quoted, err := syntax.Quote(path, syntax.LangPOSIX)
	if err != nil {
		return handler{}, fmt.Errorf("%q cannot be written as a command (%w); install in another folder", path, err)
	}
	spelled := handler{Type: "command", Command: path, Args: Args(h.Program), Timeout: h.Timeout}
	switch {
	case quoted == path && len(spelled.Args) == 0:
	case quoted != path && runtime.GOOS == "windows":
		// The shell may be Git Bash or PowerShell, and no quoting suits both.
	default:
		spelled.Command, spelled.Args = strings.Join(append([]string{quoted}, spelled.Args...), " "), nil
	}
	return spelled, nil
}
