// Package transcript reads Claude Code's session files, forwards or backwards,
// as a stream of typed events. The format is the client's own and changes, so
// records and fields that are not known here are skipped.
//
// Bulk text is decoded only when a method asks for it. An Event therefore
// points into the block that was read with it, of up to a megabyte or one line:
// use Detach on those that are kept for long. Its string fields and the results
// of its methods are copies, and safe to keep.
package transcript

import (
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Kind says what happened.
type Kind uint8

// The kinds of event.
const (
	Prompt       Kind = iota + 1 // something was asked of the agent; see Source
	Said                         // text written by the agent
	ToolCall                     // see Event.Call
	ToolResult                   // see Event.Result
	Notification                 // background work ended; see Event.Task
	StopFeedback                 // a Stop hook blocked, and Text is its reason
	Interrupt                    // the user pressed Esc
	Compaction                   // Text is the summary that replaced the context
	HookContext                  // Text is what a hook added to the context
	UserCommand                  // the user ran Text with "!"
	UserOutput                   // what that command printed
)

// Source says who wrote a Prompt.
type Source uint8

// The sources of a prompt.
const (
	Typed     Source = iota + 1 // by a person, between turns
	Queued                      // by a person, while the agent worked
	Headless                    // passed to `claude -p` or the SDK
	Slash                       // a custom command; Text is "/name arguments"
	Generated                   // by a program: an accepted plan, a subagent's task
)

// An Event is one thing that happened. A record with several content blocks
// gives several events with the same UUID.
type Event struct {
	Kind   Kind
	Source Source
	// Sidechain marks the events of a subagent, which older clients also copy
	// into the parent's file.
	Sidechain bool
	// UUID is the same in a forked session; Session and PromptID are not.
	UUID, Session, PromptID string
	Cwd                     string
	// Start and End are the offsets of the record's line.
	Start, End int64

	Call   Call
	Result Result

	timestamp string
	text      string // set if it had to be decoded to classify the record
	block     string // otherwise the JSON object that holds the text
	message   string
}

// OpensTurn reports whether the event is the prompt with which a turn began.
func (e *Event) OpensTurn() bool { return e.Kind == Prompt && e.Source != Queued }

// Key is what the event is counted under: its UUID, or else its place in the session.
func (e *Event) Key(session string) string {
	if e.UUID != "" {
		return e.UUID
	}
	return session + ":" + strconv.FormatInt(e.Start, 10)
}

// Time is when the record was written, or zero if it does not say.
func (e *Event) Time() time.Time {
	at, _ := time.Parse(time.RFC3339Nano, e.timestamp)
	return at
}

// Text is what was typed, said or printed. A prompt comes without the
// reminders and editor context that the client wraps around it.
func (e *Event) Text() string {
	switch e.Kind {
	case Said:
		return field(e.block, "text")
	case ToolResult:
		return e.Result.Text()
	case HookContext:
		return contentText(gjson.Get(e.block, "content"))
	default:
		return e.text
	}
}

// Usage is what one reply of the model cost, in tokens. Every event of the
// reply repeats it: count it once per MessageID, taking the last.
type Usage struct {
	MessageID                            string
	Input, Output, CacheRead, CacheWrite int64
}

// Usage is set on Said and ToolCall events.
func (e *Event) Usage() Usage {
	usage := gjson.Get(e.message, "usage")
	return Usage{
		MessageID:  field(e.message, "id"),
		Input:      usage.Get("input_tokens").Int(),
		Output:     usage.Get("output_tokens").Int(),
		CacheRead:  usage.Get("cache_read_input_tokens").Int(),
		CacheWrite: usage.Get("cache_creation_input_tokens").Int(),
	}
}

// A Task is the end of a background command or subagent.
type Task struct {
	ID, ToolUseID string
	Status        string // "completed", "failed" or "killed"
	Summary       string // for a command, this names the exit code
	Report        string // a subagent's last message
	OutputFile    string
}

// Task reads a Notification.
func (e *Event) Task() Task {
	return Task{
		ID:         tagged(e.text, "task-id"),
		ToolUseID:  tagged(e.text, "tool-use-id"),
		Status:     tagged(e.text, "status"),
		Summary:    tagged(e.text, "summary"),
		Report:     tagged(e.text, "result"),
		OutputFile: tagged(e.text, "output-file"),
	}
}

// Detach makes the event independent of the block that it was read from, at
// the price of its Usage.
func (e *Event) Detach() {
	e.message = ""
	for _, raw := range []*string{&e.block, &e.Call.input, &e.Result.block, &e.Result.details} {
		*raw = strings.Clone(*raw)
	}
}

// field returns the string at a path of a JSON value.
func field(json, path string) string { return own(gjson.Get(json, path)) }

// own returns a value's string without keeping the block around it alive.
func own(value gjson.Result) string {
	if len(value.Str)+len(`""`) == len(value.Raw) {
		return strings.Clone(value.Str)
	}
	return value.Str // Unescaping made a copy already.
}

// contentText reads content that is a string or a list of strings or text blocks.
func contentText(content gjson.Result) string {
	if !content.IsArray() {
		return own(content)
	}
	var parts []string
	for _, part := range content.ForEach {
		if part.IsObject() {
			part = part.Get("text")
		}
		if part.Str != "" {
			parts = append(parts, own(part))
		}
	}
	return strings.Join(parts, "\n")
}

func tagged(s, tag string) string {
	_, rest, _ := strings.Cut(s, "<"+tag+">")
	inner, _, _ := strings.Cut(rest, "</"+tag+">")
	return strings.TrimSpace(inner)
}
