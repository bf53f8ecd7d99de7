package learn

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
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

// A batch is what has been read and not yet applied.
type batch struct {
	signals      []Signal
	instructions []Signal
	trips        []trip
	cursors      []cursor
	bytes        int64
}

func (b *batch) empty() bool { return len(b.signals)+len(b.instructions)+len(b.trips) == 0 }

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

// A scanner follows one transcript and adds what it finds to a batch.
type scanner struct {
	batch   *batch
	watched *[]stumble.Stumble // the stumbles that a success would clear
	cursor  cursor
	prompts int

	talk correction.Conversation
	// contextAt is where the context of the next prompt begins, or -1: the agent's last words, or an interrupt.
	contextAt int64
	// open are the shell calls whose results are still to come.
	open []transcript.Event
}

// scan reads from the cursor to the end, and returns the new cursor.
func (s *scanner) scan(file *transcript.File) cursor {
	s.talk.Started, s.contextAt = s.cursor.Started, -1
	for e := range file.Forward(s.cursor.Resume) {
		if !e.Sidechain {
			s.step(&e)
		}
	}
	c := s.cursor
	c.End, c.Resume, c.Started = file.Consumed(), file.Consumed(), s.talk.Started
	if s.contextAt >= 0 {
		c.Resume = s.contextAt
	}
	if len(s.open) > 0 {
		c.Resume = min(c.Resume, s.open[0].Start)
	}
	return c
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
func (s *scanner) fresh(e *transcript.Event) bool { return e.End > s.cursor.End }

func (s *scanner) prompt(e *transcript.Event, p correction.Prompt) {
	s.prompts++
	headless := e.Source == transcript.Headless
	for _, f := range correction.Find(p) {
		at := s.occasion(e)
		signal := Signal{
			Kind: Kind(f.Kind), Text: f.Sentence, Gist: f.Gist, Bare: f.Gist == "", Directive: f.Directive, Stated: f.Lasting,
			Session: at.Session, Event: at.Event, At: at.At,
		}.masked()
		switch {
		case f.Kind == correction.Instruction && !headless && !p.First:
			signal.Kind, signal.topic, signal.core = Repeat, text.Key(f.Topic), strings.Clone(f.Core)
			s.batch.instructions = append(s.batch.instructions, signal)
		case f.Kind == correction.Correction, f.Kind == correction.Rule && (!headless || len(p.Text) <= headlessRule):
			s.batch.signals = append(s.batch.signals, signal)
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
	for _, found := range stumble.Find(run) {
		s.batch.trips = append(s.batch.trips, trip{Stumble: found, occasion: s.occasion(e)})
		if found.Word != "" && !slices.ContainsFunc(*s.watched, func(w stumble.Stumble) bool { return w.ID == found.ID }) {
			*s.watched = append(*s.watched, found)
		}
	}
	for _, watched := range *s.watched {
		if !strings.Contains(run.Command, watched.Word) {
			continue
		}
		if run.Failed = e.Result.IsError() || e.Result.BackgroundID() != ""; run.Disproves(watched) {
			s.batch.trips = append(s.batch.trips, trip{Stumble: watched, occasion: s.occasion(e), over: true})
		}
	}
}

func (s *scanner) occasion(e *transcript.Event) occasion {
	session := cmp.Or(e.Session, strings.TrimSuffix(filepath.Base(s.cursor.Transcript), ".jsonl"))
	return occasion{At: e.Time(), Session: session, Event: cmp.Or(e.UUID, session+":"+strconv.FormatInt(e.Start, 10))}
}
