package learn

import (
	"cmp"
	"strings"
	"time"

	"wireback/internal/memory"
	"wireback/internal/queue"
	"wireback/internal/text"
)

const (
	// maxText is the length of a would-be lesson, and maxQuote that of the sentence around it.
	maxText  = 240
	maxQuote = 400
	// maxInsight is as much of an insight as is matched or printed.
	maxInsight = 2000
)

// Kind is the sort of signal.
type Kind string

// The kinds of signal.
const (
	Correction Kind = "correction"
	Rule       Kind = "rule"
	Repeat     Kind = "repeat"
	Insight    Kind = "insight" // given by hand
)

// isHit reports whether the signal shows that the agent did it wrong again.
func (k Kind) isHit() bool { return k == Correction || k == Repeat }

// A Signal is a sentence that may teach something.
type Signal struct {
	Kind Kind
	// Text is the user's own words, and Gist the lesson in them, if that is not all of Text.
	Text, Gist string
	// Directive says that it tells the agent what to do, and Stated that it is meant to last.
	Directive, Stated bool
	// Bare marks a protest that names nothing, such as "no, that is wrong".
	Bare bool
	// Lesson is the file of the lesson that it bears out, if that has been judged already.
	Lesson string

	// Session limits a lesson to one observation per session, and Event, the uuid of the prompt,
	// keeps a fork or a second reading from counting. With neither, the signal always counts.
	Session, Event string
	At             time.Time

	// These belong to a repeat: its hash, the words that its wordings have in common, and the
	// sessions that came before.
	topic, core string
	earlier     []occasion
}

// wording is the lesson that the signal proposes.
func (s Signal) wording() string {
	if s.core != "" && strings.HasPrefix(s.Gist, s.core) {
		return text.Cap(s.core, maxText)
	}
	return text.Cap(s.Gist, maxText)
}

// masked returns the signal as it may be stored and shown.
func (s Signal) masked(mask func(string) string) Signal {
	cut := s.Gist != "" && strings.Contains(s.Text, s.Gist)
	whole := mask(s.Text)
	s.Gist = cmp.Or(mask(s.Gist), whole)
	// A clause may have been cut away from the word that marks it as a secret.
	if cut && strings.Contains(whole, text.Masked) && !strings.Contains(whole, s.Gist) {
		s.Gist = whole
	}
	s.Text = whole
	return s
}

// Action is what became of a signal.
type Action string

// The actions.
const (
	Reinforce Action = "reinforce" // it is surely the same as a lesson
	Review    Action = "review"    // it is close to one, or its opposite
	New       Action = "new"       // nothing is close
)

// Outcome is what became of one signal. Its JSON is the output of `reinforce --json`.
type Outcome struct {
	Text   string `json:"text"`
	Signal Kind   `json:"signal"`
	Action Action `json:"action"`
	// File is the lesson that the action is about, and is empty for New.
	File      string   `json:"file"`
	Shortlist []string `json:"shortlist"`
	// Reason explains the action, or why it changed nothing.
	Reason    string        `json:"reason"`
	Edits     []memory.Edit `json:"edits,omitempty"`
	Graduated bool          `json:"graduated,omitempty"`
	// Queued is the id of the queue's entry, if the signal went there.
	Queued string `json:"queued,omitempty"`

	At    time.Time    `json:"-"`
	Entry *queue.Entry `json:"-"`
}
