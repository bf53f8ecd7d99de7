package testkit

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"wireback/internal/workspace"
)

// A Sandbox is a throw-away user with one repository. Nothing of the real
// environment but PATH reaches the programs that it runs.
type Sandbox struct {
	t testing.TB
	// Home is the user's home folder and Dir the repository.
	Home, Dir string
	// Env is the whole environment of Command and Run.
	Env []string
}

// NewSandbox makes a Sandbox. Its repository is only a .git folder; run
// `git init` there if git itself is needed.
func NewSandbox(t testing.TB) *Sandbox {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	Must(t, err)
	s := &Sandbox{t: t, Home: home, Dir: filepath.Join(home, "app")}
	s.Env = append(GitIdentity(), "HOME="+home, "USERPROFILE="+home, "TMPDIR="+home, "PATH="+os.Getenv("PATH"))
	if zone, set := os.LookupEnv("TZ"); set {
		s.Env = append(s.Env, "TZ="+zone)
	}
	Must(t, os.MkdirAll(filepath.Join(s.Dir, ".git"), 0o700))
	return s
}

// GitIdentity lets git commit with no config file.
func GitIdentity() []string {
	return []string{
		"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
}

// Project opens the repository as the binaries would, with its config unread.
func (s *Sandbox) Project() *workspace.Project {
	claude := filepath.Join(s.Home, ".claude")
	return workspace.Env{User: s.Home, Claude: claude, Home: filepath.Join(claude, "wireback")}.Open(s.Dir)
}

// Write creates a file, relative to the repository unless the path is absolute,
// and returns its path.
func (s *Sandbox) Write(path, content string) string {
	s.t.Helper()
	path = s.abs(path)
	Must(s.t, os.MkdirAll(filepath.Dir(path), 0o700))
	Must(s.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// Read returns a file's content.
func (s *Sandbox) Read(path string) string {
	s.t.Helper()
	content, err := os.ReadFile(s.abs(path))
	Must(s.t, err)
	return string(content)
}

func (s *Sandbox) abs(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.Dir, path)
}

// Command prepares one of our binaries to run in the repository.
func (s *Sandbox) Command(stdin, name string, args ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(Binaries(s.t), name), args...)
	command.Dir, command.Env, command.Stdin = s.Dir, s.Env, strings.NewReader(stdin)
	return command
}

// Run runs one of our binaries, which must exit 0, and returns its output.
func (s *Sandbox) Run(stdin, name string, args ...string) string {
	s.t.Helper()
	var stderr bytes.Buffer
	command := s.Command(stdin, name, args...)
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		s.t.Fatalf("%s %q: %v\n%s%s", name, args, err, stdout, stderr.Bytes())
	}
	return string(stdout)
}

// A Payload is a hook's input, as the client writes it.
type Payload struct {
	Session        string          `json:"session_id"`
	Transcript     string          `json:"transcript_path"`
	Cwd            string          `json:"cwd"`
	PermissionMode string          `json:"permission_mode,omitempty"`
	Event          string          `json:"hook_event_name"`
	Source         string          `json:"source,omitempty"`
	Prompt         string          `json:"prompt,omitempty"`
	Tool           string          `json:"tool_name,omitempty"`
	Input          *ToolInput      `json:"tool_input,omitempty"`
	Response       json.RawMessage `json:"tool_response,omitempty"`
	ToolUseID      string          `json:"tool_use_id,omitempty"`
	StopHookActive bool            `json:"stop_hook_active,omitempty"`
	LastMessage    string          `json:"last_assistant_message,omitempty"`
}

func (p Payload) String() string { return toJSON(p) }

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func toJSON(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return out.String()
}
