package evidence

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"wireback/internal/shell"
	"wireback/internal/transcript"
)

const (
	maxLater    = 40 // calls after a run in which its log may have been read
	maxNesting  = 3  // subagents of subagents
	maxUnpaired = 256
)

// step is a tool call joined to its result, or someone's word about the work.
type step struct {
	call     transcript.Call
	result   transcript.Result
	answered bool
	cwd      string
	inTurn   bool

	typed, printed string // a command that the user ran with "!"
	report         string
	reporter       reporter

	later *aftermath
}

type reporter uint8

const (
	byUser reporter = iota + 1
	bySubagent
	bySummary
	byHook
)

// aftermath is what happened after a step. The walk has seen it already.
type aftermath struct {
	tasks map[string]transcript.Task
	calls []step // the nearest last
}

// walk pairs calls with results while going back through one transcript.
type walk struct {
	Session
	yield   func(*step) bool
	onEvent func(*transcript.Event) bool
	depth   int
	inTurn  bool
	results map[string]transcript.Result
	later   aftermath
	printed string
	visited map[string]bool // subagents
}

// steps yields what was done, newest first, with each subagent's steps at the
// point where it finished. A step is valid until the next is yielded.
func (s Session) steps() iter.Seq[*step] {
	return func(yield func(*step) bool) { s.newWalk(yield).run(s.Events) }
}

func (s Session) newWalk(yield func(*step) bool) *walk {
	return &walk{
		Session: s, yield: yield, inTurn: true,
		results: map[string]transcript.Result{}, visited: map[string]bool{},
		later: aftermath{tasks: map[string]transcript.Task{}},
	}
}

func (w *walk) run(events iter.Seq[transcript.Event]) (seen, more bool) {
	if events == nil {
		return false, true
	}
	for event := range events {
		seen = true
		if w.onEvent != nil && !w.onEvent(&event) || !w.event(&event) {
			return true, false
		}
	}
	return seen, true
}

func (w *walk) event(e *transcript.Event) bool {
	if e.Kind == transcript.ToolResult {
		if len(w.results) > maxUnpaired {
			clear(w.results)
		}
		w.results[e.Result.CallID] = e.Result
	}
	if e.Kind == transcript.ToolResult || e.Kind == transcript.Said {
		return true // Most events end here, before a step is allocated.
	}
	s := step{cwd: shell.CleanPath(cmp.Or(e.Cwd, w.Cwd)), inTurn: w.inTurn, later: &w.later}
	switch e.Kind {
	case transcript.ToolCall:
		return w.toolCall(s, e)
	case transcript.Notification:
		task := e.Task()
		if _, newer := w.later.tasks[task.ID]; !newer && task.Status != "" {
			w.later.tasks[task.ID] = transcript.Task{Status: task.Status, Summary: task.Summary}
		}
		if task.Report != "" {
			return w.subagent(s, task.ID, task.Report)
		}
	case transcript.UserOutput:
		w.printed = e.Text()
	case transcript.UserCommand:
		s.typed, s.printed, s.answered, w.printed = e.Text(), w.printed, true, ""
		return w.yield(&s)
	case transcript.Compaction:
		s.report, s.reporter = e.Text(), bySummary
		return w.yield(&s)
	case transcript.HookContext:
		s.report, s.reporter = e.Text(), byHook
		return w.yield(&s)
	case transcript.Prompt:
		s.report, s.reporter = e.Text(), byUser
		if strings.HasPrefix(s.report, "<teammate-message") {
			s.reporter = bySubagent
		}
		w.inTurn = w.inTurn && (w.depth > 0 || !e.OpensTurn())
		return w.depth > 0 || w.yield(&s)
	}
	return true
}

func (w *walk) toolCall(s step, e *transcript.Event) bool {
	e.Result, s.answered = w.results[e.Call.ID]
	delete(w.results, e.Call.ID)
	if e.Call.WritesFile() {
		e.Detach() // edits outlive the walk, and must not hold on to whole blocks of the file
	}
	call := e.Call
	s.call, s.result = call, e.Result
	if call.StartsAgent() {
		return w.subagent(s, s.result.AgentID(), s.result.Text())
	}
	more := w.yield(&s)
	if s.answered && !call.WritesFile() {
		if len(w.later.calls) == 2*maxLater {
			w.later.calls = slices.Delete(w.later.calls, 0, maxLater)
		}
		w.later.calls = append(w.later.calls, s)
	}
	return more
}

// subagent yields the steps of a subagent's own transcript, or else its report.
func (w *walk) subagent(s step, id, report string) bool {
	if w.visited[id] {
		return true
	}
	if w.Subagent != nil && id != "" && w.depth < maxNesting {
		inner := w.newWalk(w.yield)
		inner.depth, inner.inTurn, inner.visited = w.depth+1, w.inTurn, w.visited
		w.visited[id] = true
		if seen, more := inner.run(w.Subagent(id)); seen {
			return more
		}
		delete(w.visited, id)
	}
	s.report, s.reporter = report, bySubagent
	return w.yield(&s)
}

// source is the script that the step ran, if it ran one.
func (s *step) source() string {
	if s.typed != "" || !s.call.RunsShell() || s.result.Denied() {
		return s.typed
	}
	return s.call.Command()
}

// script parses the step's source. One that the parser refuses runs nothing that we know of.
func (s *step) script() (script shell.Script, ok bool) {
	source := s.source()
	if source == "" {
		return script, true
	}
	script, err := shell.ParseTool(s.call.Tool, source, s.cwd)
	return script, err == nil
}

// readings returns what later calls showed of a file or background task.
func (a *aftermath) readings(name string) (texts []string) {
	for _, s := range slices.Backward(a.calls) {
		asked := s.call.Command() + s.call.Path() + s.call.Argument("path") + s.call.Argument("task_id") + s.call.Argument("bash_id")
		if strings.Contains(asked, name) && !s.result.Denied() {
			texts = append(texts, clip(s.result.Text()))
		}
	}
	return texts
}
