// Package machine is the live side of the checks: it reads today's files, asks
// git, and starts the programs that a hook must not link.
package machine

import (
	"context"
	"path/filepath"
	"time"

	"wireback/internal/safefile"
	"wireback/internal/shell"
	"wireback/internal/sibling"
	"wireback/internal/staged"
	"wireback/internal/wellformed"
	"wireback/internal/workspace"
)

// patience is how long a guard may hold up a tool call.
const patience = 30 * time.Second

// Machine implements check.Machine.
type Machine struct {
	Project *workspace.Project
	// Deadline ends any verify command, so that several cannot outlast the hook.
	Deadline time.Time
	// Starting is called before a verify command runs.
	Starting func()
}

// Read returns a file's text.
func (Machine) Read(file string) (string, error) { return safefile.ReadText(filepath.FromSlash(file)) }

// Broke returns the fault in a file that was new or parsed before.
func (m Machine) Broke(file, before, after string) (*wellformed.Fault, error) {
	judge := wellformed.Judge{Root: m.Project.Worktree, YAML: func(ctx context.Context, content string) (*wellformed.Fault, error) {
		return sibling.Ask[*wellformed.Fault](ctx, content, "judge", "yaml")
	}}
	return judge.Broke(context.Background(), filepath.FromSlash(file), safefile.Decode([]byte(before)), after)
}

// Added returns the lines that the script would commit.
func (Machine) Added(script shell.Script) ([]staged.Hunk, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return staged.Added(ctx, script)
}

// Secrets returns where the hunks hold secrets.
func (Machine) Secrets(hunks []staged.Hunk) ([]staged.Spot, error) {
	return sibling.Ask[[]staged.Spot](context.Background(), hunks, "judge", "secrets")
}
