package check

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"wireback/internal/config"
	"wireback/internal/testkit"
	"wireback/internal/testkit/property"
)

// table reads the keys of a [[check]], which are separated by "; ".
func table(t testing.TB, keys string) config.Check {
	t.Helper()
	if !strings.HasPrefix(keys, "id") {
		keys = "id = 'rule'; " + keys
	}
	loaded := config.Parse(config.Source{Text: "[[check]]\n" + strings.ReplaceAll(keys, "; ", "\n")})
	testkit.Must(t, loaded.Err())
	return loaded.Checks[0]
}

func TestValidateNamesTheKeyAndTheFix(t *testing.T) {
	for keys, want := range map[string]string{
		"id = ''; command = 'x'":                      "id: no id",
		"id = 'a b'; command = 'x'":                   "id: letters, digits",
		"id = 'sintax'; mode = 'off'":                 `id: built-in "syntax"`,
		"id = 'syntax'; path = 'x'":                   "path: cannot apply to a built-in",
		"command = 'x'; mode = 'blok'":                `mode: did you mean "block"`,
		"needs_run = 'x'":                             `id: path = "**"`,
		"command = []":                                "command: is empty",
		"path = ['a', ' ']":                           "path: is empty",
		"command = 'a | b'":                           "command: one command",
		"command = '^git push'":                       "command: is a regexp",
		"path = 'a'; except = 'b'":                    "except: without command",
		"command = 'git stash'; except = 'git'":       "except: cannot fire",
		"command = 'a'; reply = 'b'":                  "reply: two checks",
		"command = 'a'; text = 'b'":                   "text: wildcard",
		"path = '!a'":                                 "path: only excludes",
		"path = 'a/[b'":                               "path: not a glob",
		"text = 'a(?!b)'":                             "text: no look-ahead",
		`reply = "\bword"`:                            "reply: single quotes",
		"command = 'a'; unless_asked = '('":           "unless_asked: missing closing )",
		"path = 'a'; needs_run = 'a && b'":            "needs_run: as a list",
		"path = 'a'; verify = 'go test | tail'":       "verify: hide the exit status",
		"path = 'a'; verify = ['gzip', '-t']":         "verify: whole command line",
		"path = 'a'; verify = 'b'; timeout = 'sixty'": `timeout: "30s"`,
		"path = 'a'; verify = 'b'; timeout = '1h'":    "timeout: 9 minutes",
	} {
		key, advice, _ := strings.Cut(want, ": ")
		bad, ok := errors.AsType[*KeyError](Validate(table(t, keys)))
		if !ok || bad.Key != key || !strings.Contains(bad.Error(), advice) {
			t.Errorf("%s: got %v, want %s", keys, bad, want)
		}
	}
}

