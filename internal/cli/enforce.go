package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"wireback/internal/check"
	"wireback/internal/config"
	"wireback/internal/enforce"
	"wireback/internal/memory"
	"wireback/internal/replay"
	"wireback/internal/text"
)

func enforceCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "enforce ID",
		Short: "Turn a lesson into a check",
		Long: `Drafts a check from the command, path or phrase that the lesson names, replays it
over this project's history, shows what it would have caught, and saves it if you
agree. A trigger flag starts a check afresh; the other flags adjust the draft, or
the check that the lesson already has. Flags can be repeated.`,
		Example: `  wireback enforce no-stash
  wireback enforce no-stash --mode warn --yes
  wireback enforce migrations --path 'db/schema.sql' --needs-run 'make migrate'`,
		Args: cobra.ExactArgs(1),
	}
	var given config.Check
	flags := command.Flags()
	list := func(into *config.Strings, name, usage string) {
		flags.StringArrayVar((*[]string)(into), name, nil, usage)
	}
	flags.SortFlags = false
	list(&given.Command, "command", "trigger: the agent runs this `command`")
	list(&given.Path, "path", "trigger: it writes a file matching this `glob`")
	list(&given.Text, "text", "trigger: what it writes matches this `regexp`")
	list(&given.Reply, "reply", "trigger: its final message matches this `regexp`")
	list(&given.Except, "except", "exempt this `command`")
	list(&given.NeedsRun, "needs-run", "require that this `command` passed after the last edit")
	list(&given.NeedsEdit, "needs-edit", "require that a file matching this `glob` changed too")
	list(&given.Verify, "verify", "require that this `command`, run by the hook, exits 0")
	list(&given.UnlessAsked, "unless-asked", "waive it when your prompt matches this `regexp`")
	flags.StringVar(&given.Timeout, "timeout", "", "time limit of --verify, such as 30s")
	flags.StringVar(&given.Mode, "mode", "", "block (the default), ask, warn, watch or off")
	flags.StringVar(&given.Say, "say", "", "what the agent is told (default: the lesson)")
	global := flags.Bool("global", false, "save the check for every project")
	yes := flags.BoolP("yes", "y", false, "save without asking")
	dryRun, asJSON := dryRunFlag(command), jsonFlag(command)

	command.RunE = func(_ *cobra.Command, args []string) error {
		s, err := a.openShelf(false, *dryRun)
		if err != nil {
			return err
		}
		l, err := enforce.Subject(s.project, s.lessons, args[0])
		if err != nil {
			return err
		}
		out := enforceResult{File: s.project.OwnConfig()}
		if *global {
			out.File = s.project.HomeConfig()
		}
		if out.Check, err = enforce.Propose(s.project.Config(), l, given); errors.Is(err, enforce.ErrNoDraft) {
			return fmt.Errorf("%w: %q\nSay what to look for, as in:\n  wireback enforce %[3]s --command 'git stash'\n  wireback enforce %[3]s --path 'src/**' --needs-run 'make test'",
				err, l.Gloss(), shownID(l.ID))
		} else if err != nil {
			return err
		}
		if out.Replay, err = replay.Try(s.project, out.Check, time.Time{}); out.Replay == nil {
			return err
		} else if err != nil {
			a.warn(err)
		}
		if !*asJSON {
			if err := a.printProposal(out); err != nil {
				return err
			}
		}
		if !*dryRun && (*yes || !*asJSON && a.confirm("Save it?")) {
			if _, err := enforce.Save(s.project, s.store, l, out.Check, out.File); err != nil {
				return err
			}
			out.Saved = true
		}
		if *asJSON {
			return a.printJSON(out)
		}
		a.printOutcome(s, l, out, *dryRun)
		return nil
	}
	return command
}

type enforceResult struct {
	Check  config.Check   `json:"check"`
	File   string         `json:"file"`
	Saved  bool           `json:"saved"`
	Replay *replay.Report `json:"replay"`
}

func (a *app) printProposal(out enforceResult) error {
	table, err := enforce.Format(out.Check)
	if err != nil {
		return err
	}
	a.printBlock(table)
	const shown = 5
	report := out.Replay
	history := fmt.Sprintf("%s of %s", text.Count(report.Turns, "turn"), text.Count(report.Sessions, "session"))
	switch {
	case check.Mode(out.Check.Mode) == check.Off:
	case slices.Contains(report.NotReplayable, out.Check.ID):
		a.printf("\nIt looks at today's files, so it cannot be tried on past sessions.\n")
	case report.Turns == 0 && len(report.Findings) == 0:
		a.printf("\nThere are no past sessions to try it on.\n")
	case len(report.Findings) == 0:
		a.printf("\nIn %s it would have caught nothing.\n", history)
	default:
		a.printf("\nIn %s it would have fired %s:\n", history, text.Count(len(report.Findings), "time"))
		for _, f := range report.Findings[max(0, len(report.Findings)-shown):] {
			a.printf("  %s  %s\n", f.Time.Local().Format("2006-01-02 15:04"), f.Summary())
		}
		if len(report.Findings) > shown {
			a.printf("  and %d earlier, which --json lists\n", len(report.Findings)-shown)
		}
	}
	a.printf("\n")
	return nil
}

func (a *app) printOutcome(s shelf, l memory.Lesson, out enforceResult, dryRun bool) {
	file, id := s.project.Tilde(out.File), shownID(l.ID)
	switch {
	case dryRun:
		a.printf("Would save it to %s.\n", file)
	case !out.Saved:
		a.printf("\nNot saved. To save without the question: add --yes.\n")
	default:
		a.printf("Saved to %s, in %s mode. To take it back: wireback undo %s\n", file, cmp.Or(out.Check.Mode, string(check.Block)), id)
		if inForce, _ := enforce.CheckOf(s.project.Config(), l); inForce.Origin.File != out.File {
			a.printf("In this project the check of that name in %s comes first.\n", s.project.Tilde(inForce.Origin.File))
		}
	}
}
