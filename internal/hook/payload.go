// Package hook speaks Claude Code's hook protocol: a payload on stdin, a reply
// on stdout, and always exit status 0.
package hook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/tidwall/gjson"

	"wireback/internal/transcript"
)

// MaxPayload is the largest payload that is read.
const MaxPayload = 64 << 20

// The events that Wireback registers for.
const (
	SessionStart     = "SessionStart"
	UserPromptSubmit = "UserPromptSubmit"
	PreToolUse       = "PreToolUse"
	PostToolUse      = "PostToolUse"
	Stop             = "Stop"
	SubagentStop     = "SubagentStop"
	SessionEnd       = "SessionEnd"
)

// A Payload is what the client tells a hook. Fields of other events are zero.
type Payload struct {
	Event, Session, PromptID string
	Transcript, Cwd          string
	PermissionMode           string

	// Source is why a session starts: startup, resume, fork, clear or compact.
	Source string

	// Call is set for the tool events, and Result after the tool ran.
	Call   transcript.Call
	Result transcript.Result

	// LastMessage is the agent's final text, which is seldom on disk yet.
	LastMessage string
	// StopHookActive is true once a Stop hook has blocked in this turn.
	StopHookActive bool

	// These are set inside a subagent. Transcript remains the parent's.
	AgentID, AgentTranscript string
	// Housekeeping marks a subagent that the client runs for itself, as for a summary.
	Housekeeping bool
}

// Read reads and checks a payload. On an error it still returns the fields that
// it could make out, so that the failure reaches the right project and session.
func Read(stdin io.Reader) (Payload, error) {
	data, err := io.ReadAll(io.LimitReader(stdin, MaxPayload+1))
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if err == nil {
		err = validate(data)
	}
	if err != nil {
		const head = 4 << 10 // The client sends the common fields first.
		return parse(string(data[:min(len(data), head)])), fmt.Errorf("unreadable hook payload: %w", err)
	}
	payload := parse(string(data))
	if payload.Event == "" {
		return payload, errors.New("unreadable hook payload: it has no hook_event_name")
	}
	return payload, nil
}

func validate(data []byte) error {
	switch {
	case len(data) > MaxPayload:
		return errors.New("it is larger than the limit of 64 MiB")
	case len(bytes.TrimSpace(data)) == 0:
		return errors.New("standard input is empty")
	case !json.Valid(data): // Unlike gjson's, this validator bounds the depth.
		return fmt.Errorf("invalid JSON: %w", json.Unmarshal(data, new(struct{})))
	}
	return nil
}

func parse(data string) Payload {
	var p Payload
	var callID, tool, input, response string
	for key, value := range gjson.Parse(data).ForEach {
		switch key.Str {
		case "hook_event_name":
			p.Event = value.Str
		case "session_id":
			p.Session = value.Str
		case "prompt_id":
			p.PromptID = value.Str
		case "transcript_path":
			p.Transcript = value.Str
		case "cwd":
			p.Cwd = value.Str
		case "permission_mode":
			p.PermissionMode = value.Str
		case "source":
			p.Source = value.Str
		case "tool_use_id":
			callID = value.Str
		case "tool_name":
			tool = value.Str
		case "tool_input":
			input = value.Raw
		case "tool_response":
			response = value.Raw
		case "last_assistant_message":
			p.LastMessage = value.Str
		case "stop_hook_active":
			p.StopHookActive = value.Bool()
		case "agent_id":
			p.AgentID = value.Str
		case "agent_type":
			p.Housekeeping = value.Str == ""
		case "agent_transcript_path":
			p.AgentTranscript = value.Str
		}
	}
	p.Call, p.Result = transcript.NewCall(callID, tool, input), transcript.NewResult(callID, response)
	return p
}
