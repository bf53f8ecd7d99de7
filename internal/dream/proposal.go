package dream

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"wireback/internal/config"
	"wireback/internal/enforce"
	"wireback/internal/jsonfile"
	"wireback/internal/memory"
	"wireback/internal/safefile"
	"wireback/internal/workspace"
)

// To decline a proposal is to leave it: it is shown for a while, and not made again for longer.
const (
	shownFor      = 14 * day
	rememberedFor = 180 * day
)

// A Proposal is something that only a person may do.
type Proposal struct {
	Kind    Kind   `json:"kind"`
	Subject string `json:"subject"`
	// File is the lesson's file or the skill's folder. A row of the lessons file has none.
	File  string `json:"file"`
	Skill bool   `json:"skill,omitempty"`
	Why   string `json:"why"`
	// Command is what to run to accept it. A skill has none: its folder is the user's to move.
	Command string    `json:"command,omitempty"`
	Made    time.Time `json:"made"`
}

type proposals []Proposal

func proposalFile(project *workspace.Project) string { return project.Path(Part, "proposals.json") }

func loadProposals(project *workspace.Project) (proposals, error) {
	all, err := jsonfile.Read[proposals](proposalFile(project))
	if err != nil {
		return nil, fmt.Errorf("%w; delete it, and dream will propose afresh", err)
	}
	if all == nil {
		return nil, nil
	}
	return *all, nil
}

func (all proposals) has(kind Kind, subject, file string) bool {
	return slices.ContainsFunc(all, func(p Proposal) bool { return p.Kind == kind && p.Subject == subject && p.File == file })
}

// Proposals lists the recent ones that nobody has acted on. With none it reads one missing file.
func Proposals(project *workspace.Project, now time.Time) ([]Proposal, error) {
	all, err := loadProposals(project)
	return slices.DeleteFunc(all, func(p Proposal) bool { return now.Sub(p.Made) > shownFor || p.isDone(project) }), err
}

func (p Proposal) isDone(project *workspace.Project) bool {
	if p.Skill {
		return !safefile.Exists(p.File)
	}
	l := memory.Lesson{ID: p.Subject}
	if p.File != "" {
		content, err := safefile.ReadText(p.File)
		if err != nil {
			return true
		}
		l, _ = memory.Parse(p.File, content) // A malformed lesson is usable all the same.
	}
	_, hasCheck := enforce.CheckOf(project.Config(), l)
	return l.Retired() || p.Kind == Check && hasCheck
}

func (r *run) offer(f *finding) error {
	all, err := loadProposals(r.project)
	if err != nil {
		return err
	}
	all = slices.DeleteFunc(all, func(p Proposal) bool { return r.Now.Sub(p.Made) > rememberedFor })
	p, err := r.proposal(f)
	switch {
	case err != nil:
		return err
	case f.Kind == Check && f.lesson.hasCheck:
		f.decide(Known, "it has a check already")
	case all.has(p.Kind, p.Subject, p.File):
		f.decide(Known, "it has been proposed before")
	case f.twinLesson != nil && all.has(Retirement, f.twinLesson.name(), f.twinLesson.Path),
		f.twinSkill != nil && all.has(Retirement, f.twinSkill.label(), f.twinSkill.dir):
		f.decide(Known, "its duplicate is proposed for retirement, and one must stay")
	default:
		f.decide(Proposed, "%s", p.Why)
		return jsonfile.Write(proposalFile(r.project), append(all, p))
	}
	return nil
}

func (r *run) proposal(f *finding) (p Proposal, err error) {
	p = Proposal{Kind: f.Kind, Subject: f.Subject, Made: r.Now}
	u := r.known.use
	p.Why = fmt.Sprintf("no use in %d sessions over %d days", len(u.sessions), u.last.Sub(u.first)/day)
	const duplicate = "it duplicates %s (uses: %d against %d)"
	switch {
	case f.Kind == Check:
		p.Why = "a check could hold it"
	case f.twinLesson != nil:
		p.Why = fmt.Sprintf(duplicate, f.twinLesson.name(), f.lesson.uses, f.twinLesson.uses)
	case f.twinSkill != nil:
		p.Why = fmt.Sprintf(duplicate, f.twinSkill.label(), f.skill.uses, f.twinSkill.uses)
	case f.why != "":
		p.Why += fmt.Sprintf("; the model says %q", f.why)
	}
	if f.skill != nil {
		p.File, p.Skill = f.skill.dir, true
		return p, nil
	}
	words := []string{"wireback", "lesson", "retire", f.lesson.name()}
	if f.Kind == Check {
		words = []string{"wireback", "enforce", f.lesson.name()}
		for _, flag := range checkFlags(f.check) {
			words = append(words, flag.name, flag.value)
		}
	}
	for i, word := range words {
		quoted, failure := syntax.Quote(word, syntax.LangBash)
		words[i], err = quoted, errors.Join(err, failure)
	}
	p.File, p.Command = f.lesson.Path, strings.Join(words, " ")
	return p, err
}

type flag struct{ name, value string }

// checkFlags spells a check as `wireback enforce` takes it.
func checkFlags(c config.Check) (flags []flag) {
	for _, key := range []struct {
		name   string
		values config.Strings
	}{
		{"--command", c.Command}, {"--except", c.Except}, {"--path", c.Path}, {"--text", c.Text}, {"--reply", c.Reply},
		{"--needs-run", c.NeedsRun}, {"--needs-edit", c.NeedsEdit},
	} {
		for _, value := range key.values {
			flags = append(flags, flag{key.name, value})
		}
	}
	return flags
}
