package learn

import (
	"errors"
	"path/filepath"
	"slices"
	"time"

	"wireback/internal/safefile"
	"wireback/internal/stumble"
	"wireback/internal/transcript"
)

// batchBytes is how much is read before it is applied. It bounds the work that a kill can waste,
// and the lock is not held while reading.
const batchBytes = 128 << 20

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

func (l *Learner) read(paths []string, deadline time.Time, report *Report) error {
	known, err := l.readStumbles()
	report.problem(err)
	watched := known.watched()

	var b batch
	var failures []error
	for _, path := range paths {
		if !deadline.IsZero() && time.Now().After(deadline) {
			break
		}
		failures = append(failures, l.scan(path, &b, &watched, report))
		if b.bytes >= batchBytes {
			failures = append(failures, l.apply(&b, report))
			b = batch{}
		}
	}
	return errors.Join(append(failures, l.apply(&b, report))...)
}

func (l *Learner) scan(path string, b *batch, watched *[]stumble.Stumble, report *Report) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	file, err := transcript.Open(path)
	if safefile.Missing(err) {
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	from, known := l.cursorOf(path)
	if from.End == file.Size() {
		return nil
	}
	s := scanner{batch: b, watched: watched, cursor: from}
	to := s.scan(file)
	report.problem(file.Err())
	report.Transcripts, report.Prompts = report.Transcripts+1, report.Prompts+s.prompts
	b.cursors, b.bytes = append(b.cursors, to), b.bytes+to.End-from.End
	if !known && !b.empty() {
		// Should this run be killed, a cursor at the start tells CatchUp of the transcript.
		return l.saveCursor(from)
	}
	return nil
}

// apply makes the changes that a batch calls for, and only then moves its cursors.
func (l *Learner) apply(b *batch, report *Report) error {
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
