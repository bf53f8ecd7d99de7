// Package machine is the live side of the checks: it reads today's files, asks
// git, and starts the programs that a hook must not link.
package machine

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"wireback/internal/safefile"
	"wireback/internal/shell"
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
		return askWireback[*wellformed.Fault](ctx, "yaml", content)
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
	return askWireback[[]staged.Spot](context.Background(), "secrets", hunks)
}

// askWireback puts a question to `wireback judge`, in JSON both ways. It takes
// the wireback that was installed beside this program, and never one on PATH.
func askWireback[Answer, Question any](ctx context.Context, topic string, question Question) (answer Answer, err error) {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return answer, err
	}
	program := filepath.Join(filepath.Dir(self), "wireback")
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	if !safefile.Exists(program) {
		return answer, fmt.Errorf("%s is missing; install again", program)
	}
	input, err := json.Marshal(question)
	if err != nil {
		return answer, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, "judge", topic)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &stderr
	output, err := cmd.Output()
	if ctx.Err() != nil {
		return answer, fmt.Errorf("wireback judge %s took over %s", topic, patience)
	} else if err != nil {
		return answer, fmt.Errorf("wireback judge %s: %w: %s", topic, err, bytes.TrimSpace(stderr.Bytes()))
	}
	err = json.Unmarshal(output, &answer)
	return answer, err
}
