//go:build client

package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const (
	clientVariable = "WIREBACK_TEST_CLIENT"
	commandLimit   = 5 * time.Minute
)

// A rig is a throw-away home with a git project in it, the client, and a scripted model.
// Nothing is inherited from the environment of the test.
type rig struct {
	t   *testing.T
	api *api
	// home holds everything; bin is ~/.local/bin, first on PATH, with `claude` in it.
	home, bin string
	// project is where commands and sessions start.
	project string
	// env is the whole environment of each command. Tests may change it.
	env map[string]string
	// allowed lists the tools that sessions may use without asking.
	allowed string
	// flags are given to each session after the rig's own.
	flags []string
}

func newRig(t *testing.T) *rig {
	t.Helper()
	client := os.Getenv(clientVariable)
	if !filepath.IsAbs(client) {
		t.Fatalf("set %s to the absolute path of the client's native executable (see doc.go)", clientVariable)
	}
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	r := &rig{t: t, api: newAPI(t), home: home, bin: filepath.Join(home, ".local", "bin"), project: filepath.Join(home, "app")}
	r.allowed = "Bash,Read,Edit,Write,Agent"
	r.env = map[string]string{
		"HOME":              home,
		"PATH":              r.bin + ":/usr/bin:/bin",
		"TMPDIR":            filepath.Join(home, "tmp"),
		"SHELL":             "/bin/bash",
		"LANG":              "C.UTF-8",
		"ANTHROPIC_API_KEY": "not-a-real-key",
	}
	must(t, os.Mkdir(r.env["TMPDIR"], 0o700))

	// The address is set by a wrapper so that the client can reach nothing but the scripted
	// model, even when a test starts it with no environment at all.
	r.write("~/.local/bin/claude", fmt.Sprintf(`#!/bin/sh
export ANTHROPIC_BASE_URL=%s CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 DISABLE_AUTOUPDATER=1 CLAUDE_CODE_MAX_RETRIES=0
exec %s "$@"
`, r.api.url, quote(client)))
	r.write("~/.gitconfig", "[user]\n\tname = Dev\n\temail = dev@example.com\n")
	r.write("README.md", "# App\n")
	r.sh("git init -q -b main && git add . && git commit -q -m Start")
	return r
}

// path resolves a name against the project, or against the home if it starts with "~/".
func (r *rig) path(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(r.home, rest)
	}
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(r.project, name)
}

// write creates a file and its folders. A script that starts with "#!" is made executable.
func (r *rig) write(name, content string) {
	r.t.Helper()
	mode := os.FileMode(0o644)
	if strings.HasPrefix(content, "#!") {
		mode = 0o755
	}
	must(r.t, os.MkdirAll(filepath.Dir(r.path(name)), 0o755))
	must(r.t, os.WriteFile(r.path(name), []byte(content), mode))
}

func (r *rig) read(name string) string {
	r.t.Helper()
	content, err := os.ReadFile(r.path(name))
	must(r.t, err)
	return string(content)
}

// An outcome is how a command ended.
type outcome struct {
	stdout, stderr string
	exit           int
}

// try runs a shell script in the project, whatever its exit status. The arguments are "$1" and on.
func (r *rig) try(script string, arguments ...string) outcome {
	r.t.Helper()
	ctx, cancel := context.WithTimeout(r.t.Context(), commandLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, "/bin/sh", append([]string{"-c", script, "sh"}, arguments...)...)
	cmd.Dir = r.project
	cmd.Env = []string{}
	for name, value := range r.env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	cmd.WaitDelay = time.Second // A background task may keep the pipes open.
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); ctx.Err() != nil || err != nil && !exited && !errors.Is(err, exec.ErrWaitDelay) {
		r.t.Fatalf("%s %q: %v\n%s%s", script, arguments, errors.Join(err, ctx.Err()), &stdout, &stderr)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// sh is try for a script that must succeed. It returns the standard output.
func (r *rig) sh(script string, arguments ...string) string {
	r.t.Helper()
	out := r.try(script, arguments...)
	if out.exit != 0 {
		r.t.Fatalf("%s %q: exit status %d\n%s%s", script, arguments, out.exit, out.stdout, out.stderr)
	}
	return out.stdout
}

// quote makes one shell word of a path.
func quote(path string) string { return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'" }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantText fails the test unless the output of a command or a file holds each of the texts.
func wantText(t *testing.T, got string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(got, text) {
			t.Errorf("%q is missing from:\n%s", text, got)
		}
	}
}
