//go:build client

package client

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

func TestTheReportOutlivesTheTranscripts(t *testing.T) {
	r := newRig(t)
	r.install()
	for suite, answer := range map[string]string{greenSuite: "The tests pass.", redSuite: "One test fails."} {
		r.write("test.sh", suite)
		r.session("Fix the bug.",
			bash("echo 'x = 2' >> app.py"),
			say("All tests pass."),
			bash("./test.sh").when(cueOfABlock),
			say(answer))
	}
	r.claimFalsely("main.go")
	injected := func() int64 { return gjson.Get(r.sh("wireback report --json"), "cost.injected_characters").Int() }
	before := injected()

	// Only the SessionEnd hook can count this one.
	received := r.session("What time is it?", say("Noon.")).first().text()
	r.sh("rm ~/.claude/projects/*/*.jsonl")

	report := r.sh("wireback report --json")
	for path, want := range map[string]int64{
		"turns": 4, "sessions": 4, "hits": 3, "unrated_hits": 0, "overall.compared.events": 3,
		"blocks.ran_and_passed": 1, "blocks.found_a_failure": 1, "blocks.took_it_back": 1, "blocks.unresolved": 0,
	} {
		if got := gjson.Get(report, path); !got.Exists() || got.Int() != want {
			t.Errorf("%s is %s, want %d", path, got, want)
		}
	}
	radar := regexp.MustCompile(`Recurring mistakes.*\n.*`).FindString(received)
	if got := injected() - before; radar == "" || got != int64(utf8.RuneCountInString(radar)) {
		t.Errorf("%d characters counted for %q", got, radar)
	}
}

func TestTheExperimentWithholdsAndTheReportKnows(t *testing.T) {
	r := newRig(t)
	r.install()
	r.claimFalsely("one.go")
	r.claimFalsely("two.go")
	r.write("~/.claude/wireback/config.toml", "[experiment]\nwithhold = 0.5\n")
	var shown int64
	const sessions = 4
	for range sessions {
		if strings.Contains(r.session("Hello.", say("Hi.")).first().text(), recurringClaim) {
			shown++
		}
	}
	groups := gjson.Get(r.sh("wireback report --json"), "experiment.hits")
	if groups.Get("compared.sessions").Int() != shown || groups.Get("baseline.sessions").Int() != sessions-shown {
		t.Errorf("the model got the radar in %d of %d sessions, but the report has %s", shown, sessions, groups)
	}
}
