// Package queue holds the lessons that wait for a person, and the answers that a person has given.
//
// It only stores. Package learn decides what enters and what gathers where, and is the only writer.
// Session start reads [Due], so this package imports nothing that matches text.
package queue

import (
	"cmp"
	"slices"
	"sort"
	"time"
)

// State is how far an entry has come.
type State string

// The states. Answered entries stay, without their quotes, so that the same words get the same answer.
const (
	Pending  State = "pending"
	Rejected State = "rejected"
	Accepted State = "accepted" // it became Lesson, or was merged into it
)

// Relation is how a pending entry stands to the closest lesson.
type Relation string

// The relations.
const (
	New      Relation = "new"
	Unsure   Relation = "unsure"
	Opposite Relation = "opposite"
)

// Entry is one would-be lesson. Its text is masked, and safe to print.
type Entry struct {
	ID    string `json:"id"`
	State State  `json:"state"`
	// Text is the lesson as it would be saved: the clearest of the user's wordings.
	Text string `json:"text"`
	// Topic is the hash under which its repeats are counted, if it began as a repeat.
	Topic string `json:"topic,omitempty"`
	// Directive says that Text tells the agent what to do, and does not just complain.
	Directive bool `json:"directive,omitempty"`
	// Stated says that it was given as a lasting rule, and need not recur to be worth a look.
	Stated bool `json:"stated,omitempty"`

	Relation Relation `json:"relation,omitempty"`
	// Judged says that a model has settled Relation, so it need not be asked again.
	Judged bool `json:"judged,omitempty"`
	// Lesson is the file of the lesson that Relation or State is about.
	Lesson    string   `json:"lesson,omitempty"`
	Shortlist []string `json:"shortlist,omitempty"`
	// Written is set when the agent's instructions say this already.
	Written *Written `json:"written,omitempty"`

	Sightings []Sighting `json:"sightings,omitempty"`
	// Noted is when it was last added to, from which it expires.
	Noted time.Time `json:"noted"`
}

// Written is a rule in CLAUDE.md or a rules file.
type Written struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Text string `json:"text"`
}

// Sighting is one time that the user said it.
type Sighting struct {
	At     time.Time `json:"at"`
	Signal string    `json:"signal"`
	// Session is empty for an insight given by hand.
	Session string `json:"session,omitempty"`
	// Event is the uuid of the prompt.
	Event string `json:"event,omitempty"`
	// Quote is empty for the first two times of a repeat, of which only a hash was kept.
	Quote string `json:"quote,omitempty"`
}

// Sessions counts the separate occasions on which it was said.
func (e *Entry) Sessions() int {
	count := 0
	for i, s := range e.Sightings {
		if s.Session == "" || !slices.ContainsFunc(e.Sightings[:i], func(t Sighting) bool { return t.Session == s.Session }) {
			count++
		}
	}
	return count
}

// LastSaid is the time of the latest sighting.
func (e *Entry) LastSaid() time.Time {
	var last time.Time
	for _, s := range e.Sightings {
		if s.At.After(last) {
			last = s.At
		}
	}
	return last
}

// Due reports whether the entry is worth a person's time: it has recurred, was stated as a rule, or
// is an order that bears on a lesson or a written rule. The rest are one-offs.
func (e *Entry) Due() bool {
	related := e.Relation == Unsure || e.Relation == Opposite || e.Written != nil
	return e.State == Pending && (e.Stated || e.Sessions() > 1 || e.Directive && related)
}

// See adds a sighting, unless the entry has it already.
func (e *Entry) See(s Sighting) {
	if s.Event != "" && slices.ContainsFunc(e.Sightings, func(t Sighting) bool { return t.Event == s.Event }) {
		return
	}
	at := sort.Search(len(e.Sightings), func(i int) bool { return e.Sightings[i].At.After(s.At) })
	if e.Sightings = slices.Insert(e.Sightings, at, s); len(e.Sightings) > maxSightings {
		e.Sightings = slices.Delete(e.Sightings, 0, 1)
	}
}

// Answer closes the entry and forgets the user's words, all but Text.
func (e *Entry) Answer(state State, lesson string) {
	*e = Entry{ID: e.ID, State: state, Text: e.Text, Topic: e.Topic, Lesson: lesson, Noted: e.Noted}
}

// Sort puts the most recurrent entries first, and among equals the stated rules, then the latest.
func Sort(entries []*Entry) {
	ranks := make(map[*Entry]int, len(entries))
	for _, e := range entries {
		if ranks[e] = 2 * e.Sessions(); e.Stated {
			ranks[e]++
		}
	}
	slices.SortStableFunc(entries, func(a, b *Entry) int {
		if ranks[a] != ranks[b] {
			return cmp.Compare(ranks[b], ranks[a])
		}
		return b.LastSaid().Compare(a.LastSaid())
	})
}
