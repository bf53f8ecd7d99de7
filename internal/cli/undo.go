package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"wireback/internal/enforce"
	"wireback/internal/memory"
)

func undoCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "undo [ID]",
		Short: "Take back the last change to a lesson",
		Long: `Takes back the latest observation, graduation, retirement, import, share or saved
check in this project, or with an id the latest of that lesson. Run it again to go
further back. What you have edited since is kept, and a lesson that was added is
retired, since no memory file is ever deleted.`,
		Example: "  wireback undo\n  wireback undo no-stash --dry-run",
		Args:    cobra.MaximumNArgs(1),
	}
	dryRun, asJSON := dryRunFlag(command), jsonFlag(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		s, err := a.openShelf(false, *dryRun)
		if err != nil {
			return err
		}
		var only memory.Lesson
		var unknown error
		if len(args) == 1 {
			// The log also knows the lessons that `reinforce --memory` changed, which are on no shelf.
			if only, unknown = enforce.Subject(s.project, s.lessons, args[0]); errors.Is(unknown, memory.ErrNoLesson) {
				only = memory.Lesson{ID: args[0]}
			} else if unknown != nil {
				return unknown
			}
		}
		checkKept := false
		undone, err := s.store.Undo(only, func(edit memory.CheckEdit) error {
			err := enforce.Revert(s.project, edit, *dryRun)
			if checkKept = errors.Is(err, enforce.ErrEdited); checkKept {
				return nil
			}
			return err
		})
		if errors.Is(err, memory.ErrNothingToUndo) && unknown != nil {
			return unknown
		}
		if *asJSON && err == nil {
			return a.printJSON(undone)
		}
		for _, c := range undone {
			a.printUndone(s, c, checkKept, *dryRun)
		}
		if err == nil && only.Graduated() && undone[0].Kind == memory.Reinforced && !slices.ContainsFunc(undone, graduates) {
			a.printf("It is still a standing rule. Undo again to go further back, or: wireback lesson retire %s\n", shownID(only.ID))
		}
		return err
	}
	return command
}

func graduates(c memory.Change) bool { return c.Graduated }

func (a *app) printUndone(s shelf, c memory.Change, checkKept, dryRun bool) {
	what := string(c.Kind)
	if c.Graduated && c.Kind == memory.Reinforced {
		what += " and graduated"
	} else if c.Kind == memory.Enforced && c.Check.From != "" {
		what = "given another check"
	}
	a.printf("%s: %s was %s on %s\n", did(dryRun, "Undid", "undo"), shownID(c.Lesson), what, c.Time.Local().Format("2006-01-02 15:04"))
	switch {
	case checkKept:
		a.printf("  Its check in %s has been edited or removed since, and stays as it is.\n", s.project.Tilde(c.Check.File))
	case c.Check != nil && c.Check.From != "":
		a.printf("  Its check in %s is again:\n", s.project.Tilde(c.Check.File))
		a.printBlock(c.Check.From)
	case c.Check != nil:
		a.printf("  Its check is taken out of %s.\n", s.project.Tilde(c.Check.File))
	case c.Kind == memory.Shared && len(c.Files) == 0:
		a.printf("  A file that it wrote has been edited since, so all stay as they are.\n")
	case c.Kind == memory.Shared:
		for _, f := range c.Files {
			a.printf("  %s is as it was before.\n", s.project.Tilde(f.File))
		}
	case len(c.Edits) == 0:
		a.printf("  %s has been edited or removed since, and stays as it is.\n", s.project.Tilde(c.File))
	default:
		a.printBlock(c.Diff())
	}
}
