// Package cli tests the binaries as users meet them. Each file in testdata is a
// testscript session that starts in the repository $WORK/app, with a throw-away
// $HOME and the binaries on $PATH. These are set besides:
//
//	$WIREBACK     Wireback's home
//	$STORE        the store of $WORK/app
//	$TRANSCRIPTS  Claude Code's folder for $WORK/app; its memory is in memory/
//	$RECORDED     the recordings of the real client
//	$BIN          the folder of the binaries
//	$ROOT         the module's folder
//	$NOW          the time, as in a transcript
//	$DAY0…$DAY40  the date that many days ago
//
// The files of a script are relative to $WORK.
package cli

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"wireback/internal/testkit"
	"wireback/internal/workspace"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// commands are available in every script. Other files add theirs in init.
var commands = map[string]func(*testscript.TestScript, bool, []string){
	"entry":   findEntry,
	"expand":  expand,
	"hook":    runHook,
	"session": makeSession,
}

func TestScripts(t *testing.T) {
	bin := testkit.Binaries(t)
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		Cmds:                commands,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			home, app := filepath.Join(env.WorkDir, "home"), filepath.Join(env.WorkDir, "app")
			claude := filepath.Join(home, ".claude")
			env.Cd = app
			env.Vars = append(env.Vars, testkit.GitIdentity()...)
			env.Setenv("HOME", home)
			env.Setenv("TZ", "UTC")
			env.Setenv("BIN", bin)
			env.Setenv("ROOT", testkit.Root())
			env.Setenv("PATH", bin+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("RECORDED", testkit.Recorded())
			env.Setenv("WIREBACK", filepath.Join(claude, "wireback"))
			env.Setenv("TRANSCRIPTS", filepath.Join(claude, "projects", workspace.Slug(app)))
			now := time.Now().UTC()
			env.Setenv("NOW", now.Format("2006-01-02T15:04:05.000Z"))
			for days := range 41 {
				env.Setenv("DAY"+strconv.Itoa(days), now.AddDate(0, 0, -days).Format(time.DateOnly))
			}
			for _, dir := range []string{home, filepath.Join(app, ".git")} {
				if err := os.MkdirAll(dir, 0o700); err != nil {
					return err
				}
			}
			env.Setenv("STORE", workspace.Env{Home: env.Getenv("WIREBACK")}.Open(app).Store)
			return nil
		},
	})
}

// expand SOURCE TARGET copies a file with its $VARIABLES filled in, and makes
// the target's folders.
func expand(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) != 2 {
		ts.Fatalf("usage: expand SOURCE TARGET")
	}
	write(ts, args[1], os.Expand(ts.ReadFile(args[0]), ts.Getenv))
}

func write(ts *testscript.TestScript, path, content string) {
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(path)), 0o700))
	ts.Check(os.WriteFile(ts.MkAbs(path), []byte(content), 0o600))
}

// hook PROGRAM EVENT [KEY=VALUE ...] runs a hook, which must exit 0, on a payload
// from the current folder. The session is "one" unless given, and its transcript
// $TRANSCRIPTS/SESSION.jsonl. The keys: session, message, active, mode, source,
// id, tool, command, path, content, old, new, response.
func runHook(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) < 2 {
		ts.Fatalf("usage: hook PROGRAM EVENT [KEY=VALUE ...]")
	}
	payload := testkit.Payload{Event: args[1], Session: "one", Cwd: ts.MkAbs(".")}
	var input testkit.ToolInput
	var active, response string
	fields := map[string]*string{
		"session": &payload.Session, "message": &payload.LastMessage, "active": &active, "mode": &payload.PermissionMode,
		"source": &payload.Source, "id": &payload.ToolUseID, "tool": &payload.Tool, "response": &response,
		"command": &input.Command, "path": &input.Path, "content": &input.Content, "old": &input.Old, "new": &input.New,
	}
	for _, arg := range args[2:] {
		key, value, _ := strings.Cut(arg, "=")
		if fields[key] == nil {
			ts.Fatalf("hook: unknown key %q", key)
		}
		*fields[key] = value
	}
	if input.Path != "" {
		input.Path = ts.MkAbs(input.Path)
	}
	if payload.Tool != "" {
		payload.Input = &input
	}
	payload.StopHookActive, payload.Response = active == "true", []byte(response)
	payload.Transcript = filepath.Join(ts.Getenv("TRANSCRIPTS"), payload.Session+".jsonl")
	file := filepath.Join(ts.Getenv("TMPDIR"), "payload.json")
	write(ts, file, payload.String())
	line := `exec "$0" <"$1"`
	if args[0] == "reinforce" {
		line = `exec "$0" --hook <"$1"`
	}
	ts.Check(ts.Exec("sh", "-c", line, args[0], file))
}

// session ID STEP... writes $TRANSCRIPTS/ID.jsonl. The steps: 'user:TEXT',
// 'queued:TEXT', 'say:TEXT', 'feedback:TEXT', 'edit:PATH', 'run:COMMAND => OUTPUT',
// 'fail:COMMAND => OUTPUT', and 'ago:DAYS' to date what follows. \n is a line end.
func makeSession(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) < 2 {
		ts.Fatalf("usage: session ID STEP...")
	}
	session := testkit.NewSession(args[0], ts.MkAbs("."))
	for _, step := range args[1:] {
		kind, text, _ := strings.Cut(strings.ReplaceAll(step, `\n`, "\n"), ":")
		command, output, _ := strings.Cut(text, " => ")
		switch kind {
		case "user":
			session.Prompt(text)
		case "queued":
			session.Queued(text)
		case "say":
			session.Say(text)
		case "feedback":
			session.Feedback(text)
		case "edit":
			session.Edit(text, "a - b", "a + b")
		case "run":
			session.Bash(command, output)
		case "fail":
			session.Fail(command, 1, output)
		case "ago":
			days, err := strconv.Atoi(text)
			ts.Check(err)
			session.At = time.Now().AddDate(0, 0, -days)
		default:
			ts.Fatalf("session: unknown step %q", step)
		}
	}
	write(ts, filepath.Join(ts.Getenv("TRANSCRIPTS"), args[0]+".jsonl"), session.String())
}
