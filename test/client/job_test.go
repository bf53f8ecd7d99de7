//go:build client

package client

import (
	"fmt"
	"path/filepath"
	"testing"

	"wireback/internal/testkit"
)

// A nightly `claude -p` that cannot log in is the failure that jobs exist to show.
func TestJobThatCannotLogIn(t *testing.T) {
	r := newRig(t)
	wireback := filepath.Join(testkit.Binaries(t), "wireback")
	define := func(script string) {
		r.write("~/.claude/wireback/config.toml", fmt.Sprintf(
			"[[job]]\nname = 'digest'\ncommand = ['sh', '-c', %q]\ntimeout = '2m'\n[[job.outcome]]\nfile = 'digest.txt'\n", script))
	}

	for _, script := range []string{
		"claude -p Summarise",
		"claude -p Summarise | tee digest.txt",
		"claude -p Summarise --output-format json >digest.txt || true",
		"claude -p Summarise --output-format stream-json --verbose | tee digest.txt",
	} {
		define(script)
		out := r.try(`env -i HOME="$HOME" PATH="$PATH" "$1" job run digest --scheduled --global`, wireback)
		if wantText(t, out.stdout, "digest: auth-failed", "Not logged in"); out.exit != 1 {
			t.Errorf("%s: exit status %d", script, out.exit)
		}
	}

	define("claude -p Summarise >digest.txt")
	r.api.play(func() { wantText(t, r.sh(`"$1" job run digest`, wireback), "digest: ok") }, say("A quiet day."))
	wantText(t, r.read("~/digest.txt"), "A quiet day.")
}
