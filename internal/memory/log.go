package memory

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"wireback/internal/safefile"
)

// Kind is what a change did.
type Kind string

// The kinds of change.
const (
	Created    Kind = "created"
	Reinforced Kind = "reinforced"
	Promoted   Kind = "promoted" // graduated by a person
	Retired    Kind = "retired"
	Restored   Kind = "restored"
	Enforced   Kind = "enforced"
	Shared     Kind = "shared"

	// Lines of the log that are about other lines, or change nothing.
	kindDone   Kind = "done"
	kindUndone Kind = "undone"
	kindSeen   Kind = "seen"
)

// Change is one line of the change log.
//
// It is written before the lesson is, and counts once a "done" line follows.
// If a process dies between the two, the next one to take the lock looks at
// the file and finishes the record, so an observation is never lost or doubled.
type Change struct {
	Time time.Time `json:"time"` // first in the line, where Since looks for it
	ID   string    `json:"id"`
	Kind Kind      `json:"kind"`

	Batch   string `json:"batch,omitempty"` // shared by changes that are undone together
	Project string `json:"project,omitempty"`
	Lesson  string `json:"lesson,omitempty"`
	File    string `json:"file,omitempty"`

	Edits     []Edit     `json:"edits,omitempty"`
	Graduated bool       `json:"graduated,omitempty"` // this change graduated the lesson
	Check     *CheckEdit `json:"check,omitempty"`
	Files     []FileEdit `json:"files,omitempty"`

	Session string    `json:"session,omitempty"`
	Event   string    `json:"event,omitempty"`
	Seen    time.Time `json:"seen,omitzero"` // when the user said it, if not at Time

	// Undone is set on reading, when a later line took the change back.
	Undone bool `json:"undone,omitempty"`
	// After is the lesson as the change left it. It is not logged.
	After Lesson `json:"-"`
}

// CheckEdit is the table that was written to a config file to enforce a lesson.
type CheckEdit struct {
	File string `json:"file"`
	From string `json:"from,omitempty"` // the table that it replaced
	To   string `json:"to"`
}

// About reports whether the change was to l. A check can be saved for an id
// that has no file.
func (c Change) About(l Lesson) bool {
	if c.File == "" || l.Path == "" {
		return SameID(c.Lesson, l.ID)
	}
	return c.File == l.Path || SameID(c.Lesson, l.ID) && realPath(c.File) == realPath(l.Path)
}

// Diff shows the edits as the lines that go and come.
func (c Change) Diff() string {
	var diff strings.Builder
	for _, e := range c.Edits {
		if e.From != "" {
			diff.WriteString("- " + e.Key + ": " + e.From + "\n")
		}
		if e.To != "" {
			diff.WriteString("+ " + e.Key + ": " + e.To + "\n")
		}
	}
	return diff.String()
}

// Changes lists what was done to this store's lessons, oldest first, leaving
// out what was undone.
func (s *Store) Changes() ([]Change, error) { return s.Since(time.Time{}) }

// Since is Changes from a time on. It decodes no earlier line.
func (s *Store) Since(from time.Time) ([]Change, error) {
	const opening = `{"time":"`
	first := []byte(opening + from.UTC().Format("2006-01-02T15:04:05"))
	log := logReader{keep: func(line []byte) bool { return bytes.Compare(line, first) >= 0 }}
	err := log.advance(s.Log)
	finished := slices.DeleteFunc(log.changes, func(c Change) bool { return !log.done[c.ID] })
	return slices.DeleteFunc(append(finished, s.previewed...), func(c Change) bool {
		return c.Undone || c.Kind == kindSeen || c.Time.Before(from) || c.Project != s.Project && !s.IsGlobal(c.File)
	}), err
}

// A logReader gathers the changes among the lines that keep accepts. The log only grows, so a
// reader that is kept reads each line once.
type logReader struct {
	keep     func(line []byte) bool
	offset   int64
	changes  []Change
	position map[string]int
	done     map[string]bool
}

