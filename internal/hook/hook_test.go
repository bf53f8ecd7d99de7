package hook

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"wireback/internal/journal"
	"wireback/internal/testkit"
)

func TestEveryRecordedPayloadIsRead(t *testing.T) {
	for _, path := range testkit.RecordedFiles(t, "*/hooks/*.json") {
		data, err := os.ReadFile(path)
		testkit.Must(t, err)
		p, err := Read(strings.NewReader(string(data)))
		if err != nil || !strings.HasSuffix(path, "-"+p.Event+".json") || p.Session == "" || p.Cwd == "" || p.Transcript == "" ||
			p.Event == PreToolUse && (p.Call.ID == "" || p.Call.RunsShell() && p.Call.Command() == "") ||
			p.Event == Stop && p.LastMessage == "" {
			t.Errorf("%s: %+v, %v", path, p, err)
		}
	}
}

func TestEncode(t *testing.T) {
	for _, c := range []struct {
		event string
		reply Reply
		want  string
	}{
		{Stop, Reply{}, ""},
		{Stop, Reply{Block: "no"}, `{"decision":"block","reason":"no"}`},
		{Stop, Reply{Context: "mind"}, `{"systemMessage":"mind"}`},
		{PostToolUse, Reply{Ask: "mind"}, `{"hookSpecificOutput":{"hookEventName":"PostToolUse","additionalContext":"mind"}}`},
		{PreToolUse, Reply{Block: "no", Ask: "?"}, `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"no"}}`},
		{PreToolUse, Reply{Ask: "?"}, `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask","permissionDecisionReason":"?"}}`},
	} {
		if got := strings.TrimSpace(c.reply.Encode(c.event)); got != c.want {
			t.Errorf("%s %+v: %s", c.event, c.reply, got)
		}
	}
}

func enter(t *testing.T) *testkit.Sandbox {
	s := testkit.NewSandbox(t)
	for _, name := range []string{"WIREBACK_OFF", "CLAUDE_PROJECT_DIR"} {
		t.Setenv(name, "")
	}
	t.Setenv("WIREBACK_HOME", s.Project().Home)
	t.Setenv("CLAUDE_CONFIG_DIR", s.Project().Claude)
	t.Setenv("TMPDIR", s.Home)
	t.Chdir(s.Dir)
	return s
}

func serve(stdin io.Reader, handle Handler) string {
	var out strings.Builder
	Serve("part", stdin, &out, handle)
	return out.String()
}

func blockAll(*Request) (Outcome, error) { return Outcome{Reply: Reply{Block: "no"}}, nil }

func TestABadPayloadAllowsAndNamesItsCause(t *testing.T) {
	s := enter(t)
	cases := map[string]string{
		"":                           "standard input is empty",
		`{"hook_event_name":"Stop",`: "unexpected end of JSON",
		"[1]":                        "no hook_event_name",
		strings.Repeat("[", 1<<20):   "max depth",
		strings.Repeat(" ", 65<<20):  "limit of 64 MiB",
	}
	for payload, cause := range cases {
		if out := serve(strings.NewReader(payload), blockAll); !strings.HasPrefix(out, `{"systemMessage"`) || !strings.Contains(out, cause) {
			t.Errorf("%.20q: %s", payload, out)
		}
	}
	records, err := journal.Journal(s.Project().Journal()).Read(time.Time{})
	if err != nil || len(records) != len(cases) || records[0].Status != journal.Failed {
		t.Errorf("journal: %+v, %v", records, err)
	}
}

func TestAFailureIsToldOncePerSession(t *testing.T) {
	s := enter(t)
	for name, handle := range map[string]Handler{
		"boom":   func(*Request) (Outcome, error) { panic("boom") },
		"broken": func(*Request) (Outcome, error) { return Outcome{}, errors.New("broken") },
	} {
		for i, session := range []string{"one", "one", "two"} {
			out := serve(strings.NewReader(testkit.Payload{Event: Stop, Session: session, Cwd: s.Dir}.String()), handle)
			if strings.Contains(out, name) != (i != 1) {
				t.Errorf("%s, run %d: %q", name, i, out)
			}
		}
	}
}

