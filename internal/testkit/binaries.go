// Package testkit is what Wireback's tests share: the built binaries, throw-away
// homes, made-up transcripts, and recordings of the real client.
package testkit

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

var built struct {
	once sync.Once
	dir  string
	err  error
}

// Main is the body of TestMain in packages that use Binaries: it runs the tests
// and then removes what was built.
func Main(m *testing.M) {
	status := m.Run()
	if built.dir != "" {
		_ = os.RemoveAll(built.dir) // It is in the temporary folder.
	}
	os.Exit(status)
}

// Binaries builds the commands as install.sh does, once per process, and
// returns their folder.
func Binaries(t testing.TB) string {
	t.Helper()
	built.once.Do(func() {
		if built.dir, built.err = os.MkdirTemp("", "wireback-bin-"); built.err != nil {
			return
		}
		// Tests of permissions run the binaries as another user.
		if built.err = os.Chmod(built.dir, 0o755); built.err == nil {
			built.err = Build(built.dir, "./cmd/...")
		}
		// The test cache knows only of files that the test itself looked at.
		for _, tree := range []string{"cmd", "internal"} {
			_ = filepath.Walk(filepath.Join(Root(), tree), func(string, os.FileInfo, error) error { return nil })
		}
	})
	if built.err != nil {
		t.Fatal(built.err)
	}
	return built.dir
}

// buildEnv is taken before any test can replace HOME, and with it Go's caches.
var buildEnv = append(os.Environ(), "CGO_ENABLED=0")

// Build compiles packages of this module into dir with the release's flags.
func Build(dir string, packages ...string) error {
	args := append([]string{"build", "-trimpath", "-ldflags=-s -w", "-o", dir + string(filepath.Separator)}, packages...)
	build := exec.Command("go", args...)
	build.Dir, build.Env = Root(), buildEnv
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, output)
	}
	return nil
}
