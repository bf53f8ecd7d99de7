package dream

import (
	"errors"
	"slices"

	"wireback/internal/episodic"
	"wireback/internal/journal"
	"wireback/internal/learn"
	"wireback/internal/memory"
	"wireback/internal/queue"
)

// apply takes in the findings that passed review, and gives out those that changed something.
func (r *run) apply(record *journal.Record) error {
	passed := r.standing()
	if record.In = len(passed); record.In == 0 {
		return nil
	}
	// Corrections go first: what the user objected to is not counted again as a broken lesson.
	slices.SortStableFunc(passed, func(a, b *finding) int { return a.Kind.order() - b.Kind.order() })
	learner := learn.Open(r.project, learn.Options{Now: r.Now})
	var failures error
	for _, f := range passed {
		var err error
		switch f.Kind {
		case Verdict:
			err = r.settle(f, learner)
		case Correction:
			err = r.count(f, learner)
		case Broken:
			err = r.score(f)
		case Check, Retirement:
			err = r.offer(f)
		}
		if err != nil {
			f.Result, f.Detail = Unapplied, err.Error()
		} else if f.Result != Known {
			record.Out++
		}
		failures = errors.Join(failures, err)
	}
	if failures != nil {
		r.reportFindings()
	}
	return failures
}

// pending reads the queue afresh, since hooks and people go on while the model thinks.
func (r *run) pending() ([]*queue.Entry, error) {
	q, err := queue.Load(queue.File(r.project), r.Now)
	if q == nil {
		return nil, err
	}
	return q.Pending(), nil // Capture has reported any unreadable line.
}

func (r *run) settle(f *finding, learner *learn.Learner) error {
	id := f.question.entry.ID
	pending, err := r.pending()
	if err != nil {
		return err
	}
	if first(pending, func(e *queue.Entry) bool { return e.ID == id && !e.Judged }) == nil {
		f.decide(Known, "entry %s has been answered already", id)
		return nil
	}
	switch f.verdict {
	case same:
		report, err := learner.Merge(id, f.lesson.Path)
		f.decide(Settled, "entry %s says the same%s", id, growth(report))
		return err
	case string(queue.Opposite):
		f.decide(Settled, "entry %s says the opposite, and waits for you", id)
		return learner.Judge(id, queue.Opposite, f.lesson.Path)
	default:
		f.decide(Settled, "entry %s is a new lesson", id)
		return learner.Judge(id, queue.New, "")
	}
}

// count hands a correction to package learn, unless reinforce has counted the same words.
func (r *run) count(f *finding, learner *learn.Learner) error {
	t := f.turn
	signal := learn.Signal{Kind: learn.Rule, Text: f.quote, Gist: f.rule, Directive: f.rule != "", Stated: f.lasting, Session: t.Session, Event: t.Event, At: t.At}
	if f.objects {
		signal.Kind = learn.Correction
	}
	replaced, cues, err := r.priorClaim(f)
	if err != nil || f.Result != "" {
		return err
	}
	if f.lesson != nil && f.lesson.Path == "" {
		return r.countInGlossary(f)
	}
	if f.lesson != nil {
		signal.Lesson = f.lesson.Path
	}
	report, err := learner.Learn(signal)
	if err != nil {
		return err
	}
	if len(report.Outcomes) == 0 {
		f.decide(Known, "it has been counted already")
		return nil
	}
	o := report.Outcomes[0]
	f.describe(o, report, r.known)
	if replaced != nil && replaced.ID != o.Queued {
		if err := learner.Forget(replaced.ID); err != nil {
			return err
		}
	}
	if len(cues) > 0 {
		_, err = learner.Learn(cues...)
	}
	return err
}

