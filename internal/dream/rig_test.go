package dream

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"wireback/internal/episodic"
	"wireback/internal/learn"
	"wireback/internal/memory"
	"wireback/internal/model"
	"wireback/internal/queue"
	"wireback/internal/testkit"
)

// A rig is a throw-away project whose model is a script. It starts no process.
type rig struct {
	*testkit.Sandbox
	t    *testing.T
	sent []string
}

func newRig(t *testing.T) *rig { return &rig{Sandbox: testkit.NewSandbox(t), t: t} }

func (r *rig) lesson(id, rule string) string {
	return r.Write(filepath.Join(r.Project().ProjectLessons(), id+".md"), "---\ndescription: "+rule+"\n---\n")
}

func (r *rig) session(id string) *testkit.Session { return testkit.NewSession(id, r.Dir) }

// corrected saves a session in which the user answers the agent's work with these words.
func (r *rig) corrected(id, words string) string {
	return r.Save(r.session(id).Prompt("Add the parser.").Bash("npm install", "ok").Say("Done.").Prompt(words))
}

// try runs with these answers in turn, at a cent each. After them the login is refused.
func (r *rig) try(answers ...string) (*Report, error) {
	r.sent = nil
	return Run(r.t.Context(), r.Project(), Options{Since: time.Now().Add(-window), Ask: func(_ context.Context, request model.Request) (model.Reply, error) {
		if r.sent = append(r.sent, request.Prompt); len(r.sent) > len(answers) {
			return model.Reply{}, model.ErrAuth
		}
		return model.Reply{Text: answers[len(r.sent)-1], Spent: model.Spent{Calls: 1, USD: 0.01}}, nil
	}})
}

// dream runs with one answer, whose findings must come to these results.
func (r *rig) dream(answer string, want ...Result) *Report {
	r.t.Helper()
	report, err := r.try(answer)
	testkit.Must(r.t, err)
	if !slices.EqualFunc(report.Findings, want, func(o Outcome, result Result) bool { return o.Result == result }) {
		r.t.Fatalf("got %+v\nwant %v\nsent %s", report.Findings, want, r.sent)
	}
	return report
}

func (r *rig) reinforce(transcripts ...string) {
	r.t.Helper()
	_, err := learn.Open(r.Project(), learn.Options{}).Transcripts(transcripts...)
	testkit.Must(r.t, err)
}

func (r *rig) pending() []*queue.Entry {
	q, err := queue.Load(queue.File(r.Project()), time.Now())
	testkit.Must(r.t, err)
	return q.Pending()
}

// wantCounts compares a lesson's observations, and the hits and pending entries of the whole project.
func (r *rig) wantCounts(path string, observations, hits, pending int) {
	r.t.Helper()
	l, err := memory.Parse(path, r.Read(path))
	testkit.Must(r.t, err)
	tallies, err := episodic.Hits(r.Project()).Read(time.Time{}, time.Time{})
	testkit.Must(r.t, err)
	got := [3]int{l.Observations, 0, len(r.pending())}
	for _, tally := range tallies {
		got[1] += tally.Count
	}
	if want := [3]int{observations, hits, pending}; got != want {
		r.t.Errorf("observations, hits and pending entries are %v, want %v", got, want)
	}
}

func (r *rig) wantSent(sent bool, texts ...string) {
	r.t.Helper()
	for _, text := range texts {
		if strings.Contains(strings.Join(r.sent, ""), text) != sent {
			r.t.Errorf("sent %q: want %v, in\n%s", text, sent, r.sent)
		}
	}
}
