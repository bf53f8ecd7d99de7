package hook

import (
	"strings"

	"github.com/tidwall/gjson"
)

// A Reply is what a hook wants to happen. Encode picks the wire form that has
// that effect at the event.
type Reply struct {
	// Block is the reason to deny a tool call, object to its result, or keep the
	// agent from stopping.
	Block string
	// Ask is the reason to let the user decide on a tool call. Block overrides it.
	Ask string
	// Context is for the model. At a stop it would continue the turn, so there
	// it goes to the user.
	Context string
	// Message is for the user.
	Message string
}

// Encode returns one line of JSON, or "" if there is nothing to say.
func (r Reply) Encode(event string) string {
	var top, specific []string
	switch {
	case event == PreToolUse && r.Block != "":
		specific = append(specific, member("permissionDecision", "deny"), member("permissionDecisionReason", r.Block))
	case event == PreToolUse && r.Ask != "":
		specific = append(specific, member("permissionDecision", "ask"), member("permissionDecisionReason", r.Ask))
	case r.Block != "":
		top = append(top, member("decision", "block"), member("reason", r.Block))
	default:
		r.Context = joinLines(r.Context, r.Ask)
	}
	if event == Stop || event == SubagentStop {
		r.Message, r.Context = joinLines(r.Context, r.Message), ""
	}
	if r.Context != "" {
		specific = append(specific, member("additionalContext", r.Context))
	}
	if len(specific) > 0 {
		top = append(top, `"hookSpecificOutput":{`+member("hookEventName", event)+","+strings.Join(specific, ",")+"}")
	}
	if r.Message != "" {
		top = append(top, member("systemMessage", r.Message))
	}
	if len(top) == 0 {
		return ""
	}
	return "{" + strings.Join(top, ",") + "}\n"
}

func member(key, value string) string {
	return string(gjson.AppendJSONString([]byte(`"`+key+`":`), value))
}

func joinLines(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "\n" + second
}
