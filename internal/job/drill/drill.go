// Package drill injects each kind of failure into a throw-away job, and proves
// that it is detected, leaves a receipt, and clears once it is mended.
//
// The config, processes, receipts and notify command are real. The scheduler
// and the clock are simulated, so a drill installs no timer and takes seconds.
package drill

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"

	"wireback/internal/job"
)

// Result is how one scenario went. A step is tried only if the one before held.
type Result struct {
	Status    string `json:"status"` // what had to be reported
	Injected  string `json:"injected"`
	Detected  bool   `json:"detected"`
	Receipt   bool   `json:"receipt"`
	Recovered bool   `json:"recovered"`
	Error     string `json:"error,omitempty"`
}

// Passed reports whether every step held.
func (r Result) Passed() bool { return r.Detected && r.Receipt && r.Recovered }

// Run plays every scenario, each in a home of its own that is deleted afterwards.
func Run(ctx context.Context) ([]Result, error) {
	if runtime.GOOS == "windows" {
		return nil, errors.New("the drill needs a POSIX shell and signals, which Windows lacks")
	}
	all := scenarios()
	results := make([]Result, len(all))
	var plays sync.WaitGroup
	for i, s := range all {
		plays.Go(func() { results[i] = s.play(ctx) })
	}
	plays.Wait()
	return results, ctx.Err()
}

func (s scenario) play(ctx context.Context) Result {
	result := Result{Status: string(s.want), Injected: s.injected}
	if err := s.steps(ctx, &result); err != nil {
		result.Error = err.Error()
	}
	return result
}

func (s scenario) steps(ctx context.Context, result *Result) error {
	home, err := os.MkdirTemp("", "wireback-drill-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	st := newStage(ctx, home)
	defer func() { st.release() }()

	st.write(soundJob)
	st.schedule()
	if s.want != job.NeverRan {
		st.run(true)
		st.watch()
		st.expectHealthy()
	}
	if st.err != nil {
		return fmt.Errorf("before the fault: %w", st.err)
	}

	s.inject(st)
	if st.expectStatus(s.want); st.err != nil {
		return fmt.Errorf("detection: %w", st.err)
	}
	result.Detected = true

	if st.expectReceipt(s.want, s.inRun); st.err != nil {
		return fmt.Errorf("receipt: %w", st.err)
	}
	result.Receipt = true

	st.release()
	st.write(soundJob)
	st.schedule()
	st.run(true)
	st.watch()
	if st.expectHealthy(); st.err != nil {
		return fmt.Errorf("recovery: %w", st.err)
	}
	result.Recovered = true
	return nil
}
