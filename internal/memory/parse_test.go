package memory

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"wireback/internal/testkit/property"
)

var day = time.Date(2030, 5, 6, 12, 0, 0, 0, time.Local)

func TestParseReadsFilesAsTheyAreSaved(t *testing.T) {
	const clean = "---\nname: pins\ndescription: Pin versions\ntype: feedback\nobservations: 2\nconfidence: 0.6\n---\n\nBody.\n"
	want := Lesson{ID: "pins", Path: "feedback_pins.md", Name: "pins", Description: "Pin versions", Body: "Body.", Type: "feedback", Observations: 2, Confidence: 0.6}
	for name, src := range map[string]string{
		"clean":    clean,
		"CRLF":     strings.ReplaceAll(clean, "\n", "\r\n"),
		"BOM":      byteOrderMark + clean,
		"title":    "# Pins\n\n" + clean,
		"spacing":  "\n--- \nName:   pins \nDescription:\tPin versions\nTYPE: Feedback\nobservations:2\nconfidence : 0.60 # fair\n---\nBody.",
		"nested":   "---\nname: pins\ndescription: 'Pin versions'\nmetadata: \n    type: feedback\n    observations: \"2\"\n    confidence: 0.6\n    other:\n      tier: procedural\n---\nBody.",
		"inline":   "---\nname: pins\ndescription: Pin\n  versions\nmetadata: {type: feedback, observations: 2, confidence: 0.6}\n---\nBody.",
		"folded":   "---\nname: pins\ndescription: >-\n  Pin\n  versions\ntype: feedback\nobservations: 2\nconfidence: 0.6\n---\nBody.",
		"top wins": "---\nname: pins\ndescription: Pin versions\nmetadata:\n  type: feedback\n  observations: 9\nobservations: 2\nconfidence: 0.6\n---\nBody.",
	} {
		if got, err := Parse("feedback_pins.md", src); got != want || err != nil {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestDescriptionsThatStrictYAMLRejectsOrCuts(t *testing.T) {
	for written, want := range map[string]string{
		`"a "b" c"`:          `a "b" c`,
		`"a" comes first`:    `"a" comes first`,
		`Fix: this`:          `Fix: this`,
		`see PR #12 for why`: `see PR #12 for why`,
		"`make` first":       "`make` first",
		`"say \"hi\""`:       `say "hi"`,
		`'it''s'`:            `it's`,
		`"quoted" # note`:    `quoted`,
	} {
		if got, err := Parse("a.md", "---\ndescription: "+written+"\n---\n"); got.Description != want || err != nil {
			t.Errorf("%s: %q, %v", written, got.Description, err)
		}
	}
}

func TestMalformedFilesNameTheCause(t *testing.T) {
	for src, cause := range map[string]string{
		"---\nobservations: many\n---\n": "whole number",
		"---\nobservations: -1\n---\n":   "whole number",
		"---\nconfidence: 80\n---\n":     "from 0 to 1",
		"---\nconfidence: NaN\n---\n":    "from 0 to 1",
		"---\nname: x\n\nBody":           "never closed",
	} {
		if _, err := Parse("a.md", src); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: %v", src, err)
		}
	}
}

func TestGloss(t *testing.T) {
	for src, want := range map[string]string{
		"# Pins\n\nPin every\nversion.\n\nWhy: drift.": "Pin every version.",
		"# Pin versions\n":                "Pin versions",
		"- First rule\n- Second rule\n":   "First rule",
		"---\nProse between rules\n---\n": "Prose between rules",
	} {
		if l, _ := Parse("a.md", src); l.Gloss() != want {
			t.Errorf("%q: %q", src, l.Gloss())
		}
	}
}

func observe(src string) (string, []Edit, error) {
	l, err := Parse("a.md", src)
	if err != nil {
		return "", nil, err
	}
	edits := l.editsTo(l.observed(day), src)
	out, err := splice(src, edits)
	return out, edits, err
}

func TestSpliceChangesOnlyOurKeys(t *testing.T) {
	const added = "observations: 2\nconfidence: 0.6\nlast_updated: 2030-05-06\n"
	for src, want := range map[string]string{
		"Just text":                     "---\n" + added + "---\nJust text",
		byteOrderMark + "Text\r\n":      byteOrderMark + strings.ReplaceAll("---\n"+added+"---\nText\n", "\n", "\r\n"),
		"---\nname: \"a \"b\" c\"\n---": "---\nname: \"a \"b\" c\"\n" + added + "---",
		"---\nmetadata:\n   type: feedback\n# note\nname: x\n---\nobservations: 7\n":                       "---\nmetadata:\n   type: feedback\n   observations: 2\n   confidence: 0.6\n   last_updated: 2030-05-06\n# note\nname: x\n---\nobservations: 7\n",
		"---\nobservations:   3  # seen\nconfidence: 0.7\nlast_updated: 2020-01-01\ntier: semantic\n---\n": "---\nobservations:   4  # seen\nconfidence: 0.8\nlast_updated: 2030-05-06\ntier: procedural\n---\n",
		"---\nmetadata: {observations: 1, confidence: 0.9}\n---\n":                                         "---\nmetadata: {observations: 2, confidence: 0.95}\nlast_updated: 2030-05-06\n---\n",
	} {
		got, edits, err := observe(src)
		if got != want || err != nil {
			t.Errorf("%q:\n got %q, %v\nwant %q", src, got, err, want)
		}
		if back, _ := splice(got, Change{Edits: edits}.reverse(got)); back != src {
			t.Errorf("%q is undone to %q", src, back)
		}
	}
}

func TestUndoRestoresEveryByte(t *testing.T) {
	lines := []string{"name: a: b", "description: \"x \"y\" #z", "# comment", "", "tags:\n  - one", "observations: 2 # c",
		"confidence:  '0.7'", "metadata:\n  type: feedback\n  tier: semantic", "notes: |\n  confidence: 3"}
	property.Check(t, func(t *rapid.T) {
		header := rapid.SliceOfDistinct(rapid.SampledFrom(lines), rapid.ID).Draw(t, "header")
		src := "---\nid: x\n" + strings.Join(header, "\n") + "\n---\nBody\n"
		src = rapid.SampledFrom([]string{"", byteOrderMark}).Draw(t, "mark") + strings.ReplaceAll(src, "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "eol"))
		out, edits, err := observe(src)
		if err != nil {
			t.Fatal(err)
		}
		if back, _ := splice(out, Change{Edits: edits}.reverse(out)); back != src {
			t.Fatalf("%q is undone to %q", src, back)
		}
	})
}

func FuzzSplice(f *testing.F) {
	f.Add("---\nname: x\nmetadata:\n  observations: 2 # c\n---\nBody")
	f.Add("# T\n---\r\ndescription: >\r\n  a\r\nmetadata: {tier: x}\r\n---")
	f.Fuzz(func(t *testing.T, src string) {
		out, _, err := observe(src)
		if err != nil {
			return
		}
		before, _ := Parse("a.md", src)
		if after, err := Parse("a.md", out); err == nil && after != before.observed(day) {
			t.Errorf("%q became %q: %+v", src, out, after)
		}
	})
}
