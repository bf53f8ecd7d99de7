package evidence

import (
	"iter"
	"slices"

	"wireback/internal/shell"
)

// EditsSince yields the edits, newest first, that came after the last script
// that ran a command for which marks is true and ended without an error.
func (s Session) EditsSince(marks func(shell.Command) bool) iter.Seq[Edit] {
	return func(yield func(Edit) bool) {
		for step := range s.steps() {
			script, _ := step.script()
			mark := -1
			if step.answered && !step.result.IsError() {
				mark = slices.IndexFunc(script.Commands, marks)
			}
			for _, edit := range slices.Backward(step.edits(script)) {
				if edit.command > mark && !yield(edit) {
					return
				}
			}
			if mark >= 0 {
				return
			}
		}
	}
}
