package dream

import (
	"errors"
	"slices"
	"time"

	"wireback/internal/jsonfile"
	"wireback/internal/model"
	"wireback/internal/workspace"
)

// A Report is what one run did. Its text is safe to print.
type Report struct {
	Time time.Time `json:"time"`
	// OK is what the job's outcome looks for.
	OK     bool   `json:"ok"`
	Status Status `json:"status"`
	Error  string `json:"error,omitempty"`

	Model    string      `json:"model"`
	Spent    model.Spent `json:"spent"`
	Stages   []Stage     `json:"stages"`
	Findings []Outcome   `json:"findings,omitempty"`
	Sessions []Score     `json:"sessions,omitempty"`
	// Waiting counts the turns that stay in the batch.
	Waiting int `json:"waiting"`
	// Problems are what had to be passed over. The rest of the work was done.
	Problems []string `json:"problems,omitempty"`
	// Requests are what a dry run would send.
	Requests []Request `json:"requests,omitempty"`
}

// Status is how a run ended.
type Status string

// The statuses.
const (
	Completed  Status = "completed"
	Idle       Status = "idle"
	Preview    Status = "dry-run"
	AuthFailed Status = "auth-failed"
	Failed     Status = "failed"
)

// A Stage is how many items came into one, and how many went out.
type Stage struct {
	Name   string `json:"name"`
	In     int    `json:"in"`
	Out    int    `json:"out"`
	Failed bool   `json:"failed,omitempty"`
}

// A Request is all that one call is given.
type Request struct {
	System string `json:"system"`
	Prompt string `json:"prompt"`
}

// A Score is how one session did against the lessons.
type Score struct {
	Session string   `json:"session"`
	Turns   int      `json:"turns"`
	Broken  []string `json:"broken"`
}

// An Outcome is what became of one finding.
type Outcome struct {
	Kind Kind `json:"kind"`
	// Subject is a lesson, a skill or an entry of the queue.
	Subject string `json:"subject,omitempty"`
	Result  Result `json:"result"`
	Detail  string `json:"detail"`
}

// Kind is the sort of finding.
type Kind string

// The kinds.
const (
	Verdict    Kind = "verdict"
	Correction Kind = "correction"
	Broken     Kind = "broken"
	Check      Kind = "check"
	Retirement Kind = "retirement"
)

func (k Kind) order() int {
	return slices.IndexFunc(answerLists, func(list answerList) bool { return list.kind == k })
}

// Result is what a finding led to.
type Result string

// The results.
const (
	Reinforced Result = "reinforced" // a lesson has another observation
	Hit        Result = "hit"
	Queued     Result = "queued" // it is due for review
	Noted      Result = "noted"  // it is in the queue, and due if it is said again
	Settled    Result = "settled"
	Proposed   Result = "proposed"
	Known      Result = "known" // it is true, and changes nothing
	Refused    Result = "refused"
	Unapplied  Result = "failed"
)

func reportFile(project *workspace.Project) string { return project.Path(Part, "last.json") }

// Last returns the report of the latest run, or nil if there has been none.
func Last(project *workspace.Project) (*Report, error) {
	return jsonfile.Read[Report](reportFile(project))
}

func (r *Report) save(project *workspace.Project) error {
	return jsonfile.Write(reportFile(project), r)
}

func (r *Report) failed(err error) *Report {
	r.Status, r.Error = Failed, err.Error()
	if errors.Is(err, model.ErrAuth) {
		r.Status = AuthFailed
	}
	return r
}
