package dream

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"wireback/internal/journal"
	"wireback/internal/testkit/property"
)

func TestReadAnswer(t *testing.T) {
	const unreadable = -1
	for reply, want := range map[string]int{
		`{}`:                                0,
		"```json\n{}\n```":                  0,
		`{"corrections":[],"retire":null}`:  0,
		`Here: {"broken":[{},{}]} and more`: 2,
		`{"broken":[{}]} No: {"broken":[]}`: 0,
		`{"checks":{"lesson":"a"}}`:         1,
		"Here it is:\n{}\nThat is all.":     0,
		"Sure: ```json\n{ }\n```":           0,
		`{"lessons": [], "other": []}`:      0,
		`[]`:                                0,
		`Not: {} but {"broken":[{}]}`:       1,
		`{"lessons":[{"a":[]}]}`:            unreadable,
		`{"broken":[], oops`:                unreadable,
		``:                                  unreadable,
		`Nothing found.`:                    unreadable,
		`I cannot fill in {} for you.`:      unreadable,
		`{"error":"overloaded"}`:            unreadable,
		`{"corrections":"none"}`:            unreadable,
		`{"corrections":[],"broken":[{"tu`:  unreadable,
	} {
		items, err := readAnswer(reply)
		if (err != nil) != (want == unreadable) || err == nil && len(items) != want {
			t.Errorf("%q: got %d items, %v", reply, len(items), err)
		}
	}
}

func TestQuoted(t *testing.T) {
	const source = "Good. Never use npm in v1.2 here! Don’t   ask. 别用 npm。谢谢。 Use tabs."
	for quote, want := range map[string]string{
		"use npm in v1.2":         "Never use npm in v1.2 here!",
		`"NEVER use  npm in…"`:    "Never use npm in v1.2 here!",
		"npm in v1.2 here! Don't": "Never use npm in v1.2 here! Don’t   ask.",
		"别用 npm":                  "别用 npm。",
		"use tabs":                "Use tabs.",
		"npm":                     "",
		"Never use npm here":      "",
		"...":                     "",
	} {
		if got, found := quoted(source, quote); found != (want != "") || found && got != want {
			t.Errorf("%q: got %q, %v", quote, got, found)
		}
	}
}

func TestAQuoteIsAlwaysTheSourcesOwnText(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		source := []rune(rapid.StringOf(rapid.RuneFrom([]rune("aİẞK’ .!。别"))).Draw(t, "source"))
		start := rapid.IntRange(0, len(source)).Draw(t, "start")
		if got, _ := quoted(string(source), string(source[start:])); !strings.Contains(string(source), got) {
			t.Fatalf("got %q", got)
		}
	})
}

func FuzzAnswer(f *testing.F) {
	f.Add(`{"corrections":[{"turn":"t1","quote":"use the other one","lesson":"a"}],"broken":[{"turn":"t1","lesson":"a","evidence":"ls"}],
		"verdicts":[{"question":"q1","verdict":"new"}],"checks":[{"lesson":"a","command":["x"]}],"retire":[{"lesson":"a","duplicate_of":"a"},{"skill":"s"}]}`)
	f.Fuzz(func(t *testing.T, reply string) {
		items, _ := readAnswer(reply)
		l := new(lesson)
		l.ID = "a"
		p := &parcel{turns: []*turn{{User: "Please use the other one."}}, lessons: []*lesson{l}, skills: []*skill{{name: "s"}}}
		var r run
		for _, it := range items {
			r.findings = append(r.findings, p.lookUp(it))
		}
		_ = r.review(new(journal.Record))
		for _, f := range r.standing() {
			if f.Kind != Check && f.quote != p.turns[0].User {
				t.Errorf("passed %+v", f)
			}
		}
	})
}
