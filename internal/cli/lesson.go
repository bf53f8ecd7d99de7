package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"wireback/internal/check"
	"wireback/internal/enforce"
	"wireback/internal/match"
	"wireback/internal/memory"
	"wireback/internal/text"
	"wireback/internal/workspace"
)

func lessonCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:     "lesson",
		Aliases: []string{"lessons"},
		Short:   "Add, list, import and share lessons",
		Long: `A lesson is a memory file: one of Claude Code's own for this project, or one
that Wireback keeps. It grows stronger each time you have to say it again,
graduates into a standing rule, and can then be enforced by a check.`,
		Example: `  wireback lesson add "Use pnpm, not npm"
  wireback lesson import tasks/lessons.md --dry-run
  wireback lesson list`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(lessonAddCommand(a), lessonListCommand(a), lessonShowCommand(a),
		lessonRetireCommand(a), lessonImportCommand(a), lessonShareCommand(a))
	return command
}

// A shelf is the lessons that a command works on.
type shelf struct {
	project *workspace.Project
	store   *memory.Store
	lessons []memory.Lesson
}

// openShelf loads the project's lessons, or only those for every project. A
// malformed file is reported and does not stop the command.
func (a *app) openShelf(globalOnly, dryRun bool) (shelf, error) {
	project, err := a.configuredProject()
	if err != nil {
		return shelf{}, err
	}
	s := shelf{project: project, store: memory.Open(project)}
	s.store.DryRun = dryRun
	if s.lessons, err = s.store.Load(); err != nil {
		a.warn(err)
	}
	if globalOnly {
		s.lessons = slices.DeleteFunc(s.lessons, func(l memory.Lesson) bool { return !s.store.IsGlobal(l.Path) })
	}
	return s, nil
}

// openLesson is openShelf for a command that names one lesson.
func (a *app) openLesson(name string, globalOnly, dryRun bool) (shelf, memory.Lesson, error) {
	s, err := a.openShelf(globalOnly, dryRun)
	if err != nil {
		return s, memory.Lesson{}, err
	}
	l, err := memory.Find(s.lessons, name)
	return s, l, err
}

func globalFlag(command *cobra.Command) *bool {
	return command.Flags().Bool("global", false, "lessons for every project")
}

// did words an action for a real run or for a dry one.
func did(dryRun bool, done, would string) string {
	if dryRun {
		return "Would " + would
	}
	return done
}

// shownID is an id from a file, safe for a terminal and for pasting in a command.
func shownID(id string) string { return enforce.CheckID(memory.Lesson{ID: id}) }

func lessonAddCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "add TEXT",
		Short: "Write down a lesson",
		Long: `A new lesson reaches the agent once it recurs and graduates. With --graduated it
is a standing rule from the next session on.`,
		Example: `  wireback lesson add "Never use git stash" --id no-stash
  wireback lesson add --global --graduated "Answer in British English"`,
		Args: cobra.MinimumNArgs(1),
	}
	var draft memory.Draft
	global, dryRun, asJSON := globalFlag(command), dryRunFlag(command), jsonFlag(command)
	force := command.Flags().Bool("force", false, "add it even if a lesson says the same")
	command.Flags().StringVar(&draft.ID, "id", "", "its id (default: made from the text)")
	command.Flags().StringVar(&draft.Body, "why", "", "the reason, kept in the file")
	command.Flags().BoolVar(&draft.Graduated, "graduated", false, "make it a standing rule at once")
	command.RunE = func(_ *cobra.Command, args []string) error {
		s, err := a.openShelf(*global, *dryRun)
		if err != nil {
			return err
		}
		draft.Text, draft.Global = strings.Join(args, " "), *global
		change, err := a.addLesson(s, draft, *force)
		if err != nil {
			return err
		}
		l := change.After
		if *asJSON {
			return a.printJSON(s.lessonJSON(enforce.Standing{Lesson: l, Stage: enforce.StageOf(s.project.Config(), l)}))
		}
		verb := map[memory.Kind][2]string{
			memory.Created: {"Added", "add"}, memory.Restored: {"Restored", "restore"}, memory.Promoted: {"Graduated", "graduate"},
		}[change.Kind]
		a.printf("%s %s: %s\n  %s\n", did(*dryRun, verb[0], verb[1]), shownID(l.ID), l.Gloss(), s.project.Tilde(l.Path))
		if _, ok := enforce.Draft(l); ok && !*dryRun {
			a.printf("A check can hold the agent to it: wireback enforce %s\n", shownID(l.ID))
		}
		return nil
	}
	return command
}

