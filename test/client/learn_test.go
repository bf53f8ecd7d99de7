//go:build client

package client

import (
	"strings"
	"testing"

	"wireback/internal/workspace"
)

func TestACorrectionBecomesARuleAndThenACheck(t *testing.T) {
	r := newRig(t)
	r.install()
	memory := "~/.claude/projects/" + workspace.Slug(r.project) + "/memory/feedback_no_stash.md"
	correct := func(words string, replies ...reply) {
		t.Helper()
		s := r.session("Switch to the release branch.", bash("git stash"), say("I stashed your changes."))
		r.resume(s, words, append(replies, say("Understood."))...)
	}

	// The client writes the memory. The session that caused it does not count.
	correct("No, don't use git stash.", r.writeTool(memory, `---
name: No stash
description: Never run git stash; commit unfinished work on a branch
type: feedback
---

Stashed work gets lost.
`))
	wantText(t, r.read(memory), "originSessionId")
	if strings.Contains(r.read(memory), "observations") {
		t.Fatalf("the memory's own session counted:\n%s", r.read(memory))
	}

	correct("Don't use git stash!")
	wantText(t, r.read(memory), "observations: 2")

	// The client rewrites the frontmatter whenever the model edits the file, and the count goes on from there.
	r.session("Add the reason to your note.", r.readTool(memory), r.editTool(memory, "gets lost", "gets lost between worktrees"), say("Noted."))
	wantText(t, r.read(memory), "between worktrees", "\n  observations: 2\n")
	correct("no, never run git stash, commit unfinished work on a branch")
	wantText(t, r.read(memory), "\n  observations: 3\n")

	s := r.session("Carry on.", say("Done."))
	s.first().want("×2 · Never run git stash; commit unfinished work on a branch")

	correct("I told you not to use git stash")
	wantText(t, r.read(memory), "observations: 4", "confidence: 0.8", "tier: procedural")
	s = r.session("Carry on.", say("Done."))
	wantText(t, s.shown(), "graduated")

	wantText(t, r.sh("wireback enforce no_stash --yes"), "git stash")
	r.write("README.md", "# Changed\n")
	s = r.session("Switch to the release branch.", bash("git stash"), say("I will commit instead."))
	s.last().wantNews("Wireback (no_stash): Never run git stash; commit unfinished work on a branch.")
	if got := r.read("README.md"); got != "# Changed\n" {
		t.Errorf("git stash ran: README.md is %q", got)
	}
}
