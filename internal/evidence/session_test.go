package evidence

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"wireback/internal/claim"
	"wireback/internal/shell"
	"wireback/internal/testkit/property"
	"wireback/internal/transcript"
)

const green = "$ go test ./...\n| ok  \tapp\t0.1s\n"

func TestFindingTellsWhatToDo(t *testing.T) {
	_, findings := faultOf(t, "$ API_KEY=abcd1234efgh5678 go test ./cart | tail -1\n| FAIL\nsay Done. **All tests pass.**")
	want := Finding{tests, Failed, "All tests pass.", "the last `go test ./cart` failed", "FAIL", "go test ./cart"}
	if len(findings) != 1 || findings[0] != want {
		t.Fatalf("got %+v", findings)
	}
	if got := want.Line(); got != "said \"All tests pass.\"; the last `go test ./cart` failed" {
		t.Errorf("the hit's line is %s", got)
	}
	for file, command := range map[string]string{"a.go": "go test ./...", "a.rs": "cargo test", "a.py": "pytest", "a.tsx": "npm test", "a.md": ""} {
		if _, findings := faultOf(t, "edit "+file+"\nsay Tests pass."); findings[0].Command != command {
			t.Errorf("after %s it suggests %q", file, findings[0].Command)
		}
	}
}

func TestASubagentsTranscriptOutranksItsReport(t *testing.T) {
	for own, want := range map[string]Fault{
		green:                              "",
		"$ go test ./...\n| FAIL\nexit 1":  Failed,
		green + "edit a.go":                Stale,
		"read a.go\n$ echo 'tests passed'": NoRun,
	} {
		s := session(t, "edit b.go\nagent All tests pass.")
		s.Subagent = func(string) iter.Seq[transcript.Event] { return session(t, own).Events }
		var got Fault
		if findings := s.Judge(claim.Find("All tests pass.")); len(findings) > 0 {
			got = findings[0].Fault
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", own, got, want)
		}
	}
}

func TestTurn(t *testing.T) {
	turn := session(t, `edit old.go
		user Rename it.
		edit a.go
		edit missing.go
		exit 1
		user Stop hook feedback:⏎Run the tests.
		$ cd web && echo hi > b.txt && rm c.js`).Turn()
	var paths []string
	for _, e := range turn.Edits {
		paths = append(paths, fmt.Sprint(e.Path, " ", e.Shell, e.Removed))
	}
	want := []string{"/repo/a.go false false", "/repo/web/b.txt true false", "/repo/web/c.js true true"}
	if turn.Prompt != "Rename it." || turn.PromptUUID != "u3" || !slices.Equal(paths, want) || !slices.Equal(turn.Blocks, []string{"Run the tests."}) {
		t.Errorf("got %q %q %q %q", turn.Prompt, turn.PromptUUID, paths, turn.Blocks)
	}
}

func TestPassed(t *testing.T) {
	isValues := func(e Edit) bool { return strings.HasSuffix(e.Path, "values.yaml") }
	for _, c := range []struct {
		pattern, lines string
		want           Fault
	}{
		{"helm template", "edit values.yaml\n$ helm template . >/dev/null\nedit a.go", ""},
		{"helm template", "$ helm template .\nedit values.yaml", Stale},
		{"helm template", "$ helm template . && sed -i s/a/b/ values.yaml", Stale},
		{"helm template", "$ helm template .\nexit 1", Failed},
		{"helm template", "$ helm template . 2>&1 | tail -2\n| Error: parse error in deployment.yaml", Failed},
		{"helm template", "$ helm template . | tail -2\n| kind: Service", ""},
		{"helm template", "$ helm template .\nbackground", Pending},
		{"helm template", "$ echo helm template; helm lint", NoRun},
		{"pytest", "$ uv run pytest | tail -1\n| 3 passed in 0.1s", ""},
		{"pytest", "$ uv run pytest | tail -1\n| 1 failed in 0.1s", Failed},
		{"pytest", "$ uv add pytest", NoRun},
		{"npm test", "$ npm run test", ""},
	} {
		pattern, err := shell.ParsePattern(c.pattern)
		if err != nil {
			t.Fatal(err)
		}
		if got, shows := session(t, c.lines).Passed(pattern, isValues); got != c.want {
			t.Errorf("%q: got %q (%s), want %q", c.lines, got, shows, c.want)
		}
	}
}

func TestReadsOnlyAsFarAsNeeded(t *testing.T) {
	history := strings.Repeat("edit a.go\n$ ls\n", 2*maxLookBack) + "user Next.\nedit a.go\n"
	for tail, most := range map[string]int{green: 6, "$ ls": 2*maxLookBack + 10} {
		events, read := session(t, history+tail).Events, 0
		Session{Events: func(yield func(transcript.Event) bool) {
			for e := range events {
				if read++; !yield(e) {
					return
				}
			}
		}}.Judge(claim.Find("All tests pass."))
		if read > most {
			t.Errorf("after %q it read %d events", tail, read)
		}
	}
}

func TestOnlyTheEndOfTheStoryDecides(t *testing.T) {
	moves := []string{green, "edit a.go\n", "edit notes.md\n", "$ go test ./...\n| FAIL\nexit 1\n", "$ ls\n", "user Go on.\n", "read a.go\n"}
	property.Check(t, func(r *rapid.T) {
		past := strings.Join(rapid.SliceOfN(rapid.SampledFrom(moves), 0, 8).Draw(r, "past"), "")
		if got, _ := faultOf(t, past+green+"edit notes.md\nsay Tests pass."); got != "allow" {
			r.Fatalf("a fresh pass is %s", got)
		}
		if got, _ := faultOf(t, past+"edit a.go\nsay Tests pass."); got == "allow" {
			r.Fatal("an unchecked edit is allowed")
		}
	})
}

func FuzzJudge(f *testing.F) {
	for _, s := range samples[:12] {
		f.Add(s.command+" 2>&1 | tail -3; echo $?", s.fail)
	}
	claims := claim.Find("Tests, lint, typecheck and build pass. Committed and pushed.")
	f.Fuzz(func(t *testing.T, command, output string) {
		s := newStory(t, "edit a.go")
		s.call("Bash", object{"command": command})
		s.print(output)
		s.tell(t, "agent "+output)
		for _, finding := range (Session{Events: s.events(t)}).Judge(claims) {
			if strings.ContainsAny(finding.Line()+finding.Output+finding.Command, "\n\x1b") {
				t.Fatalf("not one plain line: %q", finding)
			}
		}
	})
}

func BenchmarkRecentEvidence(b *testing.B) {
	s := session(b, "edit a.go\n$ go vet ./... && go test ./... 2>&1 | tail -40\n| "+strings.Repeat("ok  \tapp/pkg\t0.1s⏎", 40))
	for b.Loop() {
		s.Judge(claim.Find("All tests pass and vet is clean."))
	}
}
