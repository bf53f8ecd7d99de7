// Package replay runs the checks over past transcripts and says what they would
// have caught. It executes nothing, and writes only when asked to record.
package replay

import (
	"cmp"
	"errors"
	"runtime"
	"slices"
	"sync"
	"time"

	"wireback/internal/check"
	"wireback/internal/config"
	"wireback/internal/history"
	"wireback/internal/transcript"
	"wireback/internal/workspace"
)

// maxWorkers bounds memory, since each worker may hold a very long line.
const maxWorkers = 6

// A Target is some sessions, the checks to run over them, and the project that
// their hits belong to.
type Target struct {
	history.Group
	Checks []check.Check
}

// Options are the same for every target.
type Options struct {
	// Since leaves out what happened earlier. That is still read as evidence.
	Since time.Time
	// Progress, if set, is told how many of all the bytes have been read.
	Progress func(done, total int64)
}

// Try replays one check, which need not be saved yet, over a project's history
// from since on. It fails if the check is not valid; one that cannot be
// replayed is in the report's NotReplayable.
func Try(project *workspace.Project, table config.Check, since time.Time) (*Report, error) {
	c, err := check.New(table)
	if err != nil {
		return nil, err
	}
	sessions, unlisted := history.Of(project, since)
	report, err := Run([]Target{{history.Group{Project: project, Sessions: sessions}, []check.Check{c}}}, Options{Since: since})
	return report, errors.Join(unlisted, err)
}

// Run replays the targets, several files at a time. The report covers what could
// be read, also beside an error.
func Run(targets []Target, options Options) (*Report, error) {
	var sessions []*session
	meter := &meter{report: options.Progress}
	for i := range targets {
		for _, file := range withSubagents(targets[i].Sessions, options.Since) {
			sessions = append(sessions, &session{target: &targets[i], Session: file, since: options.Since, meter: meter})
			meter.total += file.Size
		}
	}
	queue := make(chan *session, len(sessions))
	// With the largest first, no worker is left alone with one at the end.
	for _, s := range slices.SortedFunc(slices.Values(sessions), func(a, b *session) int { return cmp.Compare(b.Size, a.Size) }) {
		queue <- s
	}
	close(queue)
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxWorkers) {
		workers.Go(func() {
			for s := range queue {
				s.replay()
			}
		})
	}
	workers.Wait()
	return summarise(targets, sessions)
}

func withSubagents(sessions []history.Session, since time.Time) []history.Session {
	all := slices.Clone(sessions)
	for _, main := range sessions {
		// The only error is that a file has gone since it was listed.
		subagents, _ := history.In(since, transcript.SubagentPaths(main.Path)...)
		all = append(all, subagents...)
	}
	return all
}

type meter struct {
	sync.Mutex
	done, total int64
	report      func(done, total int64)
}

func (m *meter) add(bytes int64) {
	if m.report == nil {
		return
	}
	m.Lock()
	defer m.Unlock()
	m.done += bytes
	m.report(min(m.done, m.total), m.total)
}
