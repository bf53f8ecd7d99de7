package replay

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"wireback/internal/check"
	"wireback/internal/journal"
	"wireback/internal/workspace"
)

// Part is replay's name in the journal.
const Part = "replay"

// A Report is what a replay found. What forked sessions share is in it once.
type Report struct {
	Sessions int `json:"sessions"`
	Turns    int `json:"turns"`
	// Findings are oldest first, and Totals in the order of the checks.
	Findings []Finding `json:"findings"`
	Totals   []Total   `json:"totals"`
	// NotReplayable names the checks that look at today's files.
	NotReplayable []string `json:"not_replayable"`

	began    time.Time
	projects []*ledger
}

// A Finding is something that a check would have caught.
type Finding struct {
	Check      string     `json:"check"`
	Mode       check.Mode `json:"mode"`
	Time       time.Time  `json:"time"`
	Quote      string     `json:"quote,omitempty"`
	Evidence   string     `json:"evidence"`
	Project    string     `json:"project"`
	Session    string     `json:"session"`
	Transcript string     `json:"transcript"`

	found check.Finding
	event string
}

// Summary is the quote and the evidence on one line.
func (f Finding) Summary() string { return f.found.Summary() }

// A Total counts one check's findings. Its rate is over the turns of the
// projects that have the check.
type Total struct {
	Check       string  `json:"check"`
	Findings    int     `json:"findings"`
	Turns       int     `json:"turns"`
	Per100Turns float64 `json:"per_100_turns"`
}

// A ledger is one project's share of a report.
type ledger struct {
	project *workspace.Project
	turns   int
	hits    check.Hits
}

func summarise(targets []Target, sessions []*session) (*Report, error) {
	r := &Report{Findings: []Finding{}, Totals: []Total{}, NotReplayable: []string{}, began: time.Now()}
	ledgers := map[*Target]*ledger{}
	for i := range targets {
		ledgers[&targets[i]] = &ledger{project: targets[i].Project}
		r.projects = append(r.projects, ledgers[&targets[i]])
	}
	var failures []error
	seen := map[[2]string]bool{}
	isNew := func(id, event string) bool {
		old := seen[[2]string{id, event}]
		seen[[2]string{id, event}] = true
		return !old
	}
	for _, s := range sessions {
		failures = append(failures, s.err)
		l := ledgers[s.target]
		if s.parent == "" && len(s.turns) > 0 {
			r.Sessions++
		}
		for _, turn := range s.turns {
			if turn == "" || isNew("", turn) {
				l.turns++
				r.Turns++
			}
		}
		for _, f := range s.findings {
			if isNew(f.Check, f.event) {
				l.hits.Add(f.found, f.Time, f.Session, f.event)
				r.Findings = append(r.Findings, f)
			}
		}
	}
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return a.Time.Compare(b.Time) })
	for i, target := range targets {
		for _, c := range target.Checks {
			r.list(c, r.projects[i].turns)
		}
	}
	r.rate()
	return r, errors.Join(failures...)
}

func (r *Report) list(c check.Check, turns int) {
	if c.Live {
		if !slices.Contains(r.NotReplayable, c.ID) {
			r.NotReplayable = append(r.NotReplayable, c.ID)
		}
	} else if i := slices.IndexFunc(r.Totals, func(t Total) bool { return t.Check == c.ID }); i >= 0 {
		r.Totals[i].Turns += turns
	} else {
		r.Totals = append(r.Totals, Total{Check: c.ID, Turns: turns})
	}
}

func (r *Report) rate() {
	counts := map[string]int{}
	for _, f := range r.Findings {
		counts[f.Check]++
	}
	for i := range r.Totals {
		total := &r.Totals[i]
		total.Findings = counts[total.Check]
		total.Per100Turns = math.Round(100*100*float64(total.Findings)/float64(cmp.Or(total.Turns, 1))) / 100
	}
}

// Record counts the findings as hits, each in its project and on its own date,
// and says how many were new.
func (r *Report) Record() (added int, failures error) {
	for _, l := range r.projects {
		n, err := l.record(r.began)
		if added += n; err != nil {
			failures = errors.Join(failures, fmt.Errorf("recording the hits of %s: %w", l.project.Root, err))
		}
	}
	return added, failures
}

func (l *ledger) record(began time.Time) (int, error) {
	if l.turns == 0 && l.hits.Empty() || l.project.Off() {
		return 0, nil
	}
	if err := l.project.Prepare(); err != nil {
		return 0, err
	}
	added, err := l.hits.Record(l.project)
	run := journal.Record{Time: began, Part: Part, In: l.turns, Out: added}
	return added, errors.Join(err, journal.Journal(l.project.Journal()).Finish(run, err))
}

// Unrecorded says how many hits Record would add.
func (r *Report) Unrecorded() (fresh int, failures error) {
	for _, l := range r.projects {
		if !l.project.Off() {
			n, err := l.hits.Unrecorded(l.project)
			fresh, failures = fresh+n, errors.Join(failures, err)
		}
	}
	return fresh, failures
}
