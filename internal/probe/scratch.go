package probe

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"wireback/internal/safefile"
	"wireback/internal/text"
)

// patience is how long a hook may take here, where it has next to nothing to read.
const patience = 10 * time.Second

// A scratch is a throw-away home and project, in which we play Claude Code's part.
type scratch struct {
	dir string
	// err is the first failure to write here, which is no fault of a hook.
	err      error
	sessions int
	// blocked counts the claims that were blocked, each of which should be a hit.
	blocked int
}

func (s *scratch) path(name string) string { return filepath.Join(s.dir, filepath.FromSlash(name)) }

func (s *scratch) write(name, content string) string {
	if s.err == nil {
		s.err = safefile.Write(s.path(name), []byte(content))
	}
	return s.path(name)
}

type payload struct {
	Event           string     `json:"hook_event_name"`
	Session         string     `json:"session_id"`
	Transcript      string     `json:"transcript_path"`
	Cwd             string     `json:"cwd"`
	Source          string     `json:"source,omitempty"`
	Prompt          string     `json:"prompt,omitempty"`
	Message         string     `json:"last_assistant_message,omitempty"`
	Agent           string     `json:"agent_id,omitempty"`
	AgentType       string     `json:"agent_type,omitempty"`
	AgentTranscript string     `json:"agent_transcript_path,omitempty"`
	Tool            string     `json:"tool_name,omitempty"`
	ToolUse         string     `json:"tool_use_id,omitempty"`
	Input           toolInput  `json:"tool_input,omitzero"`
	Response        toolResult `json:"tool_response,omitzero"`
}

type toolInput struct {
	Command string `json:"command,omitempty"`
	Path    string `json:"file_path,omitempty"`
	Content string `json:"content,omitempty"`
}

type toolResult struct {
	Type string `json:"type"`
	Path string `json:"filePath"`
}

type block struct {
	Type   string    `json:"type"`
	Text   string    `json:"text,omitempty"`
	ID     string    `json:"id,omitempty"`
	Name   string    `json:"name,omitempty"`
	Input  toolInput `json:"input,omitzero"`
	CallID string    `json:"tool_use_id,omitempty"`
}

type message struct {
	Role    string  `json:"role"`
	Content []block `json:"content"`
}

type record struct {
	Type    string    `json:"type"`
	Message message   `json:"message"`
	UUID    string    `json:"uuid"`
	Session string    `json:"sessionId"`
	Cwd     string    `json:"cwd"`
	Time    time.Time `json:"timestamp"`
}

func typed(words string) message { return message{"user", []block{{Type: "text", Text: words}}} }
func said(words string) message  { return message{"assistant", []block{{Type: "text", Text: words}}} }

// session writes the transcript of a new session, and returns what all its payloads hold.
func (s *scratch) session(event string, messages ...message) payload {
	s.sessions++
	id := fmt.Sprintf("session-%d", s.sessions)
	var lines bytes.Buffer
	for i, m := range messages {
		line := record{m.Role, m, fmt.Sprintf("%s-%d", id, i), id, s.path("app"), time.Now().UTC()}
		s.err = errors.Join(s.err, json.NewEncoder(&lines).Encode(line))
	}
	transcript := s.write(".claude/projects/app/"+id+".jsonl", lines.String())
	return payload{Event: event, Session: id, Transcript: transcript, Cwd: s.path("app")}
}

// send runs a hook as the client would, and returns its reply.
func (s *scratch) send(ctx context.Context, argv []string, p payload) (gjson.Result, error) {
	input, err := json.Marshal(p)
	if err != nil {
		return gjson.Result{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir = p.Cwd
	cmd.Env = []string{
		"HOME=" + s.dir, "USERPROFILE=" + s.dir, "PATH=" + os.Getenv("PATH"), "TMPDIR=" + s.dir,
		"WIREBACK_HOME=" + s.path("wireback"), "CLAUDE_PROJECT_DIR=" + p.Cwd,
	}
	var stderr strings.Builder
	cmd.Stdin, cmd.Stderr, cmd.WaitDelay = bytes.NewReader(input), &stderr, time.Second
	output, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return gjson.Result{}, fmt.Errorf("it gave no answer in %s", patience)
	case err != nil:
		return gjson.Result{}, fmt.Errorf("it did not run to its end: %s", text.Line(err.Error()+" "+stderr.String(), 200))
	case len(bytes.TrimSpace(output)) > 0 && !json.Valid(output):
		return gjson.Result{}, fmt.Errorf("its answer is not JSON: %s", text.Line(string(output), 200))
	}
	return gjson.ParseBytes(output), nil
}
