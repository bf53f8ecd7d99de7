package job

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/gofrs/flock"

	"wireback/internal/journal"
	"wireback/internal/jsonfile"
	"wireback/internal/safefile"
	"wireback/internal/text"
)

const (
	runLock  = "run.lock"
	waitLock = "wait.lock"
	// probePatience outlasts a status, which holds the run lock for a moment.
	probePatience = 300 * time.Millisecond
	// endingTime is a generous bound on ending a command and checking files.
	endingTime = 10 * time.Minute
)

// RunOptions say how a run came about.
type RunOptions struct {
	Scheduled bool      // only a scheduled run satisfies the schedule
	Echo      io.Writer // if set, gets the output as it comes
}

// Run runs a job, verifies its outcome and files a receipt. The error is about
// our own files; how the job fared is in the receipt. When ctx is done, the run
// is ended and counts as killed.
func (m *Manager) Run(ctx context.Context, j *Job, options RunOptions) (Receipt, error) {
	if err := m.env.PrepareHome(); err != nil {
		return Receipt{}, err
	}
	s := m.store(j.id)
	lock, err := j.takeTurn(ctx, s)
	if err != nil {
		return Receipt{}, err
	}
	r := s.newReceipt(j.Name, options.Scheduled, m.Now())
	r.Untimed = r.Scheduled && m.timer(j.id) == nil
	if lock == nil {
		r.Status, r.Detail, r.Ended = Skipped, "the previous run is still going", r.Started
		return r, s.finish(r)
	}
	defer lock.Close()

	r.Status, r.Log, r.Deadline = Running, logOf(r.File), r.Started.Add(j.longestRun())
	if err := s.begin(r); err != nil {
		return Receipt{}, err
	}
	var log capture
	finishLog := log.saveTo(r.Log)
	j.attempts(ctx, echoing{&log, options.Echo}, &r)
	r.Ended, r.Deadline = m.Now(), time.Time{}
	if !j.Schedule.IsZero() {
		r.NextDue = j.Schedule.Next(r.Ended)
	}
	logErr := finishLog()
	if err := s.finish(r); err != nil {
		return r, err
	}
	return r, errors.Join(logErr, removeFile(s.path(runningFile)), j.record(r))
}

// record adds a project's run to its journal, where doctor counts every part's
// runs. A job of the user's belongs to no journal, and has only its receipts.
func (j *Job) record(r Receipt) error {
	if j.project == nil {
		return nil
	}
	if err := j.project.Prepare(); err != nil {
		return err
	}
	record := journal.Record{Time: r.Started, Part: "job", Event: j.Name, Status: journal.Completed, In: 1, Out: 1, Micros: r.Ended.Sub(r.Started).Microseconds()}
	if r.Status != OK {
		record.Status, record.Reason, record.Out = journal.Failed, string(r.Status)+": "+r.Detail, 0
	}
	return journal.Journal(j.project.Journal()).Add(record)
}

// takeTurn applies the overlap policy. It returns nil if this start gives way.
func (j *Job) takeTurn(ctx context.Context, s store) (*flock.Flock, error) {
	if !j.waits {
		return s.lock(ctx, runLock, probePatience)
	}
	// Only one start may wait, or a slow job would pile them up without end.
	place, err := s.lock(ctx, waitLock, probePatience)
	if place == nil {
		return nil, err
	}
	defer place.Close()
	return s.lock(ctx, runLock, j.longestRun())
}

// begin records the start first, so that a run that is killed still shows.
func (s store) begin(r Receipt) error {
	if err := s.settle(); err != nil {
		return err
	}
	return jsonfile.Write(s.path(runningFile), r)
}

// settle files the receipt of a run that was abandoned. It needs the run lock.
func (s store) settle() error {
	// A start record that cannot be read must not keep the job from running.
	if killed, _ := s.abandoned(); killed != nil {
		safefile.RemoveLeftovers(killed.File)
		return s.finish(*killed)
	}
	return nil
}

// attempts tries the job until it is verified or out of retries.
func (j *Job) attempts(ctx context.Context, log io.Writer, r *Receipt) {
	for pause := j.backoff; ; pause *= 2 {
		r.Attempt, r.Outputs = j.attempt(ctx, log)
		// Trying a refused login again can lock the account.
		if r.Status == OK || r.Status == AuthFailed || len(r.Retried) == j.retries || ctx.Err() != nil {
			return
		}
		fmt.Fprintf(log, "[wireback: %s: %s; trying again in %s]\n", r.Status, r.Detail, Duration(pause))
		if !sleep(ctx, pause) {
			return
		}
		r.Retried = append(r.Retried, r.Attempt)
	}
}

// longestRun bounds a run with all its retries, pauses and verify commands.
func (j *Job) longestRun() time.Duration {
	attempt := j.timeout.Seconds()*float64(1+len(j.outcomes)) + endingTime.Seconds()
	seconds := attempt*float64(1+j.retries) + j.backoff.Seconds()*float64(int(1)<<j.retries-1)
	return time.Duration(min(seconds, maxDuration.Seconds())) * time.Second
}

// FindForTimer is Find for a timer, which names its job's folder, or "" for a
// job of the user's. If the job cannot run, a not-started receipt says why,
// since nobody is there to read the error.
func (m *Manager) FindForTimer(dir, name string) (*Job, error) {
	j, cause := findIn([]scope{m.scopeAt(dir).forTimer(name)}, name)
	if cause == nil {
		return j, nil
	}
	timers, err := m.timers()
	for _, t := range timers {
		if t.Job == name && t.Dir == dir {
			r := m.store(t.id).newReceipt(name, true, m.Now())
			r.Status, r.Detail, r.Ended = NotStarted, text.Line(cause.Error(), detailLimit), r.Started
			err = m.store(t.id).finish(r)
		}
	}
	return nil, errors.Join(cause, err)
}

// History returns a job's finished runs, newest first, at most limit of them.
func (m *Manager) History(of Report, limit int) ([]Receipt, error) {
	runs := m.store(of.id).runs()
	history := []Receipt{}
	for _, file := range runs[:min(limit, len(runs))] {
		r, err := jsonfile.Read[Receipt](file)
		if err != nil {
			return nil, err
		}
		if r != nil {
			history = append(history, *r)
		}
	}
	return history, nil
}

// echoing copies the output to a terminal, whose failure must not affect the job.
type echoing struct {
	log  *capture
	echo io.Writer
}

func (e echoing) Write(p []byte) (int, error) {
	if e.echo != nil {
		_, _ = e.echo.Write(p)
	}
	return e.log.Write(p)
}
