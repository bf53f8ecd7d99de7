package learn

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"wireback/internal/safefile"
	"wireback/internal/transcript"
)

const (
	// batchBytes is how much is read before it is applied. It bounds the work that a kill can waste,
	// and the lock is not held while reading.
	batchBytes = 128 << 20
	// partBytes is how much of one transcript is read at a time, so that its size does not matter.
	partBytes = 32 << 20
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
	l.session = "" // It stands for this transcript only.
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
	failed := map[string]bool{}
	l.readAll(paths, deadline, func(r reading) {
		failures = append(failures, r.failure)
		report.problem(r.problem)
		if r.scanner == nil {
			return
		}
		if report.Prompts += r.prompts; !r.more {
			report.Transcripts++
		}
		if r.events == 0 && r.cursor.End == 0 && !r.more {
			report.Blank = append(report.Blank, r.cursor.Transcript)
		}
		b.signals, b.instructions = append(b.signals, r.signals...), append(b.instructions, r.instructions...)
		b.trips, b.successes = append(b.trips, r.trips...), append(b.successes, r.successes...)
		// A later part must not move a cursor past one whose batch failed.
		if !failed[r.to.Transcript] {
			b.cursors = append(b.cursors, r.to)
		}
		if b.bytes += r.to.End - r.cursor.End; b.bytes >= batchBytes {
			err := l.apply(&b, watched, report)
			failed[r.to.Transcript] = failed[r.to.Transcript] || err != nil
			b, failures = batch{}, append(failures, err)
		}
	})
	return errors.Join(append(failures, l.apply(&b, watched, report))...)
}

// A reading is a new part of one transcript, or else has no scanner and says what went wrong.
type reading struct {
	*scanner
	to               cursor
	more             bool
	failure, problem error
}

// readAll reads transcripts ahead, on several cores, and visits their parts in order. It starts
// none after the deadline, if there is one.
func (l *Learner) readAll(paths []string, deadline time.Time, visit func(reading)) {
	if len(paths) == 1 && deadline.IsZero() && fitsOneBatch(paths[0]) {
		l.readParts(paths[0], visit) // A turn's hook starts no second thread.
		return
	}
	readers := make(chan struct{}, min(runtime.GOMAXPROCS(0), maxReaders))
	ahead := make(chan chan reading, readAhead)
	go func() {
		defer close(ahead)
		for _, path := range paths {
			if readers <- struct{}{}; !deadline.IsZero() && time.Now().After(deadline) {
				return
			}
			parts := make(chan reading, batchBytes/partBytes)
			ahead <- parts
			go func() {
				defer func() {
					// On this goroutine, a panic would end a hook with status 2, which blocks the user.
					if cause := recover(); cause != nil {
						parts <- reading{failure: fmt.Errorf("internal error in reading %s: %v", path, cause)}
					}
					close(parts)
					<-readers
				}()
				l.readParts(path, func(r reading) { parts <- r })
			}()
		}
	}()
	for parts := range ahead {
		for r := range parts {
			visit(r)
		}
	}
}

func fitsOneBatch(path string) bool {
	info, err := os.Stat(path)
	return err != nil || info.Size() <= batchBytes
}

func (l *Learner) readParts(path string, visit func(reading)) {
	path, err := filepath.Abs(path)
	var file *transcript.File
	if err == nil {
		file, err = transcript.Open(path)
	}
	if err != nil {
		if !safefile.Missing(err) {
			visit(reading{failure: err})
		}
		return
	}
	defer file.Close()
	from, known := l.cursorOf(path)
	for more := from.End != file.Size(); more; {
		r := reading{scanner: &scanner{cursor: from, session: l.session}}
		r.to, r.more = r.scan(file, partBytes)
		r.to.print, r.problem = fingerprint(path, r.to.End), file.Err()
		if !known && !r.empty() {
			// Should this run be killed, a cursor tells CatchUp of the transcript.
			known, r.failure = true, l.saveCursor(from)
		}
		from, more = r.to, r.more
		visit(r)
	}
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
