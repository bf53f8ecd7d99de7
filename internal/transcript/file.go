package transcript

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"wireback/internal/safefile"
)

// MaxLine is the longest line that is read.
const MaxLine = 64 << 20

// Blocks start small, since a hook seldom needs more than the last few records,
// and double up to a size at which system calls no longer count.
const (
	firstBlock   = 32 << 10
	largestBlock = 1 << 20
)

// ErrLineTooLong is the cause when a line is longer than MaxLine.
var ErrLineTooLong = errors.New("a line is longer than the limit of 64 MiB")

// A File is a transcript as it was when opened. Open it again to see more.
type File struct {
	file     *os.File
	size     int64
	consumed int64
	err      error
}

// Open opens a transcript.
func Open(path string) (*File, error) {
	file, size, err := safefile.Open(path)
	if err != nil {
		return nil, err
	}
	return &File{file: file, size: size}, nil
}

// SubagentPath is where a subagent of the session at path has its transcript.
func SubagentPath(path, agentID string) string {
	return filepath.Join(strings.TrimSuffix(path, ".jsonl"), "subagents", filepath.Base("agent-"+agentID+".jsonl"))
}

// Close releases the file. Events stay valid.
func (f *File) Close() error { return f.file.Close() }

// Size is the length of the file in bytes.
func (f *File) Size() int64 { return f.size }

// Err says why an iteration left something out. Check it after the loop.
func (f *File) Err() error { return f.err }

// Consumed is the offset from which Forward should go on next time: the end of
// the last whole line whose events were all delivered.
func (f *File) Consumed() int64 { return f.consumed }

// Backward yields the events from the newest, reading only as far as the loop
// goes. It ends at a line that is too long, and reports that through Err.
func (f *File) Backward() iter.Seq[Event] {
	return func(yield func(Event) bool) {
		var events []Event
		for end, size := f.size, int64(firstBlock); end > 0; size = min(2*size, largestBlock) {
			block := f.linesBefore(end, size)
			if block == "" {
				return
			}
			// Searching forwards for line ends is several times faster than backwards.
			for _, line := range slices.Backward(slices.Collect(strings.Lines(block))) {
				end -= int64(len(line))
				if isHalfWritten(line) {
					continue
				}
				events = eventsAt(events[:0], line, end)
				for _, event := range slices.Backward(events) {
					if !yield(event) {
						return
					}
				}
			}
		}
	}
}

func eventsAt(events []Event, line string, start int64) []Event {
	first := len(events)
	events = appendEvents(events, strings.TrimPrefix(line, "\ufeff"))
	for i := first; i < len(events); i++ {
		events[i].Start, events[i].End = start, start+int64(len(line))
	}
	return events
}

// isHalfWritten guards against gjson, which answers from a truncated line too.
func isHalfWritten(line string) bool {
	return !strings.HasSuffix(line, "\n") && !json.Valid([]byte(line))
}

// linesFrom returns about size bytes of whole lines, and the offset after them.
func (f *File) linesFrom(start, size int64) (lines string, end int64) {
	end = min(start+size, f.size)
	block := f.read(start, end)
	if block == "" || end == f.size {
		return block, start + int64(len(block))
	}
	if cut := strings.LastIndexByte(block, '\n') + 1; cut > 0 {
		return block[:cut], start + int64(cut)
	}
	end, found := f.lineEnd(end)
	if !found {
		return "", start
	}
	if end-start > MaxLine {
		f.fail(ErrLineTooLong)
		return "", end
	}
	block = f.read(start, end)
	return block, start + int64(len(block))
}

// linesBefore returns about size bytes of whole lines that end at end.
func (f *File) linesBefore(end, size int64) string {
	start := max(end-size, 0)
	block := f.read(start, end)
	if block == "" || start == 0 {
		return block
	}
	if cut := strings.IndexByte(block, '\n') + 1; cut > 0 && cut < len(block) {
		return block[cut:]
	}
	start, found := f.lineStart(start, end-MaxLine)
	if !found {
		return ""
	}
	return f.read(start, end)
}

// lineEnd and lineStart measure a long line through one small buffer, so that
// it is allocated once, or not at all if it is past the limit.
func (f *File) lineEnd(from int64) (end int64, found bool) {
	buffer := make([]byte, 2*firstBlock)
	for ; from < f.size; from += int64(len(buffer)) {
		buffer = buffer[:min(int64(len(buffer)), f.size-from)]
		if !f.fill(buffer, from) {
			return 0, false
		}
		if i := bytes.IndexByte(buffer, '\n'); i >= 0 {
			return from + int64(i) + 1, true
		}
	}
	return f.size, true
}

func (f *File) lineStart(before, earliest int64) (start int64, found bool) {
	buffer := make([]byte, 2*firstBlock)
	for before > 0 && before >= earliest {
		buffer = buffer[:min(int64(len(buffer)), before)]
		before -= int64(len(buffer))
		if !f.fill(buffer, before) {
			return 0, false
		}
		if bytes.IndexByte(buffer, '\n') >= 0 {
			before += int64(bytes.LastIndexByte(buffer, '\n')) + 1
			break
		}
	}
	if before < earliest {
		f.fail(ErrLineTooLong)
	}
	return before, before >= earliest
}

// read returns "" on an error.
func (f *File) read(start, end int64) string {
	block := make([]byte, end-start)
	if !f.fill(block, start) {
		return ""
	}
	// The block is never written again, so it can be a string without a copy.
	return unsafe.String(unsafe.SliceData(block), len(block))
}

func (f *File) fill(buffer []byte, offset int64) bool {
	_, err := f.file.ReadAt(buffer, offset)
	if err != nil {
		f.fail(err)
	}
	return err == nil
}

func (f *File) fail(cause error) { f.err = fmt.Errorf("transcript %s: %w", f.file.Name(), cause) }
