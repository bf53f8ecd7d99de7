//go:build unix

package job

import (
	"os"
	"strings"
	"testing"
	"time"
)

func healthyHarness(t testing.TB, rest string) *harness {
	h := newHarness(t)
	h.define("echo 1 >out", rest)
	h.schedule()
	h.run(true)
	h.expect(OK, true, false)
	return h
}

// at moves the clock to a time on a day of January, which starts at the 7th.
func (h *harness) at(day, hour, minute int) {
	h.now = time.Date(2030, 1, day, hour, minute, 0, 0, time.UTC)
}

func TestOnlyAScheduledRunSatisfiesTheSchedule(t *testing.T) {
	h := newHarness(t)
	h.define("echo 1 >out", "grace = '30m'\n"+outFile)
	h.expect(Unscheduled, false, true)
	h.schedule()
	h.run(false)
	if r := h.expect(NeverRan, false, false); r.LastRun != nil {
		t.Error("a run by hand is the last scheduled run")
	}
	h.at(8, 3, 1)
	h.expect(NeverRan, false, true)
	h.run(true)
	h.at(9, 3, 0)
	h.expect(OK, true, false)
	h.at(9, 3, 1)
	h.run(false)
	h.expect(Missed, false, true)
	h.schedule()
	h.expect(Missed, false, true)
}

func TestChangingTheSchedule(t *testing.T) {
	hourly := strings.Replace(jobText("echo 1 >out", outFile), "30 2 * * *", "@hourly", 1)
	h := healthyHarness(t, outFile)
	h.at(7, 18, 30)
	h.write("config.toml", hourly)
	h.expect(Unscheduled, false, true)
	h.schedule()
	h.expect(OK, true, false) // the hours before the change were not owed

	h = healthyHarness(t, outFile)
	h.at(10, 18, 30)
	h.write("config.toml", hourly)
	h.schedule()
	h.expect(Missed, false, true) // the nights before it were
}

func TestStale(t *testing.T) {
	for want, spoil := range map[string]func(*harness){
		"is gone":    func(h *harness) { h.must(os.Remove(h.path("out"))) },
		"shrunk":     func(h *harness) { h.write("out", "") },
		"now older":  func(h *harness) { h.must(os.Chtimes(h.path("out"), time.Time{}, time.Now().Add(-day))) },
		"future":     func(h *harness) { h.at(1, 0, 0) },
		"is damaged": func(h *harness) { h.write("jobs/nightly/"+lastFile, `{"status": "o`) },
	} {
		h := healthyHarness(t, outFile)
		spoil(h)
		if r := h.expect(Stale, false, true); !strings.Contains(r.Detail, want) {
			t.Errorf("%q does not say %q", r.Detail, want)
		}
		h.run(true)
		h.expect(OK, true, false)
	}
}

func TestMaxAge(t *testing.T) {
	h := newHarness(t)
	h.now = time.Now()
	h.write("config.toml", strings.Replace(jobText("echo 1 >out", outFile+"max_age = '1m'"), "30 2 * * *", "@yearly", 1))
	h.schedule()
	h.run(true)
	h.expect(OK, true, false)
	h.now = time.Now().Add(2 * time.Minute)
	h.expect(Stale, false, true)
}

func TestATimerWhoseJobCannotStart(t *testing.T) {
	for _, broken := range []string{"", "[[job", jobText("true", "timeout = 'sixty'")} {
		h := healthyHarness(t, outFile)
		h.write("config.toml", broken)
		h.expect(NotStarted, false, true)

		if j, err := h.FindForTimer("", "nightly"); j != nil || err == nil {
			t.Fatalf("%q: the timer would run it", broken)
		}
		if glance, _ := h.Glance(); len(glance.Failing()) != 1 || glance.Jobs[0].LastRun.Status != NotStarted {
			t.Errorf("%q: the receipts do not show it: %+v", broken, glance.Jobs)
		}
	}
}

func TestADamagedTimerRecordIsReportedAndMended(t *testing.T) {
	h := healthyHarness(t, outFile)
	h.write("jobs/nightly/"+timerFile, "{}")
	h.expect(Unscheduled, false, true)
	h.schedule()
	h.expect(OK, true, false)
}

func BenchmarkGlance(b *testing.B) {
	for name, h := range map[string]*harness{"no jobs": newHarness(b), "one job": healthyHarness(b, outFile)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := h.Glance()
				h.must(err)
			}
		})
	}
}
