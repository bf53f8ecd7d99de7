package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"wireback/internal/job"
	"wireback/internal/text"
)

func jobRunCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "run NAME",
		Short: "Run a job now, and exit 0 only if its outcome is verified",
		Long: `Runs a job, verifies its outcome, and leaves a receipt and its output in files.
A run by hand shows in the history, but never satisfies the schedule.`,
		Example: "  wireback job run backup\n  wireback job run backup --json   print the receipt",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name one job to run; `wireback job status` lists them")
			}
			return nil
		},
	}
	place, asJSON, dryRun := jobPlaceFlags(command), jsonFlag(command), dryRunFlag(command)
	scheduled := command.Flags().Bool("scheduled", false, "count as the scheduled run, and print only a failure (timers pass this)")
	command.RunE = func(_ *cobra.Command, args []string) error {
		jobs, project, err := place.open()
		if err != nil {
			return err
		}
		var j *job.Job
		if *scheduled && !*dryRun && (place.global || filepath.IsAbs(place.dir)) {
			j, err = jobs.FindForTimer(place.dir, args[0])
		} else {
			j, err = jobs.Find(project, args[0])
		}
		if err != nil {
			return err
		}
		if *dryRun {
			return a.printJobPlan(j, *asJSON)
		}

		options := job.RunOptions{Scheduled: *scheduled, Echo: a.stdout}
		if *scheduled || *asJSON {
			options.Echo = nil
		}
		if *scheduled {
			if err := os.Setenv("PATH", jobs.ScheduledPath(j)); err != nil {
				return err
			}
		}
		ctx, stop := untilSignalled()
		defer stop()
		receipt, err := jobs.Run(ctx, j, options)
		if receipt.Status == "" {
			return fmt.Errorf("%s did not run, as no receipt could be kept: %w", j.Name, err)
		}
		if *asJSON {
			err = errors.Join(err, a.printJSON(receipt))
		} else if !*scheduled || receipt.Status != job.OK { // cron mails whatever is printed
			a.printReceipt(j, receipt)
		}
		if err == nil && receipt.Status != job.OK {
			return errReported
		}
		return err
	}
	return command
}

func (a *app) printJobPlan(j *job.Job, asJSON bool) error {
	plan := struct {
		Job      string   `json:"job"`
		Command  []string `json:"command"`
		Dir      string   `json:"dir"`
		Outcomes []string `json:"outcomes"`
	}{Job: j.Name, Dir: j.Dir, Outcomes: j.Outcomes()}
	for _, word := range j.Command {
		plan.Command = append(plan.Command, text.Mask(word))
	}
	if asJSON {
		return a.printJSON(plan)
	}
	a.printf("Would run %s in %s\n", text.Mask(fmt.Sprintf("%q", plan.Command)), text.Line(plan.Dir, 400))
	if len(plan.Outcomes) == 0 {
		a.printf("It declares no [[job.outcome]], so it could never be verified.\n")
	}
	for _, outcome := range plan.Outcomes {
		a.printf("  and verify that %s\n", outcome)
	}
	return nil
}

func (a *app) printReceipt(j *job.Job, r job.Receipt) {
	line := fmt.Sprintf("%s: %s after %s", j.Name, r.Status, r.Took())
	if len(r.Retried) > 0 {
		line += " and " + text.Count(len(r.Retried)+1, "attempt")
	}
	a.printf("%s\n", strings.TrimSuffix(line+": "+r.Detail, ": "))
	if r.Status == job.OK {
		for _, outcome := range j.Outcomes() {
			a.printf("  verified: %s\n", outcome)
		}
	} else if r.Status != job.Skipped {
		for _, advice := range j.Advice(r) {
			a.printf("  %s\n", advice)
		}
	}
	a.printf("  receipt: %s\n", r.File)
}
