package evidence

import (
	"slices"
	"time"

	"wireback/internal/transcript"
)

// Turn is what has happened since the last prompt.
type Turn struct {
	PromptUUID string // empty if the prompt is not on disk
	Prompt     string
	Started    time.Time
	Queued     []string // what the user typed while the agent worked
	Edits      []Edit   // oldest first, those of subagents included
	Blocks     []string // the reasons of earlier Stop blocks, oldest first
}

// Turn reads back to the prompt that opened the current turn.
func (s Session) Turn() Turn {
	var turn Turn
	seen := map[string]bool{} // a subagent's calls may be in two files
	w := s.newWalk(func(step *step) bool {
		if !seen[step.call.ID] && step.typed == "" {
			seen[step.call.ID] = true
			script, _ := step.script()
			for _, edit := range slices.Backward(step.edits(script)) {
				turn.Edits = append(turn.Edits, edit)
			}
		}
		return true
	})
	w.onEvent = func(e *transcript.Event) bool {
		switch {
		case e.OpensTurn():
			turn.PromptUUID, turn.Prompt, turn.Started = e.UUID, e.Text(), e.Time()
			return false
		case e.Kind == transcript.Prompt:
			turn.Queued = append(turn.Queued, e.Text())
		case e.Kind == transcript.StopFeedback:
			turn.Blocks = append(turn.Blocks, e.Text())
		}
		return true
	}
	w.run(s.Events)
	slices.Reverse(turn.Queued)
	slices.Reverse(turn.Edits)
	slices.Reverse(turn.Blocks)
	return turn
}
