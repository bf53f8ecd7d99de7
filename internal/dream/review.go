package dream

import (
	"slices"

	"wireback/internal/check"
	"wireback/internal/journal"
	"wireback/internal/queue"
	"wireback/internal/text"
)

const same = "same"

// review takes in findings, and gives out those that the user's words and the agent's deeds bear out.
func (r *run) review(record *journal.Record) error {
	for _, f := range r.standing() {
		record.In++
		switch f.Kind {
		case Correction:
			f.reviewCorrection()
		case Broken:
			f.reviewQuote(f.turn.User)
			if !f.turn.shows(f.evidence) {
				f.decide(Refused, "the agent never did or said what it gives as evidence")
			}
		case Verdict:
			f.reviewVerdict()
		case Check:
			f.reviewCheck()
		case Retirement:
			f.reviewRetirement()
		}
	}
	record.Out = len(r.standing())
	return nil
}

// reviewQuote replaces the model's copy with the user's own sentence.
func (f *finding) reviewQuote(typed string) {
	var found bool
	if f.quote, found = quoted(typed, f.quote); !found {
		f.decide(Refused, "the user never typed the words that it quotes, or they are too few to tell")
	}
}

func (f *finding) reviewCorrection() {
	f.reviewQuote(f.turn.User)
	if f.lesson != nil && (f.lesson.opposes(f.quote) || f.lesson.opposes(f.rule)) {
		// It goes to a person, in the user's words.
		f.lesson, f.Subject, f.rule, f.lasting = nil, "", "", true
	}
	f.objects = f.objects && !f.turn.First // The agent had done nothing yet.
}

func (f *finding) reviewVerdict() {
	f.reviewQuote(f.question.words)
	switch {
	case f.verdict == string(queue.New):
		f.lesson, f.Subject = nil, ""
	case f.verdict != same && f.verdict != string(queue.Opposite):
		f.decide(Refused, "%q is no verdict", f.verdict)
	case !slices.Contains(f.question.candidates, f.lesson):
		f.decide(Refused, "that lesson was not among the candidates")
	case f.lesson.opposes(f.question.entry.Text):
		f.verdict = string(queue.Opposite)
	}
}

func (f *finding) reviewCheck() {
	if err := check.Validate(f.check); err != nil {
		f.decide(Refused, "the check is not valid: %s", text.Line(err.Error(), maxSentence))
	}
	for _, flag := range checkFlags(f.check) {
		// The command that a person is shown must be the one that they run.
		if text.Line(flag.value, maxSentence) != flag.value {
			f.decide(Refused, "the check's %s cannot be shown as it is", flag.name)
		}
	}
}

// reviewRetirement lets real use overrule the model: of two duplicates, the less used goes.
func (f *finding) reviewRetirement() {
	if f.twinLesson != nil && (f.lesson.counted && !f.twinLesson.counted || f.lesson.uses > f.twinLesson.uses && !f.twinLesson.counted) {
		f.lesson, f.twinLesson, f.Subject = f.twinLesson, f.lesson, f.twinLesson.name()
	}
	if f.twinSkill != nil && f.skill.uses > f.twinSkill.uses {
		f.skill, f.twinSkill, f.Subject = f.twinSkill, f.skill, f.twinSkill.label()
	}
	switch {
	case f.lesson == f.twinLesson && f.skill == f.twinSkill:
		f.decide(Refused, "it is no duplicate of itself")
	case f.lesson != nil && f.lesson.Path == "":
		f.decide(Refused, "it is a row of the lessons file, which Wireback does not change")
	case f.twinLesson != nil && f.lesson.opposes(f.twinLesson.Summary()):
		f.decide(Refused, "it says the opposite of %s", f.twinLesson.name())
	case f.twinLesson != nil && f.lesson.global && !f.twinLesson.global, f.twinSkill != nil && f.skill.global && !f.twinSkill.global:
		f.decide(Refused, "other projects need it, and do not have its duplicate")
	case f.twinLesson != nil, f.twinSkill != nil:
	case f.lesson != nil && !f.lesson.unused, f.skill != nil && !f.skill.unused:
		f.decide(Refused, "the transcripts do not show that it is unused")
	}
}
