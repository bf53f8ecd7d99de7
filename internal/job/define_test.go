//go:build unix

package job

import (
	"os"
	"strings"
	"testing"

	"wireback/internal/config"
	"wireback/internal/safefile"
)

func TestMistakesNameTheirLineAndStopTheJob(t *testing.T) {
	// jobText's own lines are 1 to 4.
	for rest, want := range map[string]string{
		`timeout = "sixty"`:            `:5: job "nightly": timeout = "sixty" is not a length of time`,
		`timeout = "60"`:               ":5: ",
		`timeout = 60`:                 ":5: ",
		`timeout = "0s"`:               ":5: ",
		`grace = "-5m"`:                ":5: ",
		`timout = "1h"`:                `did you mean "timeout"`,
		`retries = 2`:                  "idempotent = true",
		`retries = -1`:                 "from 0 to 10",
		`backoff = "1m"`:               "needs retries",
		`overlap = "queue"`:            `"skip" or "wait"`,
		`heartbeat = "x"`:              "{ file = …, every = … }",
		`notify = ["say"]`:             "under [watchdog]",
		`heartbeat = { file = "x" }`:   "every",
		"[[job.outcome]]":              "needs file",
		"[[outcome]]\nfile = 'out'":    `unknown key "outcome"`,
		outFile + "min = 1":            ":7: ",
		"[[job.outcome]]\nverify = []": "needs a program",
		"[[job.outcome]]\nverify = ['true']\ncontains = 'x'":               "names none",
		outFile + "max_age = '1d'\n" + outFile + "max_age = 'old'":         ":10: ",
		"[[job]]\nname = 'Nightly'\ncommand = ['true']":                    "of this name already",
		"[[job]]\nname = '../up'\ncommand = ['true']":                      "needs a name",
		"[[job]]\nname = 'b'":                                              "command needs a program",
		"[[job]]\nname = 'b'\ncommand = ['true']\nschedule = '0 25 * * *'": `:8: job "b": schedule`,
		"[watchdog]\nping = 'example'":                                     ":6: ping must be a URL",
	} {
		h := newHarness(t)
		h.define("true", rest)
		if j, err := h.Find(nil, "nightly"); j != nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v; want %q", rest, err, want)
		}
		if _, err := h.Schedule(nil, ScheduleOptions{}); err == nil || len(h.timers) > 0 {
			t.Errorf("%q was scheduled", rest)
		}
	}
}

func TestATimerIsStoppedOnlyByWhatMayConcernItsJob(t *testing.T) {
	for mistake, runs := range map[string]bool{
		"[[job]]\nname = 'b'\ncommand = ['true']\ntimeout = 'sixty'": true,
		"[[job]]\nnmae = 'b'":                           true,
		"[watchdog]\nping = 'example'":                  true,
		"[[job]]\nname = 'Nightly'\ncommand = ['true']": false,
		"[[outcome]]\nfile = 'second'":                  false,
		"min_byts = 1":                                  false,
	} {
		h := healthyHarness(t, outFile)
		h.define("echo 1 >out", outFile+mistake)
		j, err := h.FindForTimer("", "nightly")
		overview, _ := h.Status(nil)
		if (j != nil) != runs || overview.Jobs[0].Healthy != runs || overview.Healthy() {
			t.Errorf("%q: %v, %+v", mistake, err, overview)
		}
	}
}

func TestAKilledRunLeavesNoLitter(t *testing.T) {
	h := newHarness(t)
	h.define("echo 1 >out", outFile)
	s := h.store("nightly")
	h.must(s.begin(s.newReceipt("nightly", true, h.now)))
	litter := s.path("runs", strings.Replace(safefile.TempPattern, "*", "1", 1))
	h.must(safefile.Write(litter, nil))
	if h.run(true); safefile.Exists(litter) {
		t.Errorf("%s is still there", litter)
	}
}

func TestAMistakeInACheckDoesNotStopJobs(t *testing.T) {
	h := newHarness(t)
	h.write("config.toml", "\ufeff"+strings.ReplaceAll(jobText("echo 1 >out", "timeout = '1H 30m'\n"+outFile+"[[check]]\nnonsense = 1"), "\n", "\r\n"))
	if r := h.run(false); r.Status != OK {
		t.Errorf("got %+v", r)
	}
}

func TestAdd(t *testing.T) {
	h := newHarness(t)
	h.must(os.Mkdir(h.path("app"), 0o700))
	project := h.env.Open(h.path("app"))
	const mine = "# mine\n[[check]]\nid = 'syntax'\nmode = 'off'"
	h.must(safefile.Write(project.OwnConfig(), []byte(mine)))
	saved := func() string {
		content, _ := safefile.ReadText(project.OwnConfig())
		return content
	}
	least := 1.0
	add := func(schedule string, dryRun bool) error {
		_, err := h.Add(project, config.Job{
			Name: "digest", Schedule: schedule, Command: []string{"wireback", "paths"},
			Outcomes: []config.Outcome{{File: "out.json", JSON: "n", Min: &least}},
		}, ScheduleOptions{DryRun: dryRun})
		return err
	}

	if add("never", false) == nil || add("@daily", true) != nil || saved() != mine || len(h.timers) > 0 {
		t.Fatalf("a bad schedule or a dry run changed something:\n%s", saved())
	}
	h.must(add("@daily", false))
	tuned := strings.Replace(saved(), "[[job]]\n", "[[job]]\nowner = 'me' # ask first\n", 1)
	h.must(safefile.Write(project.OwnConfig(), []byte(tuned)))
	project.ForgetConfig()
	h.must(add("@daily", false))
	h.must(add("0 3 * * *", false))
	if want := strings.Replace(tuned, "@daily", "0 3 * * *", 1); saved() != want || !strings.HasPrefix(want, mine+"\n") {
		t.Errorf("the config is now:\n%s", saved())
	}

	j, err := h.Find(project, "digest")
	h.must(err)
	self, _ := os.Executable()
	if timer := h.timers[h.timerName(j.id)]; len(h.timers) != 2 || timer.Schedule.String() != "0 3 * * *" || j.Command[0] != self {
		t.Errorf("timers %+v, command %q", h.timers, j.Command)
	}
}

func TestRemoveTimersFindsThoseOfADeletedHome(t *testing.T) {
	for _, deleted := range []bool{false, true} {
		h := healthyHarness(t, outFile)
		if deleted {
			h.must(os.RemoveAll(h.path("jobs")))
		}
		for _, dryRun := range []bool{true, false} {
			changes, err := h.RemoveTimers(dryRun)
			if err != nil || len(changes) != 2 || (len(h.timers) == 2) != dryRun {
				t.Errorf("dry run %t: %+v, %v; left %v", dryRun, changes, err, h.timers)
			}
		}
		if glance, _ := h.Glance(); len(h.timers) > 0 || len(glance.Jobs) > 0 || glance.Watchdog.Needed {
			t.Errorf("still there: %+v", glance)
		}
	}
}
