package learn

import (
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"wireback/internal/safefile"
	"wireback/internal/transcript"
)

// batchBytes is how much is read before it is applied. It bounds the work that a kill can waste,
// and the lock is not held while reading.
const batchBytes = 128 << 20

const (
	// maxReaders bounds the memory of a run on a machine with many cores.
	maxReaders = 4
	// readAhead is how many transcripts may be read while a batch is being applied.
	readAhead = 256
)

// Transcripts learns from whatever is new in these transcripts, which should be given oldest first.
// One that does not exist yet has nothing new.
func (l *Learner) Transcripts(paths ...string) (Report, error) {
	var report Report
	err := l.read(paths, time.Time{}, &report)
	return report, err
}

// CatchUp learns from one transcript, and then from any other that an earlier run began and did
// not finish, starting none after the deadline.
func (l *Learner) CatchUp(path string, deadline time.Time) (Report, error) {
	var report Report
	err := l.read([]string{path}, time.Time{}, &report)
	others, listErr := l.behind()
	others = slices.DeleteFunc(others, func(other string) bool { return other == path })
	err = errors.Join(err, listErr, l.read(others, deadline, &report))
	return report, err
}

// A batch is the findings of some transcripts, and the cursors to save once they are applied.
type batch struct {
	findings
	cursors []cursor
	bytes   int64
}

func (l *Learner) read(paths []string, deadline time.Time, report *Report) error {
	known, err := l.readStumbles()
	report.problem(err)
	watched := known.watched()

	var b batch
	var failures []error
	for r := range l.readings(paths, deadline) {
		failures = append(failures, r.failure)
		report.problem(r.problem)
		if r.scanner == nil {
			continue
		}
		report.Transcripts, report.Prompts = report.Transcripts+1, report.Prompts+r.prompts
		if r.events == 0 && r.cursor.End == 0 {
			report.Blank = append(report.Blank, r.cursor.Transcript)
		}
		b.signals, b.instructions = append(b.signals, r.signals...), append(b.instructions, r.instructions...)
		b.trips, b.successes = append(b.trips, r.trips...), append(b.successes, r.successes...)
		b.cursors, b.bytes = append(b.cursors, r.to), b.bytes+r.to.End-r.cursor.End
		if b.bytes >= batchBytes {
			failures = append(failures, l.apply(&b, watched, report))
			b = batch{}
		}
	}
	return errors.Join(append(failures, l.apply(&b, watched, report))...)
}

// A reading is the new part of one transcript. It has no scanner if there was none.
type reading struct {
	*scanner
	to               cursor
	failure, problem error
}

// readings reads transcripts ahead, on several cores, and yields them in order.
func (l *Learner) readings(paths []string, deadline time.Time) iter.Seq[reading] {
	return func(yield func(reading) bool) {
		if len(paths) == 1 && deadline.IsZero() {
			yield(l.reading(paths[0])) // A turn's hook starts no second thread.
			return
		}
		readers := make(chan struct{}, min(runtime.GOMAXPROCS(0), maxReaders))
		ahead, stop := make(chan chan reading, readAhead), make(chan struct{})
		defer close(stop)
		go func() {
			defer close(ahead)
			for _, path := range paths {
				if readers <- struct{}{}; !deadline.IsZero() && time.Now().After(deadline) {
					return
				}
				done := make(chan reading, 1)
				select {
				case ahead <- done:
				case <-stop:
					return
				}
				go func() {
					done <- l.guardedReading(path)
					<-readers
				}()
			}
		}()
		for done := range ahead {
			if !yield(<-done) {
				return
			}
		}
	}
}

// guardedReading keeps a panic on another goroutine from ending a hook with status 2, which blocks the user.
func (l *Learner) guardedReading(path string) (r reading) {
	defer func() {
		if cause := recover(); cause != nil {
			r = reading{failure: fmt.Errorf("internal error in reading %s: %v", path, cause)}
		}
	}()
	return l.reading(path)
}

func (l *Learner) reading(path string) reading {
	path, err := filepath.Abs(path)
	if err != nil {
		return reading{failure: err}
	}
	file, err := transcript.Open(path)
	if safefile.Missing(err) {
		return reading{}
	}
	if err != nil {
		return reading{failure: err}
	}
	defer file.Close()
	from, known := l.cursorOf(path)
	if from.End == file.Size() {
		return reading{}
	}
	r := reading{scanner: &scanner{cursor: from}}
	r.to = r.scan(file)
	r.to.print, r.problem = fingerprint(path, r.to.End), file.Err()
	if !known && !r.empty() {
		// Should this run be killed, a cursor at the start tells CatchUp of the transcript.
		r.failure = l.saveCursor(from)
	}
	return r
}

// apply makes the changes that a batch calls for, and only then moves its cursors.
func (l *Learner) apply(b *batch, watched *watchList, report *Report) error {
	b.trips = watched.follow(b.trips, b.successes)
	if !b.empty() {
		if err := l.update(report, func() error { return l.applyLocked(b, report) }); err != nil {
			return err
		}
	}
	for _, c := range b.cursors {
		if err := l.saveCursor(c); err != nil {
			return err
		}
	}
	return nil
}

func (l *Learner) applyLocked(b *batch, report *Report) error {
	byTime := func(a, b Signal) int { return a.At.Compare(b.At) }
	if len(b.instructions) > 0 {
		if err := l.state.repeats.load(); err != nil {
			return err
		}
	}
	slices.SortStableFunc(b.instructions, byTime)
	for _, s := range b.instructions {
		if l.recurs(&s) {
			b.signals = append(b.signals, s)
		}
	}
	if begin := l.begin; begin != nil && len(b.signals)+len(b.trips) > 0 {
		l.begin = nil
		report.problem(begin())
	}
	var failures []error
	slices.SortStableFunc(b.signals, byTime)
	for _, s := range b.signals {
		failures = append(failures, l.place(s, report))
	}
	return errors.Join(append(failures, l.applyTrips(b.trips, report))...)
}
