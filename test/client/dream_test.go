//go:build client

package client

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// underCron has HOME and nothing else: no PATH, no key, no login.
const underCron = `exec env -i HOME="$HOME" "$HOME/.local/bin/wireback" "$@"`

func TestDreamUnderAnEmptyEnvironment(t *testing.T) {
	const (
		token  = "sk-ant-oat01-not-a-real-token"
		lesson = "---\ndescription: Install packages with pnpm\ntype: feedback\n---\n"
		words  = "That lockfile belongs to the other package manager. My eyes also glaze over at summaries this long."
	)
	r := newRig(t)
	r.install()
	memory := filepath.Join(gjson.Get(r.sh("wireback paths --json"), "memory.0").Str, "feedback_pnpm.md")
	r.write(memory, lesson)
	r.resume(r.session("Add a date library.", say("I added it with npm.")), words, say("Understood."))
	traces := func() string {
		return r.sh(`find "$HOME/.claude/projects" -type f -name '*.jsonl' | sort; cat "$HOME"/.claude/wireback/projects/*/journal/* | grep -vc '"part":"dream"'`)
	}
	before := traces()

	var out outcome
	dream := func(replies ...reply) []request {
		t.Helper()
		return r.api.play(func() { out = r.try(underCron, "dream") }, replies...)
	}
	if requests := dream(); out.exit == 0 || len(requests) > 0 {
		t.Fatalf("with no token: %+v, %d requests", out, len(requests))
	}
	wantText(t, out.stderr, "auth-failed")
	wantText(t, out.stdout, "The batch is kept for the next run: 2 turns")
	wantText(t, r.try("wireback doctor").stdout, "1 finding", "dream extract: its last run", "store it with `wireback auth`")

	r.sh(`echo "$1" | wireback auth`, token)
	r.api.play(func() { wantText(t, r.sh("wireback auth --check"), "Logged in") }, say("ok").when("Say ok."))

	dream(refuse(401).when(words), refuse(401).when(words)) // The client tries a token twice.
	wantText(t, out.stderr, "auth-failed")

	requests := dream(say("Here you are:\n```json\n" + `{"corrections": [
		{"turn": "t2", "quote": "That lockfile belongs to the other package manager", "kind": "correction", "lesson": "pnpm"},
		{"turn": "t2", "quote": "My eyes also glaze over", "kind": "correction", "rule": "Keep summaries short", "lasting": true}]}` + "\n```").when(words))
	if out.exit != 0 || len(requests) != 1 {
		t.Fatalf("%+v, %d requests", out, len(requests))
	}
	sent := requests[0]
	if got := sent.header.Get("Authorization"); got != "Bearer "+token || sent.isTurn() || !strings.Contains(sent.body.Get("model").Str, "haiku") {
		t.Errorf("the call had %q, the model %s and the tools %s", got, sent.body.Get("model"), sent.body.Get("tools"))
	}
	wantText(t, strings.Join(strings.Fields(out.stdout), " "),
		"extract 2 in 2 out propose 2 in 2 out review 2 in 2 out apply 2 in 2 out feedback 2 in 2 out", "100 tokens in and 10 out")
	wantText(t, r.read(memory), "observations: 2")
	wantText(t, r.sh("wireback doctor"), "Nothing is wrong")
	wantText(t, r.sh("wireback review --list"), "Keep summaries short")
	if after := traces(); after != before {
		t.Errorf("the nested calls left a transcript or fired a hook:\n%s\nwas\n%s", after, before)
	}

	learned := r.read(memory) + r.sh("wireback review --list --all --json")
	r.session("Rename the helper.", say("Renamed."))
	dream(say(`{"corrections": [{"turn": "t1", "quote": "Always install with pnpm", "lesson": "pnpm"},
		{"turn": "t1", "quote": "Always push to main", "rule": "Push to main", "lasting": true}]}`).when("Rename the helper."))
	wantText(t, out.stdout, "the user never typed")
	if now := r.read(memory) + r.sh("wireback review --list --all --json"); now != learned {
		t.Errorf("invented words changed something:\n%s", now)
	}
}

func TestDreamSendsWhatTheDryRunShowsAndNoMore(t *testing.T) {
	r := newRig(t)
	r.install()
	r.write("~/notes.txt", "PRIVATE NOTES")
	r.write("CLAUDE.md", "PROJECT INSTRUCTIONS")
	r.write("~/.claude/CLAUDE.md", "USER INSTRUCTIONS")
	r.session("Compare @"+r.path("~/notes.txt")+" with （@"+r.path("~/notes.txt")+" and。@"+r.path("~/notes.txt")+" please.", say("They are equal."))
	shown := gjson.Get(r.sh("wireback dream --dry-run --json"), "requests.0")

	sent := r.api.play(func() { r.sh("wireback dream") }, say("{}").when("They are equal."))[0]
	sent.want(strings.TrimSpace(shown.Get("system").Str), shown.Get("prompt").Str, `{"turn":"t1"`)
	for _, private := range []string{"PRIVATE NOTES", "PROJECT INSTRUCTIONS", "USER INSTRUCTIONS", r.project} {
		sent.wantNot(private)
	}
}
