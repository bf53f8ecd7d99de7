package doctor

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"wireback/internal/history"
	"wireback/internal/hook"
	"wireback/internal/installed"
	"wireback/internal/journal"
	"wireback/internal/safefile"
	"wireback/internal/text"
	"wireback/internal/transcript"
)

// How far back transcripts are read.
const (
	lookBack     = 2 * week
	mostSessions = 10
)

// checkSilence finds hooks that work when driven, but that the client does not start.
func (e *exam) checkSilence(working []installed.Hook, registered time.Time) {
	if len(working) == 0 {
		return
	}
	sessions, err := history.Of(e.project, e.Now.Add(-lookBack))
	e.foundEach(Unusable, "transcripts", err, "Make them readable.")
	occasions := map[string][]time.Time{}
	for _, session := range sessions[max(0, len(sessions)-mostSessions):] {
		gatherOccasions(occasions, session.Path, registered)
	}
	for _, part := range e.Parts {
		if !slices.Contains(working, installed.Hook{Event: part.Event, Program: part.Name}) {
			continue
		}
		missed := 0
		for _, at := range occasions[part.Event] {
			if at.After(part.LastRun) {
				missed++
			}
		}
		// The client may write an occasion down just after the hook ran for it, and it skips hooks
		// for a few tool calls, so one or two prove nothing.
		if noun, proof := occasionOf(part.Event); missed >= proof {
			problem := fmt.Sprintf("it has never run, although the transcripts show %s since it was registered", text.Count(missed, noun))
			if !part.LastRun.IsZero() {
				problem = fmt.Sprintf("it last ran on %s, although the transcripts show %s since", part.LastRun.Local().Format("2 Jan 15:04"), text.Count(missed, noun))
			}
			e.found(Silent, part.Label(), problem,
				"Start a new session and look for it under /hooks. Claude Code runs no hooks from a settings file that `claude doctor` rejects, "+
					"under --bare or --safe-mode, or where managed settings forbid them; and WIREBACK_HOME must be the same there as here."+nextRun)
		}
	}
}

func occasionOf(event string) (noun string, proof int) {
	switch event {
	case hook.SessionStart:
		return "session", 3
	case hook.UserPromptSubmit:
		return "prompt", 3
	case hook.Stop:
		return "finished turn", 3
	}
	return "tool call", 10
}

// gatherOccasions adds the times at which each event must have fired. A session from before the
// hooks were registered may not know of them, and is left out.
func gatherOccasions(occasions map[string][]time.Time, path string, registered time.Time) {
	file, err := transcript.Open(path)
	if err != nil {
		return // Listing the sessions has just read it.
	}
	defer file.Close()
	add := func(event string, at time.Time) { occasions[event] = append(occasions[event], at) }
	begun := false
	var answered time.Time // When the agent last spoke, if nothing has followed in its turn.
	edits := map[string]bool{}
	for event := range file.Forward(0) {
		switch {
		case event.Sidechain:
		case event.OpensTurn() && !begun:
			if begun = true; event.Time().Before(registered) {
				return
			}
			add(hook.SessionStart, event.Time())
			add(hook.UserPromptSubmit, event.Time())
		case event.OpensTurn():
			add(hook.UserPromptSubmit, event.Time())
			add(hook.Stop, answered)
			answered = time.Time{}
		case event.Kind == transcript.Said && begun:
			answered = event.Time()
		case event.Kind == transcript.Interrupt:
			answered = time.Time{}
		case event.Kind == transcript.ToolCall && begun:
			answered, edits[event.Call.ID] = time.Time{}, event.Call.WritesFile() && event.Call.Tool != "NotebookEdit"
			if event.Call.RunsShell() {
				add(hook.PreToolUse, event.Time())
			}
		case event.Kind == transcript.ToolResult && edits[event.Result.CallID] && !event.Result.IsError():
			add(hook.PreToolUse, event.Time())
			add(hook.PostToolUse, event.Time())
		}
	}
	add(hook.Stop, answered)
}

// checkFormat reads the latest conversation of any project, since a client upgrade affects them
// all, and since a transcript that we cannot read does not tell us its project.
func (e *exam) checkFormat() {
	if !safefile.Exists(e.project.Transcripts()) {
		return
	}
	sessions, _ := history.In(e.Now.Add(-lookBack), e.project.Transcripts()) // checkSilence reports these errors.
	for _, session := range slices.Backward(sessions) {
		seen := kindsIn(session.Path)
		lacks := e.lacks(session, seen)
		if lacks != "" {
			e.found(Format, "transcripts", fmt.Sprintf("no %s could be read from %s, so Claude Code's format may have changed and the checks may be blind", lacks, e.project.Tilde(session.Path)),
				"Upgrade Wireback. If this stays, report it with the output of `claude --version`.")
		}
		if lacks != "" || seen[transcript.Said] {
			return
		}
	}
}

// lacks names what the session must have had, but the reader did not find.
func (e *exam) lacks(session history.Session, seen map[transcript.Kind]bool) string {
	id := strings.TrimSuffix(filepath.Base(session.Path), ".jsonl")
	fired := func(event string) bool {
		return slices.ContainsFunc(e.records, func(r journal.Record) bool {
			// The transcript lags behind the hooks.
			return r.Session == id && r.Event == event && e.Now.Sub(r.Time) > time.Second
		})
	}
	asked := seen[transcript.Prompt] || seen[transcript.UserCommand] || seen[transcript.Notification] || seen[transcript.Compaction]
	switch {
	case !asked && !seen[transcript.Said] && holdsConversation(session):
		return "prompt or answer"
	case !asked && fired(hook.Stop):
		return "prompt"
	case !seen[transcript.Said] && !seen[transcript.ToolCall] && fired(hook.Stop):
		return "answer"
	case (!seen[transcript.ToolCall] || !seen[transcript.ToolResult]) && fired(hook.PostToolUse) && fired(hook.Stop):
		return "tool call with its result"
	}
	return ""
}

func kindsIn(path string) map[transcript.Kind]bool {
	seen := map[transcript.Kind]bool{}
	if file, err := transcript.Open(path); err == nil {
		defer file.Close()
		for event := range file.Forward(0) {
			seen[event.Kind] = true
		}
	}
	return seen
}

// holdsConversation tells, without relying on the format, a conversation from the few lines of
// bookkeeping that a session leaves when it is opened and closed.
func holdsConversation(session history.Session) bool {
	const bookkeeping = 64 << 10
	file, _, err := safefile.Open(session.Path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, bookkeeping)) // What could be read is enough.
	return session.Size > bookkeeping || bytes.Contains(start, []byte(`"assistant"`))
}
