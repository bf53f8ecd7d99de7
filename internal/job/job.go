// Package job runs scheduled commands and verifies what they did.
//
// A job is healthy only when something other than the job has verified its
// outcome. Start with Manager: Run leaves a Receipt, Schedule installs timers,
// Status and Glance judge the receipts, and Watch is the watchdog's round.
package job

import (
	"os"
	"runtime"
	"sync"
	"time"

	"wireback/internal/job/cron"
	"wireback/internal/job/scheduler"
	"wireback/internal/workspace"
)

// Job is a validated [[job]], with defaults filled in and paths made absolute.
type Job struct {
	Name     string
	Project  string        // its root; empty for a job of the user's
	Schedule cron.Schedule // zero for a job that is only run by hand
	Command  []string
	Dir      string
	Owner    string
	Runbook  string

	id             string
	project        *workspace.Project
	timeout        time.Duration
	grace          time.Duration
	heartbeatFile  string
	heartbeatEvery time.Duration
	retries        int
	backoff        time.Duration
	catchUp        bool
	waits          bool // for the previous run, where the default is to skip
	outcomes       []outcome
}

// Manager works on the jobs of one Wireback home. Its fields are there for the
// drill and for tests to replace.
type Manager struct {
	Now           func() time.Time
	OpenScheduler func(name string) (scheduler.Scheduler, error)

	env workspace.Env
}

// New returns a Manager on the real clock and schedulers. It does no I/O.
func New(env workspace.Env) *Manager {
	zone := sync.OnceValue(machineZone)
	return &Manager{
		Now:           func() time.Time { return time.Now().In(zone()) },
		OpenScheduler: scheduler.Open,
		env:           env,
	}
}

// machineZone is the zone in which schedulers read a schedule. They know
// nothing of a TZ variable in the user's shell.
func machineZone() *time.Location {
	if _, set := os.LookupEnv("TZ"); !set || runtime.GOOS == "windows" {
		return time.Local
	}
	data, _ := os.ReadFile("/etc/localtime") // a machine without it is on UTC
	if zone, err := time.LoadLocationFromTZData("Local", data); err == nil {
		return zone
	}
	return time.UTC
}
