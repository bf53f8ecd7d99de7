package learn

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"wireback/internal/episodic"
	"wireback/internal/match"
	"wireback/internal/memory"
	"wireback/internal/queue"
	"wireback/internal/text"
)

// Approval is how a person wants an entry saved. The zero value saves it as it stands.
type Approval struct {
	// Text replaces the entry's wording, and Name the id that would be made from it.
	Text, Name string
	// Global saves it for every project, and Graduate as a standing rule from the start.
	Global, Graduate bool
}

// Approve makes a lesson of a pending entry. The times that it was said count as its observations and hits.
func (l *Learner) Approve(id string, a Approval) (lesson memory.Lesson, err error) {
	_, err = l.answer(id, func(e *queue.Entry, report *Report) error {
		draft := memory.Draft{ID: a.Name, Text: cmp.Or(a.Text, e.Text), Global: a.Global, Graduated: a.Graduate, Observations: e.Sessions()}
		// A lesson may have been written since the entry was queued. An id of its own asks for a second one.
		l.loadLessons(report)
		if result := l.state.match(draft.Text); result.Verdict == match.Same && a.Name == "" && !a.Global {
			twin := l.state.lessons[result.Best]
			return fmt.Errorf("the lesson %s says so already (%q); merge %s into that, or approve it with --id", episodic.ID(twin.ID), twin.Gloss(), id)
		}
		if n := len(e.Sightings); n > 0 {
			draft.Seen, draft.Session = e.Sightings[0].At, e.Sightings[n-1].Session
		}
		changes, err := l.Lessons().Create(draft)
		if err != nil {
			return err
		}
		lesson, l.state.match = changes[0].After, nil
		for _, s := range e.Sightings {
			l.hit(lesson, Kind(s.Signal), occasion{At: s.At, Session: s.Session, Event: s.Event})
		}
		e.Answer(queue.Accepted, lesson.Path)
		return nil
	})
	return lesson, err
}

// Closest returns the lesson that a pending entry is close to or contradicts.
func (l *Learner) Closest(id string) (lesson memory.Lesson, err error) {
	_, err = l.answer(id, func(e *queue.Entry, report *Report) error {
		if e.Lesson == "" {
			return fmt.Errorf("%s is close to no lesson", id)
		}
		l.loadLessons(report)
		lesson, err = memory.Find(slices.Concat(l.state.lessons, l.state.retired), e.Lesson)
		return err
	})
	return lesson, err
}

// Merge counts a pending entry for a lesson that exists, given by id or path. From then on, the
// same words count for that lesson without being asked about.
func (l *Learner) Merge(id, name string) (Report, error) {
	return l.answer(id, func(e *queue.Entry, report *Report) error {
		lesson, err := l.find(name, e, report)
		if err != nil {
			return err
		}
		for i, s := range e.Sightings {
			// An insight given by hand has no event, and needs one for a second try to be harmless.
			event := cmp.Or(s.Event, text.Key(e.ID, s.At.String(), fmt.Sprint(i)))
			o := Outcome{Text: cmp.Or(s.Quote, e.Text), Signal: Kind(s.Signal), Reason: "it was merged in review", At: s.At}
			if err := l.credit(lesson, Signal{Kind: o.Signal, Session: s.Session, Event: event, At: s.At}, &o); err != nil {
				return err
			}
			report.Outcomes = append(report.Outcomes, o)
		}
		e.Answer(queue.Accepted, lesson.Path)
		return nil
	})
}

// Reject closes a pending entry. The same words are not queued again.
func (l *Learner) Reject(id string) error {
	_, err := l.answer(id, func(e *queue.Entry, _ *Report) error {
		e.Answer(queue.Rejected, "")
		return nil
	})
	return err
}

// Forget removes an entry, answered or not, so that its words can be queued afresh.
func (l *Learner) Forget(id string) error {
	var report Report
	return l.update(&report, func() error {
		if err := l.loadQueue(&report); err != nil {
			return err
		}
		l.state.entries = nil
		if !l.state.queue.Remove(id) {
			return unknownEntry(id)
		}
		return nil
	})
}

// Judge records a model's view that a pending entry is new, or the opposite of the named lesson.
// The entry still waits for a person. For "the same", call Merge.
func (l *Learner) Judge(id string, relation queue.Relation, name string) error {
	_, err := l.answer(id, func(e *queue.Entry, report *Report) error {
		var lesson memory.Lesson
		if relation != queue.New {
			var err error
			if lesson, err = l.find(name, e, report); err != nil {
				return err
			}
		}
		e.Relation, e.Lesson, e.Judged = relation, lesson.Path, true
		return nil
	})
	return err
}

// find returns the named lesson or, without a name, the one that the entry is close to.
func (l *Learner) find(name string, e *queue.Entry, report *Report) (memory.Lesson, error) {
	if name = cmp.Or(name, e.Lesson); name == "" {
		return memory.Lesson{}, fmt.Errorf("%s is close to no lesson, so one has to be named", e.ID)
	}
	l.loadLessons(report)
	lesson, err := memory.Find(slices.Concat(l.state.lessons, l.state.retired), name)
	if err == nil && lesson.Retired() {
		err = fmt.Errorf("the lesson %s is retired; approve the entry as a new one instead", lesson.ID)
	}
	return lesson, err
}

func (l *Learner) answer(id string, work func(*queue.Entry, *Report) error) (Report, error) {
	var report Report
	err := l.update(&report, func() error {
		if err := l.loadQueue(&report); err != nil {
			return err
		}
		switch e := l.state.queue.Find(id); {
		case e == nil:
			return unknownEntry(id)
		case e.State != queue.Pending:
			return fmt.Errorf("%s has been %s already", id, e.State)
		default:
			return l.Lessons().Together(func() error { return work(e, &report) })
		}
	})
	return report, err
}

func unknownEntry(id string) error {
	return errors.New("nothing in the queue has the id " + text.Line(id, maxText) + "; `wireback review --list --all` shows them")
}
