package stopreview

import (
	"os"
	"strings"
	"time"

	"wireback/internal/transcript"
)

// The client writes its transcript in batches, about ten times a second.
const (
	longestWait = 300 * time.Millisecond
	pollEvery   = 5 * time.Millisecond
)

// await waits until the moment that is judged is on disk, or for longestWait.
func (r *review) await() {
	deadline, seen := time.Now().Add(longestWait), int64(-1)
	for time.Now().Before(deadline) && r.unreadable == nil {
		if info, err := os.Stat(r.transcript); err == nil && info.Size() != seen {
			if seen = info.Size(); r.onDisk() {
				return
			}
		}
		time.Sleep(pollEvery)
	}
}

func (r *review) onDisk() bool {
	if !r.atStop() {
		return r.callOnDisk()
	}
	var said *transcript.Event
	for event := range r.in.Past {
		if said == nil {
			if event.Kind == transcript.HookContext {
				continue
			}
			last := strings.TrimSpace(event.Text())
			if event.Kind != transcript.Said || last == "" || !strings.HasSuffix(strings.TrimSpace(r.LastMessage), last) {
				return false
			}
			said = &event
		} else if event.PromptID != "" {
			// The turn before may have ended in the same words.
			return r.PromptID == "" || event.PromptID == r.PromptID
		}
		if r.PromptID == "" {
			break
		}
	}
	return said != nil
}

func (r *review) callOnDisk() bool {
	const parallelCalls = 50
	left := 2 * parallelCalls
	for event := range r.in.Past {
		if event.Kind == transcript.ToolCall && event.Call.ID == r.Call.ID {
			return true
		}
		if left--; left == 0 || event.OpensTurn() {
			break
		}
	}
	return false
}

// mayHideEdits reports whether more than the final message can be missing from
// the transcript. That takes a reply that came faster than a batch is written.
func (r *review) mayHideEdits() bool {
	info, err := os.Stat(r.transcript)
	if err != nil || time.Since(info.ModTime()) < longestWait {
		return true
	}
	for event := range r.in.Past {
		return event.Kind == transcript.ToolCall || r.PromptID != "" && event.PromptID != r.PromptID && !r.onDisk()
	}
	return false
}