func (r *logReader) advance(path string) error {
	file, size, err := safefile.Open(path)
	if safefile.Missing(err) {
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	if r.done == nil || size < r.offset {
		*r = logReader{keep: r.keep, position: map[string]int{}, done: map[string]bool{}}
	}
	for lines := bufio.NewReader(io.NewSectionReader(file, r.offset, size-r.offset)); ; {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			r.take(line) // An editor may have dropped the last line end.
			return nil
		} else if err != nil {
			return err
		}
		r.offset += int64(len(line))
		r.take(line)
	}
}

// finished reports whether a change was made. A preview is in no log, and always was.
func (r *logReader) finished(c *Change) bool {
	done, logged := r.done[c.ID]
	return done || !logged
}

func (r *logReader) take(line []byte) {
	var c Change
	if !r.keep(line) || json.Unmarshal(line, &c) != nil {
		return // a line cut short by a full disk was never finished
	}
	switch at, known := r.position[c.ID]; {
	case c.Kind == kindDone:
		r.done[c.ID] = true
	case c.Kind == kindUndone && known:
		r.changes[at].Undone = true
	case c.Kind != kindUndone && !known:
		r.position[c.ID], r.done[c.ID] = len(r.changes), c.Kind == kindSeen
		r.changes = append(r.changes, c)
	}
}

// lastLine returns the last whole record of the log, which is never far from its end.
func (s *Store) lastLine() ([]byte, error) {
	file, size, err := safefile.Open(s.Log)
	if safefile.Missing(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for length := min(size, 4<<10); ; length = min(size, 4*length) {
		tail := make([]byte, length)
		if _, err := file.ReadAt(tail, size-length); err != nil {
			return nil, err
		}
		tail = tail[:bytes.LastIndex(tail, []byte("}\n"))+1]
		if start := bytes.LastIndexByte(tail, '\n'); start >= 0 || length == size {
			return tail[start+1:], nil
		}
	}
}

func (s *Store) now() time.Time {
	if s.Now != nil {
		return s.Now()
	}
	return time.Now()
}

func newID() string { return strconv.FormatUint(rand.Uint64(), 36) }

// Together runs work, whose changes are then undone as one.
func (s *Store) Together(work func() error) error {
	if s.batch == "" {
		s.batch = newID()
		defer func() { s.batch = "" }()
	}
	return work()
}

func (s *Store) stamp(c Change) Change {
	c.Time, c.ID, c.Project, c.Batch = s.now().UTC(), newID(), s.Project, s.batch
	return c
}

func (s *Store) append(c Change) error {
	line, err := json.Marshal(c)
	if err != nil {
		return err
	}
	return safefile.Append(s.Log, append(line, '\n'))
}

// mark writes a line about an earlier one.
func (s *Store) mark(kind Kind, c Change) error {
	return s.append(Change{Time: s.now().UTC(), ID: c.ID, Kind: kind, File: c.File})
}

// locked runs work as the only writer of lessons, with the log made whole.
func (s *Store) locked(work func() error) error {
	if s.DryRun {
		return work()
	}
	if err := s.prepare(); err != nil {
		return err
	}
	unlock, err := safefile.Lock(s.Log + ".lock")
	if err != nil {
		return err
	}
	defer unlock()
	if err := s.settle(); err != nil {
		return err
	}
	return work()
}

// settle finishes the last record if its writer died after changing the file.
func (s *Store) settle() error {
	var last Change
	lastLine, err := s.lastLine()
	if err != nil || json.Unmarshal(lastLine, &last) != nil || slices.Contains([]Kind{kindDone, kindUndone, kindSeen}, last.Kind) {
		return err
	}
	if last.File != "" {
		safefile.RemoveLeftovers(last.File)
	}
	src, err := safefile.Read(last.File)
	if err != nil || len(standing(string(src), last.Edits)) < len(last.Edits) {
		return nil //nolint:nilerr // The change never reached a file that cannot be read.
	}
	return s.mark(kindDone, last)
}

// standing returns the edits whose values src still has.
func standing(src string, edits []Edit) []Edit {
	h, _ := readHeader(src) // a broken header has no values
	return slices.DeleteFunc(slices.Clone(edits), func(e Edit) bool {
		value := h.word(src, e.Key)
		// The client's YAML library may write a date back with a time of day.
		sameDay := e.Key == keyLastUpdated && strings.HasPrefix(value, e.To)
		return value != e.To && !sameDay
	})
}
