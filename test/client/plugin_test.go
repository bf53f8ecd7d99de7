//go:build client

package client

import (
	"regexp"
	"strings"
	"testing"

	"wireback/internal/testkit"
)

// addPlugin installs the plugin from a copy of the repository's marketplace.
func (r *rig) addPlugin() {
	r.t.Helper()
	r.sh(`mkdir ~/market && cp -R "$1/.claude-plugin" "$1/plugin" ~/market &&
		claude plugin marketplace add ~/market && claude plugin install wireback@wireback`, testkit.Root())
}

func TestPluginIsValid(t *testing.T) {
	r := newRig(t)
	for _, dir := range []string{testkit.Root(), testkit.Root() + "/plugin"} {
		// Some problems are printed although the exit status is 0.
		if report := r.sh(`claude plugin validate --strict "$1"`, dir); strings.Contains(report, "✘") {
			t.Error(report)
		}
	}
}

func TestPluginAlone(t *testing.T) {
	r := newRig(t)
	r.addPlugin()
	if shown := r.session("Hello.", say("Hi.")).shown(); strings.Count(shown, "./install.sh --no-hooks") != 1 {
		t.Errorf("without the programs, the user should be told once how to get them; got %q", shown)
	}

	r.addPrograms(r.bin)
	r.wantClosedLoop()
	wantText(t, r.sh("wireback doctor"), "Nothing is wrong")
}

func TestPluginBesideSettings(t *testing.T) {
	r := newRig(t)
	r.addPlugin()
	r.install()
	r.wantClosedLoop()
	// Hits are keyed by their event and would not show a hook that ran twice; the journal does.
	if stops := r.sh(`cat ~/.claude/wireback/projects/*/journal/*-stop-review.jsonl | grep -c '"event":"Stop"'`); stops != "5\n" {
		t.Errorf("stop-review ran %q times for 5 stops", stops)
	}

	r.sh("wireback uninstall")
	r.session("And now?", say("Fine.")).first().wantCount(recurringClaim, 1)
}

func TestPluginCommands(t *testing.T) {
	r := newRig(t)
	r.addPlugin()
	r.allowed = "Read" // The commands must bring the permission for what they run.
	r.session("/wireback:status", say("Shown.")).first().want("command not found", "./install.sh --no-hooks")

	r.addPrograms(r.bin)
	r.sh(`wireback lesson add --id no-stash "Never run git stash"`)
	r.sh(`reinforce "Always write the changelog entry first"`)
	r.session("/wireback:status", say("Shown.")).first().want("1 to review")
	r.session("/wireback:review", say("Shown.")).first().want("Always write the changelog entry first")
	r.session("/wireback:enforce no-stash", say("Shown.")).first().want("Never run git stash", "enforced: no-stash")

	// What the commands tell the agent to run has to exist.
	for _, name := range []string{"review", "enforce"} {
		help := r.sh(`wireback "$1" --help`, name)
		for _, flag := range regexp.MustCompile(`--[a-z][a-z-]+`).FindAllString(r.read("~/market/plugin/commands/"+name+".md"), -1) {
			if flag != "--no-hooks" {
				wantText(t, help, flag)
			}
		}
	}
}
