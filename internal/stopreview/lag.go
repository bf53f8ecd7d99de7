package stopreview

import (
	"fmt"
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
	for time.Now().Before(deadline) && r.unreadable == nil && r.transcript != "" {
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
	// The turn before, or this turn's last attempt, may have ended in the same
	// words. The prompt's id and the blocks since then tell them apart.
	said, ofThisTurn, blocksUnseen := false, r.PromptID == "", r.earlierBlocks()
	for event := range r.in.Past {
		switch {
		case event.Kind == transcript.HookContext:
			continue
		case !said:
			if said = r.endsReply(&event); !said {
				return false
			}
		case event.Kind == transcript.StopFeedback:
			blocksUnseen--
		}
		if event.PromptID != "" && !ofThisTurn {
			if ofThisTurn = event.PromptID == r.PromptID; !ofThisTurn {
				return false
			}
		}
		if ofThisTurn && blocksUnseen <= 0 || event.OpensTurn() {
			break
		}
	}
	return said && blocksUnseen <= 0
}

func (r *review) endsReply(event *transcript.Event) bool {
	if event.Kind != transcript.Said {
		return false
	}
	last := strings.TrimSpace(event.Text())
	return last != "" && strings.HasSuffix(strings.TrimSpace(r.LastMessage), last)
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

// requireEvents notes a transcript that is absent or says nothing that we
// understand. No run can ever show in it, so its silence is no evidence.
func (r *review) requireEvents() {
	for range r.in.Past {
		return
	}
	if r.unreadable == nil {
		r.unreadable = fmt.Errorf("the final message was not checked: the transcript %q is missing, empty or in an unknown format", r.transcript)
	}
}