// priorClaim finds what reinforce has made of the same words, and decides that
// the finding is known unless that is nothing, or a one-off that nobody would
// see. It returns that one-off, and the signals that keep a reinforce that has
// yet to read the turn from counting them again.
func (r *run) priorClaim(f *finding) (oneOff *queue.Entry, cues []learn.Signal, err error) {
	pending, err := r.pending()
	if err != nil {
		return nil, nil, err
	}
	oneOff = first(pending, func(e *queue.Entry) bool {
		return slices.ContainsFunc(e.Sightings, func(s queue.Sighting) bool { return s.Event == f.turn.Event && overlaps(s.Quote, f.quote) })
	})
	if oneOff != nil {
		if len(oneOff.Sightings) > 1 || oneOff.Relation != queue.New || oneOff.Due() && f.lesson == nil {
			f.decide(Known, "it waits in the queue already, as %s", oneOff.ID)
		}
		return oneOff, nil, nil
	}
	for _, c := range f.turn.Cues {
		if !overlaps(c.Gist, f.quote) {
			continue
		}
		// A bare signal has no effect but to be marked as seen.
		mark := learn.Signal{Kind: learn.Correction, Text: c.Gist, Bare: true, Session: f.turn.Session, Event: f.turn.Event}
		trial, err := learn.Open(r.project, learn.Options{DryRun: true, Now: r.Now}).Learn(mark)
		if err != nil {
			return nil, nil, err
		}
		if len(trial.Outcomes) == 0 {
			f.decide(Known, "reinforce has counted it already")
		} else if !c.Instruction {
			cues = append(cues, mark)
		}
	}
	return nil, cues, nil
}

func (f *finding) describe(o learn.Outcome, report learn.Report, k *knowledge) {
	if l := k.lessonAt(o.File); l != nil && o.Action == learn.Reinforce {
		f.Subject = l.name()
	}
	switch {
	case o.Queued != "" && o.Entry.Due():
		f.Subject = o.Queued
		f.decide(Queued, "%s", o.Entry.Text)
	case o.Queued != "":
		f.Subject = o.Queued
		f.decide(Noted, "%s", o.Entry.Text)
	case len(o.Edits) > 0:
		f.decide(Reinforced, "the user said it again%s", growth(report))
	case len(report.Hits) > 0:
		f.decide(Hit, "the user corrected this")
	default:
		f.decide(Known, "%s", o.Reason)
	}
}

// growth says how a lesson changed, as the end of a sentence.
func growth(report learn.Report) (said string) {
	for _, o := range report.Outcomes {
		if i := slices.IndexFunc(o.Edits, func(e memory.Edit) bool { return e.Key == "observations" }); i >= 0 {
			said = "; now " + o.Edits[i].To + " observations"
		}
	}
	if slices.ContainsFunc(report.Outcomes, func(o learn.Outcome) bool { return o.Graduated }) {
		said += ", and it graduated"
	}
	return said
}

// countInGlossary counts a correction for a row of the lessons file, which has hits and no observations.
func (r *run) countInGlossary(f *finding) error {
	if !f.objects {
		f.decide(Known, "the lessons file says so already")
		return nil
	}
	return r.hit(f, "the user corrected this")
}

// score counts a broken lesson. The agent's deed, a check's finding and the
// user's complaint are one mistake under three names, so a session that has a
// hit of the lesson gets no other from here.
func (r *run) score(f *finding) error {
	if f.lesson.counted {
		f.decide(Known, "its check counts that")
		return nil
	}
	tallies, err := episodic.Hits(r.project).Read(f.turn.At.Add(-day), f.turn.At.Add(day))
	if err != nil {
		return err
	}
	inSession := func(e episodic.Evidence) bool { return e.Session == episodic.SessionTag(f.turn.Session) }
	if slices.ContainsFunc(tallies, func(t episodic.Tally) bool {
		return memory.SameID(t.ID, f.lesson.name()) && slices.ContainsFunc(t.Evidence, inSession)
	}) {
		f.decide(Known, "this session has a hit for it already")
		return nil
	}
	return r.hit(f, "a model judged that this broke it: "+f.evidence)
}

func (r *run) hit(f *finding, evidence string) error {
	added, err := episodic.Hits(r.project).Record(episodic.Hit{
		ID: f.lesson.ID, Gloss: f.lesson.Gloss(), Evidence: evidence, Time: f.turn.At, Session: f.turn.Session, Event: f.turn.Event,
	})
	if added == 0 {
		f.decide(Known, "it has been counted already")
	}
	f.decide(Hit, "%s", evidence)
	return err
}
