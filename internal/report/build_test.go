package report

import (
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"wireback/internal/activity"
	"wireback/internal/stats"
)

// worked adds sessions of ten turns on a day, each with the given hits of the lesson "x".
func (h *History) worked(ago, sessions, hits int) {
	at := sampleNow.AddDate(0, 0, -ago)
	for range sessions {
		id := fmt.Sprint("s", len(h.Activity))
		h.Activity = append(h.Activity, activity.Entry{Session: id, At: at, Counts: activity.Counts{Turns: 10, Corrections: hits}})
		if hits > 0 {
			h.Hits = append(h.Hits, Hit{ID: "x", Day: at.Format(time.DateOnly), Session: id, Count: hits})
		}
	}
}

func TestAQuietMonthIsNoImprovement(t *testing.T) {
	var h History
	h.worked(40, 100, 2)
	h.worked(5, 10, 2)
	c := Build(h, sampleNow).Overall
	if c.Verdict != stats.Unclear || c.Baseline.Events != 200 || c.Compared.Events != 20 || c.Compared.Per100.Value != 20 {
		t.Errorf("a tenth of the hits in a tenth of the turns: %+v", c)
	}
}

func TestTurnsThatNobodyCheckedAreNotFlawless(t *testing.T) {
	var h History
	h.worked(60, 100, 0)
	h.worked(5, 30, 1)
	h.Installed = daysAgo(6)
	r := Build(h, sampleNow)
	if r.Overall.Verdict != stats.TooLittleData || r.Weeks[0].Turns != 1000 || r.Weeks[0].HitRate.Per100 != nil {
		t.Errorf("verdict %s, first week %+v", r.Overall.Verdict, r.Weeks[0])
	}
	if f := r.Friction; !f.BeforeInstall || f.Corrections.Baseline.Turns != 1000 || f.Corrections.Compared.Turns != 300 {
		t.Errorf("they are the baseline for friction, but got %+v", f)
	}
}

func TestAReplayThatFoundNothingCounts(t *testing.T) {
	h := History{Replayed: daysAgo(1)}
	h.worked(20, 5, 0)
	if rate := Build(h, sampleNow).Overall.Compared; rate.Turns != 50 || rate.Per100.Value != 0 {
		t.Errorf("got %+v", rate)
	}
}

func TestSilentHooksAreNoImprovement(t *testing.T) {
	h := History{Installed: daysAgo(40), Checked: map[string]bool{daysAgo(40): true}}
	h.worked(40, 30, 1)
	h.worked(5, 30, 0)
	if got := Build(h, sampleNow).Overall.Verdict; got != stats.TooLittleData {
		t.Errorf("no hits while the checks did not run: %s", got)
	}
	h.Checked[daysAgo(5)] = true
	if got := Build(h, sampleNow).Overall.Verdict; got != stats.Lower {
		t.Errorf("no hits while they did: %s", got)
	}
}

func TestHitsWithoutTheirTurns(t *testing.T) {
	var h History
	h.worked(3, 4, 1)
	h.Hits = append(h.Hits,
		Hit{ID: "x", Day: daysAgo(3), Count: 5},                  // another program's, on a day with turns
		Hit{ID: "x", Day: daysAgo(2), Count: 7},                  // on a day without
		Hit{ID: "x", Day: daysAgo(3), Session: "gone", Count: 1}, // its transcript was deleted
		Hit{ID: "x", Day: daysAgo(-400), Count: 9},               // written under a wrong clock
		Hit{ID: "y", Day: daysAgo(3), Count: 9, ReportOnly: true},
	)
	r := Build(h, sampleNow)
	rate := r.Overall.Compared
	if r.Hits != 17 || r.UnratedHits != 8 || rate.Events != 9 || rate.Turns != 40 || rate.Units != 1 || r.To != daysAgo(2) {
		t.Errorf("%d hits, %d unrated, rate %+v, to %s", r.Hits, r.UnratedHits, rate, r.To)
	}
}

