//go:build unix

package job

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"wireback/internal/job/scheduler"
	"wireback/internal/safefile"
	"wireback/internal/workspace"
)

// harness is a throw-away home, with a scheduler that only takes notes and a
// clock that moves only when told. It starts on a Monday at noon.
type harness struct {
	*Manager
	t       testing.TB
	now     time.Time
	timers  map[string]scheduler.Timer
	onStart func()
}

func newHarness(t testing.TB) *harness {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	h := &harness{t: t, now: time.Date(2030, 1, 7, 12, 0, 0, 0, time.UTC), timers: map[string]scheduler.Timer{}}
	h.Manager = New(workspace.Env{User: dir, Home: dir})
	h.Now = func() time.Time { return h.now }
	h.OpenScheduler = func(string) (scheduler.Scheduler, error) { return notes{h}, nil }
	return h
}

func (h *harness) must(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

func (h *harness) path(name string) string { return filepath.Join(h.env.Home, name) }

func (h *harness) write(name, content string) {
	h.t.Helper()
	h.must(safefile.Write(h.path(name), []byte(content)))
}

func (h *harness) read(name string) string {
	content, _ := os.ReadFile(h.path(name))
	return string(content)
}

const outFile = "[[job.outcome]]\nfile = 'out'\n"

// jobText is a job "nightly", due at 02:30, that runs a shell script.
func jobText(script, rest string) string {
	return fmt.Sprintf("[[job]]\nname = 'nightly'\nschedule = '30 2 * * *'\ncommand = ['sh', '-c', %q]\n%s\n", script, rest)
}

func (h *harness) define(script, rest string) { h.write("config.toml", jobText(script, rest)) }

func (h *harness) schedule() {
	h.t.Helper()
	_, err := h.Schedule(nil, ScheduleOptions{})
	h.must(err)
}

func (h *harness) job() *Job {
	h.t.Helper()
	j, err := h.Find(nil, "nightly")
	h.must(err)
	return j
}

func (h *harness) run(scheduled bool) Receipt {
	h.t.Helper()
	h.now = h.now.Add(time.Second)
	r, err := h.Run(h.t.Context(), h.job(), RunOptions{Scheduled: scheduled})
	h.must(err)
	return r
}

func (h *harness) expect(status Status, healthy, failing bool) Report {
	h.t.Helper()
	overview, err := h.Status(nil)
	h.must(err)
	r := overview.Jobs[0]
	if r.Status != status || r.Healthy != healthy || r.Failing != failing {
		h.t.Fatalf("got %s (%s), healthy %t, failing %t; want %s, %t, %t", r.Status, r.Detail, r.Healthy, r.Failing, status, healthy, failing)
	}
	return r
}

type notes struct{ h *harness }

func (notes) Name() string                                     { return "notes" }
func (notes) Render(scheduler.Timer) ([]scheduler.File, error) { return nil, nil }
func (n notes) Install(t scheduler.Timer) error                { n.h.timers[t.Name] = t; return nil }
func (n notes) Remove(name string) error                       { delete(n.h.timers, name); return nil }
func (n notes) Start(scheduler.Timer) error                    { n.h.onStart(); return nil }

func (n notes) Check(name string) error {
	if _, on := n.h.timers[name]; !on {
		return errors.New("off")
	}
	return nil
}

func (n notes) List(string) (names []string, err error) {
	for name := range n.h.timers {
		names = append(names, name)
	}
	return names, nil
}
