//go:build unix

// Package speed times the binaries as whole processes. Each run alternates with
// one of an empty Go program, and "x-empty" is the ratio of their medians.
package speed

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"wireback/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// A run is one command to time.
type run struct {
	*testkit.Sandbox
	command []string
	stdin   string
	// want must be in the output, or the output empty if want is, so that a run
	// which has stopped doing its work cannot pass for a fast one.
	want string
	// before, if set, prepares each run and is not timed.
	before func()
	// floor replaces the empty program.
	floor []string
}

var buildHelpers sync.Once

func measure(b *testing.B, r run) {
	bin := testkit.Binaries(b)
	buildHelpers.Do(func() {
		testkit.Must(b, testkit.Build(bin, "./test/speed/testdata/empty", "./test/speed/testdata/peak"))
	})
	command := append([]string{filepath.Join(bin, r.command[0])}, r.command[1:]...)
	floor, unit := []string{filepath.Join(bin, "empty")}, "x-empty"
	if r.floor != nil {
		floor, unit = r.floor, "x-"+r.floor[0]
	}
	if r.before == nil {
		r.before = func() {}
	}
	r.Write(filepath.Join(r.Home, "stdin"), r.stdin)
	time.Sleep(50 * time.Millisecond) // Files that were only just written are not cached.
	r.before()
	r.once(b, command)

	var ours, floors []time.Duration
	for b.Loop() {
		took, _ := r.once(b, floor)
		floors = append(floors, took)
		r.before()
		took, output := r.once(b, command)
		if !strings.Contains(output, r.want) || r.want == "" && output != "" {
			b.Fatalf("want %q in the output, got %.500q", r.want, output)
		}
		ours = append(ours, took)
	}
	r.before()
	_, peak := r.once(b, append([]string{filepath.Join(bin, "peak")}, command...))
	megabytes, err := strconv.ParseFloat(strings.TrimSpace(peak), 64)
	testkit.Must(b, err)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(ours)*1000, "ms")
	b.ReportMetric(median(ours)/median(floors), unit)
	b.ReportMetric(megabytes, "MB")
}

// once uses files for the streams, so that no copying of ours is timed.
func (r run) once(b *testing.B, command []string) (took time.Duration, output string) {
	stdin, err := os.Open(filepath.Join(r.Home, "stdin"))
	testkit.Must(b, err)
	defer stdin.Close()
	stdout, err := os.Create(filepath.Join(r.Home, "stdout"))
	testkit.Must(b, err)
	defer os.Remove(stdout.Name()) // Some file systems flush a file that was truncated, as it closes.
	defer stdout.Close()
	process := exec.Command(command[0], command[1:]...)
	process.Dir, process.Env, process.Stdin, process.Stdout, process.Stderr = r.Dir, r.Env, stdin, stdout, stdout
	start := time.Now()
	err = process.Run()
	took = time.Since(start)
	if output = r.Read(stdout.Name()); err != nil && process.ProcessState.ExitCode() != 1 {
		b.Fatalf("%q: %v\n%.500s", command, err, output)
	}
	return took, output
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds()
}
