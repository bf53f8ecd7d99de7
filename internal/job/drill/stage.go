package drill

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"wireback/internal/job"
	"wireback/internal/job/scheduler"
	"wireback/internal/safefile"
	"wireback/internal/workspace"
)

const jobName = "drill"

const configTemplate = `[watchdog]
notify = ["/bin/sh", "-c", "cat >>notified.txt"]

[[job]]
name = "` + jobName + `"
schedule = "@hourly"
command = ["/bin/sh", "-c", %q]
%s

[[job.outcome]]
file = "result.txt"
`

// stage is a throw-away home with one job. After the first error, which it
// keeps, the results of its methods no longer count.
type stage struct {
	ctx     context.Context
	home    string
	jobs    *job.Manager
	timers  simulated
	skipped time.Duration
	release func() // ends a run that hold started
	err     error
}

func newStage(ctx context.Context, home string) *stage {
	st := &stage{ctx: ctx, home: home, jobs: job.New(workspace.Env{Home: home}), timers: simulated{}, release: func() {}}
	st.jobs.Now = func() time.Time { return time.Now().Add(st.skipped) }
	st.jobs.OpenScheduler = func(string) (scheduler.Scheduler, error) { return st.timers, nil }
	return st
}

func (st *stage) check(err error) {
	if st.err == nil {
		st.err = err
	}
}

func (st *stage) require(holds bool, format string, args ...any) {
	if !holds {
		st.check(fmt.Errorf(format, args...))
	}
}

func (st *stage) path(name string) string   { return filepath.Join(st.home, name) }
func (st *stage) skip(length time.Duration) { st.skipped += length }

func (st *stage) write(v variant) {
	st.check(safefile.Write(st.path("config.toml"), fmt.Appendf(nil, configTemplate, v.script, v.settings)))
}

func (st *stage) schedule() {
	_, err := st.jobs.Schedule(nil, job.ScheduleOptions{})
	st.check(err)
}

func (st *stage) runUntil(ctx context.Context, scheduled bool) error {
	j, err := st.jobs.Find(nil, jobName)
	if err == nil {
		_, err = st.jobs.Run(ctx, j, job.RunOptions{Scheduled: scheduled})
	}
	return err
}

func (st *stage) run(scheduled bool) { st.check(st.runUntil(st.ctx, scheduled)) }

// hold starts a scheduled run and returns once it has created the named file.
func (st *stage) hold(file string) {
	ctx, cancel := context.WithCancel(st.ctx)
	ended := make(chan error, 1)
	go func() { ended <- st.runUntil(ctx, true) }()
	st.release = func() {
		cancel()
		st.check(<-ended)
		st.release = func() {}
	}
	for !safefile.Exists(st.path(file)) && len(ended) == 0 {
		time.Sleep(10 * time.Millisecond)
	}
}

// watch has the watchdog do a round, and returns what it sent to notify.
func (st *stage) watch() string {
	st.check(safefile.Write(st.path("notified.txt"), nil))
	_, err := st.jobs.Watch(st.ctx, true)
	st.check(err)
	sent, err := safefile.ReadText(st.path("notified.txt"))
	st.check(err)
	return sent
}

// status returns what `wireback job status` would show.
func (st *stage) status() (job.Overview, job.Report) {
	overview, err := st.jobs.Status(nil)
	st.check(err)
	if len(overview.Jobs) != 1 {
		st.check(fmt.Errorf("the status lists %d jobs", len(overview.Jobs)))
		return overview, job.Report{}
	}
	return overview, overview.Jobs[0]
}

func (st *stage) expectHealthy() {
	overview, report := st.status()
	st.require(overview.Healthy() && report.Status == job.OK, "not healthy: %s: %s %s", report.Status, report.Detail, overview.Watchdog.Detail)
	sent := st.watch()
	st.require(sent == "", "a false alarm: %s", sent)
}

func (st *stage) expectStatus(want job.Status) {
	if want == job.OK {
		st.expectHealthy()
		return
	}
	overview, report := st.status()
	st.require(!overview.Healthy(), "a false green")
	if want == deadWatchdog {
		glance, err := st.jobs.Glance()
		st.check(err)
		st.require(report.Healthy && glance.Watchdog.Failing && !glance.Watchdog.Alive, "session start would not say that the watchdog is dead")
		return
	}
	st.require(report.Status == want, "the status is %s: %s", report.Status, report.Detail)
	st.require(!report.Healthy, "a false green")
	st.require(strings.Contains(st.watch(), " is "+string(want)), "the watchdog sent no alarm")
}

// expectReceipt reads the evidence back from the disk: the run's receipt and
// log, or the watchdog's receipt where the fault is not in a run.
func (st *stage) expectReceipt(want job.Status, inRun bool) {
	overview, report := st.status()
	switch {
	case inRun:
		r := st.read(report.LastRun)
		st.require(r.Status == want, "the receipt says %s", r.Status)
		st.require(safefile.Exists(r.Log), "the run left no log")
	case want == deadWatchdog:
		r := st.read(overview.Watchdog.LastRun)
		st.require(!r.NextDue.IsZero() && r.NextDue.Before(st.jobs.Now()), "the watchdog's receipt does not show a round that is owed")
	default:
		r := st.read(overview.Watchdog.LastRun)
		st.require(r.Detail == jobName+" "+string(want), "the watchdog's receipt says %q", r.Detail)
	}
}

func (st *stage) read(receipt *job.Receipt) (onDisk job.Receipt) {
	if receipt == nil {
		st.check(errors.New("there is none"))
		return onDisk
	}
	data, err := os.ReadFile(receipt.File)
	st.check(err)
	st.check(json.Unmarshal(data, &onDisk))
	return onDisk
}

// simulated is a scheduler that remembers its timers and never fires one.
type simulated map[string]bool

func (simulated) Name() string                                     { return "the simulated scheduler" }
func (simulated) Render(scheduler.Timer) ([]scheduler.File, error) { return nil, nil }
func (simulated) Start(scheduler.Timer) error                      { return errors.ErrUnsupported }
func (simulated) List(string) ([]string, error)                    { return nil, errors.ErrUnsupported }

func (s simulated) Install(t scheduler.Timer) error {
	s[t.Name] = true
	return nil
}

func (s simulated) Remove(name string) error {
	delete(s, name)
	return nil
}

func (s simulated) Check(name string) error {
	if !s[name] {
		return errors.New("turned off by the drill")
	}
	return nil
}

func (s simulated) turnOff(jobName string) {
	for name := range s {
		s[name] = !strings.HasSuffix(name, jobName)
	}
}
