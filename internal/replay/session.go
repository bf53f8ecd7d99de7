package replay

import (
	"cmp"
	"iter"
	"strconv"
	"strings"
	"time"

	"wireback/internal/check"
	"wireback/internal/history"
	"wireback/internal/text"
	"wireback/internal/transcript"
	"wireback/internal/workspace"
)

// progressStep is how many bytes are read between two reports of progress.
const progressStep = 4 << 20

// A session finds, in one transcript, the moments at which the hook would have
// run, and gives the checks what the hook would have given them.
type session struct {
	history.Session
	target *Target
	since  time.Time
	meter  *meter

	file *transcript.File
	// parent is the main transcript, if this one is a subagent's.
	parent string
	start  string // the folder in which it began
	// projects has the work tree for each folder that the session was in.
	projects map[string]*workspace.Project

	recent   window
	prompt   transcript.Event
	planning *bool // set once the agent enters or leaves plan mode in this turn
	said     []transcript.Event
	calls    map[string]transcript.Event // those that wait for their result

	turns    []string
	findings []Finding
	err      error
}

func (s *session) replay() {
	if s.file, s.err = transcript.Open(s.Path); s.err != nil {
		return
	}
	defer s.file.Close()
	s.parent = transcript.ParentPath(s.Path)
	s.calls, s.projects = map[string]transcript.Event{}, map[string]*workspace.Project{}
	s.recent.open(s.file)
	var reported int64
	for event := range s.file.Forward(0) {
		s.start = cmp.Or(s.start, event.Cwd)
		s.next(&event)
		s.recent.add(&event)
		if event.End-reported > progressStep {
			s.meter.add(event.End - reported)
			reported = event.End
		}
	}
	s.meter.add(s.file.Size() - reported)
	s.stop()
	s.abandonCalls()
	s.fail(s.file.Err())
	s.recent, s.prompt, s.calls, s.projects = window{}, transcript.Event{}, nil, nil // only the results are kept
}

func (s *session) covers(event *transcript.Event) bool {
	return s.since.IsZero() || !event.Time().Before(s.since)
}

func (s *session) fail(err error) { s.err = cmp.Or(s.err, err) }

func (s *session) next(event *transcript.Event) {
	// Older clients copy a subagent's records into the main file.
	own := !event.Sidechain || s.parent != ""
	switch event.Kind {
	case transcript.ToolCall:
		s.calls[event.Call.ID] = *event
	case transcript.ToolResult:
		s.answer(event.Result)
	}
	if !own {
		return
	}
	switch event.Kind {
	case transcript.Said:
		if len(s.said) > 0 && s.said[0].Usage().MessageID != event.Usage().MessageID {
			s.said = nil
		}
		s.said = append(s.said, *event)
	case transcript.ToolCall, transcript.ToolResult, transcript.Interrupt:
		s.said = nil
	default:
		s.stop()
	}
	if event.OpensTurn() {
		s.abandonCalls()
		s.prompt, s.planning = *event, nil
		if s.parent == "" && s.covers(event) {
			s.turns = append(s.turns, event.UUID)
		}
	}
}

// answer judges a call once its result is known, which tells what a file held
// before, and whether the client got as far as asking the hook.
func (s *session) answer(result transcript.Result) {
	event, waiting := s.calls[result.CallID]
	if !waiting {
		return
	}
	delete(s.calls, result.CallID)
	switch call := event.Call; {
	case call.RunsShell():
		s.judge(&event, &check.Input{Moment: check.BeforeShell, Call: call})
	case call.WritesFile() && (!result.IsError() || result.Denied()):
		s.judge(&event, &check.Input{Moment: check.BeforeEdit, Call: call, Result: result})
	case strings.HasSuffix(call.Tool, "PlanMode") && !result.IsError():
		s.planning = new(call.Tool == "EnterPlanMode")
	}
}

func (s *session) abandonCalls() {
	for id := range s.calls {
		s.answer(transcript.NewResult(id, ""))
	}
}

// stop judges the end of a reply that called no tool.
func (s *session) stop() {
	said := s.said
	if s.said = nil; len(said) == 0 || said[len(said)-1].LeadsToTool() {
		return
	}
	if s.planning != nil && *s.planning || s.planning == nil && s.file.InPlanMode(&s.prompt) {
		return
	}
	var texts []string
	for _, event := range said {
		texts = append(texts, event.Text())
	}
	in := &check.Input{Moment: check.AtStop, Reply: strings.Join(texts, "\n")}
	if s.parent != "" {
		in.Moment = check.AtSubagentStop
	}
	s.judge(&said[len(said)-1], in)
}

func (s *session) judge(event *transcript.Event, in *check.Input) {
	if !s.covers(event) {
		return
	}
	s.start = cmp.Or(s.start, s.target.Project.Worktree)
	in.Cwd = cmp.Or(event.Cwd, s.start)
	if s.projects[in.Cwd] == nil {
		s.projects[in.Cwd] = s.target.Project.OpenSession(s.start, in.Cwd)
	}
	in.Project = s.projects[in.Cwd]
	in.Past = s.recent.before(event.End)
	in.Subagent = func(id string) iter.Seq[transcript.Event] {
		return until(event, transcript.Past(transcript.SubagentPath(cmp.Or(s.parent, s.Path), id), s.fail))
	}
	if s.parent != "" {
		in.Parent = until(event, transcript.Past(s.parent, s.fail))
	}
	for _, c := range s.target.Checks {
		found, err := c.Run(in)
		s.fail(err)
		if found == nil {
			continue
		}
		s.findings = append(s.findings, Finding{
			Check: found.Check, Mode: found.Mode, Time: cmp.Or(event.Time(), s.Modified), Quote: found.Quote, Evidence: found.Evidence,
			Project: s.target.Project.Root, Session: event.Session, Transcript: s.Path,
			found: *found, event: cmp.Or(in.Event(), event.UUID, text.Key(s.Path, strconv.FormatInt(event.Start, 10))),
		})
	}
}

// until leaves out what another file gained after the moment that is judged.
func until(moment *transcript.Event, past iter.Seq[transcript.Event]) iter.Seq[transcript.Event] {
	return func(yield func(transcript.Event) bool) {
		now, reached := moment.Time(), false
		for event := range past {
			if reached = reached || !event.Time().After(now); reached && !yield(event) {
				return
			}
		}
	}
}
