package learn

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"wireback/internal/episodic"
	"wireback/internal/match"
	"wireback/internal/memory"
	"wireback/internal/queue"
	"wireback/internal/text"
)

// place masks a signal and sends it to its lesson or to the queue. A signal that fails is not marked as
// seen, so the next run tries it again.
func (l *Learner) place(s Signal, report *Report) error {
	if err := l.state.seen.load(); err != nil {
		return err
	}
	if s = s.masked(l.mask); s.Event != "" && l.seen(s.Event, s.Gist) {
		return nil
	}
	if s.At.IsZero() {
		s.At = l.now
	}
	o := Outcome{Text: s.Text, Signal: s.Kind, Action: New, Shortlist: []string{}, At: s.At}
	if err := l.route(s, &o, report); err != nil {
		return err
	}
	if s.Event != "" {
		l.markSeen(s.Event, s.Gist)
	}
	report.Outcomes = append(report.Outcomes, o)
	return nil
}

func (l *Learner) route(s Signal, o *Outcome, report *Report) error {
	if s.Bare {
		o.Reason = "it names nothing to learn, so it is not kept"
		return nil
	}
	l.loadLessons(report)
	if s.Lesson != "" {
		lesson, err := memory.Find(l.state.lessons, s.Lesson)
		if err != nil {
			return err
		}
		o.Reason = "it was judged to say the same"
		return l.credit(lesson, s, o)
	}

	result := l.state.match(s.Gist)
	o.Reason = result.Reason
	for _, i := range result.Shortlist {
		o.Shortlist = append(o.Shortlist, l.state.lessons[i].Path)
	}
	if result.Verdict == match.Same {
		return l.credit(l.state.lessons[result.Best], s, o)
	}
	relation := queue.New
	if result.Verdict != match.Unrelated {
		o.Action, o.File, relation = Review, l.state.lessons[result.Best].Path, queue.Unsure
	}
	if result.Verdict == match.Opposite {
		relation = queue.Opposite
	}
	return l.enqueue(s, relation, o, report)
}

// credit counts a signal for a lesson: one observation a session, and a hit each time.
func (l *Learner) credit(lesson memory.Lesson, s Signal, o *Outcome) error {
	o.Action, o.File = Reinforce, lesson.Path
	change, err := l.Lessons().Reinforce(lesson.Path, memory.Observation{Session: s.Session, Event: s.Event, Seen: s.At})
	switch {
	case err == nil:
		o.Edits, o.Graduated = change.Edits, change.Graduated
	case memory.Declined(err):
		o.Reason = err.Error()
	default:
		return err
	}
	if err == nil || errors.Is(err, memory.ErrCounted) {
		l.hit(lesson, s.Kind, occasion{At: s.At, Session: s.Session, Event: s.Event})
	}
	return nil
}

func (l *Learner) hit(lesson memory.Lesson, kind Kind, at occasion) {
	if !kind.isHit() {
		return
	}
	evidence := "the user corrected this"
	if kind == Repeat {
		evidence = "the user had to ask for this again"
	}
	l.state.hits = append(l.state.hits, episodic.Hit{
		ID: lesson.ID, Gloss: lesson.Gloss(), Evidence: evidence, Time: at.At, Session: at.Session, Event: at.Event,
	})
}

// enqueue gathers a signal on the entry that says the same, or gives it one, unless a person has
// answered those words before.
func (l *Learner) enqueue(s Signal, relation queue.Relation, o *Outcome, report *Report) error {
	if err := l.loadQueue(report); err != nil {
		return err
	}
	e := l.entryFor(s)
	switch e.State {
	case queue.Rejected:
		o.Reason = "it was rejected in review, so it is not kept"
		return nil
	case queue.Accepted:
		// The lesson may have been undone, retired or turned round since.
		i := slices.IndexFunc(l.state.lessons, func(lesson memory.Lesson) bool { return lesson.Path == e.Lesson })
		if i >= 0 && (relation != queue.Opposite || o.File != e.Lesson) {
			o.Reason = "these words were accepted for this lesson in review"
			return l.credit(l.state.lessons[i], s, o)
		}
		e.State = queue.Pending
	case queue.Pending:
	}

	if clearer(s, e) {
		e.Text = s.wording()
	}
	e.Directive, e.Stated = e.Directive || s.Directive, e.Stated || s.Stated
	e.Noted = l.state.clock.latest
	if !e.Judged {
		e.Relation, e.Lesson, e.Shortlist = relation, o.File, o.Shortlist
	}
	if l.state.written == nil {
		l.state.written = remembering(readWritten(l.project.Worktree, l.project.Claude).saying)
	}
	if e.Written = l.state.written(e.Text); e.Written != nil {
		o.Reason = fmt.Sprintf("%s:%d says so already, and it is not holding", l.project.Tilde(e.Written.File), e.Written.Line)
	}
	for _, before := range s.earlier {
		e.See(queue.Sighting{At: before.At, Signal: string(Repeat), Session: before.Session, Event: before.Event})
	}
	e.See(queue.Sighting{At: s.At, Signal: string(s.Kind), Session: s.Session, Event: s.Event, Quote: text.Cap(s.Text, maxQuote)})
	o.Queued, o.Entry = e.ID, e
	return nil
}

// clearer reports whether a signal words the lesson better than the entry does: an order beats a
// complaint, a stated rule beats both, and the shortest repeat has least of one task in it.
func clearer(s Signal, e *queue.Entry) bool {
	if e.Stated || s.Stated {
		return !e.Stated
	}
	return s.Directive && !e.Directive || s.topic != "" && s.topic == e.Topic && len(s.wording()) < len(e.Text)
}

// An entryIndex finds the entry of the queue on which a signal gathers.
type entryIndex struct {
	index   *match.Index
	entries []*queue.Entry // by position in the index
	// byWords and byTopic spare a match for what has been placed before.
	byWords, byTopic map[string]*queue.Entry
}

func (x *entryIndex) add(e *queue.Entry) {
	x.index.Add(match.Doc{Summary: e.Text})
	x.entries, x.byWords[folded(e.Text)] = append(x.entries, e), e
	if e.Topic != "" {
		x.byTopic[e.Topic] = e
	}
}

// folded is the same for sentences that differ only in case and in the final mark.
func folded(sentence string) string {
	return strings.ToLower(strings.TrimRight(text.Cap(sentence, maxText), ".!。！ "))
}

// entryFor returns the entry that says the same as a signal, adding one to the queue if there is none.
func (l *Learner) entryFor(s Signal) *queue.Entry {
	q := l.state.queue
	if l.state.entries == nil {
		l.state.entries = &entryIndex{index: match.New(nil), byWords: map[string]*queue.Entry{}, byTopic: map[string]*queue.Entry{}}
		for _, e := range q.Entries {
			l.state.entries.add(e)
		}
	}
	x, words := l.state.entries, folded(s.Gist)
	e := cmp.Or(x.byTopic[s.topic], x.byWords[words])
	if e == nil {
		if result := x.index.Match(s.Gist); result.Verdict == match.Same {
			e = x.entries[result.Best]
		} else {
			e = q.Add(s.wording())
			x.add(e)
		}
		x.byWords[words] = e
	}
	if e.Topic == "" && s.topic != "" {
		e.Topic, x.byTopic[s.topic] = s.topic, e
	}
	return e
}
