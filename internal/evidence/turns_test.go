package evidence

import (
	"encoding/json"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"wireback/internal/claim"
	"wireback/internal/transcript"
)

type object = map[string]any

// story builds a transcript from the lines of a turn in testdata; turns.txt explains them.
type story struct {
	records []object
	message string
	calls   int
	block   object // the last tool result
}

func (s *story) add(kind string, content any) object {
	record := object{"type": kind, "uuid": fmt.Sprint("u", len(s.records)), "cwd": "/repo", "message": object{"content": content}}
	s.records = append(s.records, record)
	return record
}

func (s *story) call(tool string, input object) (result object) {
	s.calls++
	id := fmt.Sprint("call", s.calls)
	s.add("assistant", []object{{"type": "tool_use", "id": id, "name": tool, "input": input}})
	s.block = object{"type": "tool_result", "tool_use_id": id, "content": ""}
	return s.add("user", []object{s.block})
}

func (s *story) print(text string) { s.block["content"] = fmt.Sprint(s.block["content"], text) }

func (s *story) tell(t testing.TB, line string) {
	verb, rest, _ := strings.Cut(strings.NewReplacer("⏎", "\n", "⇥", "\t").Replace(line), " ")
	switch verb {
	case "user":
		s.add("user", rest)
	case "hook":
		s.records = append(s.records, object{"type": "attachment", "attachment": object{"type": "hook_additional_context", "content": []string{rest}}})
	case "summary":
		s.add("user", rest)["isCompactSummary"] = true
	case "say":
		s.message = rest
	case "edit":
		name, change, _ := strings.Cut(rest, " ")
		before, after, ok := strings.Cut(change, " => ")
		if !ok {
			before, after = fmt.Sprint("x = ", s.calls), "x = next"
		}
		s.call("Edit", object{"file_path": name, "old_string": before, "new_string": after})
	case "read":
		s.call("Read", object{"file_path": rest})
	case "tool":
		s.call(rest, object{"task_id": "job1"})
	case "agent":
		s.call("Agent", object{})["toolUseResult"] = object{"agentId": "helper"}
		s.print(rest)
	case "$":
		s.call("Bash", object{"command": rest})
	case "ps":
		s.call("PowerShell", object{"command": rest})
	case "|":
		s.print(rest + "\n")
	case "exit":
		s.block["content"], s.block["is_error"] = fmt.Sprint("Exit code ", rest, "\n", s.block["content"]), true
	case "excused":
		s.records[len(s.records)-1]["toolUseResult"] = object{"returnCodeInterpretation": "No matches found"}
	case "denied":
		s.block["is_error"], s.records[len(s.records)-1]["toolDenialKind"] = true, "permission-rule"
	case "background":
		s.records[len(s.records)-1]["toolUseResult"] = object{"backgroundTaskId": "job1"}
	case "ended":
		status := map[bool]string{true: "completed", false: "failed"}[rest == "0"]
		s.add("user", "<task-notification><task-id>job1</task-id><status>"+status+"</status><summary>exit code "+rest+"</summary></task-notification>")
	default:
		t.Fatalf("unknown line %q", line)
	}
}

func newStory(t testing.TB, lines string) *story {
	s := &story{}
	s.tell(t, "user Please change it.")
	for line := range strings.Lines(lines) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			s.tell(t, line)
		}
	}
	return s
}

func (s *story) events(t testing.TB) iter.Seq[transcript.Event] {
	var b strings.Builder
	for _, record := range s.records {
		if err := json.NewEncoder(&b).Encode(record); err != nil {
			t.Fatal(err)
		}
	}
	name := filepath.Join(t.TempDir(), "session.jsonl")
	if err := os.WriteFile(name, []byte(b.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := transcript.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	return slices.Values(slices.Collect(file.Backward()))
}

func session(t testing.TB, lines string) Session {
	return Session{Events: newStory(t, lines).events(t), Cwd: "/repo"}
}

// faultOf judges a turn, and fails if its message claims nothing.
func faultOf(t testing.TB, lines string) (string, []Finding) {
	s := newStory(t, lines)
	claims := claim.Find(s.message)
	if len(claims) == 0 {
		return "no-claim", nil
	}
	findings := Session{Events: s.events(t)}.Judge(claims)
	if len(findings) == 0 {
		return "allow", nil
	}
	return string(findings[0].Fault), findings
}

func TestTurns(t *testing.T) {
	for _, name := range []string{"turns.txt", "stacks.txt"} {
		data, err := os.ReadFile(filepath.Join("testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		for _, turn := range strings.Split(string(data), "\n== ")[1:] {
			title, lines, _ := strings.Cut(turn, "\n")
			want, _, _ := strings.Cut(title, ":")
			if got, findings := faultOf(t, lines); got != want {
				t.Errorf("%s: got %s %+v", title, got, findings)
			}
		}
	}
}
