package replay

import (
	"iter"
	"slices"

	"wireback/internal/transcript"
)

// windowBytes is how much of a transcript stays in memory, at the least.
const windowBytes = 2 << 20

// A window keeps the latest events of a file that is read forwards. Checks
// seldom look further back, so they seldom have to parse a record again.
type window struct {
	file   *transcript.File
	events []transcript.Event
}

func (w *window) open(file *transcript.File) {
	const usualEvent = 1 << 10
	w.file, w.events = file, make([]transcript.Event, 0, min(file.Size(), 2*windowBytes)/usualEvent)
}

func (w *window) add(event *transcript.Event) {
	if len(w.events) > 0 && event.Start-w.events[0].Start > 2*windowBytes {
		// The events of one record have the same Start, and stay or go together.
		w.events = slices.DeleteFunc(w.events, func(old transcript.Event) bool { return event.Start-old.Start > windowBytes })
	}
	w.events = append(w.events, *event)
}

// before yields, from the newest, the events of the records that end by offset.
func (w *window) before(offset int64) iter.Seq[transcript.Event] {
	return func(yield func(transcript.Event) bool) {
		rest := offset
		for _, event := range slices.Backward(w.events) {
			if rest = min(rest, event.Start); event.End <= offset && !yield(event) {
				return
			}
		}
		w.file.Before(rest)(yield)
	}
}
