package report

// SampleNow is the moment at which the sample history ends.
var SampleNow = sampleNow

// Sample is the made-up history behind the README's pictures.
func Sample() History {
	return simulation{seed: 3, days: 140, habits: sampleHabits, withhold: 0.2, radar: 0.7}.history()
}