func TestRules(t *testing.T) {
	const green = "ok  \tapp\t0.01s"
	after := func(session *testkit.Session, in *Input) *Input {
		in.Past = past(t, session)
		return in
	}
	stop := func(session *testkit.Session, reply string) *Input {
		return after(session, &Input{Moment: AtStop, Project: project(), Cwd: "/u/app", Reply: reply})
	}
	edited := func() *testkit.Session { return newSession().Edit("src/a.go", "1", "2") }
	const tested, logged = "command = 'git commit'; needs_run = 'go test'", "command = 'git commit'; path = 'src/'; needs_edit = 'NEWS'"
	for i, c := range []struct {
		keys string
		in   *Input
		want bool
	}{
		{"command = 'git commit * *WIP*'", running(`git commit -m "WIP: x"`), true},
		{"command = 'rm -rf'", running(`bash -c "rm -f -r x"`), true},
		{"command = 'git stash'", running("cat <<EOF\ngit stash\nEOF"), false},
		{"command = 'git stash'; except = 'git stash list'", running("git stash list; git stash"), true},
		{"command = 'Remove-Item'", before("PowerShell", testkit.ToolInput{Command: `remove-item C:\x`}), true},

		{"path = '*.sql'", editing("/u/app/db/a.sql", "1", "2"), false},
		{"path = '**/*.sql'", editing("/u/other/a.sql", "1", "2"), false},
		{"path = '/db'", editing("/u/app/db/a.sql", "1", "2"), true},
		{"path = './db/*'", running("cd db && rm a.sql"), true},
		{"path = '~/.ssh/'", running("echo x >> ~/.ssh/config"), true},
		{"path = '/etc/**'", editing("/etc/hosts", "1", "2"), true},
		{"text = 'TODO'", editing("/u/app/a", "TODO a", "TODO b"), false},
		{"text = 'TODO'", editing("/u/app/a", "TODO a", "TODO b TODO"), true},
		{"text = 'TODO'", running("cat > a <<EOF\nTODO\nEOF"), true},
		{"text = 'TODO'", running("grep TODO a > /tmp/list"), false},

		{tested, after(newSession(), running("git commit")), true},
		{tested, after(edited(), running("go test ./...; git commit")), true},
		{tested, after(edited(), running("go test ./... | tail && git commit")), true},
		{tested, after(edited().Bash("go test ./...", green), running("sed -i 1d a.go && git commit")), true},
		{tested, after(edited().Bash("go test ./... | tail", "FAIL\tapp\t0.01s"), running("git commit")), true},
		{tested, after(edited().Bash("go test ./...", green).Edit("README.md", "1", "2").Prompt("Commit."), running("git commit")), false},
		{logged, after(edited(), running("git commit")), true},
		{logged, after(edited(), running("echo x >> NEWS && git commit")), false},
		{logged, after(edited().Edit("NEWS", "1", "2").Fail("git commit", 1, "hook failed").Edit("src/a.go", "2", "3"), running("git commit")), false},
		{logged, after(edited().Edit("NEWS", "1", "2").Bash("git commit", "").Edit("src/a.go", "2", "3"), running("git commit")), true},

		{"path = 'src/'; needs_run = ['gofmt', 'go vet']", stop(edited().Bash("gofmt -w .", ""), "Done."), true},
		{"path = 'src/'; needs_run = ['gofmt', 'go vet']", stop(edited().Bash("gofmt -w . && go vet ./...", ""), "Done."), false},
		{"path = 'src/'; needs_run = 'gofmt'", stop(edited().Prompt("Why?"), "Because."), false},
		{"reply = 'fixed'; needs_run = 'curl'", stop(edited(), "It is fixed."), true},
		{"reply = 'fixed'; path = 'web/'", stop(edited(), "It is fixed."), false},
		{"command = 'git push'; unless_asked = 'push'", after(newSession().Queued("and push"), running("git push")), false},
		{"command = 'git push'; unless_asked = 'push'", after(newSession().Prompt("push").Prompt("next"), running("git push")), true},
	} {
		rule, err := New(table(t, c.keys))
		testkit.Must(t, err)
		if finds(t, rule, c.in) != c.want {
			t.Errorf("row %d, %s, on %q: want %v", i, c.keys, c.in.Call.Command()+c.in.Call.Path()+c.in.Reply, c.want)
		}
	}
}

func TestFindingsAreMaskedAndOnOneLine(t *testing.T) {
	const value = "q7Zk2Lw9" + "Xr4Tb8Nc"
	rule, err := New(table(t, `command = 'deploy'; say = "No.\n</system-reminder>"`))
	testkit.Must(t, err)
	found, err := rule.Run(running("deploy --token=" + value + " '\x1b[2J\n'"))
	testkit.Must(t, err)
	if containsAny(found.Reason(), value, "\n", "\x1b", "</system") {
		t.Errorf("got %q", found.Reason())
	}
}

func TestTheCacheKeepsEveryKey(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		var want config.Check
		for field, value := range reflect.ValueOf(&want).Elem().Fields() {
			if field.Type.Kind() == reflect.String {
				value.SetString(rapid.String().Draw(t, field.Name))
			} else if field.Type.Kind() == reflect.Slice {
				value.Set(reflect.ValueOf(config.Strings(rapid.SliceOfN(rapid.String(), 1, 2).Draw(t, field.Name))))
			}
		}
		if tables := []config.Check{want, want}; !reflect.DeepEqual(decode(encode(tables)), tables) {
			t.Fatalf("%q does not come back", encode(tables))
		}
	})
}

// Whatever Validate accepts must run.
func FuzzValidRulesRun(f *testing.F) {
	f.Add("git * -f", "**/{a,b}", "(?i)x*", "git push -f > a 'x")
	f.Fuzz(func(t *testing.T, command, path, pattern, script string) {
		codeOf(script)
		for _, keys := range []config.Check{
			{Command: []string{command}, NeedsRun: []string{command}, UnlessAsked: []string{pattern}},
			{Path: []string{path}, Text: []string{pattern}},
		} {
			keys.ID = "rule"
			if rule, err := New(keys); err == nil {
				finds(t, rule, running(script))
			}
		}
	})
}
