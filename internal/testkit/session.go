package testkit

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"wireback/internal/workspace"
)

// A Session makes up a transcript in the client's format. Its methods chain.
type Session struct {
	ID, Cwd string
	// At is the time of the next record. Each one moves it on by a millisecond.
	At time.Time

	lines   strings.Builder
	records int
}

// NewSession begins a transcript dated now.
func NewSession(id, cwd string) *Session { return &Session{ID: id, Cwd: cwd, At: time.Now()} }

// ToolInput is the input of the shell and file tools.
type ToolInput struct {
	Command    string `json:"command,omitempty"`
	Background bool   `json:"run_in_background,omitempty"`
	Path       string `json:"file_path,omitempty"`
	Content    string `json:"content,omitempty"`
	Old        string `json:"old_string,omitempty"`
	New        string `json:"new_string,omitempty"`
}

type block struct {
	Type    string     `json:"type"`
	Text    string     `json:"text,omitempty"`
	ID      string     `json:"id,omitempty"`
	Name    string     `json:"name,omitempty"`
	Input   *ToolInput `json:"input,omitempty"`
	CallID  string     `json:"tool_use_id,omitempty"`
	Content string     `json:"content,omitempty"`
	IsError bool       `json:"is_error,omitempty"`
}

// Prompt adds what a person typed.
func (s *Session) Prompt(text string) *Session {
	return s.Record(`"type":"user","message":{"role":"user","content":` + quote(text) + `},"origin":{"kind":"human"},"promptSource":"typed"`)
}

// Queued adds what a person typed while the agent worked.
func (s *Session) Queued(text string) *Session {
	return s.Record(`"attachment":{"type":"queued_command","prompt":` + quote(text) + `,"origin":{"kind":"human"}},"type":"attachment"`)
}

// Feedback adds a Stop hook's block.
func (s *Session) Feedback(reason string) *Session {
	return s.Record(`"type":"user","message":{"role":"user","content":` + quote("Stop hook feedback:\n"+reason) + `},"isMeta":true`)
}

// Say adds text by the agent.
func (s *Session) Say(text string) *Session { return s.assistant(block{Type: "text", Text: text}) }

// Bash adds a command that exited 0.
func (s *Session) Bash(command, output string) *Session {
	return s.Tool("Bash", ToolInput{Command: command}, output, false)
}

// Fail adds a command that exited with another status.
func (s *Session) Fail(command string, status int, output string) *Session {
	return s.Tool("Bash", ToolInput{Command: command}, fmt.Sprintf("Exit code %d\n%s", status, output), true)
}

// Edit adds a change to a file, relative to Cwd.
func (s *Session) Edit(path, before, after string) *Session {
	return s.Tool("Edit", ToolInput{Path: filepath.Join(s.Cwd, path), Old: before, New: after}, "The file has been updated.", false)
}

// Tool adds a call and its result.
func (s *Session) Tool(name string, input ToolInput, result string, isError bool) *Session {
	id := fmt.Sprintf("toolu_%s_%d", s.ID, s.records)
	s.assistant(block{Type: "tool_use", ID: id, Name: name, Input: &input})
	details := `{"stdout":` + quote(result) + `,"stderr":"","interrupted":false}`
	if isError {
		details = quote("Error: " + result)
	}
	content := quote(block{Type: "tool_result", CallID: id, Content: result, IsError: isError})
	return s.Record(`"type":"user","message":{"role":"user","content":[` + content + `]},"toolUseResult":` + details)
}

func (s *Session) assistant(content block) *Session {
	return s.Record(fmt.Sprintf(`"message":{"id":"msg_%s_%d","type":"message","role":"assistant","content":[%s],`+
		`"usage":{"input_tokens":100,"output_tokens":20}},"type":"assistant"`, s.ID, s.records, quote(content)))
}

// Record adds a line with these JSON members and those that every record has.
func (s *Session) Record(members string) *Session {
	fmt.Fprintf(&s.lines, `{"isSidechain":false,%s,"uuid":"%s-%d","timestamp":%q,"entrypoint":"cli","cwd":%s,"sessionId":%q}`+"\n",
		members, s.ID, s.records, s.At.UTC().Format("2006-01-02T15:04:05.000Z"), quote(s.Cwd), s.ID)
	s.records++
	s.At = s.At.Add(time.Millisecond)
	return s
}

// String is the transcript so far.
func (s *Session) String() string { return s.lines.String() }

// Save writes a transcript where the client would, and returns its path.
func (s *Sandbox) Save(session *Session) string {
	s.t.Helper()
	return s.Write(filepath.Join(s.Project().Transcripts(), workspace.Slug(session.Cwd), session.ID+".jsonl"), session.String())
}

func quote(value any) string { return strings.TrimSpace(toJSON(value)) }
