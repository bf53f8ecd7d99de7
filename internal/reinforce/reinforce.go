// Package reinforce is the reinforce command: its flags, its output and its hook. Package learn does the work.
package reinforce

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"wireback/internal/config"
	"wireback/internal/history"
	"wireback/internal/hook"
	"wireback/internal/journal"
	"wireback/internal/learn"
	"wireback/internal/release"
	"wireback/internal/workspace"
)

// part is the name under which runs are journalled.
const part = "reinforce"

// Run is the whole command.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) error {
	o, err := parse(args)
	switch {
	case err != nil:
		return err
	case o.help:
		_, err = io.WriteString(stdout, usage)
		return err
	case o.version:
		_, err = fmt.Fprintln(stdout, part, release.Version)
		return err
	case o.hook && !o.dryRun:
		hook.Serve(part, stdin, stdout, serve)
		return nil
	}
	env, err := workspace.FromEnvironment()
	if err != nil {
		return err
	}
	// Reading a history makes much garbage and keeps little, so collecting less often is cheap.
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(150 << 20)
	c := command{options: o, stdout: stdout, stderr: stderr}
	if o.all {
		return c.everyProject(env)
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	if o.hook {
		payload, err := hook.Read(stdin)
		if err != nil {
			return err
		}
		dir, c.transcripts = cmp.Or(payload.Cwd, dir), []string{payload.Transcript}
	}
	return c.oneProject(env.Open(dir))
}

// A command is a run by hand.
type command struct {
	options
	stdout, stderr io.Writer
}

func (c command) oneProject(project *workspace.Project) error {
	for i, dir := range c.memory {
		if _, err := os.ReadDir(dir); err != nil {
			return fmt.Errorf("--memory needs a folder of lessons: %w", err)
		}
		var err error
		if c.memory[i], err = filepath.Abs(dir); err != nil {
			return err
		}
	}
	if c.memory == nil && slices.ContainsFunc(project.Config().Held, isAboutPaths) {
		_, _ = fmt.Fprintln(c.stderr, "reinforce: warning: the repository's [paths] are not used until you run `wireback trust`")
	}
	if c.insights != nil {
		report, err := c.journalled(project, "insight", func(l *learn.Learner) (learn.Report, error) { return l.Learn(insights(c.insights)...) })
		return errors.Join(err, c.show(result{project, report}))
	}
	var sessions []history.Session
	var listErr error
	if c.transcripts != nil {
		sessions, listErr = history.In(time.Time{}, c.transcripts...)
	} else {
		sessions, listErr = history.Of(project, time.Time{})
	}
	if listErr != nil && len(sessions) == 0 {
		return listErr
	}
	report, err := c.read(project, sessions)
	for _, path := range report.Blank {
		if c.transcripts != nil {
			report.Problems = append(report.Problems, fmt.Errorf("%s holds no conversation; is it a Claude Code transcript?", path))
		}
	}
	return errors.Join(listErr, err, c.show(result{project, report}))
}

func (c command) everyProject(env workspace.Env) error {
	groups, err := history.All(env, time.Time{})
	failures := []error{err}
	var results []result
	for _, g := range groups {
		if !g.Project.Off() {
			report, err := c.read(g.Project, g.Sessions)
			failures, results = append(failures, err), append(results, result{g.Project, report})
		}
	}
	return errors.Join(append(failures, c.show(results...))...)
}

func (c command) read(project *workspace.Project, sessions []history.Session) (learn.Report, error) {
	var paths []string
	for _, s := range sessions {
		paths = append(paths, s.Path)
	}
	return c.journalled(project, "transcripts", func(l *learn.Learner) (learn.Report, error) {
		report, err := l.Transcripts(paths...)
		return report, errors.Join(err, l.Expire())
	})
}

func (c command) journalled(project *workspace.Project, event string, work func(*learn.Learner) (learn.Report, error)) (learn.Report, error) {
	learner := learn.Open(project, learn.Options{DryRun: c.dryRun, Memory: c.memory})
	if c.dryRun {
		return work(learner)
	}
	if err := project.Prepare(); err != nil {
		return learn.Report{}, err
	}
	runs := journal.Journal(project.Journal())
	record, err := runs.Start(journal.Record{Time: time.Now(), Part: part, Event: event, Session: enclosingSession()})
	if err != nil {
		return learn.Report{}, err
	}
	report, err := work(learner)
	record.In, record.Out, record.Counts = report.Prompts+len(c.insights), report.Effects(), report.Counts()
	if c.insights == nil {
		record.Reason = declined(report)
	}
	return report, errors.Join(err, runs.Finish(record, err))
}

func declined(report learn.Report) string {
	if report.Transcripts == 0 {
		return "nothing new in the transcripts"
	}
	return ""
}

func insights(texts []string) []learn.Signal {
	var signals []learn.Signal
	for _, text := range texts {
		signals = append(signals, learn.Signal{Kind: learn.Insight, Text: text, Directive: true, Stated: true, Session: enclosingSession()})
	}
	return signals
}

// enclosingSession names the session whose agent is running this command, if one is. The agent
// then cannot graduate a lesson by calling it three times.
func enclosingSession() string {
	if id := os.Getenv("CLAUDE_CODE_SESSION_ID"); id != "" || os.Getenv("CLAUDECODE") == "" {
		return id
	}
	// Older clients give no id, and a day has to stand in for the session.
	return "day-" + time.Now().Format(time.DateOnly)
}

func isAboutPaths(held config.Problem) bool { return strings.Contains(held.Table, "paths") }
