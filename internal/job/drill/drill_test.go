//go:build unix

package drill

import (
	"slices"
	"strings"
	"testing"

	"wireback/internal/job"
)

func TestDrillCoversEveryStatusAndPasses(t *testing.T) {
	results, err := Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var covered []job.Status
	for _, r := range results {
		covered = append(covered, job.Status(r.Status))
		if !r.Passed() {
			t.Errorf("%+v", r)
		}
	}
	if want := append(job.Statuses(), deadWatchdog); !slices.Equal(covered, want) {
		t.Errorf("covered %v, want %v", covered, want)
	}
}

func TestDrillFailsWhenAFaultGoesUnseen(t *testing.T) {
	for _, s := range scenarios() {
		if s.want == job.OK || s.want == job.NeverRan {
			continue // these are the state before the fault
		}
		s.inject = func(*stage) {}
		if r := s.play(t.Context()); r.Detected || !strings.Contains(r.Error, "a false green") {
			t.Errorf("with nothing injected: %+v", r)
		}
	}
}
