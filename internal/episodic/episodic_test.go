package episodic

import (
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"wireback/internal/testkit"
)

var noon = time.Date(2026, 6, 17, 12, 0, 0, 0, time.Local)

func counts(t *testing.T, store Store) string {
	t.Helper()
	tallies, err := store.Read(time.Time{}, time.Time{})
	testkit.Must(t, err)
	var parts []string
	for _, tally := range tallies {
		parts = append(parts, fmt.Sprintf("%s %s %d", tally.Day[5:], tally.ID, tally.Count))
	}
	return strings.Join(parts, ", ")
}

func TestHeadingsAsPeopleWriteThem(t *testing.T) {
	for content, want := range map[string]string{
		"### L03 · 8 hit(s)\n### l03 - 1 hit\n### L03: 2 hits":                                  "06-17 L03 11",
		"\ufeff### L03 · 8 hit(s)\r\n\r\n### L3 — 1 HIT\r\n":                                    "06-17 L03 9",
		"# Wednesday\n\n  ##\t**L03**  (1,200 hits) today\n":                                    "06-17 L03 1200",
		"### L03 \xb7 2 hit(s)\n### Total: 2 hits\n### L04 · 3 hitch":                           "06-17 L03 2",
		"````md\n```\n### L03 · 8 hit(s)\n```\n````\n### cat-A ×2 hit":                          "06-17 cat-A 2",
		"# 2026-06-17: 5 hits\r## Summary: 5 hits\r## no-stash: 3 hits\r### total · 2 hit(s)\r": "06-17 no-stash 3, 06-17 total 2",
		"~~~\n### L03 · 8 hit(s)\n":                                                             "",
	} {
		s := testkit.NewSandbox(t)
		s.Write(filepath.Join(s.Project().Episodic(), "2026", "log_20260617.MD"), content)
		s.Write(filepath.Join(s.Project().Episodic(), "README.md"), content)
		if got := counts(t, Hits(s.Project())); got != want {
			t.Errorf("%q: %s, want %s", content, got, want)
		}
	}
}

func TestRecordCountsAnEventOnceAndKeepsOthersText(t *testing.T) {
	s := testkit.NewSandbox(t)
	const theirs = "# Day\r\n### L03 · 8 hit(s)\r\n```\r\nopen"
	path := s.Write(filepath.Join(s.Project().Episodic(), "2026-06-17.md"), theirs)
	store := Hits(s.Project())
	hit := Hit{ID: "l03", Gloss: "Run the tests.", Evidence: "said\nso", Time: noon, Session: "3f9a1c00-0000-0000-0000-000000000000", Event: "a"}
	replayed, second := hit, hit
	replayed.Time, replayed.Session, second.Event = noon.AddDate(0, 0, -1), "fork", "b"
	for i, hit := range []Hit{hit, replayed, second, second} {
		if added, err := store.Record(hit); err != nil || added != 1-i%2 {
			t.Errorf("hit %d: added %d, %v", i, added, err)
		}
	}
	want := theirs + "\r\n```\r\n\r\n### L03 · 2 hit(s)\r\nRun the tests.\r\n- 12:00 3f9a1c · said so <!-- "
	if got := s.Read(path); !strings.HasPrefix(got, want) || counts(t, store) != "06-17 L03 10" {
		t.Errorf("got %q", got)
	}
}

func TestWithdrawnHitsStayOutAndLaterOnesCount(t *testing.T) {
	store := Hits(testkit.NewSandbox(t).Project())
	record := func(events ...string) {
		for _, event := range events {
			_, err := store.Record(Hit{ID: "x", Time: noon, Event: event})
			testkit.Must(t, err)
		}
	}
	record("a", "b")
	if n, err := store.Withdraw("X"); n != 2 || err != nil {
		t.Errorf("withdrew %d, %v", n, err)
	}
	if record("a", "c"); counts(t, store) != "06-17 x 1" {
		t.Errorf("got %s", counts(t, store))
	}
	if testkit.Must(t, store.Restore("x")); counts(t, store) != "06-17 x 3" {
		t.Errorf("restored %s", counts(t, store))
	}
}

func TestGlossary(t *testing.T) {
	got := glossaryOf(parseRows("# Lessons learned\n|:--|--:|\n| **l03** | 2026-01-02 | Use `a \\| b` |\nL04 | Bare row\n" +
		"| [L05](#l05) | Linked |\n## no-stash · Commit instead\n## L06 Plain\n```\n| L07 | Fenced |\n```\n## L03: Later"))
	want := Glossary{"l3": "Use `a | b`", "l4": "Bare row", "l5": "Linked", "no-stash": "Commit instead", "l6": "Plain"}
	if !maps.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// Whatever a file holds and a hit says, the hit adds one to its id and changes no other.
func FuzzRecord(f *testing.F) {
	f.Add("### L03 · 1 hit(s)\n- 10:00 abc · x\n```", "L3", "### L09 · 5 hits")
	f.Add("| L03 | x |", "a b", "```")
	f.Fuzz(func(t *testing.T, content, id, words string) {
		sum := func(content string) map[string]int {
			sums := map[string]int{}
			for _, s := range parse(content) {
				sums[Fold(s.id)] += s.count
			}
			return sums
		}
		parseRows(content)
		want := sum(content)
		if want[Fold(id)]++; ID(id) == "" || isSummary("###", ID(id)) {
			return
		}
		written := withHits(content, []Hit{{ID: id, Gloss: words, Evidence: words, Time: noon, Event: "e"}})
		if got := sum(written); !maps.Equal(got, want) {
			t.Errorf("%q gives %v, want %v", written, got, want)
		}
	})
}
