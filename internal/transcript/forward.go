package transcript

import (
	"cmp"
	"iter"
	"strings"
)

const (
	// firstBlockForward is small, since many readers want the first event only.
	firstBlockForward = 8 << 10
	// readAheadFrom is the amount of reading from which a second core pays off.
	readAheadFrom = 4 * largestBlock
)

// A batch is the events of one block, and the offset after its last whole line.
type batch struct {
	events []Event
	end    int64
	err    error
}

// Forward yields the events from an offset at the start of a line. It passes
// over a line that is too long, and reports that through Err.
func (f *File) Forward(offset int64) iter.Seq[Event] {
	return func(yield func(Event) bool) {
		f.consumed = offset
		batches := (&File{file: f.file, size: f.size}).batches(offset)
		if f.size-offset > readAheadFrom {
			batches = readAhead(batches)
		}
		for batch := range batches {
			f.err = cmp.Or(batch.err, f.err)
			for i := range batch.events {
				if f.consumed = batch.events[i].Start; !yield(batch.events[i]) {
					return
				}
			}
			f.consumed = batch.end
		}
	}
}

// batches keeps two slices of events, and fills one while the other is in use.
func (f *File) batches(offset int64) iter.Seq[batch] {
	return func(yield func(batch) bool) {
		var events, inUse []Event
		for size := int64(firstBlockForward); offset < f.size; size = min(2*size, largestBlock) {
			block, end := f.linesFrom(offset, size)
			whole := end > offset
			events, inUse = inUse[:0], events
			for line := range strings.Lines(block) {
				if isHalfWritten(line) {
					end, whole = offset, false
					break
				}
				events = eventsAt(events, line, offset)
				offset += int64(len(line))
			}
			if offset = end; !yield(batch{events, end, f.err}) || !whole {
				return
			}
		}
	}
}

// readAhead makes the next batch while the loop works on one. Nothing is left
// running when the loop ends.
func readAhead(batches iter.Seq[batch]) iter.Seq[batch] {
	return func(yield func(batch) bool) {
		next, stop := make(chan batch), make(chan struct{})
		var panicked any
		go func() {
			defer close(next)
			defer func() { panicked = recover() }() // Only the loop's goroutine can fail open.
			for b := range batches {
				select {
				case next <- b:
				case <-stop:
					return
				}
			}
		}()
		defer func() {
			close(stop)
			for range next {
				continue
			}
		}()
		for b := range next {
			if !yield(b) {
				return
			}
		}
		if panicked != nil {
			panic(panicked)
		}
	}
}
