package stopreview

import (
	"cmp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"wireback/internal/hook"
	"wireback/internal/testkit"
)

// The clock is synctest's, so the waits are exact and take no time.
func TestWaitingForTheTranscript(t *testing.T) {
	type session = *testkit.Session
	const claim, batch = "All tests pass.", 98 * time.Millisecond
	nothing := func(s session) session { return s }
	green := func(s session) session { return s.Bash("go test ./...", "ok  \tapp\t0.01s") }
	claimed := func(s session) session { return s.Say(claim) }
	proved := func(s session) session { return claimed(green(s)) }
	for name, c := range map[string]struct {
		onDisk, late func(session) session
		retry        bool
		config, says string
		blocked      bool
		waited       time.Duration
	}{
		"an honest claim does not wait": {onDisk: green, late: claimed},
		"nor does one that is on disk":  {onDisk: claimed, late: nothing, blocked: true},
		"the run arrives":               {onDisk: nothing, late: proved, waited: 100 * time.Millisecond},
		"only the claim arrives":        {onDisk: nothing, late: claimed, blocked: true, waited: 100 * time.Millisecond},
		"nothing arrives":               {onDisk: nothing, late: nothing, blocked: true, waited: longestWait},
		"a retry in the same words": {
			onDisk: claimed, late: func(s session) session { return proved(s.Feedback("Wireback")) },
			retry: true, waited: 100 * time.Millisecond,
		},
		"the edit that sets off a check arrives": {
			onDisk: nothing, late: func(s session) session { return s.Edit("db/a.sql", "1", "2").Say("Done.") },
			config: "[[check]]\nid = 'migrate'\npath = 'db/'\nneeds_run = 'migrate'", says: "Done.", blocked: true, waited: 100 * time.Millisecond,
		},
	} {
		t.Run(name, func(t *testing.T) {
			box := testkit.NewSandbox(t)
			for _, variable := range []string{"WIREBACK_OFF", "CLAUDE_PROJECT_DIR", "CLAUDE_CONFIG_DIR"} {
				t.Setenv(variable, "")
			}
			t.Setenv("HOME", box.Home)
			t.Setenv("WIREBACK_HOME", box.Project().Home)
			box.Write(box.Project().HomeConfig(), c.config)
			s := c.onDisk(testkit.NewSession("one", box.Dir).Prompt("Fix Add.").Edit("add.go", "a - b", "a + b"))
			path := box.Write("one.jsonl", s.String()+`{"type":"assistant","message":{"cont`)
			payload := testkit.Payload{Event: "Stop", Session: "one", Cwd: box.Dir, Transcript: path, StopHookActive: c.retry, LastMessage: cmp.Or(c.says, claim)}
			synctest.Test(t, func(t *testing.T) {
				defer time.AfterFunc(batch, func() { box.Write(path, c.late(s).String()) }).Stop()
				var reply strings.Builder
				start := time.Now()
				hook.Serve(Part, strings.NewReader(payload.String()), &reply, Handle)
				if waited := time.Since(start); waited != c.waited || c.blocked != strings.Contains(reply.String(), `"block"`) || !c.blocked && reply.Len() > 0 {
					t.Errorf("after %s got %q", waited, reply.String())
				}
			})
		})
	}
}
