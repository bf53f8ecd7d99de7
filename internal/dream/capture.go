package dream

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"wireback/internal/correction"
	"wireback/internal/history"
	"wireback/internal/journal"
	"wireback/internal/text"
	"wireback/internal/transcript"
)

// The most characters of each part of a turn that leave the machine.
const (
	maxUser   = 800
	maxSaid   = 240
	maxAction = 140
	// maxActions is how many of a turn's commands and edits are kept: its first and its last.
	maxActions = 16
)

// maxBatch bounds the stored batch. Further turns wait in their transcripts.
const maxBatch = 1000

// capture takes in the new turns, and gives out those with words of the user's.
func (r *run) capture(record *journal.Record) error {
	if err := r.loadState(); err != nil {
		return err
	}
	if r.project.Off() {
		r.report.Problems = append(r.report.Problems, "Wireback is off in this project, so nothing is read or sent; `wireback on` wakes it")
		return nil
	}
	r.known = r.loadKnowledge()
	oldest := r.Now.Add(-window)
	if !r.Since.IsZero() && r.Since.Before(oldest) {
		oldest = r.Since
	}
	// Whole transcripts are read each time, as use is judged by the same pass.
	sessions, err := history.Of(r.project, oldest)
	if len(sessions) == 0 && err != nil {
		return err
	}
	r.note(err)
	kept := len(r.state.Batch)
	for _, session := range sessions {
		reader := sessionReader{run: r, modified: session.Modified, name: strings.TrimSuffix(filepath.Base(session.Path), ".jsonl")}
		r.note(eachEvent(session.Path, func(e *transcript.Event) {
			r.known.use.see(e)
			reader.see(e)
		}))
		reader.endTurn()
		record.In += reader.prompts
	}
	record.Out = len(r.state.Batch) - kept
	if err := r.saveState(); err != nil {
		return err
	}
	questions := r.questions()
	if len(r.state.Batch)+len(questions) > 0 {
		r.judgeUse(sessions)
		r.parcels = r.pack(questions)
	}
	return nil
}

func eachEvent(path string, see func(*transcript.Event)) error {
	file, err := transcript.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	for e := range file.Forward(0) {
		see(&e)
	}
	return file.Err()
}

// A sessionReader cuts one transcript into turns.
type sessionReader struct {
	*run
	modified time.Time
	name     string
	prompts  int

	talk correction.Conversation
	// open is the turn that is going on, if it is one to send.
	open *turn
	said transcript.Event
}

func (s *sessionReader) see(e *transcript.Event) {
	if prompt, typed := s.talk.Next(e); typed {
		s.endTurn()
		s.beginTurn(e, prompt)
		return
	}
	switch {
	case s.open == nil || e.Sidechain:
	case e.Kind == transcript.Prompt:
		s.endTurn() // What follows answers a slash command or a plan, which is not sent.
	case e.Kind == transcript.Said:
		s.said = *e
	case e.Kind == transcript.ToolCall:
		s.addAction(e.Call)
	}
}

func (s *sessionReader) beginTurn(e *transcript.Event, prompt correction.Prompt) {
	session := cmp.Or(e.Session, s.name)
	event := e.Key(session)
	key, at := text.Key(event), cmp.Or(e.Time(), s.modified)
	seen := s.state.Seen[key] != ""
	if !seen && (s.tooOld(at) || len(s.state.Batch) >= maxBatch) {
		return
	}
	// Also one that was seen, so that the mark lasts for as long as its session goes on.
	if s.markSeen(key); seen {
		return
	}
	s.prompts++
	words := text.Line(strings.Join(correction.Typed(prompt.Text), " "), maxUser)
	if words == "" {
		return
	}
	s.open = &turn{
		Session: session, Event: event, At: at, First: prompt.First, Stopped: prompt.Stopped,
		Before: spoken(prompt.Previous), User: words,
	}
	for _, found := range correction.Find(prompt) {
		// A sentence can have been cut away from the word that marks it as a secret.
		if gist := text.Line(found.Gist, maxUser); gist != "" && strings.Contains(words, gist) {
			s.open.Cues = append(s.open.Cues, cue{Gist: gist, Instruction: found.Kind == correction.Instruction})
		}
	}
	s.state.Batch = append(s.state.Batch, s.open)
}

// tooOld takes or leaves a session whole, unless a time was asked for.
func (s *sessionReader) tooOld(at time.Time) bool {
	if s.Since.IsZero() {
		return s.modified.Before(s.state.Since)
	}
	return at.Before(s.Since)
}

func (s *sessionReader) endTurn() {
	if s.open != nil && s.said.Kind == transcript.Said {
		s.open.Said = spoken(s.said.Text())
	}
	s.open, s.said = nil, transcript.Event{}
}

func (s *sessionReader) addAction(call transcript.Call) {
	var action string
	switch {
	case call.RunsShell():
		action = "ran " + firstLine(call.Command())
	case call.WritesFile():
		path, inside := s.project.Rel(call.Path())
		if !inside {
			path = s.project.Tilde(call.Path())
		}
		action = "edited " + path
	default:
		return
	}
	t := s.open
	t.Did = slices.Compact(append(t.Did, text.Line(action, maxAction)))
	if len(t.Did) > maxActions {
		t.Did = slices.Replace(t.Did, maxActions/2, maxActions/2+2, skipped)
	}
}

// skipped stands for the middle of a long turn.
const skipped = "…"

// firstLine leaves out the body of a script or a heredoc, which is the content of a file.
func firstLine(command string) string {
	line, _, more := strings.Cut(strings.ReplaceAll(strings.TrimSpace(command), "\\\n", " "), "\n")
	if more {
		line += " " + skipped
	}
	return line
}

// spoken is the beginning of a message of the agent's, without its blocks of code.
func spoken(message string) string {
	var prose []string
	for i, part := range strings.Split(message, "```") {
		if i%2 == 0 {
			prose = append(prose, part)
		}
	}
	return text.Line(strings.Join(prose, " "+skipped+" "), maxSaid)
}
