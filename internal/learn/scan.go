package learn

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"wireback/internal/correction"
	"wireback/internal/stumble"
	"wireback/internal/text"
	"wireback/internal/transcript"
)

// headlessRule is the longest headless prompt that can state a rule. Longer ones are the templates
// of scripts, which say "always" on every run without anyone meaning it anew.
const headlessRule = 300

// longCommand is the longest command that is kept to see whether it disproves a stumble. Longer
// ones are files being written.
const longCommand = 2 << 10

// findings are what has been read and not yet applied.
type findings struct {
	signals      []Signal
	instructions []Signal
	trips        []trip
	// successes matter only if they end a stumble, which then adds to trips.
	successes []success
}

func (f *findings) empty() bool { return len(f.signals)+len(f.instructions)+len(f.trips) == 0 }

// A success is a shell command that ran without complaint.
type success struct {
	stumble.Run
	at time.Time
}

// A trip is a stumble in one session or, if over is set, a success that disproves it.
type trip struct {
	stumble.Stumble
	occasion
	over bool
}

// An occasion is when and where something happened.
type occasion struct {
	At      time.Time `json:"at"`
	Session string    `json:"session"`
	Event   string    `json:"event"`
}

// A scanner follows one transcript. It touches nothing else, so several can run at once.
type scanner struct {
	findings
	events, prompts int
	cursor          cursor
	// session is for records that name none.
	session string

	talk correction.Conversation
	// contextAt is where the context of the next prompt begins, or -1: the agent's last words, or an interrupt.
	contextAt int64
	// open are the shell calls whose results are still to come.
	open []transcript.Event
}

// scan reads about limit bytes from the cursor on, and returns the new cursor and whether more is left.
func (s *scanner) scan(file *transcript.File, limit int64) (c cursor, more bool) {
	s.talk.Started, s.contextAt = s.cursor.Started, -1
	for e := range file.Forward(s.cursor.Resume) {
		if more = e.Start >= s.cursor.End+limit; more {
			break
		}
		if s.events++; !e.Sidechain {
			s.step(&e)
		}
	}
	c = s.cursor
	c.End, c.Resume, c.Started = file.Consumed(), file.Consumed(), s.talk.Started
	if s.contextAt >= 0 {
		c.Resume = s.contextAt
	}
	if len(s.open) > 0 {
		c.Resume = min(c.Resume, s.open[0].Start)
	}
	s.talk, s.open = correction.Conversation{}, nil // Events hold on to the blocks that they were read from.
	return c, more
}

func (s *scanner) step(e *transcript.Event) {
	if p, ok := s.talk.Next(e); ok && s.fresh(e) {
		s.prompt(e, p)
	}
	switch {
	case e.Kind == transcript.Said, e.Kind == transcript.Interrupt && s.contextAt < 0:
		s.contextAt = e.Start
	case e.Kind == transcript.ToolCall && e.Call.RunsShell():
		s.open = append(s.open, *e)
	case e.Kind == transcript.ToolResult:
		s.result(e)
	case e.OpensTurn():
		s.open = nil
	}
}

// fresh reports whether an event is read for the first time, and not just for context.
func (s *scanner) fresh(e *transcript.Event) bool { return e.Start >= s.cursor.End }

func (s *scanner) prompt(e *transcript.Event, p correction.Prompt) {
	s.prompts++
	headless := e.Source == transcript.Headless
	for _, f := range correction.Find(p) {
		at := s.occasion(e)
		// The clones let go of the prompt, which may be a large paste.
		signal := Signal{
			Kind: Kind(f.Kind), Text: strings.Clone(f.Sentence), Gist: strings.Clone(f.Gist), Bare: f.Gist == "", Directive: f.Directive, Stated: f.Lasting,
			Session: at.Session, Event: at.Event, At: at.At,
		}
		switch {
		case f.Kind == correction.Instruction && !headless && !p.First:
			signal.Kind, signal.topic, signal.core = Repeat, text.Key(f.Topic), strings.Clone(f.Core)
			s.instructions = append(s.instructions, signal)
		case f.Kind == correction.Correction, f.Kind == correction.Rule && (!headless || len(p.Text) <= headlessRule):
			s.signals = append(s.signals, signal)
		}
	}
}

func (s *scanner) result(e *transcript.Event) {
	i := slices.IndexFunc(s.open, func(call transcript.Event) bool { return call.Call.ID == e.Result.CallID })
	if i < 0 {
		return
	}
	call := s.open[i].Call
	s.open = slices.Delete(s.open, i, i+1)
	if !s.fresh(e) {
		return
	}
	run := stumble.Run{Tool: call.Tool, Command: call.Command()}
	if !e.Result.IsBulk() {
		run.Output = e.Result.Text()
	}
	found := stumble.Find(run)
	for _, way := range found {
		s.trips = append(s.trips, trip{Stumble: way, occasion: s.occasion(e)})
	}
	if len(found) == 0 && len(run.Command) <= longCommand && !e.Result.IsError() && !call.InBackground() {
		run.Output = ""
		s.successes = append(s.successes, success{run, e.Time()})
	}
}

func (s *scanner) occasion(e *transcript.Event) occasion {
	session := cmp.Or(e.Session, s.session, strings.TrimSuffix(filepath.Base(s.cursor.Transcript), ".jsonl"))
	return occasion{At: e.Time(), Session: session, Event: e.Key(session)}
}
