package job

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"wireback/internal/jsonfile"
	"wireback/internal/safefile"
)

// Receipt is the record of one run. Its Attempt is the last one.
type Receipt struct {
	Job string `json:"job"`
	Attempt
	Scheduled bool      `json:"scheduled"`
	Untimed   bool      `json:"untimed,omitempty"` // scheduled by something other than a timer of ours
	Started   time.Time `json:"started"`
	Ended     time.Time `json:"ended,omitzero"`
	Deadline  time.Time `json:"deadline,omitzero"` // while running: when it must be over, retries included
	NextDue   time.Time `json:"next_due,omitzero"`
	Retried   []Attempt `json:"retried,omitempty"` // the attempts before the last
	Outputs   []Output  `json:"outputs,omitempty"`
	File      string    `json:"receipt"`
	Log       string    `json:"log,omitempty"`
}

// Took is the length of the run, rounded for showing.
func (r Receipt) Took() Duration {
	took := r.Ended.Sub(r.Started)
	if took < time.Second {
		return Duration(took.Round(time.Millisecond))
	}
	return Duration(took.Round(time.Second))
}

const (
	timerFile   = "timer.json"
	runningFile = "running.json"
	lastFile    = "last-scheduled.json"
	keptRuns    = 50
	lockRetry   = 20 * time.Millisecond
)

// store is the folder that holds one job's timer record, receipts and logs.
type store string

func (s store) path(name ...string) string {
	return filepath.Join(string(s), filepath.Join(name...))
}

func removeFile(path string) error {
	if err := os.Remove(path); !safefile.Missing(err) {
		return err
	}
	return nil
}

func (s store) newReceipt(name string, scheduled bool, now time.Time) Receipt {
	file := s.path("runs", now.UTC().Format("20060102T150405.000000Z")+".json")
	return Receipt{Job: name, Scheduled: scheduled, Started: now, File: file}
}

func logOf(receiptFile string) string { return strings.TrimSuffix(receiptFile, ".json") + ".log" }

// lock takes one of the job's locks, or returns nil if it is still held after
// patience. The system drops a lock with its process, so none can stick.
func (s store) lock(ctx context.Context, name string, patience time.Duration) (*flock.Flock, error) {
	if err := os.MkdirAll(string(s), safefile.DirMode); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	lock := flock.New(s.path(name), flock.SetPermissions(safefile.FileMode))
	locked, err := lock.TryLockContext(ctx, lockRetry)
	if locked {
		return lock, nil
	}
	if ctx.Err() != nil {
		err = nil
	}
	return nil, err
}

// finish files the receipt of a run that has ended. The order makes any crash
// read either as a finished run or as a killed one.
func (s store) finish(r Receipt) error {
	if r.Scheduled && r.Status != Skipped {
		if err := jsonfile.Write(s.path(lastFile), r); err != nil {
			return err
		}
	}
	if err := jsonfile.Write(r.File, r); err != nil {
		return err
	}
	return s.prune()
}

// prune deletes old runs, but never the log of one that a status can point to.
func (s store) prune() error {
	runs := s.runs()
	if len(runs) <= keptRuns {
		return nil
	}
	last, _ := jsonfile.Read[Receipt](s.path(lastFile)) // one that cannot be read points nowhere
	for _, file := range runs[keptRuns:] {
		if last != nil && last.File == file {
			continue
		}
		if err := errors.Join(removeFile(logOf(file)), removeFile(file)); err != nil {
			return err
		}
	}
	return nil
}

// runs lists the receipt files, newest first.
func (s store) runs() []string {
	entries, _ := os.ReadDir(s.path("runs")) // no folder, no runs
	var runs []string
	for _, entry := range slices.Backward(entries) {
		if strings.HasSuffix(entry.Name(), ".json") {
			runs = append(runs, s.path("runs", entry.Name()))
		}
	}
	return runs
}

// abandoned returns the receipt for a run that started and never finished. The
// caller must hold the run lock, which proves that no runner is alive.
func (s store) abandoned() (*Receipt, error) {
	r, err := jsonfile.Read[Receipt](s.path(runningFile))
	if r == nil || safefile.Exists(r.File) {
		return nil, err
	}
	r.Status, r.Detail = Killed, "wireback was killed, or the machine went down, during the run"
	r.Ended, r.Deadline = r.Started, time.Time{}
	return r, nil
}

// receipts returns the last scheduled run that ended and the run in progress.
// Either may be nil. It writes nothing.
func (s store) receipts() (last, running *Receipt, err error) {
	var killed *Receipt
	if safefile.Exists(s.path(runningFile)) {
		probe := flock.New(s.path(runLock), flock.SetFlag(os.O_RDONLY))
		defer probe.Close()
		if idle, lockErr := probe.TryRLock(); idle || lockErr != nil {
			killed, err = s.abandoned()
		} else {
			running, err = jsonfile.Read[Receipt](s.path(runningFile))
		}
	}
	if err != nil || killed != nil && killed.Scheduled {
		return killed, nil, err
	}
	last, err = jsonfile.Read[Receipt](s.path(lastFile))
	return last, running, err
}
