//go:build unix

package model

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"wireback/internal/process"
	"wireback/internal/testkit"
	"wireback/internal/workspace"
)

// standIn is a throw-away user whose only client is this script, in a usual place.
func standIn(t *testing.T, folder, script string) Client {
	t.Setenv("PATH", "")
	home := t.TempDir()
	program := filepath.Join(home, folder, "claude")
	testkit.Must(t, os.MkdirAll(filepath.Dir(program), 0o700))
	testkit.Must(t, os.WriteFile(program, []byte("#!/bin/sh\n"+script+"\n"), 0o700))
	return Client{Env: workspace.Env{User: home, Claude: filepath.Join(home, ".claude"), Home: filepath.Join(home, ".claude", "wireback")}}
}

var request = Request{Model: Small, System: "Be brief.", Prompt: "Hello", Budget: 0.1, Timeout: time.Minute}

func TestAnotherHomeNeverFindsTheMachinesClient(t *testing.T) {
	home := t.TempDir()
	for _, folder := range usualFolders(home) {
		if !strings.HasPrefix(folder, home) {
			t.Errorf("%s is searched", folder)
		}
	}
	if folders := usualFolders(""); folders != nil {
		t.Errorf("with no home, %v are searched", folders)
	}
}

func TestFindsTheClientWithNoPath(t *testing.T) {
	for _, folder := range []string{".local/bin", ".claude/local", ".nvm/versions/node/v22.1.0/bin"} {
		reply, err := standIn(t, folder, "cat").Ask(t.Context(), request)
		if err != nil || reply.Text != "Hello" {
			t.Errorf("%s: %q, %v", folder, reply.Text, err)
		}
	}
}

func TestNeverRunsAClientInTheCurrentFolder(t *testing.T) {
	c := standIn(t, "app", "echo ran")
	t.Chdir(filepath.Join(c.Env.User, "app"))
	c.Environ = []string{"PATH=.::../app"}
	if _, err := c.Ask(t.Context(), request); !errors.Is(err, ErrNoClient) {
		t.Errorf("got %v", err)
	}
}

func TestTheStoredLoginWinsAndTheShellsRouteDoes(t *testing.T) {
	for token, variable := range map[string]string{"sk-ant-oat01-dummy": oauthVariable, "sk-ant-api03-dummy": keyVariable} {
		c := standIn(t, "bin", "env")
		t.Setenv("HTTPS_PROXY", "http://stored.invalid")
		t.Setenv("NO_PROXY", "stored")
		_, err := StoreToken(c.Env, "\ufeff"+token+"\r\n", false)
		testkit.Must(t, err)
		c.Environ = []string{keyVariable + "=inherited", oauthVariable + "=inherited", "CLAUDE_CODE_SESSION_ID=inherited", "NO_PROXY=live"}
		reply, err := c.Ask(t.Context(), request)
		testkit.Must(t, err)
		got := strings.Split(reply.Text, "\n")
		for _, want := range []string{variable + "=[masked]", "HTTPS_PROXY=http://stored.invalid", "NO_PROXY=live", "WIREBACK_OFF=1", "CLAUDE_CODE_MAX_RETRIES=3"} {
			if !slices.Contains(got, want) {
				t.Errorf("%s is missing from %q", want, got)
			}
		}
		if strings.Contains(reply.Text, "inherited") {
			t.Errorf("something was inherited: %q", got)
		}
	}
}

func TestADamagedLoginIsNamedAndNotQuoted(t *testing.T) {
	c := standIn(t, "bin", "cat")
	file := loginFiles(c.Env)[0]
	testkit.Must(t, os.MkdirAll(filepath.Dir(file), 0o700))
	testkit.Must(t, os.WriteFile(file, []byte("dummy-value"), 0o644))
	if _, err := c.Ask(t.Context(), request); !errors.Is(err, ErrAuth) || !strings.Contains(err.Error(), file) || strings.Contains(err.Error(), "dummy") {
		t.Errorf("got %v", err)
	}
	_, err := StoreToken(c.Env, "fresh-token", false)
	testkit.Must(t, err)
	if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the replaced file is %v, %v", info, err)
	}
}

