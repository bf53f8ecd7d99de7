package cli

import (
	"github.com/spf13/cobra"
)

// switchCommand is `off`, or else `on`.
func switchCommand(a *app, off bool) *cobra.Command {
	command := &cobra.Command{Use: "on", Short: "Wake the hooks in this project", Example: "  wireback on", Args: cobra.NoArgs}
	after := ""
	if off {
		command.Use, command.Short = "off", "Silence the hooks in this project"
		command.Example = "  wireback off\n  WIREBACK_OFF=1 claude   silence them for one session instead"
		after = " `wireback on` wakes it."
	}
	dryRun := dryRunFlag(command)
	command.RunE = func(*cobra.Command, []string) error {
		project, err := a.project()
		if err != nil {
			return err
		}
		state, where := command.Use, project.Tilde(project.Root)
		switch {
		case project.Off() == off:
			a.printf("Wireback is already %s in %s.\n", state, where)
		case *dryRun:
			a.printf("Would turn Wireback %s in %s.\n", state, where)
		default:
			if err := project.SetOff(off); err != nil {
				return err
			}
			a.printf("Wireback is %s in %s.%s\n", state, where, after)
		}
		return nil
	}
	return command
}
