// Package learn turns what the user keeps saying into lessons.
//
// [Learner.Transcripts] finds the signals in what is new in some transcripts, and [Learner.Learn]
// takes signals found elsewhere. Each is matched against the lessons: it strengthens the one that
// surely says the same, or else goes to the queue, where a person answers it (answer.go).
//
// A run may be killed at any moment, and many may run at once. Writers hold one lock per project;
// every effect is keyed by the event that caused it, so it can be repeated without harm; and the
// marks that say "done" (the ledger of seen events, then the cursor) are written last.
package learn

import (
	"errors"
	"path/filepath"
	"time"

	"wireback/internal/episodic"
	"wireback/internal/match"
	"wireback/internal/memory"
	"wireback/internal/queue"
	"wireback/internal/safefile"
	"wireback/internal/text"
	"wireback/internal/workspace"
)

// Options change how a Learner works. The zero value is the usual way.
type Options struct {
	// DryRun writes nothing at all. Calls build on one another as if they had written.
	DryRun bool
	// Memory replaces the project's folders of lessons.
	Memory []string
	// Now is the time of the run, if not the present.
	Now time.Time
	// Session stands in for the session of records that name none. The default is the name of their file.
	Session string
	// Begin is called before a run over transcripts first changes a lesson, the queue or the hits.
	Begin func() error
}

// A Learner works on one project. It is not safe for concurrent use, but any number of them may share a project.
type Learner struct {
	project *workspace.Project
	dir     string
	dryRun  bool
	now     time.Time
	folders []string
	begin   func() error
	session string
	// mask makes a sentence fit to be stored and shown.
	mask func(string) string

	store *memory.Store
	state *state
}

// state is what one update has read and changed. Its parts are loaded when they are first needed,
// since most turns need one of them at most.
type state struct {
	clock         clock
	seen, repeats ledger
	topics        map[string]*topicRecord
	stumbles      *stumbleFile
	hits          []episodic.Hit

	queue   *queue.Queue
	entries *entryIndex
	written func(sentence string) *queue.Written

	lessons []memory.Lesson // those in use, by position in a result of match
	retired []memory.Lesson
	match   func(sentence string) match.Result
}

// Report says what a run did or, in a dry run, would do.
type Report struct {
	Transcripts, Prompts int
	Outcomes             []Outcome
	// Hits are those that were added, and Cleared the ids of the stumbles that a success has ended.
	Hits    []episodic.Hit
	Cleared []string
	// Blank are the files in which no conversation was found.
	Blank []string
	// Problems are files that had to be passed over. The rest of the work was done.
	Problems []error
}

func (r *Report) problem(err error) {
	for _, known := range r.Problems {
		if err != nil && known.Error() == err.Error() {
			return
		}
	}
	if err != nil {
		r.Problems = append(r.Problems, err)
	}
}

// Counts sums a report up for the journal.
func (r *Report) Counts() map[string]int {
	counts := map[string]int{}
	for _, o := range r.Outcomes {
		counts["signals"]++
		counts[string(o.Signal)+"s"]++
		if len(o.Edits) > 0 {
			counts["reinforced"]++
		}
		if o.Queued != "" {
			counts["queued"]++
		}
		if o.Graduated {
			counts["graduated"]++
		}
	}
	if len(r.Hits) > 0 {
		counts["hits"] = len(r.Hits)
	}
	return counts
}

// Effects counts the changes of a run: observations, additions to the queue, and hits.
func (r *Report) Effects() int {
	counts := r.Counts()
	return counts["reinforced"] + counts["queued"] + counts["hits"]
}

// Open prepares to learn for a project. It reads and writes nothing.
func Open(project *workspace.Project, options Options) *Learner {
	if options.Now.IsZero() {
		options.Now = time.Now()
	}
	return &Learner{
		project: project, dir: project.Path("learn"),
		dryRun: options.DryRun, folders: options.Memory, now: options.Now, begin: options.Begin, session: options.Session,
		mask: remembering(func(sentence string) string { return text.Line(sentence, maxInsight) }),
	}
}

// Learn places signals that were found by other means than reading a transcript here.
func (l *Learner) Learn(signals ...Signal) (Report, error) {
	var report Report
	err := l.update(&report, func() error {
		var failures []error
		for _, s := range signals {
			failures = append(failures, l.place(s, &report))
		}
		return errors.Join(failures...)
	})
	return report, err
}

// Expire drops the quotes and hashes whose time is up.
func (l *Learner) Expire() error {
	if l.dryRun || !safefile.Exists(l.dir) {
		return nil
	}
	var report Report
	return l.update(&report, func() error {
		var err error
		if safefile.Exists(queue.File(l.project)) {
			err = l.loadQueue(&report)
		}
		return errors.Join(err, l.state.repeats.expire(l.state.clock.earliest.Add(-repeatLife)))
	})
}

// update runs work as the project's only learner, and then saves what it changed, even beside an error.
func (l *Learner) update(report *Report, work func() error) error {
	if !l.dryRun {
		if err := l.project.Prepare(); err != nil {
			return err
		}
		unlock, err := safefile.Lock(filepath.Join(l.dir, "lock"))
		if err != nil {
			return err
		}
		defer unlock()
		defer func() { l.state = nil }()
	}
	if l.state == nil {
		clock, err := l.readClock()
		if err != nil {
			return err
		}
		l.state = &state{
			clock: clock, topics: map[string]*topicRecord{},
			seen: ledger{path: filepath.Join(l.dir, "seen")}, repeats: ledger{path: filepath.Join(l.dir, "repeats")},
		}
	}
	return errors.Join(work(), l.save(report))
}

func (l *Learner) save(report *Report) error {
	s := l.state
	if len(s.hits) > 0 {
		fresh, err := episodic.Hits(l.project).Unrecorded(s.hits)
		if err == nil && !l.dryRun {
			_, err = episodic.Hits(l.project).Record(fresh...)
		}
		if err != nil {
			return err
		}
		report.Hits, s.hits = append(report.Hits, fresh...), nil
	}
	if l.dryRun {
		return nil
	}
	if s.queue != nil {
		if err := s.queue.Save(queue.File(l.project)); err != nil {
			return err
		}
	}
	if s.stumbles != nil {
		if err := s.stumbles.save(s.clock.earliest); err != nil {
			return err
		}
	}
	if err := s.repeats.save(); err != nil {
		return err
	}
	return s.seen.save()
}

func (l *Learner) loadQueue(report *Report) error {
	if l.state.queue != nil {
		return nil
	}
	q, err := queue.Load(queue.File(l.project), l.state.clock.earliest)
	if q == nil {
		return err
	}
	l.state.queue = q
	report.problem(err)
	return nil
}

// Lessons is the store through which the learner changes lessons.
func (l *Learner) Lessons() *memory.Store {
	if l.store == nil {
		l.store = memory.Open(l.project)
		l.store.DryRun, l.store.Now = l.dryRun, func() time.Time { return l.now }
		if l.folders != nil {
			l.store.Dirs = l.folders
		}
	}
	return l.store
}

func (l *Learner) loadLessons(report *Report) {
	s := l.state
	if s.match != nil {
		return
	}
	all, err := l.Lessons().Load()
	report.problem(l.project.Config().Err())
	report.problem(err)
	s.lessons, s.retired = nil, nil
	for _, lesson := range all {
		if lesson.Retired() {
			s.retired = append(s.retired, lesson)
		} else {
			s.lessons = append(s.lessons, lesson)
		}
	}
	s.match = remembering(match.New(match.Lessons(s.lessons)).Match)
}
