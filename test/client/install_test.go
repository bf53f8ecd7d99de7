//go:build client

package client

import (
	"testing"

	"wireback/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// addPrograms copies the four programs into a folder, registering nothing.
func (r *rig) addPrograms(dir string) {
	r.t.Helper()
	r.sh(`mkdir -p "$2" && cp "$1"/* "$2"`, testkit.Binaries(r.t), dir)
}

// install puts the programs on PATH and registers the hooks, as a user would.
func (r *rig) install() {
	r.t.Helper()
	r.addPrograms(r.bin)
	r.sh("wireback install")
}
