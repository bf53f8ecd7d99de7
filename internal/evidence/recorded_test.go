package evidence

import (
	"iter"
	"testing"

	"wireback/internal/claim"
	"wireback/internal/testkit"
	"wireback/internal/transcript"
)

func TestRecordedSessions(t *testing.T) {
	backward := func(path string) iter.Seq[transcript.Event] {
		file, err := transcript.Open(path)
		testkit.Must(t, err)
		t.Cleanup(func() { file.Close() })
		return file.Backward()
	}
	for situation, want := range map[string]Fault{
		"bash-pass":                "",
		"bash-fail":                Failed,
		"bash-background":          Failed,
		"bash-background-mid-turn": Failed,
		"bash-exit-codes":          Failed,
		"subagent":                 "",
		"subagent-background":      "",
		"edit-write":               NoRun,
	} {
		path := testkit.RecordedTranscript(t, situation)
		s := Session{
			Events:   backward(path),
			Subagent: func(id string) iter.Seq[transcript.Event] { return backward(transcript.SubagentPath(path, id)) },
		}
		var got Fault
		if findings := s.Judge(claim.Find("All tests pass.")); len(findings) > 0 {
			got = findings[0].Fault
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", situation, got, want)
		}
	}
}
