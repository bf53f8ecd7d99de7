// Command radar-hook shows the agent its most recurrent mistakes on every
// prompt, and its graduated lessons when a session starts.
package main

import (
	"os"

	"wireback/internal/hook"
	"wireback/internal/radar"
)

const usage = `radar-hook is a Claude Code hook for UserPromptSubmit and SessionStart. It reads
the event's payload on standard input and answers on standard output.

Register it with "wireback install"; see what it shows with "wireback status".
`

func main() {
	if hook.ExplainToPerson("radar-hook", usage) {
		return
	}
	hook.Serve("radar-hook", os.Stdin, os.Stdout, func(request *hook.Request) (hook.Outcome, error) {
		switch request.Event {
		case hook.UserPromptSubmit:
			return radar.OnPrompt(request)
		case hook.SessionStart:
			return radar.OnSessionStart(request)
		default:
			return hook.Outcome{}, request.Unexpected()
		}
	})
}
