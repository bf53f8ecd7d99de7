package job

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"wireback/internal/job/cron"
	"wireback/internal/job/scheduler"
	"wireback/internal/jsonfile"
	"wireback/internal/safefile"
	"wireback/internal/text"
)

// timer is our record of a timer that was installed. It holds enough to judge
// the job without reading the config.
type timer struct {
	Job       string        `json:"job"`
	Project   string        `json:"project,omitempty"` // the main root
	Dir       string        `json:"dir,omitempty"`     // the worktree whose config defines the job
	Scheduler string        `json:"scheduler"`
	Schedule  cron.Schedule `json:"schedule"`
	Since     time.Time     `json:"since"`
	Program   string        `json:"program"`
	// Path is the PATH of the person who scheduled it. Schedulers give a bare
	// one, and a crontab line is too short to hold a real one.
	Path string `json:"path"`
	policy

	id         string
	unreadable error
}

// policy is what a status needs to know of a job's config.
type policy struct {
	Grace   Duration `json:"grace"`
	CatchUp bool     `json:"catch_up,omitempty"`
	Owner   string   `json:"owner,omitempty"`
	Runbook string   `json:"runbook,omitempty"`
}

// timer is the part of a record that comes from the config.
func (j *Job) timer() timer {
	t := timer{id: j.id, Job: j.Name, Project: j.Project, Schedule: j.Schedule, policy: policy{Duration(j.grace), j.catchUp, j.Owner, j.Runbook}}
	if j.project != nil {
		t.Dir = j.project.Worktree
	}
	return t
}

// belongsTo also goes by the folder, as a deleted worktree no longer leads to its root.
func (t timer) belongsTo(s scope) bool {
	return t.id == jobID(s.root, t.Job) || t.Dir != "" && t.Dir == s.dir
}

// jobID names a job's folder and timer. Job names have no dot, so ids are unique.
func jobID(projectRoot, name string) string {
	if projectRoot == "" {
		return name
	}
	return name + "." + text.Key(projectRoot)[:8]
}

// timerPrefix keeps the timers of two homes on one account apart.
func (m *Manager) timerPrefix() string {
	return "wireback-" + text.Key(m.env.Home)[:6] + "-"
}

func (m *Manager) timerName(id string) string { return m.timerPrefix() + id }

func (m *Manager) store(id string) store { return store(filepath.Join(m.env.Home, "jobs", id)) }

// timer returns the record under an id, or nil. One that cannot be read is
// returned as such, so that it is reported and can be replaced.
func (m *Manager) timer(id string) *timer {
	t, err := jsonfile.Read[timer](m.store(id).path(timerFile))
	if t != nil && t.Schedule.IsZero() {
		err = errors.New(m.store(id).path(timerFile) + " has no schedule")
	}
	if err != nil {
		name, _, _ := strings.Cut(id, ".")
		t = &timer{Job: name, unreadable: err}
	}
	if t != nil {
		t.id = id
	}
	return t
}

// ids lists the jobs that have a folder, by name.
func (m *Manager) ids() (ids []string, err error) {
	entries, err := os.ReadDir(string(m.store("")))
	if safefile.Missing(err) {
		return nil, nil
	}
	for _, entry := range entries {
		if entry.IsDir() && entry.Name() != watchdogID {
			ids = append(ids, entry.Name())
		}
	}
	return ids, err
}

// timers returns the records of all jobs' timers, by name.
func (m *Manager) timers() (timers []timer, err error) {
	ids, err := m.ids()
	for _, id := range ids {
		if t := m.timer(id); t != nil {
			timers = append(timers, *t)
		}
	}
	return timers, err
}

// program is this executable, by its name on PATH if it has one there: a package
// manager's link outlives an upgrade, and the file behind it does not.
func program() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if link, err := exec.LookPath("wireback"); err == nil && filepath.IsAbs(link) {
		if target, _ := filepath.EvalSymlinks(link); target == self {
			return link, nil
		}
	}
	return self, nil
}

// spec is the timer as a scheduler takes it.
func (m *Manager) spec(t timer) scheduler.Timer {
	command := []string{t.Program, "job", "run", t.Job, "--scheduled", "--project", t.Dir}
	switch {
	case t.id == watchdogID:
		command = []string{t.Program, "job", "status", "--watchdog", "--scheduled"}
	case t.Dir == "":
		command = []string{t.Program, "job", "run", t.Job, "--scheduled", "--global"}
	}
	env := []string{"WIREBACK_HOME=" + m.env.Home}
	// Only what is set, so that a job sees the environment it was tried in.
	for _, variable := range [][2]string{{"HOME", m.env.User}, {"CLAUDE_CONFIG_DIR", m.env.Claude}, {"XDG_CONFIG_HOME", os.Getenv("XDG_CONFIG_HOME")}} {
		if os.Getenv(variable[0]) != "" {
			env = append(env, variable[0]+"="+variable[1])
		}
	}
	return scheduler.Timer{Name: m.timerName(t.id), Schedule: t.Schedule, Command: command, Env: env, CatchUp: t.CatchUp}
}

// ScheduledPath returns the PATH for a scheduled run of j, or of the watchdog
// if j is nil: the one it was scheduled under, then the scheduler's.
func (m *Manager) ScheduledPath(j *Job) string {
	id := watchdogID
	if j != nil {
		id = j.id
	}
	folders := filepath.SplitList(os.Getenv("PATH"))
	if t := m.timer(id); t != nil {
		folders = append(filepath.SplitList(t.Path), folders...)
	}
	return strings.Join(folders, string(filepath.ListSeparator))
}
