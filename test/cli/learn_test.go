package cli

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"wireback/internal/queue"
	"wireback/internal/testkit"
)

// entry VARIABLE TEXT sets a variable to the id of the queue's entry that has this text.
func findEntry(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) != 2 {
		ts.Fatalf("usage: entry VARIABLE TEXT")
	}
	ts.Check(ts.Exec("wireback", "review", "--all", "--json"))
	var entries []queue.Entry
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &entries))
	for _, e := range entries {
		if strings.Contains(e.Text, args[1]) {
			ts.Setenv(args[0], e.ID)
			return
		}
	}
	ts.Fatalf("no entry has the text %q", args[1])
}

// learners makes a lesson and as many sessions, each of which bears it out, states one same new
// rule and stumbles. It returns their Stop payloads, and a check that all of it was counted once.
func learners(t *testing.T, box *testkit.Sandbox, sessions int) (payloads []string, check func()) {
	lesson := box.Write(filepath.Join(box.Project().ProjectLessons(), "pnpm.md"), "---\ndescription: Use pnpm, not npm\n---\n")
	for i := range sessions {
		s := testkit.NewSession(fmt.Sprint("session-", i), box.Dir).Prompt("Start").Say("Done.").Prompt("no, use pnpm").
			Fail("cat -A x", 1, "cat: illegal option -- A").Say("Done.").Prompt("never push on Fridays")
		payloads = append(payloads, testkit.Payload{Event: "Stop", Session: s.ID, Cwd: box.Dir, Transcript: box.Save(s)}.String())
	}
	return payloads, func() {
		t.Helper()
		if got := box.Read(lesson); !strings.Contains(got, fmt.Sprintf("observations: %d\n", sessions+1)) {
			t.Errorf("want %d observations in:\n%s", sessions+1, got)
		}
		radar := box.Run(testkit.Payload{Event: "UserPromptSubmit", Session: "next", Cwd: box.Dir}.String(), "radar-hook")
		for _, id := range []string{"pnpm", "cat-A"} {
			if want := fmt.Sprintf("%s ×%d ", id, sessions); !strings.Contains(radar, want) {
				t.Errorf("want %q in %s", want, radar)
			}
		}
		due, err := queue.Due(queue.File(box.Project()), time.Now())
		if err != nil || len(due) != 1 || due[0].Sessions() != sessions {
			t.Errorf("want one entry said in %d sessions, got %+v, %v", sessions, due, err)
		}
	}
}

func TestParallelSessionsLoseNothing(t *testing.T) {
	box := testkit.NewSandbox(t)
	payloads, check := learners(t, box, 64)
	var running sync.WaitGroup
	for _, payload := range payloads {
		command := box.Command(payload, "reinforce", "--hook")
		running.Go(func() {
			if out, err := command.CombinedOutput(); err != nil || len(out) > 0 {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
	running.Wait()
	check()
}

var kills = flag.Int("learn.kills", 5, "how often each session's reinforce hook is killed")

func TestKilledRunsLoseNothingAndDoubleNothing(t *testing.T) {
	box := testkit.NewSandbox(t)
	payloads, check := learners(t, box, 20)
	began := time.Now()
	box.Run(payloads[0], "reinforce", "--hook")
	wholeRun := time.Since(began)
	for _, payload := range payloads {
		for range *kills {
			command := box.Command(payload, "reinforce", "--hook")
			testkit.Must(t, command.Start())
			time.Sleep(rand.N(wholeRun))
			_ = command.Process.Kill() // It may have finished.
			_ = command.Wait()
		}
	}
	box.Run("", "reinforce")
	check()
}
