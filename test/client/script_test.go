//go:build client

package client

import "time"

// A reply is one answer of the scripted model. Each is used once.
type reply struct {
	text   string
	calls  []toolCall
	cue    *string
	delay  time.Duration
	status int
}

type toolCall struct {
	name  string
	input any
}

// args is the input of a tool call.
type args map[string]any

// say ends the turn with this text.
func say(text string) reply { return reply{text: text} }

// tool calls any of the client's tools. The input is marshalled as JSON.
func tool(name string, input any) reply { return reply{calls: []toolCall{{name, input}}} }

func bash(command string) reply { return tool("Bash", args{"command": command}) }

// subagent starts a foreground subagent, which takes the replies that follow until it ends its turn.
func subagent(prompt string) reply {
	return tool("Agent", args{
		"description": "Subtask", "prompt": prompt, "subagent_type": "general-purpose", "run_in_background": false,
	})
}

func (r *rig) readTool(name string) reply { return tool("Read", args{"file_path": r.path(name)}) }

func (r *rig) writeTool(name, content string) reply {
	return tool("Write", args{"file_path": r.path(name), "content": content})
}

// editTool changes a file that the session has already read or written.
func (r *rig) editTool(name, before, after string) reply {
	return tool("Edit", args{"file_path": r.path(name), "old_string": before, "new_string": after})
}

// refuse answers with an HTTP error.
func refuse(status int) reply { return reply{status: status} }

// when keeps the reply for a request whose news contain the cue. A request that offers no tools
// (a title, a summary, a batch call) only ever gets such a reply; the empty cue fits any request.
func (p reply) when(cue string) reply {
	p.cue = &cue
	return p
}

// after holds the reply back, as a real model would.
func (p reply) after(delay time.Duration) reply {
	p.delay = delay
	return p
}
