//go:build unix

package speed

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"wireback/internal/hook"
	"wireback/internal/testkit"
)

func payload(s *testkit.Sandbox, p testkit.Payload) string {
	p.Session, p.Cwd = "now", s.Dir
	return p.String()
}

func BenchmarkHookPrompt(b *testing.B) {
	for _, name := range []string{"year", "ten-years", "after-a-hit"} {
		b.Run(name, func(b *testing.B) {
			s := testkit.NewSandbox(b)
			r := run{Sandbox: s, command: []string{"radar-hook"}, want: "Recurring"}
			r.stdin = payload(s, testkit.Payload{Event: hook.UserPromptSubmit, Prompt: "Carry on."})
			writeHits(s, 365)
			switch name {
			case "ten-years":
				writeHits(s, 3650)
			case "after-a-hit":
				r.before = func() {
					appendTo(b, filepath.Join(s.Project().Episodic(), time.Now().Format(time.DateOnly)+".md"), "\n")
				}
			}
			measure(b, r)
		})
	}
}

func BenchmarkHookSessionStart(b *testing.B) {
	for _, c := range []struct {
		name    string
		lessons int
	}{{"300-lessons", 300}, {"3000-lessons", 3000}, {"after-an-edit", 300}} {
		b.Run(c.name, func(b *testing.B) {
			s := testkit.NewSandbox(b)
			writeHits(s, 365)
			writeLessons(s, c.lessons)
			var edit func()
			if c.name == "after-an-edit" {
				edit = func() { appendTo(b, filepath.Join(s.Project().Memory()[0], "feedback_rule_1.md"), "\n") }
			}
			stdin := payload(s, testkit.Payload{Event: hook.SessionStart, Source: "startup"})
			measure(b, run{Sandbox: s, command: []string{"radar-hook"}, stdin: stdin, want: "standing rules", before: edit})
		})
	}
}

func BenchmarkHookTool(b *testing.B) {
	for _, checks := range []int{0, 50, 500} {
		for _, call := range []struct{ name, event, tool, file, content string }{
			{"command", hook.PreToolUse, "Bash", "", ""},
			{"write", hook.PreToolUse, "Write", "server.go", source},
			{"wrote-go", hook.PostToolUse, "Write", "server.go", "package app\n\n" + source},
			{"wrote-yaml", hook.PostToolUse, "Write", "values.yaml", "replicas: 2\n"},
		} {
			if call.event == hook.PostToolUse && checks > 0 {
				continue
			}
			b.Run(fmt.Sprint(call.name, "/", checks, "-checks"), func(b *testing.B) {
				s := testkit.NewSandbox(b)
				if checks > 0 {
					writeChecks(s, checks)
				}
				input := testkit.ToolInput{Command: "cd web && npm run build 2>&1 | tail -20"}
				if call.file != "" {
					input = testkit.ToolInput{Path: s.Write(call.file, call.content), Content: call.content}
				}
				p := testkit.Payload{Event: call.event, Tool: call.tool, Input: &input, ToolUseID: "toolu_1"}
				if call.event == hook.PostToolUse {
					p.Response = []byte(`{"type":"create","originalFile":null}`)
				}
				measure(b, run{Sandbox: s, command: []string{"stop-review"}, stdin: payload(s, p)})
			})
		}
	}
}

func BenchmarkHookStop(b *testing.B) {
	for _, c := range []struct {
		name, message, want string
		size                int
		tested              bool
	}{
		{"no-claim/10MB", summary, "", 10 * megabyte, true},
		{"claim/1MB", claim, "", megabyte, true},
		{"claim/10MB", claim, "", 10 * megabyte, true},
		{"claim/100MB", claim, "", 100 * megabyte, true},
		{"no-evidence/10MB", claim, "block", 10 * megabyte, false},
		{"no-evidence/100MB", claim, "block", 100 * megabyte, false},
	} {
		b.Run(c.name, func(b *testing.B) {
			s := testkit.NewSandbox(b)
			path := s.Save(longSession(s, "now", c.size, c.tested).Say(c.message))
			stdin := payload(s, testkit.Payload{Event: hook.Stop, Transcript: path, LastMessage: c.message})
			measure(b, run{Sandbox: s, command: []string{"stop-review"}, stdin: stdin, want: c.want})
		})
	}
	b.Run("claim/10MB-turn", func(b *testing.B) {
		s := testkit.NewSandbox(b)
		session := testkit.NewSession("now", s.Dir).Prompt("Rework the server.")
		for step := 0; len(session.String()) < 10*megabyte; step++ {
			work(session, step)
		}
		path := s.Save(session.Bash("go test ./...", "ok  \texample.com/app\t0.12s").Say(claim))
		stdin := payload(s, testkit.Payload{Event: hook.Stop, Transcript: path, LastMessage: claim})
		measure(b, run{Sandbox: s, command: []string{"stop-review"}, stdin: stdin})
	})
}

func BenchmarkHookReinforce(b *testing.B) {
	s := testkit.NewSandbox(b)
	writeLessons(s, 100)
	session := longSession(s, "now", 10*megabyte, true).Say(summary)
	path := s.Save(session)
	turns := 0
	measure(b, run{
		Sandbox: s, command: []string{"reinforce", "--hook"},
		stdin: payload(s, testkit.Payload{Event: hook.Stop, Transcript: path, LastMessage: summary}),
		before: func() {
			turns++
			read := len(session.String())
			work(session.Prompt(fmt.Sprintf("Now add the endpoint number %d to the server.", turns)), turns)
			appendTo(b, path, session.Say(summary).String()[read:])
		},
	})
}
