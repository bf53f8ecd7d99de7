package enforce

import (
	"cmp"
	"errors"
	"time"

	"wireback/internal/check"
	"wireback/internal/config"
	"wireback/internal/episodic"
	"wireback/internal/memory"
	"wireback/internal/workspace"
)

// ErrNoDraft says that neither the lesson nor the user gave a trigger.
var ErrNoDraft = errors.New("no check can be drafted from the lesson's words")

// Subject finds what a person wants enforced: a lesson, or else an id that the
// radar shows and that has only a gloss, such as L03 of a lessons file.
func Subject(p *workspace.Project, lessons []memory.Lesson, name string) (memory.Lesson, error) {
	l, notFound := memory.Find(lessons, name)
	if !errors.Is(notFound, memory.ErrNoLesson) {
		return l, notFound
	}
	glossary, glossaryErr := episodic.ReadGlossary(p)
	tallies, hitsErr := episodic.Hits(p).Read(time.Time{}, time.Time{})
	l = memory.Lesson{ID: episodic.ID(name)}
	for _, t := range tallies {
		if memory.SameID(t.ID, name) {
			l.ID, l.Description = t.ID, cmp.Or(t.Gloss, l.Description, t.ID)
		}
	}
	if l.Description = cmp.Or(glossary.Gloss(name), l.Description); l.Description == "" {
		return l, errors.Join(notFound, glossaryErr, hitsErr)
	}
	return l, nil
}

// Propose returns the check to offer for a lesson. If given has a trigger it
// stands alone; otherwise its keys adjust the lesson's check, or a draft.
func Propose(cfg *config.Config, l memory.Lesson, given config.Check) (config.Check, error) {
	table, exists := CheckOf(cfg, l)
	switch {
	case hasTrigger(given):
		table = config.Check{ID: cmp.Or(table.ID, CheckID(l)), Say: cmp.Or(table.Say, l.Gloss())}
	case !exists && check.IsBuiltin(l.ID):
		table = config.Check{ID: l.ID}
	case !exists:
		var drafted bool
		if table, drafted = Draft(l); !drafted {
			return table, ErrNoDraft
		}
	case table.Mode == string(check.Off) || table.Mode == string(check.Watch):
		table.Mode = "" // to enforce it again is to switch it on
	}
	table.Say, table.Mode, table.Timeout = cmp.Or(given.Say, table.Say), cmp.Or(given.Mode, table.Mode), cmp.Or(given.Timeout, table.Timeout)
	for into, values := range map[*config.Strings]config.Strings{
		&table.Command: given.Command, &table.Path: given.Path, &table.Text: given.Text, &table.Reply: given.Reply,
		&table.NeedsRun: given.NeedsRun, &table.NeedsEdit: given.NeedsEdit, &table.Verify: given.Verify, &table.UnlessAsked: given.UnlessAsked,
		&table.Except: append(table.Except, given.Except...),
	} {
		if len(values) > 0 {
			*into = values
		}
	}
	return table, check.Validate(table)
}