// addLesson creates a lesson. If one already says the same, it restores or
// graduates that one where that is what was asked for, and otherwise refuses.
func (a *app) addLesson(s shelf, draft memory.Draft, force bool) (memory.Change, error) {
	result := match.New(match.Lessons(s.lessons)).Match(draft.Text)
	twin := slices.IndexFunc(s.lessons, func(l memory.Lesson) bool { return strings.EqualFold(l.Summary(), text.Mask(draft.Text)) })
	if twin < 0 && result.Verdict == match.Same && !s.lessons[result.Best].Retired() {
		twin = result.Best
	}
	if twin >= 0 && !force {
		switch l := s.lessons[twin]; {
		case draft.Graduated && !l.Graduated():
			return s.store.Promote(l.Path)
		case l.Retired():
			return s.store.Restore(l.Path)
		default:
			return memory.Change{}, fmt.Errorf("%s already says so: %s\nUse --force to add another, or `reinforce` to strengthen that one", shownID(l.ID), l.Gloss())
		}
	}
	if draft.ID != "" && slices.ContainsFunc(s.lessons, func(l memory.Lesson) bool { return memory.SameID(l.ID, draft.ID) }) {
		return memory.Change{}, fmt.Errorf("the id %q is taken; `wireback lesson show %s` shows by what", draft.ID, shownID(draft.ID))
	}
	changes, err := s.store.Create(draft)
	if err != nil {
		return memory.Change{}, err
	}
	if result.Verdict == match.Opposite && !s.lessons[result.Best].Retired() {
		other := s.lessons[result.Best]
		a.warn(fmt.Errorf("this may contradict %q; if that no longer holds: wireback lesson retire %s", other.Gloss(), shownID(other.ID)))
	}
	return changes[0], nil
}

func lessonRetireCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:     "retire ID",
		Short:   "Take a lesson out of use",
		Long:    "Sets `tier: retired` in its file, which stays where it is, and switches off its\ncheck. It is no longer strengthened, on the radar, or shown at session start.",
		Example: "  wireback lesson retire no-stash\n  wireback undo no-stash",
		Args:    cobra.ExactArgs(1),
	}
	global, dryRun, asJSON := globalFlag(command), dryRunFlag(command), jsonFlag(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		s, l, err := a.openLesson(args[0], *global, *dryRun)
		if err != nil {
			return err
		}
		if !*asJSON {
			return a.retire(s, l)
		}
		if err := a.quiet().retire(s, l); err != nil {
			return err
		}
		return a.printJSON(s.lessonJSON(enforce.Standing{Lesson: l, Stage: enforce.Retired}))
	}
	return command
}

// retire takes a lesson and its check out of use, as one change.
func (a *app) retire(s shelf, l memory.Lesson) error {
	id, dryRun := shownID(l.ID), s.store.DryRun
	return s.store.Together(func() error {
		switch change, err := s.store.Retire(l.Path); {
		case errors.Is(err, memory.ErrUnchanged):
			a.printf("%s is already retired.\n", id)
		case err != nil:
			return err
		default:
			a.printf("%s %s in %s\n%s", did(dryRun, "Retired", "retire"), id, s.project.Tilde(l.Path), change.Diff())
		}
		if !s.store.IsGlobal(l.Path) && !strings.HasPrefix(l.Path, s.store.Own) {
			a.printf("Claude Code can still read the file; to make it forget, ask it to remove that memory.\n")
		}
		table, enforced := enforce.CheckOf(s.project.Config(), l)
		if !enforced || table.Mode == string(check.Off) {
			return nil
		}
		// The team's file is left to git, and so is a check for every project that only shares the id.
		file := s.project.OwnConfig()
		if table.Origin.File == s.project.HomeConfig() && s.store.IsGlobal(l.Path) {
			file = table.Origin.File
		}
		table.Mode = string(check.Off)
		if _, err := enforce.Save(s.project, s.store, l, table, file); err != nil {
			return fmt.Errorf("its check still runs: %w", err)
		}
		a.printf("%s its check, in %s.\n", did(dryRun, "Switched off", "switch off"), s.project.Tilde(file))
		return nil
	})
}

// printBlock prints text from a file, indented, with nothing that a terminal obeys.
func (a *app) printBlock(content string) {
	for line := range strings.Lines(text.Mask(content)) {
		a.printf("%s\n", strings.TrimRight("  "+showControls(strings.TrimRight(line, "\r\n")), " "))
	}
}
