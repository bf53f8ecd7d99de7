package radar

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"wireback/internal/episodic"
	"wireback/internal/hook"
	"wireback/internal/testkit"
	"wireback/internal/testkit/property"
)

func withFiles(t *testing.T, byDay map[string]string) *testkit.Sandbox {
	s := testkit.NewSandbox(t)
	for day, content := range byDay {
		s.Write(filepath.Join(s.Project().Episodic(), day+".md"), content)
	}
	return s
}

func date(day string) time.Time {
	at, _ := time.ParseInLocation(time.DateOnly, day, time.Local)
	return at
}

func TestTrend(t *testing.T) {
	s := withFiles(t, map[string]string{
		"2026-05-24": "### L01 · 9 hits", "2026-05-25": "### L01 · 100 hits", "2026-05-31": "### L02 · 78 hits",
		"2026-06-01": "### L01 · 68 hits", "2026-06-14": "### L01 · 31 hits", "2026-06-17": "### L03 · 14 hits",
		"2026-12-21": "### L01 · 5 hits", "2027-01-03": "### L01 · 6 hits", "2027-01-11": "### L01 · 7 hits",
	})
	for today, want := range map[string]string{
		"2026-06-17": "W22:178 → W23:68 → W24:31 → W25:14",
		"2027-01-17": "W52:5 → W53:6 → W01:0 → W02:7",
	} {
		if got, err := ReadTrend(episodic.Hits(s.Project()), date(today), TrendWeeks); err != nil || got.String() != want {
			t.Errorf("%s: %s (%v), want %s", today, got, err, want)
		}
	}
}

func TestWindowThresholdAndTies(t *testing.T) {
	s := withFiles(t, map[string]string{
		"2026-06-03": "### too-old · 50 hits",
		"2026-06-04": "### oldest · 2 hits\n### most · 3 hits\nRun go test ./...",
		"2026-06-17": "### early · 2 hits\n- 09:00 a · x\n### late · 2 hits\n- 10:00 a · x\n### once · 1 hit",
		"2026-06-18": "### tomorrow · 50 hits",
	})
	entries, err := Top(s.Project(), date("2026-06-17"))
	if got, want := Render(entries), Heading+"\nmost ×3 · Run go test ./...\nlate ×2\nearly ×2"; err != nil || got != want {
		t.Errorf("got %q (%v)", got, err)
	}
}

func TestTheRadarStaysWithinItsCap(t *testing.T) {
	entry := rapid.Custom(func(t *rapid.T) Entry {
		return Entry{ID: rapid.StringMatching(`[a-z]{1,100}`).Draw(t, "id"), Hits: 7, Gloss: rapid.StringN(0, 600, -1).Draw(t, "gloss")}
	})
	property.Check(t, func(t *rapid.T) {
		entries := rapid.SliceOfN(entry, 1, shown).Draw(t, "entries")
		got := Render(entries)
		if utf8.RuneCountInString(got) > maxLength || strings.Count(got, "\n") != len(entries) || strings.Count(got, " ×7") < len(entries) {
			t.Fatalf("got %q", got)
		}
	})
}

func TestEveryPromptGetsTheRadarUnlessItsSessionIsWithheld(t *testing.T) {
	s := withFiles(t, map[string]string{"2026-06-17": "### L03 · 2 hits\n" + strings.Repeat("long ", 200)})
	s.Write(s.Project().HomeConfig(), "[experiment]\nwithhold = 0.5")
	withheld := map[string]bool{}
	for prompt := range 200 {
		session := fmt.Sprint("session-", prompt%20)
		out, err := OnPrompt(&hook.Request{Payload: hook.Payload{Session: session}, Project: s.Project(), Now: date("2026-06-17")})
		withheld[session] = out.Context == ""
		if err != nil || withheld[session] != Withholds(session, 0.5) || utf8.RuneCountInString(out.Context) > maxLength {
			t.Fatalf("prompt %d: %+v, %v", prompt, out, err)
		}
	}
	enrolled, err := Enrolments(s.Project())
	if err != nil || len(enrolled) != len(withheld) {
		t.Fatalf("%d enrolled, %v", len(enrolled), err)
	}
	for _, enrolment := range enrolled {
		if enrolment.Withheld != withheld[enrolment.Session] {
			t.Errorf("%+v is in the wrong group", enrolment)
		}
	}
}

func TestTheWithheldShareIsTheOneAskedFor(t *testing.T) {
	const sessions = 10_000
	withheld := 0.0
	for i := range sessions {
		if Withholds(fmt.Sprint(i), 0.2) {
			withheld++
		}
	}
	if math.Abs(withheld/sessions-0.2) > 0.015 {
		t.Errorf("withheld %v of %d", withheld, sessions)
	}
}

func TestWithoutAClockTheLaterHeadingIsMoreRecent(t *testing.T) {
	s := withFiles(t, map[string]string{"2026-06-17": "### a · 2 hits\n### c · 2 hits\n### b · 2 hits"})
	entries, err := Top(s.Project(), date("2026-06-17"))
	if got := Render(entries); err != nil || got != Heading+"\nb ×2\nc ×2\na ×2" {
		t.Errorf("got %q (%v)", got, err)
	}
}
