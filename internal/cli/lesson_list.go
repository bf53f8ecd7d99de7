package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"wireback/internal/config"
	"wireback/internal/enforce"
	"wireback/internal/memory"
	"wireback/internal/text"
)

type lessonJSON struct {
	ID           string        `json:"id"`
	Text         string        `json:"text"`
	File         string        `json:"file"`
	Global       bool          `json:"global"`
	Type         string        `json:"type,omitempty"`
	Stage        enforce.Stage `json:"stage"`
	Observations int           `json:"observations"`
	Confidence   float64       `json:"confidence"`
	LastUpdated  string        `json:"last_updated,omitempty"`
	Hits         int           `json:"hits"`
	Next         string        `json:"next,omitempty"`
	memory.Timeline
}

func (s shelf) lessonJSON(l enforce.Standing) lessonJSON {
	out := lessonJSON{
		ID: l.ID, Text: text.Mask(l.Summary()), File: l.Path, Global: s.store.IsGlobal(l.Path), Type: l.Type, Stage: l.Stage,
		Observations: l.Observations, Confidence: l.Confidence, LastUpdated: l.LastUpdated, Hits: l.Hits, Timeline: l.Timeline,
	}
	if l.Slipping() {
		out.Next = l.Command()
	}
	return out
}

func (a *app) standings(s shelf, lessons []memory.Lesson) []enforce.Standing {
	standings, err := enforce.Standings(s.project, lessons, time.Now())
	if err != nil {
		a.warn(err)
	}
	return standings
}

func lessonListCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:     "list",
		Aliases: []string{"ls"},
		Short:   "List lessons by stage, strongest first",
		Example: "  wireback lesson list\n  wireback lesson list --global --json",
		Args:    cobra.NoArgs,
	}
	global, asJSON := globalFlag(command), jsonFlag(command)
	all := command.Flags().Bool("all", false, "include retired lessons")
	command.RunE = func(*cobra.Command, []string) error {
		s, err := a.openShelf(*global, false)
		if err != nil {
			return err
		}
		if !*all {
			s.lessons = slices.DeleteFunc(s.lessons, memory.Lesson.Retired)
		}
		standings := a.standings(s, s.lessons)
		if !*asJSON {
			a.printLessons(s, standings)
			return nil
		}
		out := make([]lessonJSON, len(standings))
		for i, l := range standings {
			out[i] = s.lessonJSON(l)
		}
		return a.printJSON(out)
	}
	return command
}

func (a *app) printLessons(s shelf, standings []enforce.Standing) {
	if len(standings) == 0 {
		a.printf("No lessons yet. Add one with `wireback lesson add`, or import a file of them with `wireback lesson import`.\n")
		return
	}
	// An id is never cut, since it is there to be typed; a long one pushes its line along.
	const widestID, numbers, shortestGloss = 28, 30, 20
	idWidth := len("ID")
	for _, l := range standings {
		idWidth = max(idWidth, min(widestID, len(shownID(l.ID))))
	}
	a.printf("%-*s  %-9s %4s %5s %4s  %s\n", idWidth, "ID", "STAGE", "SEEN", "CONF", "HITS", "LESSON")
	for _, l := range standings {
		id, stage, gloss := shownID(l.ID), string(l.Stage), l.Gloss()
		if l.Stage == enforce.Active && l.IsNote() {
			stage = "note"
		}
		if s.store.IsGlobal(l.Path) {
			gloss = "(global) " + gloss
		}
		if columns := a.columns(); columns > 0 {
			gloss = text.Cap(gloss, max(shortestGloss, columns-max(idWidth, len(id))-numbers))
		}
		a.printf("%-*s  %-9s %4d %5.2f %4d  %s\n", idWidth, id, stage, l.Observations, l.Confidence, l.Hits, gloss)
	}
	gap := "\n"
	for _, l := range standings {
		if l.Slipping() {
			a.printf("%s%s\n", gap, slipping(l))
			gap = ""
		}
	}
}

func slipping(l enforce.Standing) string {
	return fmt.Sprintf("%s has graduated and still gets hits (%d). Make it a check: %s", shownID(l.ID), l.Relapses, l.Command())
}

func lessonShowCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:     "show ID",
		Short:   "Show a lesson with its check and its history",
		Example: "  wireback lesson show no-stash",
		Args:    cobra.ExactArgs(1),
	}
	global, asJSON := globalFlag(command), jsonFlag(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		s, l, err := a.openLesson(args[0], *global, false)
		if err != nil {
			return err
		}
		changes, err := s.store.Changes()
		if err != nil {
			return err
		}
		standing := a.standings(s, []memory.Lesson{l})[0]
		detail := lessonDetail{lessonJSON: s.lessonJSON(standing), Body: text.Mask(l.Body), Changes: []memory.Change{}}
		for _, c := range changes {
			if c.About(l) {
				detail.Changes = append(detail.Changes, c)
			}
		}
		if table, ok := enforce.CheckOf(s.project.Config(), l); ok {
			detail.Check = &table
		}
		if *asJSON {
			return a.printJSON(detail)
		}
		return a.printLesson(s, standing, detail)
	}
	return command
}

type lessonDetail struct {
	lessonJSON
	Body    string          `json:"body"`
	Check   *config.Check   `json:"check,omitempty"`
	Changes []memory.Change `json:"changes"`
}

func (a *app) printLesson(s shelf, l enforce.Standing, detail lessonDetail) error {
	a.printf("%s: %s\n%s · %s · confidence %g · %s in 14 days\n%s\n", shownID(l.ID), l.Gloss(),
		l.Stage, text.Count(l.Observations, "observation"), l.Confidence, text.Count(l.Hits, "hit"), s.project.Tilde(l.Path))
	if l.Body != "" && l.Body != l.Summary() {
		a.printf("\n")
		a.printBlock(l.Body)
	}
	if detail.Check != nil {
		table, err := enforce.Format(*detail.Check)
		if err != nil {
			return err
		}
		a.printf("\nCheck, in %s:\n", s.project.Tilde(detail.Check.Origin.File))
		a.printBlock(table)
	}
	if len(detail.Changes) > 0 {
		a.printf("\nHistory:\n")
	}
	for _, c := range detail.Changes {
		a.printf("  %s  %s\n", c.Time.Local().Format("2006-01-02 15:04"), describeChange(c))
	}
	if l.Slipping() {
		a.printf("\n%s\n", slipping(l))
	}
	return nil
}

func describeChange(c memory.Change) string {
	parts := []string{string(c.Kind)}
	for _, e := range c.Edits {
		if c.Kind == memory.Reinforced && e.Key != "last_updated" && e.Key != "tier" {
			parts = append(parts, e.Key+" "+text.Line(e.To, len("0.000000")))
		}
	}
	if c.Graduated {
		parts = append(parts, "graduated")
	}
	return strings.Join(parts, ", ")
}
