package cli

import (
	"os"
	"os/exec"
	"path/filepath"

	"github.com/spf13/cobra"

	"wireback/internal/install"
	"wireback/internal/installed"
	"wireback/internal/safefile"
	"wireback/internal/sibling"
	"wireback/internal/workspace"
)

func installCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "install",
		Short: "Register the hooks with Claude Code",
		Long: `Adds Wireback's hooks to Claude Code's settings.json, after making a backup. Every
other byte of the file stays as it is. Running it again repairs or updates them.`,
		Example: `  wireback install             for all your projects
  wireback install --project   for this one only
  wireback install --dry-run`,
		Args: cobra.NoArgs,
	}
	inProject, dryRun, asJSON := projectFlag(command), dryRunFlag(command), jsonFlag(command)
	command.RunE = func(*cobra.Command, []string) error {
		project, installer, err := a.installer(*dryRun)
		if err != nil {
			return err
		}
		change, err := installer.Install(settingsFile(project, *inProject))
		if err != nil {
			return err
		}
		if *asJSON {
			return a.printJSON(change)
		}
		settings := project.Tilde(change.Settings)
		switch {
		case !change.Changed:
			a.printf("The hooks are already registered in %s.\n", settings)
		case *dryRun:
			a.printf("Would register in %s:\n", settings)
			for _, hook := range installed.Hooks() {
				a.printf("  %-17s %s\n", hook.Event, project.Tilde(sibling.Executable(installer.Bin, hook.Program)))
			}
		default:
			a.printf("Registered %d hooks in %s. New sessions use them.\n", len(installed.Hooks()), settings)
			a.printBackup(project, change)
			if *inProject {
				a.printf("They name programs on this machine, so do not commit them; a team is better served by the plugin.\n")
			}
		}
		if setup, _ := installer.Inspect(project); setup.DisabledIn != "" { // Install has just read our record.
			a.printf("No hook runs while \"disableAllHooks\" is set in %s.\n", project.Tilde(setup.DisabledIn))
		}
		return nil
	}
	return command
}

func projectFlag(command *cobra.Command) *bool {
	return command.Flags().Bool("project", false, "use this project's .claude/settings.json, not your own")
}

func settingsFile(project *workspace.Project, inProject bool) string {
	if inProject {
		return installed.ProjectSettings(project)
	}
	return installed.UserSettings(project.Env)
}

func (a *app) printBackup(project *workspace.Project, change install.Change) {
	if change.Backup != "" {
		a.printf("The previous file is kept as %s.\n", project.Tilde(change.Backup))
	}
}

// installer opens the current project, and an Installer for the programs beside this one.
func (a *app) installer(dryRun bool) (*workspace.Project, install.Installer, error) {
	project, err := a.project()
	if err != nil {
		return nil, install.Installer{}, err
	}
	bin, err := ownFolder()
	return project, install.Installer{Env: project.Env, Bin: bin, DryRun: dryRun}, err
}

// ownFolder prefers the folder through which we were called to the one that links lead to: a
// package manager keeps the first across upgrades, and deletes the second.
func ownFolder() (string, error) {
	if called, err := exec.LookPath(os.Args[0]); err == nil && safefile.Exists(sibling.Executable(filepath.Dir(called), installed.RadarHook)) {
		return filepath.Abs(filepath.Dir(called))
	}
	return sibling.Folder()
}
