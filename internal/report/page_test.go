package report

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"wireback/internal/testkit/property"
)

func draw(t rapid.TB, h History) string {
	t.Helper()
	r := Build(h, sampleNow)
	if _, err := json.Marshal(r); err != nil {
		t.Fatalf("%v", err)
	}
	var out strings.Builder
	if err := r.WriteHTML(&out); err != nil {
		t.Fatalf("%v", err)
	}
	page := out.String()
	// ZgotmplZ is what html/template puts in place of a value that it refuses.
	for _, fault := range []string{"NaN", "Inf", "ZgotmplZ", "%!", "Jan 0001"} {
		if strings.Contains(page, fault) {
			t.Fatalf("the page contains %q", fault)
		}
	}
	return page
}

func TestThePageSays(t *testing.T) {
	var young History
	young.worked(1, 2, 1)
	for name, tc := range map[string]struct {
		history History
		want    []string
	}{
		"empty":      {History{}, []string{"Nothing to measure yet", "wireback replay --record"}},
		"young":      {young, []string{"Too little data to say", "needs 10 sessions a side; has 0 and 2", "withhold = 0.2"}},
		"only hits":  {History{Hits: young.Hits}, []string{"Hits by week", "a fall may be a quiet week"}},
		"only turns": {History{Activity: young.Activity}, []string{"Nothing has looked for mistakes yet"}},
		"a year": {simulation{1, 365, sampleHabits, 0.2, 0.7}.history(), []string{
			"Yes. Mistakes per turn are", "Hits per 100 turns, by week", "enforced 12 Apr", "too little data",
			"Found a real failure", "with the radar", "before Wireback ran here", "Added by Wireback",
		}},
	} {
		page := draw(t, tc.history)
		for _, want := range tc.want {
			if !strings.Contains(page, want) {
				t.Errorf("%s: the page lacks %q", name, want)
			}
		}
	}
}

func TestMarkupStaysTextAndNothingIsLoaded(t *testing.T) {
	const markup = `"'></title></style></svg><script>alert(1)</script><img src=x>`
	h := simulation{1, 60, sampleHabits, 0.2, 0.7}.history()
	h.Project, h.Problems, h.Parts = markup, []string{markup}, []Part{{Name: markup}}
	h.Lessons = append(h.Lessons, Lesson{ID: markup, Gloss: markup, Stage: markup, Graduated: daysAgo(9)})
	page := draw(t, h)
	if !strings.Contains(page, "&lt;script&gt;alert(1)&lt;/script&gt;") {
		t.Error("the gloss is not shown")
	}
	loads := regexp.MustCompile(`(?i)<(script|img|link|iframe|object|embed|use|image)\b|\b(src|href)=["']|url\(|@import|https?:`)
	if found := loads.FindString(page); found != "" {
		t.Errorf("the page contains %q", found)
	}
}

func TestAnyHistoryDraws(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		day := func(label string) string { return daysAgo(rapid.IntRange(0, 900).Draw(t, label)) }
		h := History{Installed: day("installed"), Lessons: []Lesson{{ID: "x", Graduated: day("graduated"), Enforced: day("enforced")}}}
		for range rapid.IntRange(0, 4).Draw(t, "days") {
			h.worked(rapid.IntRange(-2, 900).Draw(t, "ago"), rapid.IntRange(1, 15).Draw(t, "sessions"), rapid.IntRange(0, 30).Draw(t, "hits"))
		}
		if rapid.Bool().Draw(t, "transcripts are gone") {
			h.Activity = nil
		}
		h.Withheld = map[string]bool{"s0": true}
		draw(t, h)
	})
}

func TestNumbers(t *testing.T) {
	for _, pair := range [][2]string{
		{compact(0), "0"}, {compact(999), "999"}, {compact(12_340), "12.3k"}, {compact(999_700), "1M"}, {compact(2_500_000_000), "2.5B"},
		{thousands(1_002_003), "1,002,003"}, {decimal(99.96), "100"}, {decimal(0.04), "0.0"}, {signed(0.58), "−42%"},
	} {
		if pair[0] != pair[1] {
			t.Errorf("got %s, want %s", pair[0], pair[1])
		}
	}
}
