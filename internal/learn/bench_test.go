package learn

import (
	"fmt"
	"strings"
	"testing"

	"wireback/internal/testkit"
)

// BenchmarkTranscripts reports the throughput of a first run over a history.
func BenchmarkTranscripts(b *testing.B) {
	box := testkit.NewSandbox(b)
	var paths []string
	var size int64
	for i := range 20 {
		s := testkit.NewSession(fmt.Sprint("session-", i), box.Dir)
		for turn := range 30 {
			s.Prompt(fmt.Sprintf("Add an endpoint for report %d, and update the changelog.", turn)).
				Edit("api.go", strings.Repeat("before\n", 200), strings.Repeat("after\n", 200)).
				Bash("go test ./... | tail -100", strings.Repeat("ok  \texample.com/app/store\t0.012s\n", 100)).
				Say("The endpoint is there.")
		}
		s.Prompt("no, use pnpm")
		paths, size = append(paths, box.Save(s)), size+int64(len(s.String()))
	}
	b.SetBytes(size)
	for b.Loop() {
		_, err := Open(box.Project(), Options{DryRun: true}).Transcripts(paths...)
		testkit.Must(b, err)
	}
}
