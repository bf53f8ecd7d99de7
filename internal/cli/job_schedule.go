package cli

import (
	"errors"
	"os/user"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"wireback/internal/job"
	"wireback/internal/job/scheduler"
	"wireback/internal/safefile"
)

func jobScheduleCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "schedule [NAME...]",
		Short: "Install the jobs' timers, and the watchdog's",
		Long: `Makes the timers match the config, for your jobs and this project's: it installs,
updates and removes them. It uses launchd on macOS, else systemd if a user manager
is running, else cron. Scheduled runs get the PATH that you have now.`,
		Example: `  wireback job schedule
  wireback job schedule --print --scheduler cron   only show the crontab lines
  wireback job schedule --remove backup`,
	}
	place, asJSON, dryRun := jobPlaceFlags(command), jsonFlag(command), dryRunFlag(command)
	show := command.Flags().Bool("print", false, "print the timers, and install nothing")
	remove := command.Flags().Bool("remove", false, "remove the timers; receipts are kept")
	which := command.Flags().String("scheduler", "", "use this `NAME`: "+strings.Join(scheduler.Names(), ", "))
	command.MarkFlagsMutuallyExclusive("remove", "scheduler")
	command.RunE = func(_ *cobra.Command, names []string) error {
		jobs, project, err := place.open()
		if err != nil {
			return err
		}
		options := job.ScheduleOptions{Names: names, Scheduler: *which, DryRun: *dryRun || *show}
		apply := jobs.Schedule
		if *remove {
			apply = jobs.Unschedule
		}
		changes, err := apply(project, options)
		if *show && errors.Is(err, scheduler.ErrNone) {
			options.Scheduler = "cron"
			changes, err = apply(project, options)
		}
		switch {
		case err != nil && len(changes) == 0:
		case *asJSON:
			err = errors.Join(err, a.printJSON(append([]job.Change{}, changes...)))
		case len(changes) == 0 && *remove:
			a.printf("No job here has a timer.\n")
		case len(changes) == 0:
			a.printf("No job here has a schedule. `wireback job --help` shows how to write one.\n")
		case *show:
			a.printTimerFiles(changes)
		default:
			a.printTimerChanges(jobs, changes, *dryRun)
		}
		return err
	}
	return command
}

func (a *app) printTimerFiles(changes []job.Change) {
	for _, change := range changes {
		if change.Removed {
			a.printf("# %s would be removed\n", change.Timer)
		}
		for _, file := range change.Files {
			if change.Scheduler == "cron" {
				a.printf("%s", file.Content)
			} else {
				a.printf("# %s\n%s\n", file.Path, file.Content)
			}
		}
	}
}

// printTimerChanges says what was scheduled, and what could still keep it quiet.
func (a *app) printTimerChanges(jobs *job.Manager, changes []job.Change, dryRun bool) {
	scheduled, removed := "Scheduled", "Removed"
	if dryRun {
		scheduled, removed = "Would schedule", "Would remove"
	}
	for _, change := range changes {
		if change.Removed {
			a.printf("%s the timer of %s (%s).\n", removed, change.Job, change.Scheduler)
		} else {
			a.printf("%s %s at %q (%s); next %s.\n", scheduled, change.Job, change.Schedule, change.Scheduler, change.NextDue.Format(job.ClockFormat))
		}
	}
	installed := slices.DeleteFunc(slices.Clone(changes), func(c job.Change) bool { return c.Removed })
	if len(installed) > 0 && !jobs.HasAlerts() {
		a.printf("A failure will show at session start. To hear of it sooner, set notify or ping under [watchdog] in the home's config.toml.\n")
	}
	if slices.ContainsFunc(installed, func(c job.Change) bool { return c.Scheduler == "systemd" }) {
		if me, err := user.Current(); err == nil && !safefile.Exists("/var/lib/systemd/linger/"+me.Username) {
			a.printf("systemd runs your timers only while you are logged in; `loginctl enable-linger` keeps them running.\n")
		}
	}
}
