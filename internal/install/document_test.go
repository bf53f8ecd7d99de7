package install

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/shell"
	"pgregory.net/rapid"

	"wireback/internal/check"
	"wireback/internal/installed"
	"wireback/internal/sibling"
	"wireback/internal/testkit/property"
)

const testBin = "/opt/wb/bin"

func testOwner() owner {
	return owner{userHome: "/home/dev", bins: []string{filepath.FromSlash(testBin)}}
}

func mustAdd(t testing.TB, doc, bin string) string {
	t.Helper()
	added, err := add(doc, bin)
	if err != nil {
		t.Fatal(err)
	}
	if err := validate(added); err != nil {
		t.Fatalf("%v in:\n%s", err, added)
	}
	return added
}

const busySettings = `{
    "model": "opus",   "é\u00e9": [1.50, 1e3, "}\"hooks\""],
    "hooks": {
        "Stop": [
            {"hooks": [{"type": "command", "command": "say done && true"}]}
        ],
        "Notification": [{"hooks": []}]
    },
    "zeta": {"hooks": null}
}
`

func TestRemovingRestoresEveryByte(t *testing.T) {
	for name, doc := range map[string]string{
		"other hooks and unknown keys": busySettings,
		"CRLF and a byte-order mark":   byteOrderMark + strings.ReplaceAll(busySettings, "\n", "\r\n"),
		"tabs":                         strings.ReplaceAll(busySettings, "    ", "\t"),
		"one line":                     `{"a":1,"hooks":{"Stop":[{"hooks":[]}]}}`,
		"no hooks":                     "\n {\n  \"a\": 1\n }\n\n",
		"empty":                        "{}\n",
	} {
		t.Run(name, func(t *testing.T) {
			added := mustAdd(t, doc, testBin)
			if !testOwner().complete(added, testBin) {
				t.Errorf("not complete:\n%s", added)
			}
			if strings.Contains(doc, "\r") && strings.Count(added, "\n") != strings.Count(added, "\r\n") {
				t.Errorf("mixed line ends:\n%q", added)
			}
			if got := testOwner().strip(added); got != doc {
				t.Errorf("got:\n%s\nwant:\n%s", got, doc)
			}
		})
	}
}

func TestAddedLinesFollowTheFilesIndentation(t *testing.T) {
	for _, indent := range []string{"  ", "    ", "\t"} {
		reindent := func(doc string) string {
			var out bytes.Buffer
			if err := json.Indent(&out, []byte(doc), "", indent); err != nil {
				t.Fatal(err)
			}
			return out.String()
		}
		if added := mustAdd(t, reindent(busySettings), testBin); added != reindent(added) {
			t.Errorf("badly indented with %q:\n%s", indent, added)
		}
	}
}

func TestOnlyOurHandlersAreRemoved(t *testing.T) {
	const theirs = `{"command":"/their/stop-review"},{"command":"radar-hook | tee log"},{"command":"my-reinforce"}`
	const ours = `{"command":"'/opt/wb/bin/stop-review'"}`
	doc := `{"hooks":{"Stop":[{"hooks":[` + ours + `, ` + theirs + `,{"command":"reinforce","args":["--hook"]}]}]}}`
	if got, want := testOwner().strip(doc), `{"hooks":{"Stop":[{"hooks":[`+theirs+`]}]}}`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestInvalidSettingsNameTheCause(t *testing.T) {
	for doc, want := range map[string]string{
		"{\n  // note\n}":                 "line 2 is not valid JSON",
		"{\n\"a\": 1,\n}":                 "line 3 is not valid JSON",
		`{"a":`:                           "line 1 is not valid JSON",
		"\xff\xfe{\x00}\x00":              "UTF-16",
		`[]`:                              "must hold a JSON object",
		`{"hooks":[]}`:                    `"hooks" must be an object`,
		`{"hooks":{"Stop":{}}}`:           `"hooks.Stop" must be a list`,
		`{"hooks":{},"hooks":{}}`:         `"hooks" is there twice`,
		`{"hooks":{"Stop":[],"Stop":[]}}`: `"hooks.Stop" is there twice`,
		strings.Repeat(`{"a":`, 100_000):  "exceeded max depth",
	} {
		if _, err := parse([]byte(doc)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", doc, err, want)
		}
	}
}

// An older client ignores `args` and gives `command` to a shell. Both readings must agree.
func TestOldAndNewClientsRunTheSameCommand(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a path that needs quotes is left to `args` there")
	}
	for _, bin := range []string{testBin, "/tmp/a b", "/tmp/it's", `/tmp/$HOME;"x"*&`, "/home/josé/bin", "/tmp/a=b/~"} {
		found := owner{bins: []string{bin}}.entries(mustAdd(t, "{}", bin))
		if len(found) != len(installed.Hooks()) {
			t.Fatalf("%s: found %d entries", bin, len(found))
		}
		for _, entry := range found {
			want := append([]string{sibling.Executable(bin, entry.Program)}, installed.Args(entry.Program)...)
			byShell, err := shell.Fields(entry.Command, func(string) string { return "expanded" })
			if err != nil || !slices.Equal(byShell, want) || !slices.Equal(entry.Argv, want) || !entry.Ours {
				t.Errorf("%s: new clients run %q, old ones %q (%v), want %q", entry.Command, entry.Argv, byShell, err, want)
			}
			if bin == testBin && entry.Program != installed.Reinforce && entry.Args == nil {
				t.Errorf("%s goes through a shell for no reason", entry.Command)
			}
		}
	}
}

