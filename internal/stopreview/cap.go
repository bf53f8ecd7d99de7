package stopreview

import (
	"fmt"
	"os"
	"path/filepath"

	"wireback/internal/safefile"
	"wireback/internal/text"
)

// takeBlock reports whether the turn may be blocked, which is at most twice.
// The client's own cap does not bound a loop, since every tool call resets it.
//
// The client says whether a stop is the turn's first. Each block leaves a mark,
// and one that cannot be counted is not given.
func (r *review) takeBlock() bool {
	which := "first"
	if r.StopHookActive {
		which = "second"
	}
	fresh, err := safefile.Mark(r.blockMark(which))
	if err != nil {
		r.fail(fmt.Errorf("blocks cannot be counted, so no stop is blocked: %w", err))
	}
	return err == nil && (fresh || !r.StopHookActive)
}

// earlierBlocks is how often this turn's stop has been blocked, at the least.
func (r *review) earlierBlocks() int {
	switch {
	case !r.StopHookActive:
		return 0
	case safefile.Exists(r.blockMark("second")):
		return 2
	}
	return 1
}

// newTurn gives back the second block. If that fails, the turn is blocked only once.
func (r *review) newTurn() { _ = os.Remove(r.blockMark("second")) }

func (r *review) blockMark(which string) string {
	return filepath.Join(r.Project.Scratch(), "blocked-"+which+"-"+text.Key(r.Session, r.AgentID))
}
