//go:build client

package client

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"wireback/internal/testkit"
)

// publish commits the working tree, as it is now, to a new repository, and returns its URL.
func (r *rig) publish() string {
	r.t.Helper()
	r.sh(`git init -q -b main ~/origin && cd "$1" &&
		git --git-dir ~/origin/.git --work-tree . add -A && git -C ~/origin commit -q -m Release && git -C ~/origin tag v9.8.7`, testkit.Root())
	return "file://" + r.path("~/origin")
}

// withTools runs a script with these programs of the host on PATH, and Go's caches but no network.
func (r *rig) withTools(script string, tools ...string) string {
	r.t.Helper()
	path := r.env["PATH"]
	for _, tool := range tools {
		found, err := exec.LookPath(tool)
		must(r.t, err)
		must(r.t, os.MkdirAll(r.path("~/tools"), 0o700))
		must(r.t, os.Symlink(found, r.path("~/tools/"+tool)))
	}
	caches, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	must(r.t, err)
	build, modules, _ := strings.Cut(strings.TrimSpace(string(caches)), "\n")
	return r.sh(`export PATH="$1" GOCACHE="$2" GOMODCACHE="$3" GOPROXY=off; `+script,
		r.path("~/tools")+string(filepath.ListSeparator)+path, build, modules)
}

func wantProof(t *testing.T, output string) {
	t.Helper()
	wantText(t, output, "9.8.7", `blocked the agent's "All tests pass."`, recurringClaim, "reinforced a memory", "== Installed")
}

func TestInstalledFromAGitURL(t *testing.T) {
	r := newRig(t)
	r.sh(`git clone -q "$1" ~/checkout`, r.publish())
	wantProof(t, r.withTools("cd ~/checkout && ./install.sh", "go"))
	r.sh("rm -rf ~/checkout ~/origin ~/tools")
	r.wantClosedLoop()
}

func TestInstalledFromAnArchive(t *testing.T) {
	r := newRig(t)
	r.sh(`git clone -q "$1" ~/checkout`, r.publish())
	// The release's own config, cut down to this machine: the other five targets take minutes.
	r.withTools(`cd ~/checkout &&
		sed -e "s/goos: \[.*/goos: [$(go env GOOS)]/" -e "s/goarch: \[.*/goarch: [$(go env GOARCH)]/" .goreleaser.yaml >~/release.yaml &&
		goreleaser release --snapshot --config ~/release.yaml && tar -xzf dist/*.tar.gz -C ~`, "go", "goreleaser")
	r.sh("rm -rf ~/checkout ~/origin ~/tools")
	r.write("~/.local/bin/go", "#!/bin/sh\nexit 127\n")

	wantProof(t, r.sh("~/wireback_*/install.sh"))
	r.sh("claude plugin validate ~/wireback_* && rm -rf ~/wireback_*")
	r.wantClosedLoop()
}
