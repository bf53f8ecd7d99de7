// Package doctor answers, for every part of Wireback, "has it ever worked, and does it now?".
// It drives the hooks, and compares the journal with the transcripts. It changes nothing.
package doctor

import (
	"context"
	"fmt"
	"strings"
	"time"

	"wireback/internal/install"
	"wireback/internal/job"
	"wireback/internal/journal"
	"wireback/internal/probe"
	"wireback/internal/text"
	"wireback/internal/workspace"
)

// A Kind is a class of fault. Its values are part of the JSON output.
type Kind string

// The kinds of fault. docs/doctor.md says when each is reported.
const (
	Settings     Kind = "settings"
	Disabled     Kind = "disabled"
	Unregistered Kind = "unregistered"
	Miswired     Kind = "miswired"
	Duplicate    Kind = "duplicate"
	Missing      Kind = "missing"
	Broken       Kind = "broken"
	Unusable     Kind = "files"
	Config       Kind = "config"
	Untrusted    Kind = "untrusted"
	DeadCheck    Kind = "cannot-fire"
	Failing      Kind = "failing"
	Unfinished   Kind = "unfinished"
	Silent       Kind = "silent"
	Format       Kind = "format"
	NoOutput     Kind = "no-output"
	Gate         Kind = "gate"
	Frozen       Kind = "frozen"
	Clock        Kind = "clock"
	Job          Kind = "job"
)

// A Finding is one fault. Its text is masked and on one line.
type Finding struct {
	Kind    Kind   `json:"kind"`
	Part    string `json:"part"`
	Problem string `json:"problem"`
	Fix     string `json:"fix"`
}

// A Report is the state of one project.
type Report struct {
	Project string `json:"project"`
	// Hooks is what each registered hook did on a scratch project just now.
	Hooks    []probe.Result `json:"hooks"`
	Parts    []Part         `json:"parts"`
	Findings []Finding      `json:"findings"`
}

// A Doctor examines projects. Tests replace Drive and the scheduler of Jobs.
type Doctor struct {
	Installer install.Installer
	Jobs      *job.Manager
	Drive     func(context.Context, []probe.Target) ([]probe.Result, error)
	Now       time.Time
}

// New returns a Doctor for an installer's home and programs.
func New(installer install.Installer) Doctor {
	return Doctor{Installer: installer, Jobs: job.New(installer.Env), Drive: probe.Run, Now: time.Now()}
}

// An exam is the examination of one project.
type exam struct {
	Doctor
	Report
	project *workspace.Project
	// records are the journal's single records, oldest first.
	records []journal.Record
}

// Examine reports on a project. Whatever it cannot read is itself a finding.
func (d Doctor) Examine(ctx context.Context, project *workspace.Project) Report {
	e := &exam{Doctor: d, project: project, Report: Report{Project: project.Root, Hooks: []probe.Result{}, Findings: []Finding{}}}
	e.checkHome()
	working, since := e.checkHooks(ctx)
	e.checkConfig()
	e.checkJournal()
	e.checkSilence(working, since)
	e.checkFormat()
	e.checkRadar()
	e.checkLessons()
	e.checkJobs()
	return e.Report
}

func (e *exam) found(kind Kind, part, problem, fix string) {
	const width = 500
	e.Findings = append(e.Findings, Finding{kind, text.Line(part, width), text.Line(problem, width), text.Line(fix, width)})
}

// foundEach reports every line of a joined error, up to a handful.
func (e *exam) foundEach(kind Kind, part string, err error, fix string) {
	if err == nil {
		return
	}
	const most = 5
	causes := strings.Split(err.Error(), "\n")
	if more := len(causes) - most; more > 0 {
		causes = causes[:most]
		causes[most-1] += fmt.Sprintf(" (and %d more)", more)
	}
	for _, cause := range causes {
		e.found(kind, part, cause, fix)
	}
}

func (e *exam) checkJobs() {
	overview, err := e.Jobs.Status(e.project)
	e.foundEach(Job, "jobs", err, "Run `wireback job status`, and mend what it names.")
	for _, failing := range overview.Failing() {
		e.found(Job, "job "+failing.Label(), string(failing.Status)+": "+failing.Detail, failing.Fix)
	}
	if overview.Watchdog.Failing {
		e.found(Job, "watchdog", overview.Watchdog.Detail, overview.Watchdog.Fix)
	}
	for _, problem := range overview.Problems {
		e.foundInConfig(problem)
	}
}
