//go:build client

package client

import (
	"strings"
	"testing"
)

func TestADeniedCommandDoesNotRun(t *testing.T) {
	r := newRig(t)
	r.install()
	r.write(".claude/wireback.toml", "[[check]]\nid = 'no-touch'\nsay = 'Write files with the Write tool.'\ncommand = 'touch'\n")

	s := r.session("Make a file.", bash("touch marker"), say("I may not."))

	s.last().wantNews("Wireback (no-touch): Write files with the Write tool.")
	r.sh("test ! -e marker")
	// The replay finds the same event, and the hook has counted it already.
	wantText(t, r.sh("wireback replay --record"), "tried to run `touch marker`", "Recorded 0 new hits")
}

func TestABrokenFileIsSentBack(t *testing.T) {
	r := newRig(t)
	r.install()
	r.write("a.yaml", "a: 1\n")

	s := r.session("Change it.", r.readTool("a.yaml"), r.editTool("a.yaml", "a: 1", "a: b: c"), r.editTool("a.yaml", "a: b: c", "a: 2"), say("Changed."))

	s.turns[2].wantNews("Wireback (syntax)", "a.yaml", "not valid YAML")
	if got, want := timesRead(s.last(), "Wireback (syntax)"), timesRead(s.turns[2], "Wireback (syntax)"); got != want {
		t.Error("the mended file was sent back too")
	}
}

func timesRead(q request, text string) int { return strings.Count(q.text(), text) }

func TestASubagentIsHeldToItsClaimAndItsRunCounts(t *testing.T) {
	r := newRig(t)
	r.install()
	r.write("test.sh", "#!/bin/sh\necho '3 passed in 0.1s'\n")

	s := r.session("Fix it.",
		subagent("Write add.py."),
		r.writeTool("add.py", "x = 1\n").when("Write add.py."),
		say("All tests pass."),
		bash("./test.sh").when("Wireback (unverified-claim)"),
		say("Finished.").when("3 passed"),
		say("All tests pass.").when("Finished."))

	s.last().wantNot("Stop hook feedback")
	wantText(t, r.sh("wireback replay --record"), "1 finding in 1 turn", "Recorded 0 new hits")
}

func TestARequirementHoldsAtStop(t *testing.T) {
	r := newRig(t)
	r.install()
	r.write(".claude/wireback.toml", "[[check]]\nid = 'news'\npath = 'src/'\nneeds_edit = 'NEWS'\n")

	s := r.session("Add it.", r.writeTool("src/a.txt", "a\n"), say("Added."), r.writeTool("NEWS", "a\n").when("Wireback (news)"), say("Added, with news."))

	s.last().want("nothing matching `NEWS` changed")
	wantText(t, r.sh("wireback replay --record"), "1 finding", "Recorded 0 new hits")
}
