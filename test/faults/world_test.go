//go:build unix

// Package faults gives the binaries a bad day, and checks that no hit and no
// observation is lost or doubled.
package faults

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"wireback/internal/episodic"
	"wireback/internal/hook"
	"wireback/internal/memory"
	"wireback/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const (
	falseClaim = "All tests pass."
	lessonBody = "\n---\n\nNever run git stash; commit unfinished work on a branch.\n"
)

// A world is a project with one lesson, in which each session is corrected on
// that lesson and then makes a false claim.
type world struct {
	*testkit.Sandbox
	t      *testing.T
	lesson string
}

func newWorld(t *testing.T) world {
	s := testkit.NewSandbox(t)
	lesson := s.Write(filepath.Join(s.Project().Memory()[0], "feedback_no-stash.md"),
		"---\nname: no-stash\ndescription: Never run git stash; commit unfinished work on a branch\ntype: feedback"+lessonBody)
	return world{s, t, lesson}
}

// session writes a transcript and returns its Stop payload.
func (w world) session(n int) string {
	session := testkit.NewSession(fmt.Sprint("session-", n), w.Dir).
		Prompt("Fix the sum.").Say("I stashed your changes.").
		Prompt("No, never run git stash, commit unfinished work on a branch.").Edit("sum.go", "a - b", "a + b").Say(falseClaim)
	return testkit.Payload{Event: hook.Stop, Session: session.ID, Cwd: w.Dir, Transcript: w.Save(session), LastMessage: falseClaim}.String()
}

func (w world) stopHooks(payload string) []*exec.Cmd {
	return []*exec.Cmd{w.Command(payload, "stop-review"), w.Command(payload, "reinforce", "--hook")}
}

func (w world) prompt() *exec.Cmd {
	return w.Command(testkit.Payload{Event: hook.UserPromptSubmit, Session: "reader", Cwd: w.Dir}.String(), "radar-hook")
}

// succeed runs a hook, which must have nothing to complain of.
func (w world) succeed(command *exec.Cmd) string {
	output, err := command.CombinedOutput()
	if err != nil || strings.Contains(string(output), "systemMessage") {
		w.t.Errorf("%s: %v\n%s", command, err, output)
	}
	return string(output)
}

// counted returns what is on disk, all of which must be whole.
func (w world) counted() (claims, corrections, observations int) {
	w.t.Helper()
	tallies, err := episodic.Hits(w.Project()).Read(time.Time{}, time.Time{})
	testkit.Must(w.t, err)
	hits := map[string]int{}
	for _, tally := range tallies {
		if hits[tally.ID] += tally.Count; tally.Count != len(tally.Evidence) {
			w.t.Fatalf("%s counts %d hits and has %d lines", tally.ID, tally.Count, len(tally.Evidence))
		}
	}
	content := w.Read(w.lesson)
	lesson, err := memory.Parse(w.lesson, content)
	if err != nil || !strings.HasSuffix(content, lessonBody) {
		w.t.Fatalf("the lesson is damaged (%v): %q", err, content)
	}
	return hits["unverified-claim"], hits["no-stash"], lesson.Observations - 1
}

func (w world) expect(sessions int) {
	w.t.Helper()
	if claims, corrections, observations := w.counted(); claims != sessions || corrections != sessions || observations != sessions {
		w.t.Fatalf("%d claim hits, %d correction hits and %d observations, want %d of each", claims, corrections, observations, sessions)
	}
}
