//go:build client

package client

import (
	"net/http"
	"testing"
	"time"
)

// The other tests rely on this: scripted tools run, and a hook's words are seen where they arrive.
func TestRigShowsWhatTheModelReceived(t *testing.T) {
	r := newRig(t)
	r.write("~/hook", `#!/bin/sh
echo '{"systemMessage":"for the user","hookSpecificOutput":{"hookEventName":"UserPromptSubmit","additionalContext":"for the model ×2"}}'
`)
	r.write("~/.claude/settings.json", `{"hooks":{"UserPromptSubmit":[{"hooks":[{"type":"command","command":"~/hook"}]}]}}`)

	s := r.session("Write a note.",
		r.writeTool("note.txt", "draft\n"),
		r.readTool("note.txt"),
		r.editTool("note.txt", "draft", "final"),
		subagent("Shout the note."),
		bash("tr a-z A-Z <note.txt").when("Shout the note."),
		say("Shouted.").when("FINAL"),
		say("Done.").after(10*time.Millisecond))

	s.first().want("Write a note.")
	s.first().wantCount("for the model ×2", 1)
	s.first().wantNot("for the user")
	s.last().wantNews("Shouted.")
	wantText(t, s.shown(), "for the user")
	if got := s.first().header.Get("X-Api-Key"); got != r.env["ANTHROPIC_API_KEY"] {
		t.Errorf("the client sent the key %q, not the rig's", got)
	}

	r.resume(s, "And again.", say("Done again.")).first().wantCount("for the model ×2", 2)

	var refused outcome
	r.api.play(func() { refused = r.try("claude -p Hello") }, refuse(http.StatusInternalServerError))
	if refused.exit == 0 {
		t.Errorf("the client succeeded although the model refused: %s", refused.stdout)
	}
}
