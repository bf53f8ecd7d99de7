// Package stats estimates and compares rates of events per turn.
//
// Events cluster: a session that goes wrong once tends to go wrong again. So the unit of every
// figure is the session, never the turn, and each interval is a 95% score interval widened by how
// much more the sessions differ from one another than independent events would.
package stats

import "math"

// A comparison needs this many sessions on each side and this many events in all.
const (
	MinUnits  = 10
	MinEvents = 8
)

// Unit is one independent observation, usually a session.
type Unit struct {
	Events, Turns int
}

// Interval is an estimate with its 95% interval.
type Interval struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Rate is how often something happened.
type Rate struct {
	Events int `json:"events"`
	Turns  int `json:"turns"`
	Units  int `json:"sessions"`
	// Per100 is events per 100 turns; nil when there were no turns.
	Per100 *Interval `json:"per_100_turns"`
}

// Estimate returns the rate over all units.
func Estimate(units []Unit) Rate {
	events, turns := totals(units)
	rate := Rate{Events: events, Turns: turns, Units: len(units)}
	if turns == 0 {
		return rate
	}
	y, scale := float64(events), 100/float64(turns)
	q := square(quantile(freedom(units))) * dispersion(units)
	centre, half := y+q/2, math.Sqrt(q*(y+q/4))
	rate.Per100 = &Interval{Value: y * scale, Low: max(0, centre-half) * scale, High: (centre + half) * scale}
	if events == 0 {
		rate.Per100.Low = 0 // centre-half is zero only up to rounding
	}
	return rate
}

// Verdict says how one rate stands against another.
type Verdict string

// Unclear means that there was enough data to look, and the interval includes no difference.
const (
	TooLittleData Verdict = "too-little-data"
	Unclear       Verdict = "no-clear-difference"
	Lower         Verdict = "lower"
	Higher        Verdict = "higher"
)

// Comparison sets a rate beside its baseline: after beside before, or treated beside control.
type Comparison struct {
	Baseline Rate    `json:"baseline"`
	Compared Rate    `json:"compared"`
	Verdict  Verdict `json:"verdict"`
	// Ratio is Compared over Baseline; nil with too little data, or when Baseline has no events.
	Ratio *Interval `json:"ratio"`
}

// Compare tells whether the rate in compared differs from that in baseline.
func Compare(baseline, compared []Unit) Comparison {
	c := Comparison{Baseline: Estimate(baseline), Compared: Estimate(compared), Verdict: TooLittleData}
	a, b := c.Baseline, c.Compared
	if min(a.Units, b.Units) < MinUnits || min(a.Turns, b.Turns) == 0 || a.Events+b.Events < MinEvents {
		return c
	}

	// Given their total, the events fall to the two sides in proportion to rate times turns. Wilson's
	// interval for that share gives one for the ratio, and stays finite when a side has no events.
	total := float64(a.Events + b.Events)
	share := float64(b.Events) / total
	spread := max(dispersion(baseline), dispersion(compared))
	q := square(quantile(a.Units+b.Units-2)) * spread / total
	centre := (share + q/2) / (1 + q)
	half := math.Sqrt(q*(share*(1-share)+q/4)) / (1 + q)
	ratio := func(share float64) float64 { return share / (1 - share) * float64(a.Turns) / float64(b.Turns) }

	low, high := ratio(max(0, centre-half)), math.Inf(1)
	if b.Events == 0 {
		low = 0
	}
	if a.Events > 0 {
		high = ratio(centre + half)
		c.Ratio = &Interval{Value: ratio(share), Low: low, High: high}
	}
	switch {
	case high < 1:
		c.Verdict = Lower
	case low > 1:
		c.Verdict = Higher
	default:
		c.Verdict = Unclear
	}
	return c
}

func totals(units []Unit) (events, turns int) {
	for _, u := range units {
		events += u.Events
		turns += u.Turns
	}
	return events, turns
}

// dispersion is the variance of the event count as the units show it, over the variance that
// independent events would have. It is never taken to be below 1.
func dispersion(units []Unit) float64 {
	events, turns := totals(units)
	if events == 0 || turns == 0 {
		return 1
	}
	rate, variance := float64(events)/float64(turns), 0.0
	for _, u := range units {
		if u.Turns == turns {
			// One unit shows no spread, so assume the worst: its events are all one event.
			return float64(events)
		}
		// A long unit pulls the rate towards itself, which hides part of its residual.
		leverage := float64(u.Turns) / float64(turns)
		variance += square(float64(u.Events)-rate*float64(u.Turns)) / (1 - leverage)
	}
	return max(1, variance/float64(events))
}

// freedom is how many units the spread really rests on (Satterthwaite): when a few sessions hold
// most of the events, a worse one has probably not been seen yet.
func freedom(units []Unit) int {
	events, turns := totals(units)
	var second, fourth float64
	for _, u := range units {
		r := square(float64(u.Events) - float64(events)*float64(u.Turns)/float64(turns))
		second += r
		fourth += r * r
	}
	if fourth == 0 {
		return len(units) - 1
	}
	return min(len(units)-1, int(second*second/fourth))
}

// quantile is the 97.5% point of Student's t, by its Cornish-Fisher expansion. Fewer than three
// degrees of freedom count as three, where the expansion is still within 1%.
func quantile(degrees int) float64 {
	v := float64(max(degrees, 3))
	return 1.959964 + 2.372271/v + 2.822499/(v*v) + 2.555850/(v*v*v)
}

func square(x float64) float64 { return x * x }
