package dream

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"wireback/internal/jsonfile"
	"wireback/internal/text"
	"wireback/internal/workspace"
)

const (
	// firstLook is how recent a session must be for the first run: as recent as the radar counts.
	firstLook = 14 * day
	// window is how far back any run reads, which is as long as the client keeps transcripts.
	window = 30 * day
	// batchLife is how long an excerpt may wait. It holds the user's words, so not for ever.
	batchLife = 90 * day
	// seenLife is longer than window, so that no turn comes round again.
	seenLife = 45 * day
)

// state is one file, so that a turn is marked as seen and joins the batch in one step.
type state struct {
	Since time.Time `json:"since"`
	Batch []*turn   `json:"batch"`
	// Seen has the day on which each turn was last read or each question asked, by hash.
	Seen map[string]string `json:"seen"`
}

// A turn is something that the user typed, and what the agent did about it. All its text is masked.
type turn struct {
	Session string    `json:"session"`
	Event   string    `json:"event"`
	At      time.Time `json:"at"`
	First   bool      `json:"first,omitempty"`
	// Before is the agent's last words before it, and Stopped says that the user had cut the agent short.
	Before  string   `json:"before,omitempty"`
	Stopped bool     `json:"stopped,omitempty"`
	User    string   `json:"user"`
	Did     []string `json:"did,omitempty"`
	Said    string   `json:"said,omitempty"`
	// Cues are what reinforce finds in it. They are not sent.
	Cues []cue `json:"cues,omitempty"`
	// Failures counts the calls with this turn in them that gave no answer.
	Failures int `json:"failures,omitempty"`
}

// suspicion is 0 until a second failure, since one may be chance.
func (t *turn) suspicion() int { return max(0, t.Failures-1) }

type cue struct {
	Gist string `json:"gist"`
	// Instruction marks one that reinforce counts only once sessions repeat it.
	Instruction bool `json:"instruction,omitempty"`
}

func stateFile(project *workspace.Project) string { return project.Path(Part, "batch.json") }

func (r *run) loadState() error {
	saved, err := jsonfile.Read[state](stateFile(r.project))
	if err != nil {
		return fmt.Errorf("%w; delete it to start afresh, which counts nothing twice", err)
	}
	r.state = *cmp.Or(saved, &state{Since: r.Now.Add(-firstLook)})
	if r.state.Seen == nil {
		r.state.Seen = map[string]string{}
	}
	oldest := r.Now.Add(-seenLife).Format(time.DateOnly)
	maps.DeleteFunc(r.state.Seen, func(_, when string) bool { return when < oldest })
	before := len(r.state.Batch)
	r.state.Batch = slices.DeleteFunc(r.state.Batch, func(t *turn) bool {
		return t == nil || r.Now.Sub(t.At) > batchLife && r.state.Seen[text.Key(t.Event)] == ""
	})
	if expired := before - len(r.state.Batch); expired > 0 {
		r.note(fmt.Errorf("%s had waited for 90 days, and expired unread", text.Count(expired, "turn")))
	}
	return nil
}

func (r *run) saveState() error {
	if r.DryRun {
		return nil
	}
	return jsonfile.Write(stateFile(r.project), r.state)
}

func (r *run) markSeen(key string) { r.state.Seen[key] = r.Now.Format(time.DateOnly) }
