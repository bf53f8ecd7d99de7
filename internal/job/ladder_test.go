package job

import (
	"strings"
	"testing"
)

// Every combination of faults gives the first of them in this order.
func TestLadderOrder(t *testing.T) {
	order := []Status{"not-started", "timeout", "stuck", "killed", "auth-failed", "failed", "exit0-no-outcome"}
	for present := range 1 << len(order) {
		var f faults
		want := Status("ok")
		for i, field := range []*string{&f.notStarted, &f.timedOut, &f.stuck, &f.killed, &f.authFailed, &f.failed, &f.noOutcome} {
			if present&(1<<i) == 0 {
				continue
			}
			if *field = string(order[i]); want == "ok" {
				want = order[i]
			}
		}
		if got, why := f.ladder(); got != want || got != OK && why != string(want) {
			t.Errorf("%+v gives %s (%s), want %s", f, got, why, want)
		}
	}
}

func TestRefusedLogin(t *testing.T) {
	for _, c := range []struct {
		output             string
		afterOK, afterFail bool
	}{
		{"Not logged in · Please run /login\n", true, true},
		{"starting\r\nNot logged in\r\ndone\r\n", true, true},
		{"Invalid API key · Fix external API key", true, true},
		{"Failed to authenticate. API Error: 401 Invalid bearer token", true, true},
		{`{"type":"result","subtype":"success","is_error":true,"result":"Not logged in · Please run /login"}`, true, true},
		{"{\n  \"is_error\": true,\n  \"result\": \"Not logged in\"\n}\n", true, true},
		{"wireback: auth-failed: no token", false, true},
		{"git@host: Permission denied (publickey).\nfatal: Could not read from remote repository.", false, true},
		{`{"is_error":false,"result":"Added a test for the not logged in page"}`, false, true},
		{"Not logged in users: 4", false, true},
		{"HTTP 401 from the mirror\n" + strings.Repeat("copied\n", 20) + "disk full", false, false},
		{"cp: Permission denied", false, false},
		{"", false, false},
	} {
		if ok, fail := refusedLogin(c.output, false) != "", refusedLogin(c.output, true) != ""; ok != c.afterOK || fail != c.afterFail {
			t.Errorf("%q: a refusal after exit 0: %t, after a failure: %t", c.output, ok, fail)
		}
	}
}

func FuzzDuration(f *testing.F) {
	for _, seed := range []string{"90s", "1h 30m", "7d", "sixty", "10h0m", "-1s"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, written string) {
		var d, again Duration
		if d.UnmarshalText([]byte(written)) != nil {
			return
		}
		if err := again.UnmarshalText([]byte(d.String())); err != nil || again != d || d <= 0 {
			t.Fatalf("%q reads as %s, which reads as %s, %v", written, d, again, err)
		}
	})
}
