//go:build unix

package job

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"
)

const notifyToFile = "[watchdog]\nnotify = ['sh', '-c', 'test ! -e broken && cat >>sent']\n"

// watch does a scheduled round and returns what it sent.
func (h *harness) watch() string {
	h.t.Helper()
	h.write("sent", "")
	_, err := h.Watch(h.t.Context(), true)
	h.must(err)
	return h.read("sent")
}

func (h *harness) watchdog() WatchdogState {
	glance, err := h.Glance()
	h.must(err)
	return glance.Watchdog
}

func TestNotifyOnNewsAndThenDaily(t *testing.T) {
	h := healthyHarness(t, "owner = 'the data team'\nrunbook = 'docs/nightly.md'\n"+outFile+notifyToFile)
	expect := func(when, want string) {
		t.Helper()
		if sent := h.watch(); (sent == "") != (want == "") || !strings.Contains(sent, want) {
			t.Errorf("%s: sent %q, want %q", when, sent, want)
		}
	}
	expect("healthy", "")
	h.write("out", "")
	expect("newly failing", "owner: the data team\n  runbook: docs/nightly.md")
	expect("no news", "")
	h.at(8, 3, 0)
	expect("another status", "nightly is missed")
	h.at(9, 2, 59)
	expect("within a day", "")
	h.at(9, 3, 0)
	expect("after a day", "nightly is missed")
	h.run(true)
	expect("mended", "")
	h.write("out", "")
	expect("failing again", "nightly is stale")
}

func TestAnUndeliveredAlarmIsLoudAndTriedAgain(t *testing.T) {
	h := healthyHarness(t, outFile+notifyToFile)
	h.write("out", "")
	h.write("broken", "")
	if _, err := h.Watch(t.Context(), true); err == nil || !h.watchdog().Failing || !h.watchdog().Alive {
		t.Fatalf("error %v, state %+v", err, h.watchdog())
	}
	h.define("echo 1 >out", outFile+strings.Replace(notifyToFile, "test ! -e broken && ", "", 1))
	if sent := h.watch(); sent == "" || h.watchdog().Failing {
		t.Errorf("sent %q, state %+v", sent, h.watchdog())
	}
}

func TestABrokenConfigStillRaisesTheAlarm(t *testing.T) {
	h := healthyHarness(t, outFile+notifyToFile)
	h.write("config.toml", "[[job")
	if sent := h.watch(); !strings.Contains(sent, "config.toml:1") {
		t.Errorf("sent %q", sent)
	}
}

func TestOnlyAScheduledRoundKeepsTheWatchdogAlive(t *testing.T) {
	if state := newHarness(t).watchdog(); state.Needed || state.Failing {
		t.Errorf("with no jobs: %+v", state)
	}
	h := healthyHarness(t, outFile)
	h.watch()
	h.at(7, 12, 30)
	if state := h.watchdog(); !state.Alive || state.Failing {
		t.Errorf("within its grace: %+v", state)
	}
	h.at(7, 12, 31)
	_, err := h.Watch(t.Context(), false)
	h.must(err)
	h.schedule()
	if state := h.watchdog(); state.Alive || !state.Failing {
		t.Errorf("overdue: %+v", state)
	}
}

func TestAJobWithNoTimerOfOursIsWatchedToo(t *testing.T) {
	h := newHarness(t)
	h.define("exit 3", outFile+notifyToFile)
	h.run(true)
	if sent := h.watch(); !strings.Contains(sent, "its last scheduled run was failed: exit 3") {
		t.Errorf("sent %q", sent)
	}
	for _, failing := range []int{1, 0} {
		if glance, err := h.Glance(); err != nil || len(glance.Failing()) != failing {
			t.Errorf("%v: %+v, %v", h.now, glance, err)
		}
		h.now = h.now.Add(8 * day)
	}
}

func TestCatchUp(t *testing.T) {
	for setting, want := range map[string]Status{"catch_up = true\n": OK, "": Missed} {
		h := healthyHarness(t, setting+outFile+notifyToFile)
		h.onStart = func() { h.run(true) }
		h.now = h.now.Add(3 * 24 * time.Hour)
		if sent := h.watch(); (sent == "") != (want == OK) {
			t.Errorf("%q: sent %q", setting, sent)
		}
		h.expect(want, want == OK, want != OK)
	}
}

func TestPing(t *testing.T) {
	requests, answer := make(chan string, 1), make(chan int, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- r.Method + " " + r.URL.String() + " " + string(body)
		w.WriteHeader(<-answer)
	}))
	defer server.Close()
	h := healthyHarness(t, outFile+"[watchdog]\nping = '"+server.URL+"/private-key?create=1'")
	round := func(status int) (string, error) {
		answer <- status
		_, err := h.Watch(t.Context(), true)
		return <-requests, err
	}

	healthy, _ := round(http.StatusOK)
	h.write("out", "")
	failing, err := round(http.StatusOK)
	if got := []string{healthy, failing}; err != nil || !slices.Equal(got, []string{"GET /private-key?create=1 ", "POST /private-key/fail?create=1 nightly stale"}) {
		t.Errorf("got %q, %v", got, err)
	}
	_, refused := round(http.StatusNotFound)
	server.Close()
	_, unreachable := h.Watch(t.Context(), true)
	for _, err := range []error{refused, unreachable} {
		if err == nil || strings.Contains(err.Error(), "private-key") {
			t.Errorf("a failed ping gives %v", err)
		}
	}
}
