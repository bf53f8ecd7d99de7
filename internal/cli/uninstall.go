package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"wireback/internal/install"
	"wireback/internal/installed"
	"wireback/internal/job"
	"wireback/internal/model"
	"wireback/internal/text"
	"wireback/internal/workspace"
)

// A removal is what uninstall did, or in a dry run would do.
type removal struct {
	install.Change
	Timers []job.Change `json:"timers,omitempty"`
	Token  bool         `json:"token_removed"`
	Purged bool         `json:"purged"`
	// Left are the names in the home that Wireback did not make.
	Left []string `json:"left,omitempty"`
	// Elsewhere are the other settings files that still hold the hooks.
	Elsewhere []string `json:"still_registered,omitempty"`
}

func uninstallCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove the hooks, the timers and the token",
		Long: `Takes Wireback's hooks out of Claude Code's settings.json, and removes its timers
and the stored token. Hits, lessons and config are kept unless you add --purge.
Claude Code's own memory files are never deleted.`,
		Example: `  wireback uninstall
  wireback uninstall --project          only this project's hooks
  wireback uninstall --purge --dry-run`,
		Args: cobra.NoArgs,
	}
	inProject, dryRun, asJSON := projectFlag(command), dryRunFlag(command), jsonFlag(command)
	purge := command.Flags().Bool("purge", false, "also delete Wireback's data for every project")
	command.MarkFlagsMutuallyExclusive("project", "purge")
	command.RunE = func(*cobra.Command, []string) error {
		project, installer, err := a.installer(*dryRun)
		if err != nil {
			return err
		}
		var done removal
		if done.Change, err = installer.Uninstall(settingsFile(project, *inProject)); err != nil {
			return err
		}
		if !*inProject {
			err = done.removeTheRest(installer, *purge)
		}
		if *asJSON {
			return errors.Join(err, a.printJSON(done))
		}
		a.printRemoval(project, installer, done)
		if !*inProject && !*dryRun && err == nil {
			a.printLeftovers(project, installer, done)
		}
		return err
	}
	return command
}

func (r *removal) removeTheRest(installer install.Installer, purge bool) error {
	records, err := installed.Records(installer.Env)
	for _, record := range records {
		if record.Settings != r.Settings {
			r.Elsewhere = append(r.Elsewhere, record.Settings)
		}
	}
	var timersErr, tokenErr error
	r.Timers, timersErr = job.New(installer.Env).RemoveTimers(installer.DryRun)
	r.Token, tokenErr = model.RemoveToken(installer.Env, installer.DryRun)
	// The data stays while a timer does, since it says where that timer is.
	if err = errors.Join(err, timersErr, tokenErr); err != nil || !purge {
		return err
	}
	r.Left, err = installer.Purge()
	r.Purged = err == nil
	return err
}

func (a *app) printRemoval(project *workspace.Project, installer install.Installer, done removal) {
	removed := "Removed"
	if installer.DryRun {
		removed = "Would remove"
	}
	if done.Changed {
		a.printf("%s the hooks from %s.\n", removed, project.Tilde(done.Settings))
	} else {
		a.printf("There are no hooks of ours in %s.\n", project.Tilde(done.Settings))
	}
	for _, timer := range done.Timers {
		a.printf("%s the timer %s (%s).\n", removed, timer.Timer, timer.Scheduler)
	}
	if done.Token {
		a.printf("%s the stored token.\n", removed)
	}
	if !done.Purged {
		a.printBackup(project, done.Change)
		return
	}
	a.printf("%s the data in %s.\n", removed, project.Tilde(project.Home))
	if len(done.Left) > 0 {
		a.printf("Not ours, so left there: %s\n", text.Line(strings.Join(done.Left, ", "), 300))
	}
}

func (a *app) printLeftovers(project *workspace.Project, installer install.Installer, done removal) {
	for _, settings := range done.Elsewhere {
		a.printf("%s still has them; run `wireback uninstall --project` there.\n", project.Tilde(settings))
	}
	if setup, _ := installer.Inspect(project); setup.Plugin { // Our record plays no part in this.
		a.printf("The plugin still runs the hooks; remove it with `claude plugin uninstall wireback`.\n")
	}
	if !done.Purged {
		a.printf("Your data is kept in %s; --purge deletes it.\n", project.Tilde(project.Home))
	}
	a.printf("To finish, delete wireback, %s from %s.\n", strings.Join(installed.Programs(), ", "), project.Tilde(installer.Bin))
}
