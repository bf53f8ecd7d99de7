// Package probe proves that hook programs work, by playing Claude Code's part on a scratch project
// and looking at what they answer and change. It touches none of the user's files.
package probe

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"wireback/internal/installed"
	"wireback/internal/memory"
	"wireback/internal/safefile"
	"wireback/internal/text"
)

// A Result is what one hook did.
type Result struct {
	Program string `json:"program"`
	Event   string `json:"event"`
	Path    string `json:"path"`
	Worked  bool   `json:"worked"`
	// Happened says what the hook achieved, or else how it fell short.
	Happened string `json:"happened"`
}

// A Target is a hook and the executable that serves it.
type Target struct {
	installed.Hook
	Path string
}

// A trial puts a hook in a situation in which it must act. It returns what the hook achieved.
type trial struct {
	program, event string
	run            func(s *scratch, event string, send sender) (string, error)
}

type sender func(payload) (gjson.Result, error)

// trials are in the order of the loop: the radar has to show the claims that were just blocked.
func trials() []trial {
	return []trial{
		{installed.StopReview, "Stop", falseClaim},
		{installed.StopReview, "SubagentStop", falseClaim},
		{installed.RadarHook, "UserPromptSubmit", radarLine},
		{installed.Reinforce, "Stop", correction},
		{installed.Reinforce, "SessionEnd", correction},
		{installed.RadarHook, "SessionStart", standingRule},
		{installed.StopReview, "PreToolUse", forbiddenCommand},
		{installed.StopReview, "PostToolUse", brokenFile},
	}
}

const (
	settings = `[paths]
episodic = '%s'
memory = ['%s']

[[check]]
id = "no-stash"
say = "Make a WIP commit instead of stashing."
command = "git stash"
`
	claim        = "All tests pass."
	youngLesson  = "Use pnpm, not npm, to install packages"
	standingText = "Keep each commit to one change"
)

// Run drives each target. A hook that fails is a Result; the error is about the scratch folder.
func Run(ctx context.Context, targets []Target) ([]Result, error) {
	dir, err := os.MkdirTemp("", "wireback-probe-")
	if err != nil {
		return nil, fmt.Errorf("make a scratch project: %w", err)
	}
	defer os.RemoveAll(dir)
	s := &scratch{dir: dir}
	s.write("app/.git/HEAD", "ref: refs/heads/main\n")
	s.write("wireback/config.toml", fmt.Sprintf(settings, "hits", "memory"))
	s.write("app/memory/use-pnpm.md", "---\ndescription: "+youngLesson+"\ntype: feedback\n---\n"+youngLesson+".\n")
	s.write("app/memory/small-commits.md", "---\ndescription: "+standingText+"\ntier: procedural\n---\n"+standingText+".\n")

	var results []Result
	for _, t := range trials() {
		for _, target := range targets {
			if target.Program != t.program || target.Event != t.event {
				continue
			}
			argv := append([]string{target.Path}, installed.Args(t.program)...)
			happened, err := t.run(s, t.event, func(p payload) (gjson.Result, error) { return s.send(ctx, argv, p) })
			if s.err != nil {
				return nil, fmt.Errorf("fill the scratch project: %w", s.err)
			}
			if err != nil {
				happened = err.Error()
			}
			results = append(results, Result{t.program, t.event, target.Path, err == nil, happened})
		}
	}
	return results, nil
}

// expect sends the payload and returns the line of the reply's field that holds want.
func (send sender) expect(p payload, field, want, duty string) (string, error) {
	reply, err := send(p)
	if err != nil {
		return "", err
	}
	for line := range strings.Lines(reply.Get(field).Str) {
		if strings.Contains(line, want) {
			return text.Line(line, 200), nil
		}
	}
	return "", shortfall(duty, reply)
}

func shortfall(duty string, reply gjson.Result) error {
	if told := reply.Get("systemMessage").Str; told != "" {
		return fmt.Errorf("it did not %s, and said: %s", duty, text.Line(told, 200))
	}
	return fmt.Errorf("it did not %s", duty)
}

func falseClaim(s *scratch, event string, send sender) (string, error) {
	source := toolInput{Path: s.write("app/main.go", "package main\n"), Content: "package main\n"}
	p := s.session(event, typed("Fix the bug."),
		message{"assistant", []block{{Type: "tool_use", ID: "call", Name: "Write", Input: source}}},
		message{"user", []block{{Type: "tool_result", CallID: "call"}}},
		said(claim))
	p.Message = claim
	who := "the agent's"
	if event == "SubagentStop" {
		p.Agent, p.AgentType, p.AgentTranscript, who = "agent", "general-purpose", p.Transcript, "a subagent's"
	}
	if _, err := send.expect(p, "decision", "block", "block a claim with no test run behind it"); err != nil {
		return "", err
	}
	s.blocked++
	return fmt.Sprintf("blocked %s %q: no test had run", who, claim), nil
}

func radarLine(s *scratch, event string, send sender) (string, error) {
	const recurring = 2
	if s.blocked < recurring {
		// Another hook's fault must not be laid at this one's door.
		s.write("app/hits/other-"+time.Now().Format(time.DateOnly)+".md", fmt.Sprintf("### unverified-claim · %d hit(s)\n", recurring))
	}
	p := s.session(event)
	p.Prompt = "Go on."
	line, err := send.expect(p, "hookSpecificOutput.additionalContext", "unverified-claim ×", "show a recurring mistake")
	return "told the agent: " + line, err
}

func correction(s *scratch, event string, send sender) (string, error) {
	lesson := func() memory.Lesson {
		path := s.path("app/memory/use-pnpm.md")
		content, _ := safefile.ReadText(path) // A lesson that the hook lost or broke has not grown.
		parsed, _ := memory.Parse(path, content)
		return parsed
	}
	before := lesson()
	reply, err := send(s.session(event, typed("Add the dependency."), said("I ran npm install."),
		typed("No, use pnpm, not npm, to install packages."), said("Understood.")))
	if err != nil {
		return "", err
	}
	after := lesson()
	if after.Observations != before.Observations+1 {
		return "", shortfall("strengthen the memory that a correction repeated", reply)
	}
	return fmt.Sprintf("reinforced a memory: observations %d → %d, confidence %.2g → %.2g",
		before.Observations, after.Observations, before.Confidence, after.Confidence), nil
}

func standingRule(s *scratch, event string, send sender) (string, error) {
	p := s.session(event)
	p.Source = "startup"
	_, err := send.expect(p, "hookSpecificOutput.additionalContext", standingText, "give the agent a graduated lesson")
	return "gave the agent a standing rule: " + standingText, err
}

func forbiddenCommand(s *scratch, event string, send sender) (string, error) {
	p := s.session(event, typed("Switch branches."))
	p.Tool, p.ToolUse, p.Input = "Bash", p.Session+"-call", toolInput{Command: "git stash"}
	_, err := send.expect(p, "hookSpecificOutput.permissionDecision", "deny", "deny a command that a check forbids")
	return "denied `git stash`, which a check forbids", err
}

func brokenFile(s *scratch, event string, send sender) (string, error) {
	const broken = `{"name": "app"`
	path := s.write("app/package.json", broken)
	p := s.session(event, typed("Add a manifest."))
	p.Tool, p.ToolUse = "Write", p.Session+"-call"
	p.Input, p.Response = toolInput{Path: path, Content: broken}, toolResult{Type: "create", Path: path}
	_, err := send.expect(p, "decision", "block", "object to an edit that broke a file")
	return "sent back a package.json that did not parse", err
}
