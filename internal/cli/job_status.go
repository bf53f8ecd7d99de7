package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"wireback/internal/job"
	"wireback/internal/workspace"
)

const jobHistoryLength = 10

func jobStatusCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "status [NAME]",
		Short: "Show whether each job is working, and exit 1 unless all are",
		Long: `Shows your jobs and this project's. A job's status is that of its last scheduled
run, unless it is running, unscheduled, never-ran, missed or stale. With a name,
it shows that job and its recent runs.`,
		Example: `  wireback job status
  wireback job status backup       with its history
  wireback job status --all        in every project
  wireback job status --watchdog   try [watchdog]'s notify and ping`,
		Args: cobra.MaximumNArgs(1),
	}
	place, asJSON := jobPlaceFlags(command), jsonFlag(command)
	all := command.Flags().Bool("all", false, "also the scheduled jobs of every other project")
	watchdog := command.Flags().Bool("watchdog", false, "check every scheduled job, then call notify and ping")
	scheduled := command.Flags().Bool("scheduled", false, "with --watchdog: count as its scheduled round (its timer passes this)")
	command.RunE = func(_ *cobra.Command, args []string) error {
		if *scheduled && !*watchdog {
			return errors.New("--scheduled is for the watchdog's timer, and needs --watchdog")
		}
		jobs, project, err := place.open()
		if err != nil {
			return err
		}
		var overview job.Overview
		switch {
		case *watchdog:
			overview, err = watchJobs(jobs, *scheduled)
		case *all:
			overview, err = jobs.StatusEverywhere(project)
		default:
			overview, err = jobs.Status(project)
		}
		if *scheduled || err != nil && !*watchdog { // cron would mail each round's output
			return err
		}
		if len(args) == 1 {
			if err := narrowToJob(&overview, jobs, project, args[0]); err != nil {
				return err
			}
		}
		if *asJSON {
			err = errors.Join(err, a.printJSON(overview.Jobs))
		} else {
			a.printJobs(overview, jobs.Now(), *all || *watchdog)
		}
		return cmp.Or(err, a.jobVerdict(overview))
	}
	return command
}

func watchJobs(jobs *job.Manager, scheduled bool) (job.Overview, error) {
	if scheduled {
		if err := os.Setenv("PATH", jobs.ScheduledPath(nil)); err != nil {
			return job.Overview{}, err
		}
	}
	ctx, stop := untilSignalled()
	defer stop()
	return jobs.Watch(ctx, scheduled)
}

// narrowToJob keeps the reports of one name, and adds their history.
func narrowToJob(overview *job.Overview, jobs *job.Manager, project *workspace.Project, name string) (err error) {
	overview.Jobs = slices.DeleteFunc(overview.Jobs, func(r job.Report) bool { return r.Name != name })
	if len(overview.Jobs) == 0 {
		_, err = jobs.Find(project, name)
	}
	for i := 0; i < len(overview.Jobs) && err == nil; i++ {
		overview.Jobs[i].History, err = jobs.History(overview.Jobs[i], jobHistoryLength)
	}
	return err
}

// jobVerdict tells of what is wrong beyond the jobs, which the JSON has no place for.
func (a *app) jobVerdict(overview job.Overview) error {
	for _, problem := range overview.Problems {
		a.warn(errors.New(problem))
	}
	if dog := overview.Watchdog; dog.Failing {
		a.warn(fmt.Errorf("%s; %s", dog.Detail, dog.Fix))
	}
	if !overview.Healthy() {
		return errReported
	}
	return nil
}

func (a *app) printJobs(overview job.Overview, now time.Time, withProjects bool) {
	if len(overview.Jobs) == 0 {
		if len(overview.Problems) == 0 {
			a.printf("No jobs here. `wireback job --help` shows how to write one.\n")
		}
		return
	}
	when := func(t time.Time) string {
		if t.IsZero() {
			return "-"
		}
		return t.In(now.Location()).Format(job.ClockFormat)
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "JOB\tSTATUS\tLAST SCHEDULED RUN\tNEXT")
	for _, r := range overview.Jobs {
		last := "-"
		if r.LastRun != nil {
			if last = when(r.LastRun.Started); r.LastRun.Status != r.Status {
				last += " (" + string(r.LastRun.Status) + ")"
			}
		}
		name := r.Name
		if withProjects {
			name = r.Label()
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", name, r.Status, last, when(r.NextDue))
	}
	_ = table.Flush() // as with printf, there is nowhere to report a closed output

	for _, r := range overview.Jobs {
		if !r.Healthy {
			a.printf("\n%s: %s\n", r.Label(), r.Detail)
			for _, advice := range r.Advice() {
				a.printf("  %s\n", advice)
			}
		}
		if len(r.History) > 0 {
			a.printf("\nRecent runs of %s:\n", r.Label())
		}
		for _, run := range r.History {
			how := "by hand"
			if run.Scheduled {
				how = "scheduled"
			}
			fmt.Fprintf(table, "  %s\t%s\t%s\t%s\n", when(run.Started), how, run.Took(), strings.TrimSuffix(string(run.Status)+": "+run.Detail, ": "))
		}
		_ = table.Flush()
	}
	if dog := overview.Watchdog; dog.Alive && dog.LastRun != nil {
		a.printf("\nThe watchdog last ran %s.\n", when(dog.LastRun.Started))
	}
}
