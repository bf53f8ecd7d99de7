package status

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"wireback/internal/stats"
	"wireback/internal/testkit/property"
)

func filledWith(words string) Status {
	return Status{
		Project:  "/code/" + words,
		Radar:    []Recurring{{ID: words, Hits: 1200, Gloss: words}, {ID: "L03", Hits: 2}},
		Trend:    []Week{{Name: "W52"}, {Name: "W53", Hits: 3}, {Name: "W01", Hits: 98765, Turns: 123456, Rate: stats.Rate{Per100: &stats.Interval{Value: 80}}}},
		Overall:  stats.Comparison{Verdict: stats.TooLittleData},
		Jobs:     []Job{{Name: words, Healthy: true}, {Name: words, Status: "timeout", Failing: true}},
		Problems: []string{words, words, words},
		Next:     []Action{{Why: words, Command: "wireback review"}},
	}
}

func TestAnyWordsFitTheScreenAndCannotControlIt(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"word", " ", "-", "変更履歴", "🙂", "\x1b[2J", "\x1b]0;title\a", "\r", "\n", "\t", strings.Repeat("x", 90)})
	property.Check(t, func(t *rapid.T) {
		s := filledWith(strings.Join(rapid.SliceOfN(pieces, 0, 30).Draw(t, "words"), ""))
		width := rapid.IntRange(minWidth, 100).Draw(t, "width")
		out := s.Screen(width) + Overview([]Status{s, s}, width)
		if strings.ContainsAny(out, "\a\r\t") || strings.Contains(out, "\x1b[2J") || strings.Contains(out, "\x1b]") {
			t.Fatalf("control characters in %q", out)
		}
		for line := range strings.SplitSeq(out, "\n") {
			if ansi.StringWidth(line) > width {
				t.Fatalf("wider than %d: %q", width, ansi.Strip(line))
			}
		}
	})
}

func TestPrometheusLabelsAreEscaped(t *testing.T) {
	var out strings.Builder
	if err := WritePrometheus(&out, []Status{filledWith("a\"b\\c\nd\xff")}); err != nil {
		t.Fatal(err)
	}
	const want = `wireback_radar_hits{project="/code/a\"b\\c\nd�",id="L03"} 2` + "\n"
	if !strings.Contains(out.String(), want) {
		t.Errorf("want %s in\n%s", want, out.String())
	}
}
