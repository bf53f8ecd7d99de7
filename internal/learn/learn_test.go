package learn

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"wireback/internal/queue"
	"wireback/internal/testkit"
	"wireback/internal/testkit/property"
	"wireback/internal/transcript"
)

const pnpm = "---\ndescription: Use pnpm, not npm\n---\nInstall packages with pnpm.\n"

type fixture struct {
	*testkit.Sandbox
	t      *testing.T
	lesson string
}

func newFixture(t *testing.T) fixture {
	box := testkit.NewSandbox(t)
	return fixture{box, t, box.Write(filepath.Join(box.Project().ProjectLessons(), "pnpm.md"), pnpm)}
}

func (f fixture) session(id string) *testkit.Session {
	return testkit.NewSession(id, f.Dir).Prompt("Start the task").Say("Done.")
}

func (f fixture) read(paths ...string) Report {
	f.t.Helper()
	report, err := Open(f.Project(), Options{}).Transcripts(paths...)
	testkit.Must(f.t, err)
	return report
}

func (f fixture) wantObservations(n int) {
	f.t.Helper()
	if got := f.Read(f.lesson); !strings.Contains(got, fmt.Sprintf("observations: %d\n", n)) {
		f.t.Errorf("want %d observations in:\n%s", n, got)
	}
}

func summary(r Report) []string {
	var lines []string
	for _, o := range r.Outcomes {
		lines = append(lines, fmt.Sprint(o.Signal, " ", o.Action, ": ", o.Text))
	}
	return lines
}

const rejection = "The user doesn't want to proceed with this tool use. The tool use was rejected. To tell you how to proceed, the user said:\n"

