package cli

import (
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"wireback/internal/dream"
	"wireback/internal/job"
	"wireback/internal/job/scheduler"
	"wireback/internal/model"
	"wireback/internal/text"
	"wireback/internal/workspace"
)

func dreamCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "dream",
		Short: "Have a model find the corrections and broken lessons that cues miss",
		Long: `Sends masked excerpts of this project's new turns to a small model, through
"claude -p" with hooks and tools off. Nothing else in Wireback calls a model.

What the model finds counts only if it quotes your real words. New lessons wait for
"wireback review"; checks and retirements are only proposed. If a run fails, the
next one does its work.`,
		Example: `  wireback dream --dry-run     see exactly what would be sent
  wireback dream
  wireback dream --schedule    every night, as a verified job
  wireback dream --last        what the last run did, and what it proposes`,
		Args: cobra.NoArgs,
	}
	asJSON, flags := jsonFlag(command), command.Flags()
	dryRun := flags.Bool("dry-run", false, "show what would be sent; send and write nothing")
	last := flags.Bool("last", false, "show the last run and the open proposals")
	days := flags.Uint16("days", 0, "take in the turns of the last `N` days (default: the sessions of the last 14, then what is new)")
	schedule := flags.Bool("schedule", false, "run it every night in this project")
	at := flags.String("at", dream.Nightly, "with --schedule: when, as a `CRON` expression")
	which := flags.String("scheduler", "", "with --schedule: use this `NAME`: "+strings.Join(scheduler.Names(), ", "))
	command.MarkFlagsMutuallyExclusive("last", "schedule", "days")
	command.RunE = func(*cobra.Command, []string) error {
		project, err := a.project()
		switch {
		case err != nil:
			return err
		case *schedule:
			return a.scheduleDream(project, *at, flags.Changed("at"), job.ScheduleOptions{DryRun: *dryRun, Scheduler: *which}, *asJSON)
		case flags.Changed("at") || flags.Changed("scheduler"):
			return errors.New("--at and --scheduler go with --schedule")
		case *last:
			report, err := dream.Last(project)
			if err != nil {
				return err
			}
			if report != nil && report.Error != "" {
				report.Problems = append(report.Problems, report.Error)
			}
			return a.showDream(project, report, *asJSON)
		}
		options := dream.Options{DryRun: *dryRun}
		if *days > 0 {
			options.Since = time.Now().AddDate(0, 0, -int(*days))
		}
		ctx, stop := untilSignalled()
		defer stop()
		report, err := dream.Run(ctx, project, options)
		return errors.Join(err, a.showDream(project, report, *asJSON))
	}
	return command
}

func (a *app) scheduleDream(project *workspace.Project, at string, chosen bool, options job.ScheduleOptions, asJSON bool) error {
	settings, err := dream.ReadSettings(project)
	if err != nil {
		return err
	}
	for _, existing := range project.Config().Jobs {
		if existing.Name == dream.Part && existing.Schedule != "" && !chosen {
			at = existing.Schedule
		}
	}
	// First, so that no timer can go round a gateway that this shell uses.
	stored, err := model.Remember(project.Env, options.DryRun)
	if err != nil {
		return err
	}
	jobs := job.New(project.Env)
	changes, err := jobs.Add(project, dream.Job(project, settings, at), options)
	if err != nil {
		return err
	}
	if asJSON {
		return a.printJSON(changes)
	}
	a.printTimerChanges(jobs, changes, options.DryRun)
	a.printRoute(stored)
	if !stored.Token {
		a.printf("No token is stored, and a scheduler often cannot use your login: run `wireback auth`, then `wireback auth --check`.\n")
	}
	return nil
}

func (a *app) showDream(project *workspace.Project, report *dream.Report, asJSON bool) error {
	proposals, err := dream.Proposals(project, time.Now())
	switch {
	case asJSON:
		return errors.Join(err, a.printJSON(struct {
			*dream.Report
			Proposals []dream.Proposal `json:"proposals"`
		}{report, append([]dream.Proposal{}, proposals...)}))
	case report == nil:
		a.printf("Dream has not run in this project. `wireback dream --dry-run` shows what it would send.\n")
		return err
	case report.Status == dream.Preview:
		a.printRequests(report)
	case len(report.Stages) > 0:
		a.printDream(report)
	}
	for _, problem := range report.Problems {
		a.warn(errors.New(problem))
	}
	if len(proposals) > 0 && report.Status != dream.Preview {
		a.printProposals(project, proposals)
	}
	return err
}

func (a *app) printRequests(report *dream.Report) {
	a.printf("--- The system prompt of each call\n%s", report.Requests[0].System)
	size := 0
	for i, request := range report.Requests {
		a.printf("--- Call %d\n%s", i+1, request.Prompt)
		size += len(request.System) + len(request.Prompt)
	}
	a.printf("--- Would send %d bytes to %s in %s. Nothing was sent or written.\n", size, report.Model, text.Count(len(report.Requests), "call"))
}

func (a *app) printDream(report *dream.Report) {
	when := report.Time.Local().Format(job.ClockFormat)
	if report.Status == dream.Idle {
		a.printf("Dream, %s: idle. Nothing is new, so nothing was sent.\n", when)
		return
	}
	a.printf("Dream, %s: %s.\n\n", when, report.Status)
	for _, stage := range report.Stages {
		if stage.Failed {
			a.printf("  %-9s %4d in     failed\n", stage.Name, stage.In)
		} else {
			a.printf("  %-9s %4d in   %4d out\n", stage.Name, stage.In, stage.Out)
		}
	}
	a.printf("\n")
	due := false
	for _, f := range report.Findings {
		if f.Result != dream.Proposed {
			a.printf("  %-10s %s: %s\n", f.Result, strings.TrimSpace(string(f.Kind)+" "+f.Subject), f.Detail)
		}
		due = due || f.Result == dream.Queued
	}
	if len(report.Findings) > 0 {
		a.printf("\n")
	}
	if len(report.Sessions) > 0 {
		clean := 0
		for _, score := range report.Sessions {
			if len(score.Broken) == 0 {
				clean++
			}
		}
		a.printf("%d of %s broke no lesson.\n", clean, text.Count(len(report.Sessions), "session"))
	}
	a.printf("Spent %s, on %s.\n", report.Spent, report.Model)
	if report.Waiting > 0 {
		a.printf("The batch is kept for the next run: %s.\n", text.Count(report.Waiting, "turn"))
	}
	if due {
		a.printf("New lessons wait for you: `wireback review`.\n")
	}
}

func (a *app) printProposals(project *workspace.Project, proposals []dream.Proposal) {
	a.printf("\nProposed, and yours to decide:\n")
	for _, p := range proposals {
		switch {
		case p.Skill:
			a.printf("  Retire the skill %s: %s\n    move %s away\n", p.Subject, p.Why, text.Line(project.Tilde(p.File), 300))
		case p.Kind == dream.Check:
			a.printf("  Enforce %s: %s\n    %s\n", p.Subject, p.Why, p.Command)
		default:
			a.printf("  Retire %s: %s\n    %s\n", p.Subject, p.Why, p.Command)
		}
	}
}