func TestADeadlineIsAFailureEvenIfTheClientThenAnswers(t *testing.T) {
	short := request
	short.Timeout = 100 * time.Millisecond
	_, err := standIn(t, "bin", `trap 'echo {}; exit 0' TERM; sleep 60 & wait`).Ask(t.Context(), short)
	if err == nil || !strings.Contains(err.Error(), "no answer within") {
		t.Errorf("got %v", err)
	}
}

func TestReadReply(t *testing.T) {
	const refusal = "Not logged in · Please run /login"
	for _, c := range []struct {
		output string
		exit   int
		want   string // in the error, or else the text
	}{
		{refusal + "\n", 1, "auth-failed"},
		{refusal + "\n", 0, "auth-failed"},
		{"Error: you are not logged in: run /login", 0, "auth-failed"},
		{`{"type":"result","subtype":"success","is_error":true,"result":"` + refusal + `"}`, 1, "auth-failed"},
		{"{\n \"subtype\": \"success\",\n \"is_error\": true,\n \"result\": \"Not logged in\"\n}", 0, "auth-failed"},
		{`{"type":"result","is_error":false,"result":"Invalid API key · Fix external API key"}`, 0, "auth-failed"},
		{`{"type":"result","is_error":true,"api_error_status":401,"result":"No."}`, 1, "auth-failed"},
		{`{"type":"result","is_error":true,"api_error_status":500,"result":"API Error: 500"}`, 0, "a failure (exit status 0): API Error: 500"},
		{`{"type":"result","is_error":true,"subtype":"error_max_budget_usd","errors":["Reached maximum budget"]}`, 1, "spending cap"},
		{"error: unknown option '--safe-mode'", 1, "too old"},
		{`{"type":"result","is_error":false,"result":""}`, 0, "no answer"},
		{"", 0, "no answer"},
		{"A warning {about} settings\n" + `{"type":"result","result":"fine"}` + "\nAnother", 0, "fine"},
		{`[{"type":"system"},{"type":"result","result":"verbose"}]`, 0, "verbose"},
		{`{"type":"result","result":"{\"quote\":\"it says ` + refusal + `\"}"}`, 0, `{"quote":"it says ` + refusal + `"}`},
	} {
		reply, err := readReply(c.output, process.Result{ExitCode: c.exit})
		if err == nil && reply.Text != c.want || err != nil && !strings.Contains(err.Error(), c.want) || errors.Is(err, ErrAuth) != (c.want == "auth-failed") {
			t.Errorf("%s (exit %d): got %q, %v; want %s", c.output, c.exit, reply.Text, err, c.want)
		}
	}
}

func TestAFailedCallStillSaysWhatItCost(t *testing.T) {
	reply, _ := readReply(`{"is_error":true,"total_cost_usd":0.25,"modelUsage":{"m":{"inputTokens":7,"cacheReadInputTokens":3,"outputTokens":2}}}`, process.Result{ExitCode: 1})
	if want := (Spent{Calls: 1, USD: 0.25, InputTokens: 10, OutputTokens: 2}); reply.Spent != want {
		t.Errorf("got %+v", reply.Spent)
	}
}

func TestObjects(t *testing.T) {
	for input, want := range map[string][]string{
		"So {this} is it:\n```json\n{\"a\":\"}\"}\n```": {`{"a":"}"}`},
		`{{"a":1}} and {"b":{"c":2}}`:                   {`{"a":1}`, `{"b":{"c":2}}`},
		`{"a":[{"b":1},{"c":`:                           nil,
		strings.Repeat(`{"a":`, 200_000):                nil,
	} {
		if got := slices.Collect(Objects(input)); !slices.Equal(got, want) {
			t.Errorf("%.50q: got %.50q", input, got)
		}
	}
}

func FuzzObjects(f *testing.F) {
	f.Add("text {\"a\":[1,{}]} ```{ {\"type\":\"result\",\"result\":\"x\"}")
	f.Fuzz(func(t *testing.T, output string) {
		for object := range Objects(output) {
			if !json.Valid([]byte(object)) || !strings.Contains(output, object) {
				t.Errorf("yielded %q", object)
			}
		}
		if _, err := readReply(output, process.Result{ExitCode: 1}); err == nil {
			t.Error("exit status 1 was a success")
		}
	})
}
