package queue

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"wireback/internal/safefile"
	"wireback/internal/text"
	"wireback/internal/workspace"
)

const (
	day = 24 * time.Hour
	// OneOffLife is how long a one-off waits to be said again.
	OneOffLife = 30 * day
	// DueLife is how long an entry waits for review.
	DueLife = 90 * day

	// These keep the file small, and a match against it quick.
	maxSightings = 100
	maxPending   = 1000
)

// A line is an entry in the file. Due is written out so that a reader can skip the one-offs undecoded.
type line struct {
	Due bool `json:"due"`
	*Entry
}

// Queue is the content of a queue file.
type Queue struct {
	Entries []*Entry
	// damaged lines are written back as they are, for a person to mend.
	damaged []string
}

// File is where a project keeps its queue.
func File(p *workspace.Project) string { return filepath.Join(p.Pending(), "queue.jsonl") }

// Load reads the queue at path, which need not exist. If only some lines cannot be read, it returns
// the queue along with an error that names them.
func Load(path string, now time.Time) (*Queue, error) { return load(path, now, "") }

// Due returns the entries that are due for review, most recurrent first. Errors are as for Load.
func Due(path string, now time.Time) ([]*Entry, error) {
	q, err := load(path, now, `{"due":false`)
	if q == nil {
		return nil, err
	}
	due := slices.DeleteFunc(q.Entries, func(e *Entry) bool { return !e.Due() })
	Sort(due)
	return due, err
}

func load(path string, now time.Time, skip string) (*Queue, error) {
	src, err := safefile.ReadText(path)
	if err != nil && !safefile.Missing(err) {
		return nil, err
	}
	var q Queue
	var problems []error
	for i, raw := range strings.Split(src, "\n") {
		if strings.TrimSpace(raw) == "" || skip != "" && strings.HasPrefix(raw, skip) {
			continue
		}
		var e Entry
		err := json.Unmarshal([]byte(raw), &e)
		if err == nil && (e.ID == "" || e.State == "") {
			err = errors.New("no id or no state")
		}
		if err != nil {
			q.damaged = append(q.damaged, raw)
			problems = append(problems, fmt.Errorf("%s:%d is not a queue entry (%w); mend or delete that line", path, i+1, err))
		} else if !e.expired(now) {
			q.Entries = append(q.Entries, &e)
		}
	}
	return &q, errors.Join(problems...)
}

func (e *Entry) expired(now time.Time) bool {
	if e.Due() {
		return now.Sub(e.Noted) > DueLife
	}
	return e.State == Pending && now.Sub(e.Noted) > OneOffLife
}

// Find returns the entry with this id, or nil.
func (q *Queue) Find(id string) *Entry {
	if i := slices.IndexFunc(q.Entries, func(e *Entry) bool { return e.ID == id }); i >= 0 {
		return q.Entries[i]
	}
	return nil
}

// Add makes a pending entry, with an id that is short enough to type.
func (q *Queue) Add(wording string) *Entry {
	const idLength = 6
	id := text.Key(wording)
	for q.Find(id[:idLength]) != nil {
		id = text.Key(id)
	}
	e := &Entry{ID: id[:idLength], State: Pending, Text: wording}
	q.Entries = append(q.Entries, e)
	return e
}

// Remove takes out the entry with this id, and reports whether there was one.
func (q *Queue) Remove(id string) bool {
	before := len(q.Entries)
	q.Entries = slices.DeleteFunc(q.Entries, func(e *Entry) bool { return e.ID == id })
	return len(q.Entries) < before
}

// Pending returns the entries that have no answer yet, one-offs too, most recurrent first.
func (q *Queue) Pending() []*Entry {
	pending := slices.DeleteFunc(slices.Clone(q.Entries), func(e *Entry) bool { return e.State != Pending })
	Sort(pending)
	return pending
}

// Save writes the queue without what has expired. The caller must have held the lock since Load.
func (q *Queue) Save(path string) error {
	for limit := maxPending; ; limit = limit * 3 / 4 {
		q.trim(limit)
		data, err := q.encode()
		if err != nil {
			return err
		}
		if len(data) <= safefile.MaxSize || limit == 0 {
			return safefile.Update(path, func([]byte) ([]byte, error) { return data, nil })
		}
	}
}

func (q *Queue) encode() ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	for _, e := range q.Entries {
		if err := encoder.Encode(line{e.Due(), e}); err != nil {
			return nil, err
		}
	}
	for _, raw := range q.damaged {
		out.WriteString(raw + "\n")
	}
	return out.Bytes(), nil
}

// trim drops the one-offs that would have expired had a history been read as it was made, and the
// weakest pending entries beyond the limit.
func (q *Queue) trim(limit int) {
	pending := q.Pending()
	// Only what has just been noted tells how far the reading has come. Else an old session, read late,
	// would lose its one-offs before the next old session could add to them.
	var noted, latest time.Time
	for _, e := range pending {
		if e.Noted.After(noted) {
			noted = e.Noted
		}
	}
	for _, e := range pending {
		// A time later than the noting of it comes from a clock that was wrong.
		if said := e.LastSaid(); e.Noted.Equal(noted) && said.After(latest) && !said.After(noted) {
			latest = said
		}
	}
	drop := map[*Entry]bool{}
	for i, e := range pending {
		drop[e] = i >= limit || !e.Due() && latest.Sub(e.LastSaid()) > OneOffLife
	}
	q.Entries = slices.DeleteFunc(q.Entries, func(e *Entry) bool { return drop[e] })
}