func TestWeeksCrossNewYearAndKeepGaps(t *testing.T) {
	h := History{Hits: []Hit{{ID: "x", Day: "2020-12-27", Count: 1}, {ID: "x", Day: "2021-01-04", Count: 2}}}
	var got []string
	for _, w := range Build(h, sampleNow).Weeks {
		got = append(got, fmt.Sprint(w.Name, ":", w.Hits))
	}
	if want := []string{"2020-W52:1", "2020-W53:0", "2021-W01:2"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDaysAreLocal(t *testing.T) {
	h := History{Activity: []activity.Entry{{Session: "a", At: time.Date(2026, 6, 7, 23, 0, 0, 0, time.UTC), Counts: activity.Counts{Turns: 1}}}}
	if r := Build(h, sampleNow.In(time.FixedZone("east", 7200))); r.From != "2026-06-08" || r.Weeks[0].Name != "2026-W24" {
		t.Errorf("from %s, weeks %+v", r.From, r.Weeks)
	}
}

func TestALessonBeforeAndAfter(t *testing.T) {
	h := History{Lessons: []Lesson{{ID: "x", Graduated: daysAgo(20), Enforced: daysAgo(10)}, {ID: "never hit"}}}
	h.worked(50, 10, 0) // before anyone had seen it
	h.worked(40, 1, 3)  // first seen
	h.worked(30, 20, 2)
	h.worked(20, 1, 3) // the day that it graduated
	h.worked(15, 25, 0)
	lessons := Build(h, sampleNow).Lessons
	if len(lessons) != 1 {
		t.Fatalf("got %+v", lessons)
	}
	l, c := lessons[0], lessons[0].Change
	if l.FirstSeen != daysAgo(40) || l.Hits != 46 || c.Baseline.Events != 40 || c.Baseline.Turns != 200 || c.Compared.Turns != 250 || c.Verdict != stats.Lower {
		t.Errorf("got %+v with %+v", l, c)
	}
}

// These run whole simulated histories through Build, so they cover the grouping as well as the sums.
// Package stats holds the confidence itself to 95%, over far more histories.
func TestTheExperiment(t *testing.T) {
	const histories = 60
	steady := []habit{{Lesson: Lesson{ID: "x"}, begins: 400, before: 0.1, after: 0.1}}
	verdicts := func(radar float64) map[stats.Verdict]int {
		count := map[stats.Verdict]int{}
		for seed := range uint64(histories) {
			h := simulation{seed: seed, days: 56, habits: steady, withhold: 0.2, radar: radar}.history()
			count[Build(h, sampleNow).Experiment.Hits.Verdict]++
		}
		t.Logf("radar ×%g: %v", radar, count)
		return count
	}
	if got := verdicts(1); got[stats.Unclear] < histories*90/100 {
		t.Errorf("no effect planted: %v", got)
	}
	if got := verdicts(0.5); got[stats.Lower] < histories*80/100 || got[stats.Higher] > 0 {
		t.Errorf("a halving planted: %v", got)
	}
}

func TestTheExperimentLeavesOutSessionsThatWereNotEnrolled(t *testing.T) {
	var h History
	h.worked(3, 5, 1)
	if Build(h, sampleNow).Experiment != nil {
		t.Error("an experiment without sessions")
	}
	h.Withheld = map[string]bool{"s0": true, "s1": false, "s2": false, "no turns": true}
	c := Build(h, sampleNow).Experiment.Hits
	if c.Baseline.Units != 1 || c.Baseline.Events != 1 || c.Compared.Units != 2 || c.Compared.Events != 2 {
		t.Errorf("got %+v", c)
	}
}

func TestTheOrderOfTheHistoryDoesNotMatter(t *testing.T) {
	h := simulation{seed: 1, days: 90, habits: sampleHabits, withhold: 0.2, radar: 1}.history()
	want := Build(h, sampleNow)
	slices.Reverse(h.Activity)
	slices.Reverse(h.Hits)
	slices.Reverse(h.Lessons)
	if !reflect.DeepEqual(Build(h, sampleNow), want) {
		t.Error("the reports differ")
	}
}

func BenchmarkAYear(b *testing.B) {
	h := simulation{seed: 1, days: 365, habits: sampleHabits, withhold: 0.2, radar: 1}.history()
	for b.Loop() {
		Build(h, sampleNow)
	}
}
