package learn

import (
	"strings"
	"time"

	"wireback/internal/text"
)

const (
	// repeatSessions is in how many sessions an instruction must be typed to be a signal.
	repeatSessions = 3
	// repeatLife is how long the hash of an instruction is kept.
	repeatLife = 90 * 24 * time.Hour
)

// A topicRecord is what the ledger of repeats says about one instruction.
type topicRecord struct {
	// opening are the first occasions of the sessions that came before it was a repeat.
	opening  []occasion
	sessions map[string]bool
	// repeats has every event, and says whether that was a repeat.
	repeats map[string]bool
	// wordings counts the events by the hash of their exact words.
	wordings map[string]int
}

func (t *topicRecord) note(wording string, o occasion) {
	first := !t.sessions[o.Session]
	t.sessions[o.Session] = true
	t.wordings[wording]++
	t.repeats[o.Event] = first && len(t.sessions) >= repeatSessions
	if first && len(t.sessions) < repeatSessions {
		t.opening = append(t.opening, o)
	}
}

func (s *state) topic(key string) *topicRecord {
	if t := s.topics[key]; t != nil {
		return t
	}
	t := &topicRecord{sessions: map[string]bool{}, repeats: map[string]bool{}, wordings: map[string]int{}}
	for _, line := range s.repeats.find(key) {
		if fields := strings.Fields(line); len(fields) >= 5 {
			at, _ := time.Parse(time.RFC3339, fields[3]) // A time that was damaged is only shown as none.
			t.note(fields[0], occasion{At: at, Session: fields[1], Event: fields[2]})
		}
	}
	s.topics[key] = t
	return t
}

// recurs notes an instruction, and reports whether it is a repeat: its session is the third or a
// later one to have it, and has it for the first time. It then fills in the earlier occasions.
func (l *Learner) recurs(s *Signal) bool {
	this, wording := occasion{At: s.At, Session: oneField(s.Session), Event: oneField(s.Event)}, text.Key(folded(s.Gist))
	t := l.state.topic(s.topic)
	if _, known := t.repeats[this.Event]; !known {
		l.state.repeats.add(s.topic, wording, this.Session, this.Event, s.At.UTC().Format(time.RFC3339), l.state.clock.day())
		t.note(wording, this)
	}
	if t.wordings[wording] > 1 {
		s.core = "" // The details came back too, so they belong to the lesson.
	}
	s.earlier = t.opening
	return t.repeats[this.Event]
}

// oneField keeps an id from another program from breaking a line of a ledger.
func oneField(id string) string { return strings.Join(strings.Fields(id), "_") }
