package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"wireback/internal/config"
	"wireback/internal/enforce"
	"wireback/internal/memory"
	"wireback/internal/safefile"
)

func lessonShareCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "share ID",
		Short: "Copy a lesson and its check into the repository",
		Long: `Writes the lesson to .claude/rules/, which Claude Code loads for everyone, and
moves its check to .claude/wireback.toml. Secrets are masked. Nothing is committed.`,
		Example: "  wireback lesson share no-stash --dry-run\n  wireback lesson share no-stash",
		Args:    cobra.ExactArgs(1),
	}
	global, dryRun, asJSON := globalFlag(command), dryRunFlag(command), jsonFlag(command)
	force := command.Flags().Bool("force", false, "replace a different rule or check of the same name")
	command.RunE = func(_ *cobra.Command, args []string) error {
		s, l, err := a.openLesson(args[0], *global, *dryRun)
		if err != nil {
			return err
		}
		shared, err := s.share(l, *force)
		if err != nil {
			return err
		}
		if *asJSON {
			return a.printJSON(shared)
		}
		for _, file := range shared {
			name, _ := s.project.Rel(file.File)
			if !file.Changed {
				a.printf("%s already has it.\n", name)
				continue
			}
			a.printf("%s %s:\n", did(*dryRun, "Wrote to", "write to"), name)
			a.printBlock(file.Content)
		}
		if !*dryRun && slices.ContainsFunc(shared, func(file enforce.Shared) bool { return file.Changed }) {
			a.printf("Read it over, then commit it for your team.\n")
		}
		switch table, enforced := enforce.CheckOf(s.project.Config(), l); {
		case *dryRun || !enforced:
		case table.Origin.Scope == config.ScopeRepository:
			a.printf("You follow the repository's check too, on the branches that have it.\n")
		default:
			a.printf("For you, the check of that name in %s still comes first.\n", s.project.Tilde(table.Origin.File))
		}
		return nil
	}
	return command
}

// share writes a lesson to the repository, and logs what changed so that undo can take it back.
func (s shelf) share(l memory.Lesson, force bool) ([]enforce.Shared, error) {
	planned, err := enforce.Share(s.project, l, enforce.ShareOptions{DryRun: true, Force: force})
	if err != nil || s.store.DryRun {
		return planned, err
	}
	touched := slices.Concat(planned, []enforce.Shared{{File: s.project.OwnConfig()}})
	before := map[string]string{}
	for _, file := range touched {
		before[file.File] = contentOf(file.File)
	}
	shared, err := enforce.Share(s.project, l, enforce.ShareOptions{Force: force})
	if err == nil {
		err = s.dropOwnCheck(l)
	}
	var edits []memory.FileEdit
	for _, file := range touched {
		if after := contentOf(file.File); after != before[file.File] {
			edits = append(edits, memory.NewFileEdit(file.File, before[file.File], after))
		}
	}
	if len(edits) > 0 {
		_, logErr := s.store.NoteShared(l, edits)
		err = errors.Join(err, logErr)
	}
	return shared, err
}

// dropOwnCheck takes a shared check out of the user's own config, where it would hide the team's later
// edits. It stays if it was written by hand, or if the repository's copy would not apply in its place.
func (s shelf) dropOwnCheck(l memory.Lesson) error {
	own := s.project.OwnConfig()
	table, _ := enforce.CheckOf(s.project.Config(), l)
	if table.Origin.File != own {
		return nil
	}
	saved, err := enforce.Format(table)
	if err != nil {
		return err
	}
	before := contentOf(own)
	if err := enforce.Revert(s.project, memory.CheckEdit{File: own, To: saved}, false); errors.Is(err, enforce.ErrEdited) {
		return nil
	} else if err != nil {
		return err
	}
	if table, _ = enforce.CheckOf(s.project.Config(), l); table.Origin.File == s.project.RepositoryConfig() {
		return nil
	}
	defer s.project.ForgetConfig()
	return safefile.Write(own, []byte(before))
}

// contentOf is for files that have just been read with their errors reported, and may not exist.
func contentOf(file string) string {
	content, _ := safefile.Read(file)
	return string(content)
}
