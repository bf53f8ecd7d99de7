//go:build client

package client

import (
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"
)

// A session is a finished run of `claude -p`.
type session struct {
	id string
	// turns are the requests of the conversation and its subagents, in order.
	turns []request
	// result is the client's JSON output.
	result     gjson.Result
	transcript string
}

func (s session) first() request { return s.turns[0] }
func (s session) last() request  { return s.turns[len(s.turns)-1] }

// session sends one prompt in a new session, in which the model gives exactly these replies.
func (r *rig) session(prompt string, replies ...reply) session {
	r.t.Helper()
	return r.converse(nil, prompt, replies)
}

// resume sends the next prompt of an earlier session.
func (r *rig) resume(s session, prompt string, replies ...reply) session {
	r.t.Helper()
	return r.converse([]string{"--resume", s.id}, prompt, replies)
}

func (r *rig) converse(flags []string, prompt string, replies []reply) session {
	r.t.Helper()
	arguments := slices.Concat([]string{
		"-p", prompt, "--output-format", "json",
		"--permission-mode", "default", "--allowedTools", r.allowed,
	}, flags, r.flags)
	var s session
	received := r.api.play(func() { s.result = gjson.Parse(r.sh(`exec claude "$@"`, arguments...)) }, replies...)
	s.id = s.result.Get("session_id").Str
	s.turns = slices.DeleteFunc(received, func(q request) bool { return !q.isTurn() })
	if found, _ := filepath.Glob(r.path("~/.claude/projects/*/" + s.id + ".jsonl")); len(found) == 1 {
		s.transcript = r.read(found[0])
	}
	return s
}

// shown returns the hook messages that the terminal would have shown the user. Under -p the
// client only records them.
func (s session) shown() string {
	var messages []gjson.Result
	gjson.ForEachLine(s.transcript, func(record gjson.Result) bool {
		if attachment := record.Get("attachment"); attachment.Get("type").Str == "hook_system_message" {
			messages = append(messages, attachment.Get("content"))
		}
		return true
	})
	return stringsIn(messages...)
}
