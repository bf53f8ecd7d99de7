package transcript

import (
	"strings"

	"github.com/tidwall/gjson"
)

// A record holds the fields of one line that decide its events, found in one
// pass over the line.
type record struct {
	event Event // the fields that all its events share

	kind, origin, promptSource, entrypoint, denial string
	message, details, progress                     string
	attachment, attachmentKind                     string
	meta, summary, plan, apiError                  bool
}

// appendEvents adds the events of a line, which may be anything at all.
func appendEvents(events []Event, line string) []Event {
	var r record
	if !r.read(line) {
		return events
	}
	if r.kind == "progress" {
		return r.appendSubagent(events)
	}
	return r.appendOwn(events)
}

func (r *record) appendOwn(events []Event) []Event {
	switch r.kind {
	case "assistant":
		return r.appendAssistant(events)
	case "user":
		return r.appendUser(events)
	case "attachment":
		return r.appendAttachment(events)
	}
	return events
}

// read reports whether the line is of a type that can hold events.
func (r *record) read(line string) bool {
	for key, value := range gjson.Parse(line).ForEach {
		switch key.Str {
		case "type":
			r.kind = value.Str
			if r.kind != "user" && r.kind != "assistant" && r.kind != "attachment" && r.kind != "progress" {
				return false
			}
		case "message":
			r.message = value.Raw
		case "attachment":
			r.attachment, r.attachmentKind = value.Raw, value.Get("type").Str
			if r.attachmentKind != "queued_command" && r.attachmentKind != "hook_additional_context" {
				return false
			}
		case "data":
			if value.Get("type").Str != "agent_progress" {
				return false
			}
			r.progress = value.Raw
		case "toolUseResult":
			r.details = value.Raw
		case "toolDenialKind":
			r.denial = own(value)
		case "uuid":
			r.event.UUID = value.Str
		case "sessionId":
			r.event.Session = value.Str
		case "promptId":
			r.event.PromptID = value.Str
		case "cwd":
			r.event.Cwd = value.Str
		case "timestamp":
			r.event.timestamp = value.Str
		case "isSidechain":
			r.event.Sidechain = value.Bool()
		case "origin":
			r.origin = value.Get("kind").Str
		case "promptSource":
			r.promptSource = value.Str
		case "entrypoint":
			r.entrypoint = value.Str
		case "isMeta":
			r.meta = value.Bool()
		case "isCompactSummary":
			r.summary = value.Bool()
		case "isApiErrorMessage":
			r.apiError = value.Bool()
		case "planContent":
			r.plan = true
		}
	}
	r.ownHeader()
	return r.kind != ""
}

// ownHeader copies the fields that readers keep out of the block, in one allocation.
func (r *record) ownHeader() {
	e := &r.event
	all := e.UUID + e.Session + e.PromptID + e.Cwd + e.timestamp + "."
	for _, field := range [...]*string{&e.UUID, &e.Session, &e.PromptID, &e.Cwd, &e.timestamp} {
		*field, all = all[:len(*field)], all[len(*field):]
	}
}

// appendSubagent reads the copy of a subagent's record that older clients put
// in the parent's file. Only its tool use is of interest there.
func (r *record) appendSubagent(events []Event) []Event {
	var inner record
	if !inner.read(gjson.Get(r.progress, "message").Raw) {
		return events
	}
	inner.event.Sidechain, inner.event.Session, inner.event.Cwd = true, r.event.Session, r.event.Cwd
	for _, event := range inner.appendOwn(nil) {
		if event.Kind == ToolCall || event.Kind == ToolResult {
			events = append(events, event)
		}
	}
	return events
}

func (r *record) appendAssistant(events []Event) []Event {
	if r.apiError {
		return events
	}
	for _, block := range gjson.Get(r.message, "content").ForEach {
		event := r.event
		event.message = r.message
		switch block.Get("type").Str {
		case "text":
			event.Kind, event.block = Said, block.Raw
		case "tool_use":
			event.Kind = ToolCall
			event.Call = NewCall(field(block.Raw, "id"), field(block.Raw, "name"), block.Get("input").Raw)
		default:
			continue
		}
		events = append(events, event)
	}
	return events
}

