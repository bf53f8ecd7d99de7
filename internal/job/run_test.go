//go:build unix

package job

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"wireback/internal/safefile"
)

func TestRunStatuses(t *testing.T) {
	const write = "echo 1 >out; "
	for name, c := range map[string]struct {
		script, rest string
		want         Status
		detail       string
	}{
		"verified":                  {write, outFile, OK, ""},
		"no outcome declared":       {write, "", NoOutcome, "declares no"},
		"last night's file":         {"true", outFile, NoOutcome, "not written during this run"},
		"a file from the future":    {"true", "[[job.outcome]]\nfile = 'future'", NoOutcome, "not written during this run"},
		"a copy of an old file":     {"cp -p ancient out", outFile, NoOutcome, "dated before"},
		"work left in a child":      {"(sleep 3; echo 1 >late) >/dev/null 2>&1 &", "[[job.outcome]]\nfile = 'late'", NoOutcome, "does not exist"},
		"a folder":                  {"rm out; mkdir out", outFile, NoOutcome, "not a regular file"},
		"a glob":                    {"echo 1 >db-2.gz", "[[job.outcome]]\nfile = 'db-*.gz'", OK, ""},
		"a glob of old files":       {"true", "[[job.outcome]]\nfile = 'ou*'", NoOutcome, "not written"},
		"brackets in a name":        {"echo 1 >'a[1]'", "[[job.outcome]]\nfile = '~/a[1]'", OK, ""},
		"too small":                 {write, outFile + "min_bytes = 3", NoOutcome, "has 2 bytes"},
		"just big enough":           {write, outFile + "min_bytes = 2", OK, ""},
		"text absent":               {write, outFile + "contains = 'done'", NoOutcome, `not contain "done"`},
		"text across two reads":     {"{ head -c 262146 /dev/zero; echo done; } >out", outFile + "contains = 'done'", OK, ""},
		"json count":                {`echo '{"a":{"n":3}}' >out`, outFile + "json = 'a.n'\nmin = 3", OK, ""},
		"json path as in jq":        {`echo '{"a":[{"n":3}]}' >out`, outFile + "json = '.a[0].n'\nmin = 3", OK, ""},
		"json path as in JSONPath":  {`echo '{"n":2}' >out`, outFile + "json = '$.n'\nmin = 3", NoOutcome, "$.n = 2"},
		"json list at the top":      {`echo '[1,2]' >out`, outFile + "json = '.'\nmin = 2", OK, ""},
		"verify as a shell line":    {`echo 1 >out`, outFile + "verify = 'cat out | grep 2'", NoOutcome, "exit 1"},
		"json count of zero":        {`echo '{"n":0}' >out`, outFile + "json = 'n'\nmin = 1", NoOutcome, "n = 0"},
		"json list too short":       {`echo '{"n":[7]}' >out`, outFile + "json = 'n'\nmin = 2", NoOutcome, "n = 1"},
		"json false":                {`echo '{"ok":false}' >out`, outFile + "json = 'ok'", NoOutcome, "false"},
		"json key absent":           {`echo '{}' >out`, outFile + "json = 'n'\nmin = 0", NoOutcome, "no value"},
		"json cut short":            {`echo '{"n":3' >out`, outFile + "json = 'n'", NoOutcome, "not valid JSON"},
		"json nested without end":   {`head -c 9000000 /dev/zero | tr '\0' '[' >out`, outFile + "json = 'n'", NoOutcome, "not valid JSON"},
		"verify fails":              {write, outFile + "[[job.outcome]]\nverify = ['sh', '-c', 'echo corrupt; exit 2']", NoOutcome, "exit 2: corrupt"},
		"verify is absent":          {write, "[[job.outcome]]\nverify = ['./absent']", NoOutcome, "did not start"},
		"traps the time-out":        {write + "trap 'exit 0' TERM; sleep 60 & wait", "timeout = '200ms'\n" + outFile, Timeout, "after 200ms"},
		"dies of the time-out":      {"echo 'Not logged in'; sleep 60", "timeout = '200ms'\n" + outFile, Timeout, ""},
		"an old heartbeat":          {write + "sleep 60", "heartbeat = { file = 'future', every = '100ms' }\n" + outFile, Stuck, "200ms"},
		"killed after a refusal":    {"echo 'Not logged in'; kill -9 $$", outFile, Killed, "SIGKILL"},
		"a refusal with exit 1":     {"echo 'Not logged in · Please run /login'; exit 1", outFile, AuthFailed, "Not logged in"},
		"a refusal as the output":   {"echo 'Not logged in · Please run /login' >out", outFile, AuthFailed, "Not logged in"},
		"fails with a good outcome": {write + "echo 'disk full' >&2; exit 4", outFile, Failed, "exit 4: disk full"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHarness(t)
			for file, age := range map[string]time.Duration{"out": 0, "ancient": day, "future": -day} {
				h.write(file, "1\n")
				h.must(os.Chtimes(h.path(file), time.Time{}, time.Now().Add(-age)))
			}
			h.define(c.script, c.rest)
			if r := h.run(false); r.Status != c.want || !strings.Contains(r.Detail, c.detail) {
				t.Errorf("got %s: %s; want %s: %s", r.Status, r.Detail, c.want, c.detail)
			}
		})
	}
}

func TestVerifyThatTrapsItsTimeoutDoesNotPass(t *testing.T) {
	t.Parallel()
	h := newHarness(t)
	h.define("true", "timeout = '200ms'\n[[job.outcome]]\nverify = ['sh', '-c', 'trap \"exit 0\" TERM; sleep 60 & wait']")
	var found faults
	if h.job().verifyCommands(t.Context(), new(capture), &found); !strings.Contains(found.noOutcome, "timed out") {
		t.Errorf("got %+v", found)
	}
}

