package transcript

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// A Call is the agent's use of a tool, in a transcript or in a hook's payload.
type Call struct {
	ID, Tool string
	input    string
}

// NewCall makes a Call from the JSON of the tool's input.
func NewCall(id, tool, input string) Call { return Call{ID: id, Tool: tool, input: input} }

// RunsShell reports whether the tool runs Command.
func (c Call) RunsShell() bool { return c.Tool == "Bash" || c.Tool == "PowerShell" }

// WritesFile reports whether the tool changes the file at Path.
func (c Call) WritesFile() bool {
	return c.Tool == "Edit" || c.Tool == "Write" || c.Tool == "MultiEdit" || c.Tool == "NotebookEdit"
}

// StartsAgent reports whether the tool starts a subagent.
func (c Call) StartsAgent() bool { return c.Tool == "Agent" || c.Tool == "Task" }

// Command is the script of a shell tool.
func (c Call) Command() string { return field(c.input, "command") }

// InBackground reports whether the agent asked not to wait for the result.
func (c Call) InBackground() bool { return gjson.Get(c.input, "run_in_background").Bool() }

// Path is the file that the tool reads or writes.
func (c Call) Path() string {
	if c.Tool == "NotebookEdit" {
		return field(c.input, "notebook_path")
	}
	return field(c.input, "file_path")
}

// Argument is any other text in the tool's input, such as a Skill's "skill".
func (c Call) Argument(name string) string { return field(c.input, name) }

// A Change is text that a tool replaces. Old is empty when it writes a whole file.
type Change struct {
	Old, New string
	All      bool // every occurrence, not only the first
}

// Changes lists what a tool that WritesFile writes.
func (c Call) Changes() []Change {
	switch c.Tool {
	case "Write":
		return []Change{{New: field(c.input, "content")}}
	case "NotebookEdit":
		return []Change{{New: field(c.input, "new_source")}}
	case "Edit":
		return []Change{replacement(c.input)}
	case "MultiEdit":
		var changes []Change
		for _, edit := range gjson.Get(c.input, "edits").ForEach {
			changes = append(changes, replacement(edit.Raw))
		}
		return changes
	}
	return nil
}

func replacement(edit string) Change {
	return Change{Old: field(edit, "old_string"), New: field(edit, "new_string"), All: gjson.Get(edit, "replace_all").Bool()}
}

// A Result is what came of a Call. A subagent's file has only its text.
type Result struct {
	CallID  string
	block   string
	details string
	denial  string
}

// NewResult makes a Result from the JSON of a payload's tool_response. It has
// the details of the call's effect, and no Text.
func NewResult(callID, response string) Result { return Result{CallID: callID, details: response} }

// Text is what the model was shown. Of a large output that is a preview.
func (r Result) Text() string { return contentText(gjson.Get(r.block, "content")) }

// IsError reports whether the client marked the result as an error. It does not
// mark every failure.
func (r Result) IsError() bool { return gjson.Get(r.block, "is_error").Bool() }

// ExitCode is the status of a shell command that the client marked as an error.
func (r Result) ExitCode() (code int, known bool) {
	if !r.IsError() {
		return 0, false
	}
	first, _, _ := strings.Cut(r.Text(), "\n")
	digits, found := strings.CutPrefix(strings.TrimSpace(first), "Exit code ")
	code, err := strconv.Atoi(digits)
	return code, found && err == nil
}

// ExitExcused reports whether a command exited 1 and the client took that for
// an answer from a final grep, diff or test, even if that never ran.
func (r Result) ExitExcused() bool { return gjson.Get(r.details, "returnCodeInterpretation").Str != "" }

// Stdout is a command's output: more of it than Text when it was large.
func (r Result) Stdout() string { return field(r.details, "stdout") }

// SavedOutput is the file that holds all of a large output.
func (r Result) SavedOutput() string { return field(r.details, "persistedOutputPath") }

// BackgroundID names the task if the command or subagent is still running. Its
// end is a Notification with this ID.
func (r Result) BackgroundID() string {
	if gjson.Get(r.details, "isAsync").Bool() {
		return r.AgentID()
	}
	return field(r.details, "backgroundTaskId")
}

// AgentID names the subagent that the call started.
func (r Result) AgentID() string { return field(r.details, "agentId") }

// Original is the content of an edited file before the edit.
func (r Result) Original() (content string, known bool) {
	original := gjson.Get(r.details, "originalFile")
	return own(original), original.Type == gjson.String
}

// Created reports whether the tool made a file that did not exist.
func (r Result) Created() bool { return gjson.Get(r.details, "type").Str == "create" }

// Detail is any other text that the client recorded about the result, by gjson path.
func (r Result) Detail(path string) string { return field(r.details, path) }

// Rejected reports whether the user refused or interrupted the call.
func (r Result) Rejected() bool {
	// The words come early in the block, and looking there spares a pass over every other result.
	const opening = 256
	likely := strings.Contains(r.block[:min(len(r.block), opening)], "The user doesn")
	return r.denial == "user-rejected" || likely && r.IsError() && strings.HasPrefix(r.Text(), "The user doesn't want to")
}

// Denied reports whether the user, a rule or a hook kept the call from running.
func (r Result) Denied() bool {
	if r.denial != "" || !r.IsError() {
		return r.denial != ""
	}
	// Older clients say so only in the text.
	text := r.Text()
	return strings.HasPrefix(text, "PreToolUse:") || strings.HasPrefix(text, "Permission to use ") || r.Rejected()
}

// Feedback is what the user typed when rejecting the call.
func (r Result) Feedback() string {
	if !r.Rejected() {
		return ""
	}
	text := r.Text()
	_, said, _ := strings.Cut(text, "the user said:\n")
	_, reason, _ := strings.Cut(text, "following reason for the rejection:")
	typed, _, _ := strings.Cut(cmp.Or(said, reason), "\n\nNote: ")
	return withoutClientBlocks(typed)
}
