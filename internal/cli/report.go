package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"wireback/internal/history"
	"wireback/internal/report"
	"wireback/internal/safefile"
	"wireback/internal/text"
	"wireback/internal/workspace"
)

func reportCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "report [FILE or DIR ...]",
		Short: "Write a page that shows whether the agent is getting better",
		Long: `Writes one HTML page, with charts, that has no script and loads nothing. It goes
to the project's store unless you give --out. Name transcripts to take the turns
from those, in place of the project's own; they are not stored.`,
		Example: `  wireback report
  wireback report --out report.html
  wireback report --json | jq .overall`,
	}
	out := command.Flags().String("out", "", "write the page to `FILE`, or to standard output for -")
	asJSON, dryRun := jsonFlag(command), dryRunFlag(command)
	command.RunE = func(_ *cobra.Command, paths []string) error {
		if *asJSON && *out == "-" {
			return errors.New("--json and --out - both want standard output; give one of them")
		}
		return a.report(paths, *out, *asJSON, *dryRun)
	}
	return command
}

func (a *app) report(paths []string, out string, asJSON, dryRun bool) error {
	project, err := a.project()
	if err != nil {
		return err
	}
	now := time.Now()
	past, err := reportHistory(project, paths, dryRun, now)
	if err != nil {
		return err
	}
	r := report.Build(past, now)
	for _, problem := range r.Problems {
		a.warn(errors.New(problem))
	}

	if out == "-" {
		return r.WriteHTML(a.stdout)
	}
	wanted := out != "" || !asJSON
	if out = cmp.Or(out, project.Path("report.html")); wanted && !dryRun {
		if err := savePage(project, r, out); err != nil {
			return err
		}
	}
	if asJSON {
		return a.printJSON(r)
	}
	a.printf("%s in %s. Hits per turn: %s.\n", text.Count(r.Hits, "hit"), text.Count(r.Turns, "turn"), report.Change(r.Overall))
	a.printf("%s %s\n", did(dryRun, "Wrote", "write"), out)
	return nil
}

func reportHistory(project *workspace.Project, paths []string, dryRun bool, now time.Time) (report.History, error) {
	if len(paths) == 0 {
		sessions, err := history.Of(project, time.Time{})
		var past report.History
		if dryRun {
			past = report.Load(project, nil, now)
			past.AddTurnsFrom(sessions)
		} else {
			past = report.Load(project, sessions, now)
		}
		past.Problems = report.AddProblems(past.Problems, err)
		return past, nil
	}
	sessions, err := history.In(time.Time{}, paths...)
	past := report.Load(project, nil, now)
	past.Activity = nil
	if past.AddTurnsFrom(sessions); err == nil && len(past.Activity) == 0 {
		err = fmt.Errorf("no Claude Code transcript in %s", strings.Join(paths, ", "))
	}
	if err != nil {
		return report.History{}, fmt.Errorf("%w; to name the page's file, use --out", err)
	}
	return past, nil
}

func savePage(project *workspace.Project, r report.Report, path string) error {
	var page bytes.Buffer
	if err := r.WriteHTML(&page); err != nil {
		return err
	}
	if filepath.Dir(path) == project.Store {
		if err := project.Prepare(); err != nil {
			return err
		}
	}
	return safefile.Write(path, page.Bytes())
}