func TestALiveHeartbeatKeepsTheJobGoing(t *testing.T) {
	t.Parallel()
	h := newHarness(t)
	h.define(`for i in $(seq 25); do touch "$WIREBACK_HEARTBEAT"; sleep 0.1; done; echo 1 >out`, "heartbeat = { file = 'beat', every = '1s' }\n"+outFile)
	if r := h.run(false); r.Status != OK {
		t.Errorf("got %s: %s", r.Status, r.Detail)
	}
}

func TestRetries(t *testing.T) {
	const policy = "retries = 2\nbackoff = '1ms'\nidempotent = true\n" + outFile
	for _, c := range []struct {
		script string
		want   Status
		tries  int
	}{
		{"test $(wc -l <tries) = 2 && echo 1 >out", OK, 2},
		{"exit 1", Failed, 3},
		{"test -e out || { echo 1 >out; exit 1; }", NoOutcome, 3}, // a failed attempt's file is not the next one's
		{"echo 'Not logged in'", AuthFailed, 1},
	} {
		h := newHarness(t)
		h.define("echo >>tries; "+c.script, policy)
		if r := h.run(false); r.Status != c.want || len(r.Retried) != c.tries-1 || len(h.read("tries")) != c.tries {
			t.Errorf("%s: %s after %d tries, %d on record", c.script, r.Status, len(h.read("tries")), len(r.Retried)+1)
		}
	}
}

// start runs the job in the background, and returns once it has made a file.
func (h *harness) start(ctx context.Context, file string) <-chan Receipt {
	j, result := h.job(), make(chan Receipt, 1)
	go func() {
		r, _ := h.Run(ctx, j, RunOptions{Scheduled: true})
		result <- r
	}()
	for !safefile.Exists(h.path(file)) && len(result) == 0 {
		time.Sleep(5 * time.Millisecond)
	}
	return result
}

const gated = "mkdir alone || exit 9; while [ ! -e go ]; do sleep 0.02; done; echo 1 >out; rmdir alone"

func TestOverlapSkips(t *testing.T) {
	t.Parallel()
	h := newHarness(t)
	h.define(gated, outFile)
	h.schedule()
	first := h.start(t.Context(), "alone")
	h.expect(Running, false, false)
	if r, err := h.Run(t.Context(), h.job(), RunOptions{Scheduled: true}); r.Status != Skipped || err != nil {
		t.Errorf("the second start is %s, %v", r.Status, err)
	}
	h.write("go", "")
	<-first
	h.expect(OK, true, false)
}

func TestOverlapWaitsButOnlyOneDeep(t *testing.T) {
	t.Parallel()
	h := newHarness(t)
	h.Now = time.Now
	h.define(gated, "overlap = 'wait'\n"+outFile)
	first := h.start(t.Context(), "alone")
	second, third := h.start(t.Context(), "alone"), h.start(t.Context(), "alone")
	var gaveWay Receipt
	select {
	case gaveWay = <-second:
		second = third
	case gaveWay = <-third:
	}
	h.write("go", "")
	if a, b := <-first, <-second; a.Status != OK || b.Status != OK || gaveWay.Status != Skipped {
		t.Errorf("got %s, %s, %s", a.Status, b.Status, gaveWay.Status)
	}
}

func TestAStoppedRunIsKilledEvenIfItExitsZero(t *testing.T) {
	t.Parallel()
	h := newHarness(t)
	h.define("trap 'exit 0' TERM; echo 1 >out; sleep 60 & wait", "retries = 3\nidempotent = true\n"+outFile)
	h.schedule()
	ctx, stop := context.WithCancel(t.Context())
	result := h.start(ctx, "out")

	late := *h.Manager
	late.Now = func() time.Time { return h.now.Add(day) }
	if glance, _ := late.Glance(); len(glance.Failing()) != 1 {
		t.Errorf("a run far past its time limit is not failing: %+v", glance.Jobs)
	}
	stop()
	if r := <-result; r.Status != Killed || len(r.Retried) > 0 {
		t.Errorf("got %+v", r)
	}
}

func TestLogIsBoundedAndMasked(t *testing.T) {
	t.Parallel()
	const secret = "made-up-0123456789"
	h := newHarness(t)
	h.define("echo first; seq 500000; echo API_KEY="+secret+"; exit 1", "")
	r := h.run(false)
	log, err := safefile.ReadText(r.Log)
	h.must(err)
	receipt, _ := safefile.ReadText(r.File)
	if len(log) > outputHead+outputTail+100 || strings.Contains(log+receipt, secret) ||
		!strings.HasPrefix(log, "first\n") || !strings.Contains(log, "bytes left out") || !strings.Contains(log, "500000\nAPI_KEY=") {
		t.Errorf("a log of %d bytes, ending %q; receipt %s", len(log), log[len(log)-60:], receipt)
	}
}

func TestPruningKeepsTheLastScheduledRun(t *testing.T) {
	t.Parallel()
	h := newHarness(t)
	h.define("true", "")
	scheduled, oldest := h.run(true), h.run(false)
	s := h.store("nightly")
	for i := range keptRuns {
		h.must(s.finish(s.newReceipt("nightly", false, h.now.Add(time.Duration(i+1)*time.Minute))))
	}
	if !safefile.Exists(scheduled.Log) || safefile.Exists(oldest.Log) || len(s.runs()) != keptRuns+1 {
		t.Errorf("%d runs are left", len(s.runs()))
	}
}
