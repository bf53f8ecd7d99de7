package stopreview

import (
	"fmt"

	"wireback/internal/text"
)

// takeBlock reports whether the turn may be blocked, which is at most twice.
// The client's own cap does not bound a loop, since every tool call resets it.
//
// The client says whether a stop is the turn's first. A mark on disk says that
// a later one was blocked too, and without a mark that block is not given.
func (r *review) takeBlock() bool {
	if !r.StopHookActive {
		return true
	}
	first, err := r.Project.Mark(r.blockMark())
	if err != nil {
		r.fail(fmt.Errorf("blocks cannot be counted, so a turn is blocked only once: %w", err))
	}
	return first && err == nil
}

// earlierBlocks is how often this turn's stop has been blocked, at the least.
func (r *review) earlierBlocks() int {
	switch {
	case !r.StopHookActive:
		return 0
	case r.Project.Marked(r.blockMark()):
		return 2
	}
	return 1
}

// newTurn clears the mark. If that fails, the turn is blocked only once.
func (r *review) newTurn() { r.Project.Unmark(r.blockMark()) }

func (r *review) blockMark() string { return "blocked-" + text.Key(r.Session, r.AgentID) }
