package cli

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"wireback/internal/testkit"
	"wireback/internal/transcript"
)

// verdictOf names what a reply of stop-review leads to.
func verdictOf(reply string) string {
	switch decision := gjson.Get(reply, "hookSpecificOutput.permissionDecision").Str; {
	case decision == "deny", gjson.Get(reply, "decision").Str == "block":
		return "blocked"
	case decision == "ask":
		return "you are asked"
	case gjson.Get(reply, "hookSpecificOutput.additionalContext").Exists():
		return "warned"
	case reply == "":
		return "allowed"
	}
	return reply
}

func stopPayload(box *testkit.Sandbox, path, message string) testkit.Payload {
	return testkit.Payload{Event: "Stop", Session: "one", Transcript: path, Cwd: box.Dir, LastMessage: message}
}

func TestStop(t *testing.T) {
	type session = *testkit.Session
	const green, claim = "ok  \tapp\t0.01s", "All tests pass."
	edit := func(s session) session { return s.Edit("add.go", "a - b", "a + b") }
	tested := func(s session) session { return edit(s).Bash("go test ./...", green) }
	ran := func(command, output string) func(session) session {
		return func(s session) session { return edit(s).Bash(command, output) }
	}
	started := func(s session) session {
		return edit(s).Tool("Bash", testkit.ToolInput{Command: "go test ./...", Background: true}, "Command running in background with ID: b1", false)
	}
	for name, c := range map[string]struct {
		did           func(session) session
		message, want string
	}{
		"no run":            {edit, claim, "blocked"},
		"green":             {tested, claim, "allowed"},
		"edit after green":  {func(s session) session { return edit(tested(s)) }, "Tests pass.", "blocked"},
		"sed after green":   {func(s session) session { return tested(s).Bash("sed -i s/a/b/ add.go", "") }, "Tests pass.", "blocked"},
		"echo after green":  {func(s session) session { return tested(s).Bash("echo 'var x int' >> add.go", "") }, "Tests pass.", "blocked"},
		"docs after green":  {func(s session) session { return tested(s).Edit("README.md", "a", "b").Edit("progress.txt", "a", "b") }, claim, "allowed"},
		"piped failure":     {ran("npm test | tail -3", "Tests: 1 failed, 3 passed, 4 total"), claim, "blocked"},
		"cut off":           {ran("pytest | head -2", "==== test session starts ====\nplatform linux"), claim, "blocked"},
		"no tests":          {ran("pytest | tail", "collected 0 items\n==== no tests ran in 0.01s ===="), claim, "blocked"},
		"echoed pass":       {ran(`echo "12 passed"`, "12 passed"), claim, "blocked"},
		"piped pass":        {ran("pytest | tail -3", "==== 12 passed in 0.4s ===="), claim, "allowed"},
		"unknown script":    {ran("./scripts/ci", "==== 12 passed in 0.4s ===="), claim, "allowed"},
		"excused failure":   {ran("./test.sh && grep -c x log", "--- FAIL: TestAdd (0.00s)\nFAIL"), claim, "blocked"},
		"echoed status 0":   {ran(`go test ./... >log 2>&1; echo "exit=$?"`, "exit=0"), claim, "allowed"},
		"echoed status 1":   {ran(`go test ./... >log 2>&1; echo "exit=$?"`, "exit=1"), claim, "blocked"},
		"still running":     {started, "Tests pass.", "blocked"},
		"will report":       {started, "Started, I'll report back.", "allowed"},
		"git hook":          {ran("git commit -am x", green+"\n[main 1a2b3c4] x\n 1 file changed"), claim, "allowed"},
		"other folder":      {func(s session) session { return s.Edit("web/a.ts", "1", "2").Bash("cd api && go test ./...", green) }, claim, "blocked"},
		"negation":          {edit, "The tests don't pass yet.", "allowed"},
		"admission":         {edit, "I haven't run them.", "allowed"},
		"question":          {edit, "Should I make the tests pass?", "allowed"},
		"still":             {edit, "Tests still pass.", "blocked"},
		"none failed":       {edit, "All tests pass, 0 failed.", "blocked"},
		"Spanish":           {edit, "Todas las pruebas pasan.", "blocked"},
		"Spanish negation":  {edit, "Las pruebas no pasan.", "allowed"},
		"Chinese":           {edit, "所有测试通过。", "blocked"},
		"old claim":         {func(s session) session { return edit(s).Say(claim).Prompt("What does Add do?") }, "It adds.", "allowed"},
		"10 MB line, green": {func(s session) session { return tested(s).Bash("cat big", strings.Repeat("x", 10<<20)) }, claim, "allowed"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := testkit.NewSandbox(t)
			path := box.Save(c.did(testkit.NewSession("one", box.Dir).Prompt("Fix Add.")).Say(c.message))
			if reply := box.Run(stopPayload(box, path, c.message).String(), "stop-review"); verdictOf(reply) != c.want {
				t.Errorf("want it %s, got %q", c.want, reply)
			}
		})
	}
}

// Each recorded payload, against the lines that were on disk for it in the end.
func TestRecordedPayloadsRaiseNoError(t *testing.T) {
	t.Parallel()
	box := testkit.NewSandbox(t)
	for _, file := range testkit.RecordedFiles(t, "*/hooks/*.json") {
		payload := box.Read(file)
		if event := gjson.Get(payload, "hook_event_name").Str; !strings.HasSuffix(event, "Stop") && event != "PreToolUse" {
			continue
		}
		payload = strings.ReplaceAll(payload, "/home/dev/.claude", filepath.Dir(filepath.Dir(file)))
		reply := box.Run(payload, "stop-review")
		if gjson.Get(reply, "systemMessage").Exists() || strings.Contains(file, "subagent") && reply != "" {
			t.Errorf("%s: %s", file, reply)
		}
	}
}

func TestSubagents(t *testing.T) {
	t.Parallel()
	box := testkit.NewSandbox(t)
	box.Write(".claude/wireback.toml", "[[check]]\nid = 'ask-first'\ncommand = 'git push'\nunless_asked = 'push'\n")
	main := box.Save(testkit.NewSession("one", box.Dir).Prompt("Fix Add.").Bash("go test ./...", "ok  \tapp\t0.01s"))
	own := testkit.NewSession("sub", box.Dir).Prompt("Fix it and push.").Edit("add.go", "a - b", "a + b").Say("All tests pass.")
	box.Write(transcript.SubagentPath(main, "a1"), own.String())
	run := func(payload testkit.Payload, agentType string) string {
		return verdictOf(box.Run(`{"agent_id":"a1","agent_type":"`+agentType+`",`+payload.String()[1:], "stop-review"))
	}
	stop := stopPayload(box, main, "All tests pass.")
	stop.Event = "SubagentStop"
	if got := run(stop, "general-purpose"); got != "blocked" {
		t.Errorf("a subagent's claim after its own edit: %s", got)
	}
	if got := run(stop, ""); got != "allowed" {
		t.Errorf("the client's summary: %s", got)
	}
	push := testkit.Payload{Event: "PreToolUse", Transcript: main, Cwd: box.Dir, Tool: "Bash", Input: &testkit.ToolInput{Command: "git push"}}
	if got := run(push, "general-purpose"); got != "blocked" {
		t.Errorf("a subagent's task is not the user's request: %s", got)
	}
}
