package memory

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"wireback/internal/safefile"
)

// Reasons for which a change is declined. None is a failure.
var (
	ErrCounted    = errors.New("already counted in this session")
	ErrOwnSession = errors.New("this session created the lesson")
	ErrRetired    = errors.New("the lesson is retired")
	ErrUnchanged  = errors.New("nothing to change")
)

// Declined reports whether err is one of the reasons above.
func Declined(err error) bool {
	return errors.Is(err, ErrCounted) || errors.Is(err, ErrOwnSession) || errors.Is(err, ErrRetired) || errors.Is(err, ErrUnchanged)
}

// Observation is one sighting of a lesson. The zero value is a call by hand,
// which always counts.
type Observation struct {
	// Session limits the lesson to one observation per session.
	Session string
	// Event names what was said, such as the uuid of the prompt. A fork repeats
	// its parent's events under a new session id, and is not counted again.
	Event string
	// Seen is when it was said, if that was not just now.
	Seen time.Time
}

// Reinforce adds an observation to the lesson in the file at path, and
// graduates it if that earns it. See [Declined] for the errors that mean "no".
func (s *Store) Reinforce(path string, o Observation) (change Change, err error) {
	change = Change{Kind: Reinforced, File: path, Session: o.Session, Event: o.Event, Seen: o.Seen.UTC()}
	err = s.locked(func() error {
		if err := s.firstInSession(change); err != nil {
			return err
		}
		change, err = s.edit(change, func(l Lesson) (Lesson, error) {
			switch {
			case l.Retired():
				return l, ErrRetired
			case o.Session != "" && o.Session == l.OriginSession:
				return l, ErrOwnSession
			}
			return l.observed(s.now()), nil
		})
		return err
	})
	return change, err
}

// firstInSession declines an observation that the log already has, even if it
// was undone since: otherwise the next pass over the transcript would redo it.
func (s *Store) firstInSession(c Change) error {
	if c.Session == "" && c.Event == "" {
		return nil
	}
	log, err := s.logOf(c.File)
	if err != nil {
		return err
	}
	forked := false
	for _, changes := range [][]Change{log.changes, s.previewed} {
		for i := range changes {
			e := &changes[i]
			sameSession, sameEvent := c.Session != "" && e.Session == c.Session, c.Event != "" && e.Event == c.Event
			if !sameSession && !sameEvent || !log.finished(e) || e.File != c.File && realPath(e.File) != realPath(c.File) {
				continue
			}
			if sameSession {
				return ErrCounted
			}
			forked = true
		}
	}
	if !forked {
		return nil
	}
	// The fork holds its parent's later events too, so its whole session is spent.
	c.Kind = kindSeen
	if s.DryRun {
		s.previewed = append(s.previewed, c)
	} else if err := s.append(s.stamp(c)); err != nil {
		return err
	}
	return ErrCounted
}

// logOf returns the lines of the log that may be about a file, up to date.
func (s *Store) logOf(file string) (*logReader, error) {
	if s.logs[file] == nil {
		name, err := json.Marshal(filepath.Base(file))
		if err != nil {
			return nil, err
		}
		s.logs[file] = &logReader{keep: func(line []byte) bool { return bytes.Contains(line, name[1:]) }}
	}
	return s.logs[file], s.logs[file].advance(s.Log)
}

// Retire takes a lesson out of use by setting its tier. The file stays.
func (s *Store) Retire(path string) (Change, error) { return s.setTier(Retired, path, TierRetired) }

// Restore puts a retired lesson back in use.
func (s *Store) Restore(path string) (Change, error) { return s.setTier(Restored, path, "") }

// Promote graduates a lesson on a person's word.
func (s *Store) Promote(path string) (Change, error) {
	return s.setTier(Promoted, path, TierProcedural)
}

func (s *Store) setTier(kind Kind, path, tier string) (change Change, err error) {
	err = s.locked(func() error {
		change, err = s.edit(Change{Kind: kind, File: path}, func(l Lesson) (Lesson, error) {
			if l.Tier == tier || kind == Restored && !l.Retired() {
				return l, ErrUnchanged
			}
			l.Tier = tier
			return l, nil
		})
		if err != nil {
			return err
		}
		return s.tiersChanged()
	})
	return change, err
}

// NoteEnforced logs that a check now enforces l.
func (s *Store) NoteEnforced(l Lesson, check CheckEdit) (Change, error) {
	return s.note(Change{Kind: Enforced, Lesson: l.ID, File: l.Path, Check: &check, After: l})
}

// NoteShared logs what sharing l did to some files.
func (s *Store) NoteShared(l Lesson, files []FileEdit) (Change, error) {
	return s.note(Change{Kind: Shared, Lesson: l.ID, File: l.Path, Files: files, After: l})
}

// note logs a change that was made outside the lesson's file.
func (s *Store) note(c Change) (Change, error) {
	change := s.stamp(c)
	if s.DryRun {
		return change, nil
	}
	return change, s.locked(func() error {
		if err := s.append(change); err != nil {
			return err
		}
		return s.mark(kindDone, change)
	})
}

// edit gives a lesson the values that next returns. The caller holds the lock.
func (s *Store) edit(c Change, next func(Lesson) (Lesson, error)) (Change, error) {
	err := s.write(&c, func(src string) (string, error) {
		if src == "" {
			return "", fmt.Errorf("%s: %w, or is empty", c.File, fs.ErrNotExist)
		}
		if strings.HasPrefix(src, "\xff\xfe") || strings.HasPrefix(src, "\xfe\xff") {
			return "", fmt.Errorf("%s is saved as UTF-16; save it as UTF-8 so that it can be edited", c.File)
		}
		// A malformed number stands in the way of counting, but not of retiring.
		was, err := Parse(c.File, src)
		if err != nil && c.Kind == Reinforced {
			return "", err
		}
		if c.After, err = next(was); err != nil {
			return "", err
		}
		c.Lesson, c.Edits = was.ID, was.editsTo(c.After, src)
		c.Graduated = c.After.Graduated() && !was.Graduated()
		if src, err = splice(src, c.Edits); err != nil {
			return "", fmt.Errorf("%s: %w", c.File, err)
		}
		return src, nil
	})
	return c, err
}

// write replaces the file of c with what change makes of it, and logs c around
// that. Change runs again if the client writes the file in the meantime.
func (s *Store) write(c *Change, change func(src string) (string, error)) error {
	if s.DryRun {
		return s.preview(c, change)
	}
	if abs, err := filepath.Abs(c.File); err == nil {
		c.File = abs
	}
	err := safefile.Update(c.File, func(old []byte) ([]byte, error) {
		src, err := change(string(old))
		if err != nil {
			return nil, err
		}
		*c = s.stamp(*c)
		return []byte(src), s.append(*c)
	})
	if err != nil {
		return err
	}
	return s.mark(kindDone, *c)
}

func (s *Store) preview(c *Change, change func(src string) (string, error)) error {
	src, ok := s.previews[c.File]
	if !ok {
		data, err := safefile.Read(c.File)
		if err != nil && !safefile.Missing(err) {
			return err
		}
		src = string(data)
	}
	src, err := change(src)
	if err != nil {
		return err
	}
	if s.previews == nil {
		s.previews = map[string]string{}
	}
	*c = s.stamp(*c)
	s.previews[c.File], s.previewed = src, append(s.previewed, *c)
	return nil
}
