// Command stop-review runs Wireback's checks before a tool call, after an edit
// and when the agent stops.
package main

import (
	"os"

	"wireback/internal/hook"
	"wireback/internal/stopreview"
)

const usage = `stop-review is a Claude Code hook for PreToolUse, PostToolUse, Stop and
SubagentStop. It reads the event's payload on standard input, runs the checks, and
answers on standard output.

Register it with "wireback install"; try the checks with "wireback replay".
`

func main() {
	if !hook.ExplainToPerson(stopreview.Part, usage) {
		hook.Serve(stopreview.Part, os.Stdin, os.Stdout, stopreview.Handle)
	}
}
