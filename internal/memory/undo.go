package memory

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"wireback/internal/safefile"
)

// ErrNothingToUndo says that the log has no change left to take back.
var ErrNothingToUndo = errors.New("there is no change to undo")

// Undo takes back the latest change, or the latest to one lesson if it is not zero.
// It returns those changes with Edits replaced by what was done to reverse
// them. A value that someone has edited since is left as it is, and a created
// lesson is retired, since no file is ever deleted. Taking a check out of the
// config is left to removeCheck.
func (s *Store) Undo(only Lesson, removeCheck func(CheckEdit) error) (undone []Change, err error) {
	err = s.locked(func() error {
		changes, err := s.Changes()
		if err != nil {
			return err
		}
		var last Change
		for _, c := range changes {
			if only.ID == "" || c.About(only) {
				last = c
			}
		}
		if last.ID == "" {
			return ErrNothingToUndo
		}
		for _, c := range slices.Backward(changes) {
			if c.ID != last.ID && (c.Batch == "" || c.Batch != last.Batch || only.ID != "" && !c.About(only)) {
				continue
			}
			switch {
			case c.Check != nil:
				err = removeCheck(*c.Check)
			case c.Kind == Shared:
				c.Files, err = s.restore(c.Files)
			default:
				c.Edits, err = s.revert(c)
			}
			if err == nil && !s.DryRun {
				err = s.mark(kindUndone, c)
			}
			if err != nil {
				return err
			}
			undone = append(undone, c)
		}
		return s.tiersChanged()
	})
	return undone, err
}

// revert can be repeated, so it needs no record beforehand.
func (s *Store) revert(c Change) (edits []Edit, err error) {
	err = safefile.Update(c.File, func(old []byte) ([]byte, error) {
		if edits = c.reverse(string(old)); s.DryRun {
			return old, nil
		}
		src, err := splice(string(old), edits)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.File, err)
		}
		return []byte(src), nil
	})
	return edits, err
}

func (c Change) reverse(src string) []Edit {
	if src == "" {
		return nil
	}
	if c.Kind == Created {
		h, _ := readHeader(src) // splice reports a broken header
		return []Edit{{Key: keyTier, From: h.raw(src, keyTier), To: TierRetired}}
	}
	edits := standing(src, c.Edits)
	for i, e := range edits {
		edits[i].From, edits[i].To = e.To, e.From
	}
	return edits
}

// Timeline is when a lesson reached each stage. A time is zero if the lesson
// has not reached the stage, or did so by other means than Wireback.
type Timeline struct {
	FirstSeen time.Time `json:"first_seen,omitzero"`
	Graduated time.Time `json:"graduated,omitzero"`
	Enforced  time.Time `json:"enforced,omitzero"`
	Retired   time.Time `json:"retired,omitzero"`
}

// Timelines sums up changes by lesson, under [FoldID] of its id.
func Timelines(changes []Change) map[string]Timeline {
	timelines := map[string]Timeline{}
	for _, c := range changes {
		t := timelines[FoldID(c.Lesson)]
		for _, at := range []time.Time{c.Time, c.Seen} {
			if !at.IsZero() && (t.FirstSeen.IsZero() || at.Before(t.FirstSeen)) {
				t.FirstSeen = at
			}
		}
		if c.Graduated && t.Graduated.IsZero() {
			t.Graduated = c.Time
		}
		switch c.Kind {
		case Enforced:
			if t.Enforced.IsZero() {
				t.Enforced = c.Time
			}
		case Retired:
			t.Retired = c.Time
		case Restored, Promoted:
			t.Retired = time.Time{}
		}
		timelines[FoldID(c.Lesson)] = t
	}
	return timelines
}