// The hook sees a transcript cut at any byte, and must find what one reading of the whole finds.
func TestReadingInPiecesFindsTheSame(t *testing.T) {
	f := newFixture(t)
	whole := f.session("s").Say("Shall I take the first?").Prompt("no, the second one").
		Say("Installed.").Bash("npm ci", "ok").Prompt("no, use pnpm").
		Fail("cat -A x", 1, "cat: illegal option -- A").
		Tool("Bash", testkit.ToolInput{Command: "gcc x.c"}, rejection+"use the makefile instead", true).
		Say("Built.").Queued("never push on Fridays").String()
	want := []string{"correction reinforce: no, use pnpm", "correction new: use the makefile instead", "rule new: never push on Fridays"}

	property.Check(t, func(rt *rapid.T) {
		cuts := rapid.SliceOfN(rapid.IntRange(0, len(whole)), 0, 4).Draw(rt, "cuts")
		if rapid.Bool().Draw(rt, "before a line end") {
			for i, cut := range cuts {
				cuts[i] += max(0, strings.IndexByte(whole[cut:], '\n'))
			}
		}
		slices.Sort(cuts)
		limit := rapid.Int64Range(1, int64(2*len(whole))).Draw(rt, "bytes in a part")
		var b findings
		var at cursor
		for _, cut := range append(cuts, len(whole)) {
			file, err := transcript.Open(f.Write("s.jsonl", whole[:cut]))
			testkit.Must(t, err)
			s := scanner{findings: b, cursor: at}
			for more := true; more; s.cursor = at {
				at, more = s.scan(file, limit)
			}
			b = s.findings
			testkit.Must(t, file.Close())
		}
		var got []string
		for _, signal := range b.signals {
			got = append(got, signal.Text)
		}
		if len(got) != len(want) || len(b.trips) != 1 {
			rt.Fatalf("got %q and %d trips", got, len(b.trips))
		}
	})
	if got := summary(f.read(f.Write("s.jsonl", whole))); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLosingTheCursorsCountsNothingTwice(t *testing.T) {
	f := newFixture(t)
	var paths []string
	for _, id := range []string{"a", "b", "c", "d"} {
		paths = append(paths, f.Save(f.session(id).Prompt("please use pnpm").Fail("jq .", 127, "bash: jq: command not found")))
	}
	if r := f.read(paths...); len(r.Outcomes) != 2 || len(r.Hits) != 6 {
		t.Fatalf("want repeats in the third and fourth sessions and four stumbles, got %q and %d hits", summary(r), len(r.Hits))
	}
	testkit.Must(t, os.RemoveAll(f.Project().Path("learn", "cursors")))
	if r := f.read(paths...); r.Transcripts != 4 || r.Effects() != 0 {
		t.Errorf("the second reading had effects: %+v", r)
	}
	f.wantObservations(3)
}

func TestASuccessClearsOnlyTheStumblesBeforeIt(t *testing.T) {
	f := newFixture(t)
	var paths []string
	for i, works := range []bool{false, false, true, false, false} {
		s := testkit.NewSession(fmt.Sprint("day-", i), f.Dir)
		s.At = time.Now().AddDate(0, 0, i-5)
		if works {
			s.Bash("jq . a.json", "{}")
		} else {
			s.Fail("jq . a.json", 127, "bash: jq: command not found")
		}
		paths = append(paths, f.Save(s))
	}
	slices.Reverse(paths)
	if hits := f.read(paths...).Hits; len(hits) != 2 || hits[0].Session != "day-3" {
		t.Errorf("want the last two trips, got %+v", hits)
	}
}

func TestAReplacedTranscriptIsReadFromItsStart(t *testing.T) {
	f := newFixture(t)
	f.read(f.Write("t.jsonl", f.session("a").Prompt("no, use pnpm").String()))
	f.read(f.Write("t.jsonl", f.session("b").Prompt("no, use pnpm").Say(strings.Repeat("Longer. ", 50)).String()))
	f.wantObservations(3)
}

func TestRecordsWithoutIDsTakeTheHooksSession(t *testing.T) {
	f := newFixture(t)
	for _, session := range []string{"a", "b", "b"} {
		path := f.Write(filepath.Join(t.TempDir(), "t.jsonl"), `{"type":"user","message":{"content":"no, use pnpm"}}`+"\n")
		_, err := Open(f.Project(), Options{Session: session}).Transcripts(path)
		testkit.Must(t, err)
	}
	f.wantObservations(3)
}

func TestATranscriptOfSeveralPartsIsReadOnce(t *testing.T) {
	f := newFixture(t)
	filler := `{"type":"system","note":"` + strings.Repeat("x", 1<<20) + "\"}\n"
	path := f.Write("long.jsonl", f.session("a").Prompt("no, use pnpm").String()+
		strings.Repeat(filler, partBytes>>20+1)+f.session("b").Prompt("no, use pnpm").String())
	if r := f.read(path, f.Save(f.session("c"))); r.Transcripts != 2 || r.Prompts != 5 || len(r.Outcomes) != 2 {
		t.Errorf("got %d transcripts, %d prompts and %q", r.Transcripts, r.Prompts, summary(r))
	}
	if r := f.read(path); r.Transcripts != 0 {
		t.Errorf("the cursor stopped short: %+v", r)
	}
	f.wantObservations(3)
}

func TestAHeadlessPromptCanCorrectButNeverRepeats(t *testing.T) {
	f := newFixture(t)
	headless := func(id, prompt string) string {
		return f.Save(f.session(id).Record(fmt.Sprintf(`"type":"user","promptSource":"sdk","message":{"role":"user","content":%q}`, prompt)))
	}
	template := "Always answer in JSON. " + strings.Repeat("The fields are as follows. ", 20)
	r := f.read(headless("a", "please use pnpm"), headless("b", "please use pnpm"), headless("c", "please use pnpm"),
		headless("d", template), headless("e", "no, use pnpm"))
	if got := summary(r); !slices.Equal(got, []string{"correction reinforce: no, use pnpm"}) {
		t.Errorf("got %q", got)
	}
}

func TestWorkThatFailedIsPickedUpAtTheEndOfAnotherSession(t *testing.T) {
	f := newFixture(t)
	f.Write(f.lesson, strings.Replace(pnpm, "---\n", "---\nobservations: many\n", 1))
	path := f.Save(f.session("a").Prompt("no, use pnpm").Say("Ok.").Prompt("never push on Fridays"))
	r, err := Open(f.Project(), Options{}).Transcripts(path)
	if err == nil || !strings.Contains(err.Error(), "pnpm.md") || len(r.Outcomes) != 1 {
		t.Fatalf("want the file named and the other signal placed, got %q, %v", summary(r), err)
	}

	f.Write(f.lesson, pnpm)
	neverBegun := f.Save(f.session("silenced").Prompt("no, use pnpm"))
	r, err = Open(f.Project(), Options{}).CatchUp(f.Save(f.session("b")), time.Now().Add(time.Hour))
	if got := summary(r); err != nil || !slices.Equal(got, []string{"correction reinforce: no, use pnpm"}) {
		t.Errorf("want only what failed, and nothing of %s; got %q, %v", neverBegun, got, err)
	}
	f.wantObservations(2)
}

func (f fixture) expireOn(day int) {
	f.t.Helper()
	testkit.Must(f.t, Open(f.Project(), Options{Now: time.Now().AddDate(0, 0, day)}).Expire())
}

func TestAClockThatJumpsLosesNothing(t *testing.T) {
	for _, days := range []int{400, -400} {
		f := newFixture(t)
		f.read(f.Save(f.session("a").Prompt("no, paint the giraffe green").Say("Ok.").Prompt("please sort the imports alphabetically")))
		wrong := Open(f.Project(), Options{Now: time.Now().AddDate(0, 0, days)})
		_, err := wrong.Transcripts(f.Save(f.session("b").Prompt("no, feed the zebra first")))
		testkit.Must(t, err)
		for _, day := range []int{days, 0, 1, 2} {
			f.expireOn(day)
		}
		got := f.Read(queue.File(f.Project()))
		if !strings.Contains(got, "giraffe") || !strings.Contains(got, "zebra") || f.Read(f.Project().Path("learn", "repeats")) == "" {
			t.Errorf("a jump of %d days lost something; the queue is %s", days, got)
		}
	}
}

func TestExpiryLeavesNoQuoteAndNoHash(t *testing.T) {
	f := newFixture(t)
	f.read(f.Save(f.session("a").Prompt("no, paint the giraffe green").Say("Ok.").Prompt("please sort the imports alphabetically")))
	files := []string{queue.File(f.Project()), f.Project().Path("learn", "repeats")}
	for _, step := range []struct {
		days  int
		empty []bool
	}{{1, []bool{false, false}}, {32, []bool{true, false}}, {92, []bool{true, true}}} {
		f.expireOn(step.days)
		f.expireOn(step.days + 1)
		for i, file := range files {
			if content := f.Read(file); (content == "") != step.empty[i] {
				t.Errorf("after %d days %s holds %q", step.days, file, content)
			}
		}
	}
}

func TestAnAcceptedWordingStopsCountingWhenItsLessonIsGone(t *testing.T) {
	f := newFixture(t)
	l := Open(f.Project(), Options{})
	say := func() Outcome {
		r, err := l.Learn(Signal{Kind: Insight, Text: "Stick to the faster package manager", Stated: true})
		testkit.Must(t, err)
		return r.Outcomes[0]
	}
	_, err := l.Merge(say().Queued, "pnpm")
	testkit.Must(t, err)
	if o := say(); o.Action != Reinforce {
		t.Errorf("after the merge: %+v", o)
	}
	f.wantObservations(3)
	testkit.Must(t, os.Remove(f.lesson))
	if o := say(); o.Action != New || !o.Entry.Due() {
		t.Errorf("without the lesson: %+v", o)
	}
}

func TestTheRecordedSessionsHoldOneSignal(t *testing.T) {
	f := newFixture(t)
	r := f.read(testkit.RecordedFiles(t, "*/projects/*/*.jsonl")...)
	if !slices.Equal(summary(r), []string{"rule new: Remember to run the tests."}) {
		t.Errorf("%d prompts gave %q", r.Prompts, summary(r))
	}
}

func FuzzStatements(f *testing.F) {
	f.Add("---\na: b\n---\n# T\n- one\n  two.\n1. three\n```\nx\n```\n<!-- c\n-->\n@A.md")
	f.Fuzz(func(t *testing.T, src string) {
		for _, rule := range statements("CLAUDE.md", src) {
			if rule.Line < 1 || rule.Line > strings.Count(src, "\n")+1 {
				t.Errorf("%+v is not in %q", rule, src)
			}
		}
	})
}
