package dream

import (
	"cmp"
	"fmt"
	"strings"

	"wireback/internal/config"
	"wireback/internal/enforce"
	"wireback/internal/journal"
	"wireback/internal/memory"
	"wireback/internal/queue"
)

// A finding is an item with its names looked up. Fields that its kind does not use are empty.
type finding struct {
	Outcome
	turn     *turn
	question *question
	// lesson or skill is what it is about, and twin the one that it is said to duplicate.
	lesson, twinLesson *lesson
	skill, twinSkill   *skill

	quote, evidence, rule, why string
	objects, lasting           bool
	verdict                    string
	check                      config.Check
}

// propose takes in the answers' items and the unused skills, and gives out findings about things that exist.
func (r *run) propose(record *journal.Record) error {
	if len(r.answered) == 0 {
		return nil
	}
	for _, p := range r.answered {
		for _, it := range p.answer {
			r.findings = append(r.findings, p.lookUp(it))
		}
	}
	// That a skill is never used takes no judgement, and so no model.
	proposals, err := loadProposals(r.project)
	for _, s := range r.known.skills {
		if s.unused && !proposals.has(Retirement, s.label(), s.dir) {
			r.findings = append(r.findings, &finding{Outcome: Outcome{Kind: Retirement, Subject: s.label()}, skill: s})
		}
	}
	record.In, record.Out = len(r.findings), len(r.standing())
	return err
}

// standing returns the findings that nothing has been decided about.
func (r *run) standing() (open []*finding) {
	for _, f := range r.findings {
		if f.Result == "" {
			open = append(open, f)
		}
	}
	return open
}

func (f *finding) decide(result Result, format string, args ...any) {
	if f.Result == "" {
		f.Result, f.Detail = result, fmt.Sprintf(format, args...)
	}
}

// lookUp resolves an item against what this call was sent, and nothing else.
func (p *parcel) lookUp(it item) *finding {
	lessonName, skillName, twinName := it.word("lesson", maxName), it.word("skill", maxName), it.word("duplicate_of", maxName)
	f := &finding{
		Outcome: Outcome{Kind: it.kind, Subject: cmp.Or(lessonName, skillName)},
		lesson:  p.lesson(lessonName), quote: it.word("quote", maxUser),
	}
	require := func(found bool, what, name string) {
		if !found {
			f.decide(Refused, "it names no %s that was sent (%q)", what, name)
		}
	}
	switch it.kind {
	case Correction, Broken:
		name := it.word("turn", maxName)
		f.turn = named(p.turns, turnName, name)
		require(f.turn != nil, "turn", name)
		require(f.lesson != nil || it.kind == Correction && lessonName == "", "lesson", lessonName)
		f.rule, f.evidence = it.word("rule", maxSentence), it.word("evidence", maxUser)
		f.objects = !strings.EqualFold(it.word("kind", maxName), "rule")
		f.lasting = it.Get("lasting").Bool()
	case Verdict:
		name := it.word("question", maxName)
		f.question, f.verdict = named(p.questions, questionName, name), strings.ToLower(it.word("verdict", maxName))
		require(f.question != nil, "question", name)
		require(f.lesson != nil || f.verdict == string(queue.New), "lesson", lessonName)
	case Check:
		require(f.lesson != nil, "lesson", lessonName)
		if f.lesson != nil {
			f.check = it.check(f.lesson)
		}
	case Retirement:
		f.why = it.word("why", maxSentence)
		if lessonName != "" {
			f.twinLesson = p.lesson(twinName)
			require(f.lesson != nil, "lesson", lessonName)
			require(f.twinLesson != nil || twinName == "", "lesson", twinName)
		} else {
			f.skill, f.twinSkill = p.skill(skillName), p.skill(twinName)
			require(f.skill != nil, "skill", skillName)
			require(f.twinSkill != nil || twinName == "", "skill", twinName)
		}
	}
	return f
}

func (p *parcel) lesson(name string) *lesson {
	return first(p.lessons, func(l *lesson) bool { return name != "" && memory.SameID(l.name(), name) })
}

func (p *parcel) skill(name string) *skill {
	return first(p.skills, func(s *skill) bool { return s.label() == name })
}

// check reads only the keys that run nothing: no `verify` of a model's is ever put before a person.
func (i item) check(l *lesson) config.Check {
	values := func(key string) (list config.Strings) {
		for _, value := range i.Get(key).Array() {
			if value.Str != "" {
				list = append(list, value.Str)
			}
		}
		return list
	}
	return config.Check{
		ID: enforce.CheckID(l.Lesson), Say: l.Gloss(),
		Command: values("command"), Except: values("except"), Path: values("path"), Text: values("text"), Reply: values("reply"),
		NeedsRun: values("needs_run"), NeedsEdit: values("needs_edit"),
	}
}