func TestToolHooksCoverTheToolsThatChecksConcern(t *testing.T) {
	want := map[string]string{"PreToolUse": check.PreToolUseTools, "PostToolUse": check.PostToolUseTools}
	for _, hook := range installed.Hooks() {
		if hook.Matcher != want[hook.Event] {
			t.Errorf("%s matches %q, want %q", hook.Event, hook.Matcher, want[hook.Event])
		}
	}
}

func TestExampleIsWhatInstallWrites(t *testing.T) {
	example, err := os.ReadFile("../../hooks.example.json")
	if err != nil {
		t.Fatal(err)
	}
	// The example finds the programs on PATH.
	want := strings.NewReplacer(testBin+"/", "", ".exe", "").Replace(mustAdd(t, "{}\n", testBin))
	if got := strings.ReplaceAll(string(example), "\r\n", "\n"); got != want {
		t.Errorf("hooks.example.json should be:\n%s", want)
	}
}

func TestPluginRegistersTheSameHooks(t *testing.T) {
	content, err := os.ReadFile("../../plugin/hooks/hooks.json")
	if err != nil {
		t.Fatal(err)
	}
	var plugin struct{ Hooks map[string][]group }
	if err := json.Unmarshal(content, &plugin); err != nil {
		t.Fatal(err)
	}
	want := map[string][]group{}
	for _, hook := range installed.Hooks() {
		words := []string{`sh "${CLAUDE_PLUGIN_ROOT}/hooks/run.sh"`}
		if hook.Event == "SessionStart" {
			words = append(words, "--first")
		}
		command := strings.Join(slices.Concat(words, []string{hook.Program}, installed.Args(hook.Program)), " ")
		want[hook.Event] = append(want[hook.Event], group{hook.Matcher, []handler{{Type: "command", Command: command, Timeout: hook.Timeout}}})
	}
	if !reflect.DeepEqual(plugin.Hooks, want) {
		t.Errorf("got  %+v\nwant %+v", plugin.Hooks, want)
	}
}

func TestAnyLayoutSurvivesARoundTrip(t *testing.T) {
	property.Check(t, func(rt *rapid.T) {
		// Each space of the template becomes any white space.
		var doc strings.Builder
		for _, r := range rapid.SampledFrom([]string{
			` { "a" : [ 1 , 1 ] , "hooks" : { "Stop" : [ { "hooks" : [ { } ] } , 7 ] , "X" : 1 } , "b" : "a" } `,
			` { "hooks" : { "PreToolUse" : [ { } ] } } `,
			` { "k" : "k" } `,
		}).Draw(rt, "template") {
			if r == ' ' {
				doc.WriteString(rapid.StringMatching(`[ \t\r\n]{0,3}`).Draw(rt, "space"))
			} else {
				doc.WriteRune(r)
			}
		}
		if got := testOwner().strip(mustAdd(t, doc.String(), testBin)); got != doc.String() {
			rt.Fatalf("got %q, want %q", got, doc.String())
		}
	})
}

func FuzzSettings(f *testing.F) {
	f.Add(busySettings)
	f.Add(`{"hooks":{"Stop":[{"hooks":[{"command":"radar-hook"},{"command":"~/x/reinforce --hook"}]}],"X":{"a":{"hooks":[]}}}}`)
	f.Fuzz(func(t *testing.T, content string) {
		doc, err := parse([]byte(content))
		if err != nil {
			return
		}
		if added := mustAdd(t, testOwner().strip(doc), testBin); !testOwner().complete(added, testBin) {
			t.Errorf("not complete:\n%s", added)
		}
	})
}
