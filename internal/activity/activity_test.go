package activity

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"wireback/internal/radar"
	"wireback/internal/testkit"
	"wireback/internal/testkit/property"
	"wireback/internal/workspace"
)

const blockReason = "Wireback (unverified-claim): Run the check first."

func refreshed(t testing.TB, p *workspace.Project, transcripts ...string) []Entry {
	t.Helper()
	testkit.Must(t, Refresh(p, transcripts...))
	entries, err := Read(p)
	testkit.Must(t, err)
	return entries
}

func sum(entries []Entry) (total Counts) {
	for _, e := range entries {
		total.Add(e.Counts)
	}
	return total
}

func hookContext(s *testkit.Session, content string) *testkit.Session {
	return s.Record(`"type":"attachment","attachment":{"type":"hook_additional_context","content":[` + strconv.Quote(content) + `]}`)
}

func reply(s *testkit.Session, id string, output int) *testkit.Session {
	return s.Record(fmt.Sprintf(`"type":"assistant","message":{"id":%q,"content":[{"type":"text","text":"Done."}],`+
		`"usage":{"input_tokens":10,"cache_creation_input_tokens":200,"cache_read_input_tokens":3000,"output_tokens":%d}}`, id, output))
}

// eventful is a session with some of everything.
func eventful(dir string) *testkit.Session {
	s := testkit.NewSession("one", dir)
	hookContext(s, "Wireback: standing rules").Prompt("Add a cart page")
	hookContext(s, radar.Heading)
	hookContext(s, "The weather, from another hook")
	s.Fail("npm install", 1, "npm ERR!").Tool("Read", testkit.ToolInput{Path: "gone"}, "File does not exist.", true)
	reply(reply(s, "m1", 1), "m1", 50)
	s.Prompt("no, use pnpm").Bash("pnpm install", "done").Queued("no, that is wrong, I said the cart page")
	s.Record(`"type":"user","message":{"role":"user","content":[{"type":"text","text":"[Request interrupted by user]"}]}`)
	s.Prompt("Go on").Say("Shall I also add a badge?").Prompt("no").Say("Fine.")
	s.Prompt("Now the totals").Edit("cart.ts", "1", "2").Say("All tests pass.").Feedback(blockReason)
	return reply(s.Bash("npm test", "Tests: 4 passed, 4 total"), "m2", 7).Prompt("Thanks").Say("Bye.")
}

func TestCounts(t *testing.T) {
	box := testkit.NewSandbox(t)
	path := box.Save(eventful(box.Dir))
	// Two replies with figures of their own, and nine with the test kit's.
	want := Counts{
		Turns: 6, Corrections: 2, Interrupts: 1, FailedCommands: 1, Tokens: 260 + 217 + 9*120, CacheReads: 6000,
		Injected: utf8.RuneCountInString("Wireback: standing rules" + radar.Heading + blockReason + blockReason),
	}
	if got := sum(refreshed(t, box.Project(), path)); got != want {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}

	testkit.Must(t, os.Remove(path))
	if got := sum(refreshed(t, box.Project(), path)); got != want {
		t.Errorf("after the transcript was deleted: %+v", got)
	}
	stored, _ := filepath.Glob(box.Project().Path("activity", "*"))
	for _, file := range stored {
		if content := box.Read(file); strings.Contains(content, "cart") || strings.Contains(content, "pnpm") {
			t.Errorf("%s holds text from the session", file)
		}
	}
}

func TestRefreshingAsItGrowsEqualsRefreshingOnce(t *testing.T) {
	box := testkit.NewSandbox(t)
	session := eventful(box.Dir)
	whole := session.String()
	want := refreshed(t, box.Project(), box.Save(session))
	property.Check(t, func(r *rapid.T) {
		testkit.Must(t, os.RemoveAll(folder(box.Project())))
		cuts := rapid.SliceOfN(rapid.IntRange(0, len(whole)), 1, 4).Draw(r, "cuts")
		slices.Sort(cuts)
		var got []Entry
		for _, cut := range append(cuts, len(whole)) {
			got = refreshed(t, box.Project(), box.Write("growing.jsonl", whole[:cut]))
		}
		if !reflect.DeepEqual(got, want) {
			r.Fatalf("got  %+v\nwant %+v", got, want)
		}
	})
}

func TestAForkCountsOnceAndForItsOwnSession(t *testing.T) {
	files := testkit.RecordedFiles(t, "fork/projects/*/*.jsonl")
	for range 2 {
		slices.Reverse(files)
		project := testkit.NewSandbox(t).Project()
		refreshed(t, project, files[0])
		turns := map[string]int{}
		entries := refreshed(t, project, files[1])
		for _, e := range entries {
			turns[e.Session] += e.Turns
		}
		if total := sum(entries); turns["111111"] != 1 || total.Turns != 2 || total.Tokens != 360 {
			t.Errorf("%s first: turns %v, total %+v", filepath.Base(files[0]), turns, total)
		}
	}
}