func (r *record) appendUser(events []Event) []Event {
	content := gjson.Get(r.message, "content")
	before := len(events)
	for _, block := range content.ForEach {
		if block.IsObject() && block.Get("type").Str == "tool_result" {
			event := r.event
			event.Kind = ToolResult
			event.Result = Result{CallID: field(block.Raw, "tool_use_id"), block: block.Raw, details: r.details, denial: r.denial}
			events = append(events, event)
		}
	}
	if len(events) > before {
		return events
	}
	return r.appendWords(events, content, Typed)
}

func (r *record) appendAttachment(events []Event) []Event {
	switch r.attachmentKind {
	case "queued_command":
		r.origin = gjson.Get(r.attachment, "origin.kind").Str
		r.meta = gjson.Get(r.attachment, "isMeta").Bool()
		return r.appendWords(events, gjson.Get(r.attachment, "prompt"), Queued)
	case "hook_additional_context":
		event := r.event
		event.Kind, event.block = HookContext, r.attachment
		return append(events, event)
	}
	return events
}

// appendWords adds the event for text that reached the model in the user's role.
func (r *record) appendWords(events []Event, content gjson.Result, ifPerson Source) []Event {
	event := r.event
	text := withoutClientBlocks(contentText(content))
	switch {
	case r.summary || strings.HasPrefix(text, "This session is being continued from a previous conversation"):
		event.Kind = Compaction
	case strings.HasPrefix(text, "<task-notification>") || r.origin == "task-notification":
		event.Kind = Notification
	case strings.HasPrefix(text, "Stop hook feedback:"):
		event.Kind, text = StopFeedback, strings.TrimSpace(strings.TrimPrefix(text, "Stop hook feedback:"))
	case r.meta, text == "" && !strings.Contains(content.Raw, `"image"`):
		return events
	case strings.HasPrefix(text, "[Request interrupted by user"):
		event.Kind = Interrupt
	case strings.HasPrefix(text, "<bash-input>"):
		event.Kind, text = UserCommand, tagged(text, "bash-input")
	case strings.HasPrefix(text, "<bash-std"):
		event.Kind, text = UserOutput, tagged(text, "bash-stdout")+"\n"+tagged(text, "bash-stderr")
	case strings.HasPrefix(text, "<command-message>"), strings.HasPrefix(text, "<command-name>") && r.origin == "human":
		event.Kind, event.Source = Prompt, Slash
		text = strings.TrimSpace(tagged(text, "command-name") + " " + tagged(text, "command-args"))
	case strings.HasPrefix(text, "<command-name>"), strings.HasPrefix(text, "<local-command-"):
		return events // A built-in command, which the agent does not answer.
	default:
		event.Kind, event.Source = Prompt, r.source(text, ifPerson)
	}
	if ifPerson == Queued && event.OpensTurn() {
		return events // It joined a running turn, and no person typed it.
	}
	event.text = text
	return append(events, event)
}

func (r *record) source(text string, ifPerson Source) Source {
	switch {
	case r.event.Sidechain, r.plan, strings.HasPrefix(text, "Implement the following plan:"):
		return Generated
	case r.origin == "human":
		return ifPerson
	case r.origin != "", r.promptSource == "system", strings.HasPrefix(text, "<teammate-message"):
		return Generated
	case r.promptSource == "sdk", strings.HasPrefix(r.entrypoint, "sdk"):
		return Headless
	}
	return ifPerson
}

// clientBlocks are the tags in which clients add their own words to a prompt.
var clientBlocks = [...]string{
	"system-reminder", "system_instruction", "user-prompt-submit-hook", "ide_opened_file", "ide_selection", "ide_diagnostics",
}

func withoutClientBlocks(text string) string {
	for _, tag := range clientBlocks {
		if !strings.Contains(text, tag) {
			continue
		}
		var kept strings.Builder
		for rest := text; rest != ""; {
			before, inside, _ := strings.Cut(rest, "<"+tag+">")
			kept.WriteString(before)
			_, rest, _ = strings.Cut(inside, "</"+tag+">")
		}
		text = kept.String()
	}
	return strings.TrimSpace(text)
}
