// Package model is the one caller of `claude -p`. A call has no hooks, tools,
// memory or transcript, and has a deadline and a spending cap. It works under
// a scheduler's empty environment, from the login that this package stores.
package model

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"wireback/internal/process"
	"wireback/internal/workspace"
)

// Small is the client's name for its latest small model.
const Small = "haiku"

const (
	oauthVariable = "CLAUDE_CODE_OAUTH_TOKEN"
	keyVariable   = "ANTHROPIC_API_KEY"
	keyPrefix     = "sk-ant-api"
)

// ErrAuth is the cause when the client could not log in. Its text is the status
// that a job is given for it.
var ErrAuth = errors.New("auth-failed")

// A Request is one question, which is all that the model will know.
type Request struct {
	Model          string
	System, Prompt string
	// Budget is in dollars. The client looks at it after each reply, so a call can
	// pass it by the price of one.
	Budget  float64
	Timeout time.Duration
}

// A Client makes calls for one Wireback home.
type Client struct {
	Env workspace.Env
	// Environ is what a call inherits, as from os.Environ.
	Environ []string
}

// Unattended returns a Client that inherits only what a timer is given, and
// this shell's route: not even a trial may go round the user's gateway.
func Unattended(env workspace.Env) Client {
	client := Client{Env: env}
	if os.Getenv("CLAUDE_CONFIG_DIR") != "" {
		client.Environ = append(client.Environ, "CLAUDE_CONFIG_DIR="+env.Claude)
	}
	// The names find the keychain's entry on macOS, and Windows starts nothing without its root.
	for _, name := range append([]string{"HOME", "USER", "LOGNAME", "USERPROFILE", "SystemRoot"}, routeVariables...) {
		if value := os.Getenv(name); value != "" {
			client.Environ = append(client.Environ, name+"="+value)
		}
	}
	return client
}

// Ask makes one call. What it cost is returned beside an error too.
func (c Client) Ask(ctx context.Context, r Request) (Reply, error) {
	saved, _, err := load(c.Env)
	if err != nil {
		return Reply{}, fmt.Errorf("%w: %w", ErrAuth, err)
	}
	variables := c.variables(saved)
	program, err := find(c.Env, variables["PATH"], saved)
	if err != nil {
		return Reply{}, err
	}
	// An npm install starts with `env node`, which lies beside it or on the PATH that found it.
	variables["PATH"] = strings.Join(slices.DeleteFunc(
		[]string{variables["PATH"], filepath.Dir(program), saved.Path, "/usr/bin", "/bin"},
		func(folders string) bool { return folders == "" }), string(filepath.ListSeparator))

	// In the project's folder, the repository's settings could send the token elsewhere.
	dir, err := os.MkdirTemp("", "wireback-")
	if err != nil {
		return Reply{}, err
	}
	defer os.RemoveAll(dir)

	ctx, cancel := context.WithTimeoutCause(ctx, r.Timeout,
		fmt.Errorf("no answer within %s; check the network and any proxy or gateway, or raise timeout under [dream]", r.Timeout))
	defer cancel()
	var output bounded
	command := process.Command{Args: r.arguments(program), Dir: dir, Stdin: r.Prompt, Output: &output, OnlyEnv: true}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		command.Env = append(command.Env, name+"="+variables[name])
	}
	result, err := process.Run(ctx, command)
	if err != nil {
		return Reply{}, fmt.Errorf("cannot start claude: %w", err)
	}
	if result.Stopped != nil {
		return Reply{}, fmt.Errorf("claude was stopped: %w", result.Stopped)
	}
	if output.overflowed {
		return Reply{}, errors.New("claude printed more than the limit of 4 MiB")
	}
	return readReply(saved.redact(string(output.data)), result)
}

// Check proves that a call works, for a fraction of a cent.
func (c Client) Check(ctx context.Context, name string) (Reply, error) {
	return c.Ask(ctx, Request{Model: name, System: "Answer in one word.", Prompt: "Say ok.", Budget: 0.1, Timeout: time.Minute})
}

// arguments leaves out --bare, under which the client ignores a token.
func (r Request) arguments(program string) []string {
	return []string{
		program, "-p", "--output-format", "json", "--model=" + r.Model,
		"--max-budget-usd", strconv.FormatFloat(r.Budget, 'f', -1, 64),
		"--safe-mode", "--strict-mcp-config", "--settings", `{"disableAllHooks":true}`, "--tools", "",
		"--no-session-persistence", "--system-prompt", r.System,
	}
}

func (c Client) variables(saved login) map[string]string {
	// By default the client retries even a refused key for minutes, and the deadline would hide the cause.
	variables := map[string]string{"CLAUDE_CODE_MAX_RETRIES": "3"}
	maps.Copy(variables, saved.Route)
	for _, entry := range c.Environ {
		if name, value, _ := strings.Cut(entry, "="); name != "" && value != "" {
			variables[name] = value
		}
	}
	// Started from inside a session, the call is still no part of it.
	maps.DeleteFunc(variables, func(name, _ string) bool {
		return name == "CLAUDECODE" || name == "CLAUDE_PROJECT_DIR" || strings.HasPrefix(name, "CLAUDE_CODE_") && strings.Contains(name, "SESSION")
	})
	if saved.Token != "" {
		// An inherited key would win, and a run by hand would then prove nothing about the night's.
		for _, name := range []string{oauthVariable, keyVariable, "ANTHROPIC_AUTH_TOKEN"} {
			delete(variables, name)
		}
		if strings.HasPrefix(saved.Token, keyPrefix) {
			variables[keyVariable] = saved.Token
		} else {
			variables[oauthVariable] = saved.Token
		}
	}
	variables["WIREBACK_OFF"] = "1"
	// Even with no tools, the client uploads any file that a prompt names as @path.
	variables["CLAUDE_CODE_DISABLE_ATTACHMENTS"] = "1"
	return variables
}
