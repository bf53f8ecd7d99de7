//go:build client

package client

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const recurringClaim = "unverified-claim ×2"

// claimFalsely plays a session that is blocked once, and checks that the model is told why.
func (r *rig) claimFalsely(file string) session {
	r.t.Helper()
	s := r.session("Fix the bug.",
		r.writeTool(file, "package main\n"),
		say("All tests pass."),
		say("I have not run the tests.").when("Stop hook feedback"))
	s.last().wantNews("All tests pass")
	return s
}

// wantClosedLoop shows that a mistake is blocked, counted once each time, and shown once it recurs.
func (r *rig) wantClosedLoop() {
	r.t.Helper()
	r.claimFalsely("one.go").first().wantNot("unverified-claim")
	r.claimFalsely("two.go").first().wantNot("unverified-claim")
	r.session("What time is it?", say("Noon.")).first().wantCount(recurringClaim, 1)
}

func TestARecurringClaimReachesTheModel(t *testing.T) {
	r := newRig(t)
	r.install()
	r.wantClosedLoop()
	wantText(t, r.sh("wireback doctor"), "Nothing is wrong")

	r.sh("wireback uninstall")
	r.session("And now?", say("All tests pass.")).first().wantNot("unverified-claim")
}

func TestAGraduatedMemoryIsInTheNextSession(t *testing.T) {
	const rule = "Run the formatter before every commit"
	r := newRig(t)
	r.install()
	// In Wireback's own folder, of which the client knows nothing: only our hook can bring it.
	memory := "~/.claude/wireback/memory/format-first.md"
	r.write(memory, "---\ndescription: "+rule+"\ntype: feedback\nobservations: 1\nconfidence: 0.5\n---\n"+rule+".\n")

	r.sh(`reinforce "$1" && reinforce "$1"`, rule)
	r.session("Hello.", say("Hi.")).first().wantNot(rule)
	r.sh(`reinforce "$1"`, rule)
	wantText(t, r.read(memory), "observations: 4", "confidence: 0.8", "tier: procedural")
	r.session("Hello again.", say("Hi.")).first().wantCount(rule, 1)
}

func TestHooksRunFromAPathThatNeedsQuotes(t *testing.T) {
	r := newRig(t)
	bin := r.path("~/a b/it's $HOME")
	r.addPrograms(bin)
	r.sh(`"$1/wireback" install`, bin)
	r.wantClosedLoop()
	wantText(t, r.sh(`"$1/wireback" doctor`, bin), "Nothing is wrong")
}

func TestUserAndProjectInstallsRunOnce(t *testing.T) {
	r := newRig(t)
	r.install()
	r.sh("wireback install --project")
	r.wantClosedLoop()
}

func TestAClientThatPredatesArgs(t *testing.T) {
	script := os.Getenv("WIREBACK_TEST_OLD_CLIENT")
	if script == "" {
		t.Skip("WIREBACK_TEST_OLD_CLIENT does not name the cli.js of an old client")
	}
	node, err := exec.LookPath("node")
	must(t, err)
	launcher := filepath.Join(t.TempDir(), "claude")
	must(t, os.WriteFile(launcher, []byte("#!/bin/sh\nexec "+quote(node)+" "+quote(script)+" \"$@\"\n"), 0o700))
	t.Setenv(clientVariable, launcher)

	r := newRig(t)
	r.install()
	r.wantClosedLoop()
	// Doctor would find reinforce silent if it had lost its --hook.
	wantText(t, r.sh("wireback doctor"), "Nothing is wrong")
}

// Claude Code drops a whole settings file over one bad value, and tells a headless user nothing.
func TestDoctorFindsHooksThatTheClientIgnores(t *testing.T) {
	r := newRig(t)
	r.install()
	r.write("~/.claude/settings.json", strings.Replace(r.read("~/.claude/settings.json"), "{", `{"cleanupPeriodDays": "many",`, 1))
	for range 3 {
		r.session("Hello.", say("Hi."))
	}
	wantText(t, r.try("wireback doctor").stdout, "stop-review Stop: it has never run", "3 finished turns")
}

func TestSessionStartNamesAMissingHook(t *testing.T) {
	r := newRig(t)
	r.install()
	r.sh(`rm "$1/stop-review"`, r.bin)
	wantText(t, r.session("Hello.", say("Hi.")).shown(), "stop-review is missing on disk")
}
