// Package activity keeps the denominators: how many turns were worked, and what happened in them.
//
// Claude Code deletes transcripts after 30 days, so Refresh condenses them into one line of counts
// per turn, with no text, and Read returns those lines long after the transcripts are gone.
package activity

import "time"

// Counts are the figures of one turn, or of many added up.
type Counts struct {
	Turns          int
	Corrections    int
	Interrupts     int
	FailedCommands int
	// Tokens are input, cache writes and output; CacheReads are those read again from the cache.
	Tokens     int
	CacheReads int
	// Injected is the number of characters that Wireback put in front of the model.
	Injected int
}

// Add adds other to c.
func (c *Counts) Add(other Counts) {
	theirs := other.fields()
	for i, field := range c.fields() {
		*field += *theirs[i]
	}
}

// fields are in the order of the stored columns.
func (c *Counts) fields() [7]*int {
	return [...]*int{&c.Turns, &c.Corrections, &c.Interrupts, &c.FailedCommands, &c.Tokens, &c.CacheReads, &c.Injected}
}

// Outcome is what the agent did after an unverified claim was blocked.
type Outcome string

// The outcomes of a turn.
const (
	NotBlocked Outcome = "-"
	Passed     Outcome = "passed"
	Failure    Outcome = "failure"
	Retracted  Outcome = "retracted"
	Unresolved Outcome = "unresolved"
)

// Entry is one turn. Work that belongs to no prompt of its own, such as a subagent's, is an Entry
// whose Turns is zero.
type Entry struct {
	// Key is the same for every copy of the turn, as in a forked session.
	Key string
	// Session is the session's tag, as hits carry it.
	Session string
	At      time.Time
	Counts
	Outcome Outcome

	// original says that the turn was worked in Session, and not copied there by a fork.
	original bool
}