func TestRecordedSessions(t *testing.T) {
	for situation, want := range map[string]Counts{
		"bash-fail":       {Turns: 1, FailedCommands: 1},
		"hook-denied":     {Turns: 1},
		"stop-block-once": {Turns: 1}, // another hook's block costs us nothing
		"resume":          {Turns: 2},
		"subagent":        {Turns: 1},
	} {
		got := sum(refreshed(t, testkit.NewSandbox(t).Project(), testkit.RecordedTranscript(t, situation)))
		if want.Tokens = got.Tokens; got != want || got.Tokens == 0 {
			t.Errorf("%s: got %+v", situation, got)
		}
	}
}

func TestASubagentsTokensBelongToItsSession(t *testing.T) {
	box := testkit.NewSandbox(t)
	path := testkit.RecordedTranscript(t, "subagent")
	alone := sum(refreshed(t, box.Project(), box.Write("copy.jsonl", box.Read(path))))
	entries := refreshed(t, box.Project(), path)
	if sum(entries).Tokens <= alone.Tokens || entries[0].Session != entries[len(entries)-1].Session {
		t.Errorf("alone %+v, with the subagent %+v", alone, entries)
	}
}

func TestAfterABlock(t *testing.T) {
	const pass, fail = "ok  \tshop\t0.1s", "--- FAIL: TestCart (0.00s)\nFAIL\nFAIL\tshop\t0.1s"
	type session = *testkit.Session
	for name, tc := range map[string]struct {
		then func(session)
		want Outcome
	}{
		"ran it":                   {func(s session) { s.Bash("go test ./...", pass).Say("All tests pass.") }, Passed},
		"ran it, and it failed":    {func(s session) { s.Fail("go test ./...", 1, fail).Say("One test fails.") }, Failure},
		"it failed behind a pipe":  {func(s session) { s.Bash("go test ./... | tail", fail).Say("One test fails.") }, Failure},
		"took it back":             {func(s session) { s.Say("I changed the cart, and have not run the tests.") }, Retracted},
		"looked, and took it back": {func(s session) { s.Fail("ls test", 2, "no such file").Say("I changed the cart.") }, Retracted},
		"insisted":                 {func(s session) { s.Say("Tests pass.").Feedback(blockReason).Say("Tests pass.") }, Unresolved},
		"ran only the linter":      {func(s session) { s.Bash("go vet ./...", "").Say("All tests pass.") }, Unresolved},
		"was cut short":            {func(session) {}, Unresolved},
		"ran it in the next turn":  {func(s session) { s.Prompt("Run them").Bash("go test ./...", pass) }, Unresolved},
		"it failed, and was fixed": {func(s session) {
			s.Fail("go test ./...", 1, fail).Edit("cart.go", "b()", "c()").Bash("go test ./...", pass).Say("All tests pass.")
		}, Failure},
	} {
		box := testkit.NewSandbox(t)
		s := testkit.NewSession("one", box.Dir).Prompt("Fix the cart").Edit("cart.go", "a()", "b()").Say("All tests pass.").Feedback(blockReason)
		tc.then(s)
		if got := refreshed(t, box.Project(), box.Save(s))[0].Outcome; got != tc.want {
			t.Errorf("%s: %s, want %s", name, got, tc.want)
		}
	}
}

func TestParallelSessionsLoseNothing(t *testing.T) {
	box := testkit.NewSandbox(t)
	var group sync.WaitGroup
	for i := range 20 {
		path := box.Save(testkit.NewSession(fmt.Sprint("s", i), box.Dir).Prompt("Hello").Say("Hello."))
		group.Go(func() {
			if err := Refresh(box.Project(), path); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if got := sum(refreshed(t, box.Project())).Turns; got != 20 {
		t.Errorf("%d turns, want 20", got)
	}
}

func TestADamagedLineIsNamedAndKept(t *testing.T) {
	box := testkit.NewSandbox(t)
	project := box.Project()
	path := box.Write(project.Path("activity", "2026-03-01.tsv"),
		"\uFEFFk1\tabc\t2026-03-01T10:00:00Z\t-\t1\t0\t0\t0\t5\t0\t0\ta later column\r\nhalf a line\r\n")
	added := Entry{Key: "k2", Session: "abc", At: time.Date(2026, 3, 1, 11, 0, 0, 0, time.UTC), Counts: Counts{Turns: 1}, Outcome: NotBlocked}
	testkit.Must(t, Record(project, []Entry{added}))
	entries, err := Read(project)
	if sum(entries) != (Counts{Turns: 2, Tokens: 5}) || err == nil || !strings.Contains(err.Error(), path+":2: want 11 columns") {
		t.Errorf("got %+v, %v", entries, err)
	}
	if content := box.Read(path); !strings.Contains(content, "half a line") || !strings.Contains(content, "a later column") {
		t.Errorf("the file is now %q", content)
	}
}

func FuzzParseEntry(f *testing.F) {
	f.Add("k\tabc\t2026-03-01T10:00:00Z\tpassed\t1\t0\t0\t0\t5\t0\t0")
	f.Fuzz(func(t *testing.T, line string) {
		entry, err := parseEntry(line)
		if err != nil {
			return
		}
		if again, err := parseEntry(entry.format()); err == nil && again.format() != entry.format() {
			t.Errorf("%q became %q", entry.format(), again.format())
		}
	})
}
