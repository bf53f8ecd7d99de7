package testkit

import (
	"os"
	"path/filepath"
	"testing"
)

// Root is the module's folder.
func Root() string { return root }

// root is found before any test can change the working directory.
var root = func() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}()

// Recorded is the folder of what the real client wrote, by situation.
func Recorded() string { return filepath.Join(Root(), "internal", "testkit", "testdata") }

// RecordedFiles lists the files that match a glob below Recorded, of which
// there must be one at least.
func RecordedFiles(t testing.TB, glob string) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(Recorded(), glob))
	if err != nil || len(files) == 0 {
		t.Fatalf("no recording matches %s (%v)", glob, err)
	}
	return files
}

// RecordedTranscript is the path of a situation's first main transcript.
func RecordedTranscript(t testing.TB, situation string) string {
	t.Helper()
	return RecordedFiles(t, situation+"/projects/*/*.jsonl")[0]
}
