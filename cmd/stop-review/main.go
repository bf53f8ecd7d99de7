// Stop-review is the Claude Code hook that runs Wireback's checks, on the events
// PreToolUse, PostToolUse, Stop and SubagentStop. It reads the event on standard
// input, answers on standard output, and always exits 0.
package main

import (
	"os"

	"wireback/internal/hook"
	"wireback/internal/stopreview"
)

func main() {
	hook.Serve(stopreview.Part, os.Stdin, os.Stdout, stopreview.Handle)
}
