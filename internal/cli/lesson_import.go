package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"wireback/internal/lessonfile"
	"wireback/internal/memory"
	"wireback/internal/safefile"
	"wireback/internal/text"
)

// imported is one lesson that was found, and what became of it.
type imported struct {
	ID     string            `json:"id"`
	Text   string            `json:"text"`
	Source string            `json:"source"`
	Line   int               `json:"line"`
	Action lessonfile.Action `json:"action"`
}

func lessonImportCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "import FILE...",
		Short: "Import the lessons files that you already keep",
		Long: `Reads bullets, a heading per lesson, incident records, tables and blocks of
frontmatter. Of a CLAUDE.md it reads the sections on lessons, pitfalls or
mistakes. A folder stands for the Markdown files in it. The files are not
changed, importing again adds only what is new, and one undo takes it all back.`,
		Example: `  wireback lesson import tasks/lessons.md --dry-run
  wireback lesson import CLAUDE.md --section Conventions`,
		Args: cobra.MinimumNArgs(1),
	}
	global, dryRun, asJSON := globalFlag(command), dryRunFlag(command), jsonFlag(command)
	section := command.Flags().String("section", "", "read only the sections whose heading contains this")
	command.RunE = func(_ *cobra.Command, args []string) error {
		s, err := a.openShelf(*global, *dryRun)
		if err != nil {
			return err
		}
		entries, found, err := readLessonFiles(args, *section)
		if err != nil {
			return err
		}
		var drafts []memory.Draft
		var added []*imported
		for i, step := range lessonfile.Plan(entries, s.lessons) {
			if found[i].Action, found[i].ID = step.Action, step.Lesson; step.Action == lessonfile.Add {
				e := entries[i]
				drafts, added = append(drafts, memory.Draft{ID: e.ID, Text: e.Text, Body: e.Body, Global: *global}), append(added, &found[i])
			}
		}
		if len(drafts) > 0 {
			changes, err := s.store.Create(drafts...)
			if err != nil {
				return fmt.Errorf("after %s: %w", text.Count(len(changes), "lesson"), err)
			}
			for i, c := range changes {
				added[i].ID = c.Lesson
			}
		}
		if *asJSON {
			return a.printJSON(found)
		}
		a.printImport(found, len(added), *dryRun)
		return nil
	}
	return command
}

// readLessonFiles returns the entries, and a row of the report for each.
func readLessonFiles(args []string, section string) (entries []lessonfile.Entry, found []imported, err error) {
	var files []string
	for _, arg := range args {
		inside, err := os.ReadDir(arg)
		if err != nil {
			files = append(files, arg) // Reading it gives the better error.
		}
		for _, entry := range inside {
			if name := strings.ToLower(entry.Name()); strings.HasSuffix(name, ".md") && !slices.Contains([]string{"readme.md", "memory.md"}, name) {
				files = append(files, filepath.Join(arg, entry.Name()))
			}
		}
	}
	found = []imported{}
	for _, file := range files {
		src, err := safefile.ReadText(file)
		if err != nil {
			return nil, nil, err
		}
		if strings.ContainsRune(src, 0) {
			return nil, nil, fmt.Errorf("%s is not a text file", file)
		}
		parsed, err := lessonfile.Parse(file, src, section)
		if err != nil {
			return nil, nil, err
		}
		for _, e := range parsed {
			entries, found = append(entries, e), append(found, imported{Text: text.Mask(e.Text), Source: file, Line: e.Line})
		}
	}
	return entries, found, nil
}

func (a *app) printImport(found []imported, added int, dryRun bool) {
	if len(found) == 0 {
		a.printf("Found 0 lessons. If they are under a heading of their own, name it with --section.\n")
		return
	}
	const width = 100
	for _, row := range found {
		switch row.Action {
		case lessonfile.Add:
			a.printf("+ %s\n", text.Line(row.ID+": "+row.Text, width))
		case lessonfile.Similar:
			a.printf("= %s\n  already said by %s\n", text.Line(row.Text, width), shownID(row.ID))
		}
	}
	a.printf("Found %s. %s %d; %d already known.\n", text.Count(len(found), "lesson"), did(dryRun, "Added", "add"), added, len(found)-added)
}
