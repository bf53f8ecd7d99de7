package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"wireback/internal/check"
	"wireback/internal/history"
	"wireback/internal/replay"
	"wireback/internal/text"
	"wireback/internal/transcript"
)

// shownOfAll is how many findings are listed with --all, where there may be thousands.
const shownOfAll = 5

const replayMemory = 150 << 20

type replayRequest struct {
	paths, ids  []string
	days, limit int
	all, record bool
	since       time.Time
}

func replayCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "replay [FILE or DIR ...]",
		Short: "List what the checks would have caught in past sessions",
		Long: `Runs this project's checks over its past sessions, or over the transcripts that
you name. Nothing is executed, so checks that look at today's files are left out.
Nothing is written without --record, and no event is ever counted twice.`,
		Example: `  wireback replay
  wireback replay --check no-stash --days 14
  wireback replay --all --days 30 --record`,
	}
	var request replayRequest
	flags := command.Flags()
	flags.StringSliceVar(&request.ids, "check", nil, "run only the check with this `ID`")
	flags.IntVar(&request.days, "days", 0, "look only at the last `N` days")
	flags.BoolVar(&request.all, "all", false, "replay every project, each with its own checks and hits")
	flags.BoolVar(&request.record, "record", false, "count the findings as hits, on their own dates")
	flags.IntVar(&request.limit, "limit", 0, "list only the latest `N` findings; 0 is all (default all, or 5 with --all)")
	asJSON, dryRun := jsonFlag(command), dryRunFlag(command)
	command.RunE = func(_ *cobra.Command, paths []string) error {
		switch request.paths = paths; {
		case request.all && len(paths) > 0:
			return errors.New("--all finds the transcripts itself; give it no files")
		case flags.Changed("days") && request.days < 1, request.limit < 0:
			return errors.New("--days must be 1 or more, and --limit 0 or more")
		case request.days > 0:
			request.since = time.Now().AddDate(0, 0, -request.days)
		}
		if request.all && !flags.Changed("limit") {
			request.limit = shownOfAll
		}
		return a.replay(request, *asJSON, *dryRun)
	}
	return command
}

func (a *app) replay(request replayRequest, asJSON, dryRun bool) error {
	targets, problems := a.replayTargets(request)
	if targets == nil && problems != nil {
		return problems
	}
	// Little of what is read stays, so at its default pace the collector would run all the time.
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(replayMemory)
	progress, finish := a.progressBar("Replaying")
	report, unread := replay.Run(targets, replay.Options{Since: request.since, Progress: progress})
	finish()
	problems = errors.Join(problems, unread)
	if request.all && problems != nil {
		a.warn(problems) // one project's mistake is no failure of the others
		problems = nil
	}
	output := struct {
		*replay.Report
		Recorded    *int `json:"recorded,omitempty"`
		WouldRecord *int `json:"would_record,omitempty"`
	}{Report: report}
	var closing string
	if request.record {
		count, verb, into := report.Record, "Recorded", &output.Recorded
		if dryRun {
			count, verb, into = report.Unrecorded, "Would record", &output.WouldRecord
		}
		n, err := count()
		*into, problems, closing = &n, errors.Join(problems, err), fmt.Sprintf("%s %s.\n", verb, text.Count(n, "new hit"))
	}
	if asJSON {
		return errors.Join(problems, a.printJSON(output))
	}
	a.printReplay(report, request)
	a.printf("%s", closing)
	return problems
}

// replayTargets returns what can be replayed beside any problems, and nothing if
// the request itself is wrong.
func (a *app) replayTargets(request replayRequest) (targets []replay.Target, problems error) {
	project, err := a.project()
	if err != nil {
		return nil, err
	}
	groups := []history.Group{{Project: project}}
	switch {
	case request.all:
		groups, problems = history.All(project.Env, request.since)
	case len(request.paths) == 0:
		groups[0].Sessions, problems = history.Of(project, request.since)
	default:
		if groups[0].Sessions, err = history.In(request.since, request.paths...); err != nil {
			return nil, err
		}
		if request.since.IsZero() && !slices.ContainsFunc(groups[0].Sessions, holdsEvents) {
			return nil, fmt.Errorf("no Claude Code transcript in %s; they are the .jsonl files in %s",
				strings.Join(request.paths, ", "), project.Tilde(project.Transcripts()))
		}
	}
	var known []string
	for _, group := range groups {
		checks, err := check.Load(group.Project)
		problems = errors.Join(problems, err)
		for _, c := range checks {
			known = append(known, c.ID)
		}
		checks = slices.DeleteFunc(checks, func(c check.Check) bool { return len(request.ids) > 0 && !slices.Contains(request.ids, c.ID) })
		targets = append(targets, replay.Target{Group: group, Checks: checks})
	}
	for _, id := range request.ids {
		if !slices.Contains(known, id) && len(groups) > 0 {
			slices.Sort(known)
			return nil, errors.Join(problems, fmt.Errorf("no check %q is on here; the checks are %s", id, strings.Join(slices.Compact(known), ", ")))
		}
	}
	return targets, problems
}

// holdsEvents is also true of a file that cannot be read, of which the replay says more.
func holdsEvents(session history.Session) (holds bool) {
	for range transcript.Past(session.Path, func(error) { holds = true }) {
		return true
	}
	return holds
}

func (a *app) printReplay(report *replay.Report, request replayRequest) {
	if report.Turns == 0 && len(report.Findings) == 0 {
		a.printf("No past sessions to replay.\n")
		return
	}
	shown := report.Findings
	if request.limit > 0 && len(shown) > request.limit {
		a.printf("The latest %d of %d findings (--limit 0 lists all):\n\n", request.limit, len(shown))
		shown = shown[len(shown)-request.limit:]
	}
	for _, f := range shown {
		where := "session " + text.Line(f.Session[:min(len(f.Session), 8)], 8)
		if request.all {
			where = text.Line(filepath.Base(f.Project), 30) + ", " + where
		}
		a.printf("%s  %s  (%s)\n", f.Time.Local().Format("2006-01-02 15:04"), f.Check, where)
		if f.Quote != "" {
			a.printf("  said \"%s\"\n", f.Quote)
		}
		if f.Evidence != "" {
			a.printf("  %s\n", f.Evidence)
		}
		a.printf("\n")
	}
	a.printf("%s in %s of %s.\n", text.Count(len(report.Findings), "finding"), text.Count(report.Turns, "turn"), text.Count(report.Sessions, "session"))
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	for _, total := range report.Totals {
		fmt.Fprintf(table, "  %s\t%5d\t%5.1f per 100 turns\n", total.Check, total.Findings, total.Per100Turns)
	}
	_ = table.Flush() // printf does not report a closed pipe either
	if len(report.NotReplayable) > 0 {
		a.printf("Not replayable, as they look at today's files: %s.\n", strings.Join(report.NotReplayable, ", "))
	}
}

// progressBar draws on standard error if that is a terminal, and leaves no trace.
func (a *app) progressBar(label string) (update func(done, total int64), finish func()) {
	if !isTerminal(a.stderr) {
		return nil, func() {}
	}
	screen := mpb.New(mpb.WithOutput(a.stderr), mpb.WithWidth(40))
	bar := screen.AddBar(0, mpb.BarRemoveOnComplete(),
		mpb.PrependDecorators(decor.Name(label+" ")), mpb.AppendDecorators(decor.CountersKiloByte("% .0f of % .0f")))
	return func(done, total int64) {
			bar.SetTotal(total, false)
			bar.SetCurrent(done)
		}, func() {
			bar.Abort(true)
			screen.Wait()
		}
}
