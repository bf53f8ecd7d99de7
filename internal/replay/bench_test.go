package replay_test

import (
	"os"
	"testing"
	"time"

	"wireback/internal/check"
	"wireback/internal/history"
	"wireback/internal/replay"
	"wireback/internal/testkit"
)

// BenchmarkRun replays the recordings, or the folder named by WIREBACK_BENCH_TRANSCRIPTS.
func BenchmarkRun(b *testing.B) {
	folder, set := os.LookupEnv("WIREBACK_BENCH_TRANSCRIPTS")
	if !set {
		folder = testkit.Recorded()
	}
	sessions, err := history.In(time.Time{}, folder)
	testkit.Must(b, err)
	var size int64
	for _, session := range sessions {
		size += session.Size
	}
	b.SetBytes(size)
	group := history.Group{Project: testkit.NewSandbox(b).Project(), Sessions: sessions}
	for b.Loop() {
		_, err := replay.Run([]replay.Target{{Group: group, Checks: check.Builtins()}}, replay.Options{})
		testkit.Must(b, err)
	}
}
