package install

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"wireback/internal/installed"
	"wireback/internal/sibling"
)

// group and handler are the client's shapes: an event holds groups, and a group holds handlers.
type group struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []handler `json:"hooks"`
}

type handler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	// Args, even when empty, makes the client start Command without a shell.
	Args    []string `json:"args,omitzero"`
	Timeout int      `json:"timeout,omitempty"`
}

// spell writes the hook so that every client runs the same thing. One that predates `args`
// ignores them and gives Command to a shell, so the shell is only skipped where that is harmless:
// no arguments, and a path that needs no quotes.
func spell(h installed.Hook, bin string) (handler, error) {
	path := filepath.ToSlash(sibling.Executable(bin, h.Program))
	if strings.Contains(path, "${") {
		return handler{}, fmt.Errorf("%s: Claude Code would read \"${\" in this path as a placeholder; install in another folder", path)
	}
	quoted, err := syntax.Quote(path, syntax.LangPOSIX)
	if err != nil {
		return handler{}, fmt.Errorf("%q cannot be written as a command (%w); install in another folder", path, err)
	}
	spelled := handler{Type: "command", Command: path, Args: installed.Args(h.Program), Timeout: h.Timeout}
	switch {
	case quoted == path && len(spelled.Args) == 0:
	case quoted != path && runtime.GOOS == "windows":
		// The shell may be Git Bash or PowerShell, and no quoting suits both.
	default:
		spelled.Command, spelled.Args = strings.Join(append([]string{quoted}, spelled.Args...), " "), nil
	}
	return spelled, nil
}
