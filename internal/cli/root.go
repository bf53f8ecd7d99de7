// Package cli is the wireback command: flags in, text or JSON out. Each
// subcommand has a file of its name, and leaves the work to another package.
//
// Messages say what went wrong and then what to try. Commands return errors;
// only Run prints them and chooses the exit status.
package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"wireback/internal/release"
)

const (
	groupSee    = "see"
	groupTeach  = "teach"
	groupNight  = "unattended"
	groupManage = "manage"
)

// errReported ends a command with status 1 when its output already says why.
var errReported = errors.New("reported")

func commands(a *app) []*cobra.Command {
	return []*cobra.Command{
		inGroup(groupSee, statusCommand(a)),
		inGroup(groupSee, reportCommand(a)),
		inGroup(groupSee, replayCommand(a)),
		inGroup(groupSee, doctorCommand(a)),

		// review, lesson, enforce, undo
		inGroup(groupTeach, reviewCommand(a)),
		inGroup(groupTeach, lessonCommand(a)),
		inGroup(groupTeach, enforceCommand(a)),
		inGroup(groupTeach, undoCommand(a)),
		inGroup(groupTeach, dismissCommand(a)),

		// job, dream, auth
		inGroup(groupNight, jobCommand(a)),
		inGroup(groupNight, dreamCommand(a)),
		inGroup(groupNight, authCommand(a)),

		// install, uninstall
		inGroup(groupManage, installCommand(a)),
		inGroup(groupManage, uninstallCommand(a)),
		inGroup(groupManage, trustCommand(a)),
		inGroup(groupManage, switchCommand(a, true)),
		inGroup(groupManage, switchCommand(a, false)),
		inGroup(groupManage, pathsCommand(a)),

		// Hidden, for the hooks.
		judgeCommand(a),
		briefCommand(a),
	}
}

// Run runs the command line and returns the exit status.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr}
	root := rootCommand(a)
	root.SetArgs(args)
	err := root.Execute()
	if err == nil {
		return 0
	}
	if !errors.Is(err, errReported) {
		fmt.Fprintln(stderr, "wireback:", err)
	}
	return 1
}

func rootCommand(a *app) *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "wireback",
		Short: "Notice when Claude Code breaks your rules, and show whether it stops",
		Long: `Wireback counts the mistakes that your agent keeps making, shows them to it on
every prompt, turns them into checks, and measures whether they stop.
With no command it shows the status of the project in the current folder.`,
		Example: `  wireback install           register the hooks with Claude Code
  wireback                   see what recurs and what needs you
  wireback review            approve the corrections that you keep making
  wireback enforce no-stash  turn a lesson into a check`,
		Version:       release.Version,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, command.CommandPath())
	})
	root.AddGroup(
		&cobra.Group{ID: groupSee, Title: "See how it is going:"},
		&cobra.Group{ID: groupTeach, Title: "Teach:"},
		&cobra.Group{ID: groupNight, Title: "Unattended work:"},
		&cobra.Group{ID: groupManage, Title: "Set up:"},
	)
	root.AddCommand(commands(a)...)
	return withStatus(a, root)
}

func inGroup(group string, command *cobra.Command) *cobra.Command {
	command.GroupID = group
	return command
}