func TestAHomeThatCannotBeWrittenIsToldOnceAndStillJudges(t *testing.T) {
	s := enter(t)
	t.Setenv("WIREBACK_HOME", filepath.Join(s.Write("file", ""), "home"))
	for i := range 2 {
		out := serve(strings.NewReader(testkit.Payload{Event: Stop, Session: "one", Cwd: s.Dir}.String()), blockAll)
		if !strings.Contains(out, `"block"`) || strings.Contains(out, "cannot be written") != (i == 0) {
			t.Errorf("run %d: %s", i, out)
		}
	}
}

func FuzzPayload(f *testing.F) {
	for _, path := range testkit.RecordedFiles(f, "bash-background/hooks/*.json") {
		data, err := os.ReadFile(path)
		testkit.Must(f, err)
		f.Add(string(data))
	}
	f.Fuzz(func(t *testing.T, data string) {
		p, _ := Read(strings.NewReader(data))
		if reply := (Reply{Block: p.LastMessage, Context: p.Call.Command(), Message: data + "."}).Encode(p.Event); !json.Valid([]byte(reply)) {
			t.Errorf("invalid reply %q", reply)
		}
	})
}

func TestASilencedHookStillTakesItsInput(t *testing.T) {
	enter(t)
	t.Setenv("WIREBACK_OFF", "1")
	stdin := strings.NewReader(testkit.Payload{Event: Stop}.String())
	if out := serve(stdin, blockAll); out != "" || stdin.Len() > 0 {
		t.Errorf("said %q and left %d bytes", out, stdin.Len())
	}
}

func TestAFatalErrorDoesNotExit2(t *testing.T) {
	if os.Getenv("CRASH") != "" {
		serve(strings.NewReader(testkit.Payload{Event: Stop}.String()), func(*Request) (Outcome, error) {
			go panic("out of reach of recover")
			select {}
		})
	}
	enter(t)
	self, err := os.Executable()
	testkit.Must(t, err)
	child := exec.Command(self, "-test.run="+t.Name())
	child.Env = append(os.Environ(), "CRASH=1")
	if output, _ := child.CombinedOutput(); child.ProcessState.ExitCode() == 2 || !strings.Contains(string(output), "out of reach") {
		t.Errorf("%v: %.200s", child.ProcessState, output)
	}
}

func TestAMissingOrRelativeFolderIsTheCurrentOne(t *testing.T) {
	s := enter(t)
	for _, cwd := range []string{"", ".", "packages/api"} {
		out := serve(strings.NewReader(testkit.Payload{Event: Stop, Cwd: cwd}.String()), func(r *Request) (Outcome, error) {
			return Outcome{Reply: Reply{Message: filepath.Base(r.Project.Store)}}, nil
		})
		if !strings.Contains(out, filepath.Base(s.Project().Store)) {
			t.Errorf("%q: %s", cwd, out)
		}
	}
}

func TestACauseIsNamedOnce(t *testing.T) {
	if got := explain("part", errors.Join(io.EOF, io.EOF)); strings.Count(got, "EOF") != 1 {
		t.Errorf("got %q", got)
	}
}

func TestACauseIsToldOnceWhateverItComesWith(t *testing.T) {
	s := enter(t)
	full := func(file string) error { return &os.PathError{Op: "write", Path: file, Err: syscall.ENOSPC} }
	for i, c := range []struct {
		failure error
		told    bool
	}{
		{errors.Join(io.EOF, full("hits")), true},
		{io.EOF, false},
		{full("journal"), false},
		{errors.Join(io.EOF, io.ErrClosedPipe), true},
	} {
		payload := testkit.Payload{Event: Stop, Session: "one", Cwd: s.Dir}.String()
		if out := serve(strings.NewReader(payload), func(*Request) (Outcome, error) { return Outcome{}, c.failure }); (out != "") != c.told {
			t.Errorf("run %d: %q", i, out)
		}
	}
}
