package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// world describes simulated sessions: a mean rate per turn, and the standard deviation of the log
// of each session's own rate. At 1.0, one session in twenty is five times as bad as the median.
type world struct {
	name               string
	baseline, compared int
	rate, spread       float64
}

var worlds = []world{
	{"independent events", 40, 160, 0.10, 0},
	{"clustered", 40, 160, 0.10, 1.0},
	{"clustered, equal groups", 100, 100, 0.10, 1.0},
	{"clustered, small control", 12, 48, 0.10, 1.0},
	{"clustered, small treated group", 48, 12, 0.10, 1.0},
	{"heavily clustered", 40, 160, 0.08, 1.5},
	{"rare events", 30, 120, 0.01, 1.0},
}

// sessions have a long-tailed length, as real ones do: a median of 8 turns, some over 60.
func (w world) sessions(r *rand.Rand, n int, effect float64) []Unit {
	units := make([]Unit, n)
	for i := range units {
		units[i].Turns = 1 + int(7*math.Exp(r.NormFloat64()))
		own := effect * w.rate * math.Exp(w.spread*r.NormFloat64()-w.spread*w.spread/2)
		for t := r.ExpFloat64(); t < own*float64(units[i].Turns); t += r.ExpFloat64() {
			units[i].Events++
		}
	}
	return units
}

const trials = 2000

// share is the part of the simulated histories whose comparison satisfies holds.
func (w world) share(effect float64, holds func(Comparison) bool) float64 {
	r, count := rand.New(rand.NewPCG(1, 2)), 0
	for range trials {
		if holds(Compare(w.sessions(r, w.baseline, 1), w.sessions(r, w.compared, effect))) {
			count++
		}
	}
	return float64(count) / trials
}

func differs(c Comparison) bool { return c.Verdict == Lower || c.Verdict == Higher }

func TestFindsNothingWhereThereIsNothing(t *testing.T) {
	for _, w := range worlds {
		got := w.share(1, differs)
		t.Logf("%s: %.1f%% false findings", w.name, 100*got)
		if got > 0.05 {
			t.Errorf("%s: a difference in %.1f%% of histories that have none, want at most 5%%", w.name, 100*got)
		}
	}
}

// The reason for the session as the unit: the same histories, taken turn by turn, mislead.
func TestTurnsAsUnitsWouldMislead(t *testing.T) {
	got := worlds[1].share(1, func(c Comparison) bool {
		a, b := c.Baseline, c.Compared
		se := math.Sqrt(1/float64(a.Events) + 1/float64(b.Events))
		return math.Abs(math.Log(b.Per100.Value/a.Per100.Value)) > 1.96*se
	})
	t.Logf("%.1f%% false findings", 100*got)
	if got < 0.2 {
		t.Errorf("%.1f%% false findings: the simulated sessions are not clustered enough to test anything", 100*got)
	}
}

func TestFindsAPlantedEffect(t *testing.T) {
	for _, tc := range []struct {
		world
		effect, want float64
		verdict      Verdict
	}{
		{world{"halved, 200 sessions, a fifth withheld", 40, 160, 0.10, 1.0}, 0.5, 0.35, Lower},
		{world{"halved, 200 sessions, half withheld", 100, 100, 0.10, 1.0}, 0.5, 0.45, Lower},
		{world{"halved, 600 sessions, a fifth withheld", 120, 480, 0.10, 1.0}, 0.5, 0.80, Lower},
		{world{"doubled, 400 sessions, half withheld", 200, 200, 0.10, 1.0}, 2, 0.85, Higher},
		{world{"stopped, 60 sessions, half withheld", 30, 30, 0.10, 1.0}, 0, 0.90, Lower},
	} {
		got := tc.share(tc.effect, func(c Comparison) bool { return c.Verdict == tc.verdict })
		t.Logf("%s: found in %.1f%%", tc.name, 100*got)
		if got < tc.want {
			t.Errorf("%s: found in %.1f%% of histories, want %.0f%%", tc.name, 100*got, 100*tc.want)
		}
	}
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	covers := func(i *Interval, truth float64) bool { return i == nil || i.Low <= truth && truth <= i.High }
	for _, w := range worlds {
		ratio := w.share(0.5, func(c Comparison) bool { return covers(c.Ratio, 0.5) })
		rate := w.share(1, func(c Comparison) bool { return covers(c.Baseline.Per100, 100*w.rate) })
		t.Logf("%s: ratio %.1f%%, single rate %.1f%%", w.name, 100*ratio, 100*rate)
		// A single rate falls short when the rare terrible session has not been seen yet.
		if ratio < 0.94 || rate < 0.90 {
			t.Errorf("%s: the interval holds the ratio in %.1f%% and the rate in %.1f%%", w.name, 100*ratio, 100*rate)
		}
	}
}

func TestTooLittleData(t *testing.T) {
	bad, clean := Unit{Events: 5, Turns: 10}, Unit{Turns: 10}
	of := func(u Unit, n int) []Unit { return slices.Repeat([]Unit{u}, n) }
	for _, tc := range []struct {
		name               string
		baseline, compared []Unit
		want               Verdict
	}{
		{"nothing", nil, nil, TooLittleData},
		{"a quiet week", of(bad, 30), of(clean, MinUnits-1), TooLittleData},
		{"few events", append(of(clean, 50), bad), of(clean, 50), TooLittleData},
		{"no turns", of(Unit{Events: 1}, 20), of(bad, 20), TooLittleData},
		{"one terrible session", append(of(clean, 50), Unit{Events: 40, Turns: 40}), of(clean, 50), Unclear},
		{"stopped", of(bad, 10), of(clean, 10), Lower},
		{"began", of(clean, 10), of(bad, 10), Higher},
	} {
		if got := Compare(tc.baseline, tc.compared).Verdict; got != tc.want {
			t.Errorf("%s: %s, want %s", tc.name, got, tc.want)
		}
	}
}

func TestEstimateAgreesWithThePoissonScoreInterval(t *testing.T) {
	got := Estimate(slices.Concat(slices.Repeat([]Unit{{1, 1}}, 400), slices.Repeat([]Unit{{0, 1}}, 99600))).Per100
	// 400 events: 362.7 to 441.2.
	if math.Abs(got.Low-0.3627) > 0.0002 || got.Value != 0.4 || math.Abs(got.High-0.4412) > 0.0002 {
		t.Errorf("got %+v", got)
	}
	if Estimate([]Unit{{Events: 3}}).Per100 != nil {
		t.Error("a rate without turns")
	}
}

func TestQuantileAgreesWithTheTables(t *testing.T) {
	for degrees, want := range map[int]float64{3: 3.182, 5: 2.571, 10: 2.228, 30: 2.042, 1000: 1.962} {
		if got := quantile(degrees); math.Abs(got/want-1) > 0.01 {
			t.Errorf("quantile(%d) = %.3f, want %.3f", degrees, got, want)
		}
	}
}
