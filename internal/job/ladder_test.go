package job

import "testing"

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
