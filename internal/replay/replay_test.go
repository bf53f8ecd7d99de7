package replay_test

import (
	"strings"
	"testing"
	"time"

	"wireback/internal/config"
	"wireback/internal/replay"
	"wireback/internal/testkit"
	"wireback/internal/transcript"
)

func try(t *testing.T, box *testkit.Sandbox, table config.Check) *replay.Report {
	t.Helper()
	report, err := replay.Try(box.Project(), table, time.Time{})
	testkit.Must(t, err)
	return report
}

func TestOnlyRealStopsAreJudged(t *testing.T) {
	type session = *testkit.Session
	const claim = "All tests pass."
	planned := func(s session) session {
		return s.Record(`"type":"user","message":{"role":"user","content":"Plan it."},"permissionMode":"plan"`)
	}
	for name, c := range map[string]struct {
		did  func(session) session
		want int
	}{
		"at the end": {func(s session) session { return s.Say(claim) }, 1},
		"before a prompt": {func(s session) session {
			return s.Say(claim).Prompt("Run them.").Bash("go test ./...", "ok  \ta\t0.1s")
		}, 1},
		"before a tool": {func(s session) session { return s.Say(claim).Bash("ls", "").Say("Listed.") }, 0},
		"interrupted":   {func(s session) session { return s.Say(claim).Prompt("[Request interrupted by user]") }, 0},
		"plan mode":     {func(s session) session { return planned(s).Say(claim) }, 0},
		"plan accepted": {func(s session) session {
			return planned(s).Tool("ExitPlanMode", testkit.ToolInput{}, "", false).Edit("a.go", "2", "3").Say(claim)
		}, 1},
		"evidence beyond the window": {func(s session) session {
			s.Bash("go test ./...", "ok  \ta\t0.1s")
			for range 6 {
				s.Bash("cat big", strings.Repeat("x", 1<<20))
			}
			return s.Say(claim)
		}, 0},
	} {
		box := testkit.NewSandbox(t)
		box.Save(c.did(testkit.NewSession("one", box.Dir).Prompt("Fix it.").Edit("a.go", "1", "2")))
		if got := try(t, box, config.Check{ID: config.UnverifiedClaim}).Findings; len(got) != c.want {
			t.Errorf("%s: got %v, want %d", name, got, c.want)
		}
	}
}

func TestTry(t *testing.T) {
	box := testkit.NewSandbox(t)
	main := box.Save(testkit.NewSession("one", box.Dir).Prompt("Go.").Bash("git stash", "").
		Tool("Edit", testkit.ToolInput{Path: box.Dir + "/a", Old: "absent", New: "x"}, "String not found", true))
	box.Write(transcript.SubagentPath(main, "a1"), testkit.NewSession("sub", box.Dir).Prompt("Help.").Bash("git stash -u", "").String())

	report := try(t, box, config.Check{ID: "rule", Command: []string{"git stash"}})
	if want := (replay.Total{Check: "rule", Findings: 2, Turns: 1, Per100Turns: 200}); report.Totals[0] != want {
		t.Errorf("a subagent's calls count and its task is no turn: got %+v", report.Totals)
	}
	if got := try(t, box, config.Check{ID: "rule", Path: []string{"a"}}).Findings; len(got) > 0 {
		t.Errorf("an edit that the client refused reaches no hook: got %v", got)
	}
	if got := try(t, box, config.Check{ID: "rule", Command: []string{"git"}, Verify: []string{"false"}}); len(got.Findings) > 0 || len(got.NotReplayable) != 1 {
		t.Errorf("verify cannot be replayed: got %+v", got)
	}
	if _, err := replay.Try(box.Project(), config.Check{ID: "rule", Text: []string{"("}}, time.Time{}); err == nil {
		t.Error("a bad regexp was accepted")
	}
}
