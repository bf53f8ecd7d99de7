package transcript_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"wireback/internal/testkit"
	"wireback/internal/testkit/property"
	"wireback/internal/transcript"
)

type reporter interface {
	Fatal(...any)
	Errorf(string, ...any)
}

// bothWays reads a file in both directions, which must agree.
func bothWays(t reporter, path string) []transcript.Event {
	file, err := transcript.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	forward, backward := slices.Collect(file.Forward(0)), slices.Collect(file.Backward())
	if slices.Reverse(backward); file.Err() != nil || !reflect.DeepEqual(forward, backward) {
		t.Errorf("%s: %d events forwards, %d backwards, error %v", path, len(forward), len(backward), file.Err())
	}
	return forward
}

func save(t reporter, dir, content string) string {
	path := filepath.Join(dir, "session.jsonl")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func describe(events []transcript.Event) string {
	kinds := []string{"", "prompt", "said", "call", "result", "notification", "feedback", "interrupt", "compaction", "context", "command", "output"}
	sources := []string{"", ":typed", ":queued", ":headless", ":slash", ":generated"}
	var words []string
	for _, event := range events {
		words = append(words, kinds[event.Kind]+sources[event.Source])
	}
	return strings.Join(words, " ")
}

func TestRecordings(t *testing.T) {
	for _, path := range testkit.RecordedFiles(t, "*/projects/*/*.jsonl") {
		bothWays(t, path)
	}
	for situation, want := range map[string]string{
		"stop-block-once":          "prompt:headless said feedback call result said",
		"bash-background-mid-turn": "prompt:headless call result notification call result said",
		"subagent-background":      "notification",
		"api-error":                "prompt:headless",
		"compact":                  "compaction",
		"hook-outputs":             "context",
	} {
		if got := describe(bothWays(t, testkit.RecordedTranscript(t, situation))); !strings.Contains(got, want) {
			t.Errorf("%s: %s, want %s", situation, got, want)
		}
	}
	var interactive string
	for _, path := range testkit.RecordedFiles(t, "interactive/projects/*/*.jsonl") {
		interactive += describe(bothWays(t, path)) + " "
	}
	for _, want := range []string{"prompt:typed", "prompt:queued", "prompt:slash", "interrupt", "command output"} {
		if !strings.Contains(interactive, want) {
			t.Errorf("no %s in %s", want, interactive)
		}
	}
}

func TestRecordedResults(t *testing.T) {
	for situation, holds := range map[string]func(transcript.Result) bool{
		"bash-fail":           func(r transcript.Result) bool { code, known := r.ExitCode(); return known && code == 1 },
		"bash-exit-codes":     func(r transcript.Result) bool { return r.ExitExcused() && !r.IsError() },
		"bash-timeout":        func(r transcript.Result) bool { return r.BackgroundID() == "b7e1qe62b" },
		"bash-huge-output":    func(r transcript.Result) bool { return r.SavedOutput() != "" && len(r.Stdout()) > len(r.Text()) },
		"hook-denied":         func(r transcript.Result) bool { return r.Denied() && !r.Rejected() },
		"subagent-background": func(r transcript.Result) bool { return r.BackgroundID() == "a923c9efa29bc00fb" },
	} {
		events := bothWays(t, testkit.RecordedTranscript(t, situation))
		if !slices.ContainsFunc(events, func(e transcript.Event) bool { return e.Kind == transcript.ToolResult && holds(e.Result) }) {
			t.Errorf("%s: no such result", situation)
		}
	}
}

func TestAPromptComesWithoutTheClientsWords(t *testing.T) {
	session := testkit.NewSession("s", "/app").
		Prompt("<system-reminder>don't use npm</system-reminder>").
		Prompt("<ide_selection>x</ide_selection>\nfix it <system-reminder>y</system-reminder>")
	if events := bothWays(t, save(t, t.TempDir(), session.String())); len(events) != 1 || events[0].Text() != "fix it" {
		t.Errorf("got %+v", events)
	}
}

func TestAnyLineLengthsAndAnyCut(t *testing.T) {
	dir := t.TempDir()
	property.Check(t, func(t *rapid.T) {
		session := testkit.NewSession("s", "/app")
		lengths := rapid.SliceOfN(rapid.SampledFrom([]int{1, 500, 32<<10 - 290, 32 << 10, 70 << 10, 300 << 10}), 1, 6).Draw(t, "lengths")
		for _, length := range lengths {
			session.Say(strings.Repeat("x", length))
		}
		whole := session.String()
		cut := whole[:len(whole)-rapid.IntRange(0, len(whole)).Draw(t, "cut")]
		path := save(t, dir, cut)
		first := len(bothWays(t, path))
		file, _ := transcript.Open(path)
		for range file.Forward(0) {
			continue
		}
		offset := file.Consumed()
		file.Close()

		file, _ = transcript.Open(save(t, dir, whole))
		defer file.Close()
		if rest := len(slices.Collect(file.Forward(offset))); first+rest != len(lengths) {
			t.Fatalf("%d events before the cut and %d after, want %d in all", first, rest, len(lengths))
		}
	})
}

func TestALongFileIsReadAheadInOrderAndCanBeLeft(t *testing.T) {
	session := testkit.NewSession("s", "/app")
	for i := range 3000 {
		session.Say(fmt.Sprint(i, strings.Repeat("x", 2000)))
	}
	path := save(t, t.TempDir(), session.String())
	events := bothWays(t, path)
	file, err := transcript.Open(path)
	testkit.Must(t, err)
	defer file.Close()
	for event := range file.Forward(0) {
		if event.UUID == events[1500].UUID {
			break
		}
	}
	if len(events) != 3000 || file.Consumed() != events[1500].Start {
		t.Errorf("%d events; stopped at %d, want %d", len(events), file.Consumed(), events[1500].Start)
	}
}

func TestALineOverTheLimitIsReported(t *testing.T) {
	line := testkit.NewSession("s", "/app").Say("hello").String()
	path := save(t, t.TempDir(), line)
	testkit.Must(t, os.Truncate(path, transcript.MaxLine+1<<10))
	end, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	testkit.Must(t, err)
	_, err = fmt.Fprint(end, "\n", line)
	testkit.Must(t, errors.Join(err, end.Close()))

	for direction, want := range map[string]int{"forward": 2, "backward": 1} {
		file, err := transcript.Open(path)
		testkit.Must(t, err)
		events := file.Backward()
		if direction == "forward" {
			events = file.Forward(0)
		}
		if got := len(slices.Collect(events)); got != want || !errors.Is(file.Err(), transcript.ErrLineTooLong) {
			t.Errorf("%s: %d events, %v", direction, got, file.Err())
		}
		file.Close()
	}
}

func FuzzTranscript(f *testing.F) {
	f.Add(testkit.NewSession("s", "/app").Prompt("a").Queued("b").Edit("c", "d", "e").Fail("f", 2, "g").Feedback("h").Say("i").String())
	f.Add("\ufeff{\"type\":\"user\",\"message\":{\"content\":[1,\"<system-reminder>\"]}}\r\n{")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, content string) {
		for _, event := range bothWays(t, save(t, dir, content)) {
			said := event.Text()
			_, _, _, _ = event.Task(), event.Usage(), event.Call.Changes(), event.Result.Feedback()
			if event.Detach(); event.Text() != said {
				t.Errorf("Detach changed %q to %q", said, event.Text())
			}
		}
	})
}
