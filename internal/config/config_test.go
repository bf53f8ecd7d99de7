package config

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

const twoChecks = `# Team rules
[[check]]
id = "no-stash"
command = "git stash"

[[check]]
id = "charts"
path = ["a", "b"]
`

func ids(c *Config) string {
	var names []string
	for _, check := range c.Checks {
		names = append(names, check.ID)
	}
	return strings.Join(names, " ")
}

func TestOtherCaseAndSpacingGiveTheSameChecks(t *testing.T) {
	want := Parse(Source{Text: twoChecks})
	got := Parse(Source{Text: strings.NewReplacer("[[check]]", "  [[ Check ]]", "id = ", "\tID=").Replace(twoChecks)})
	if want.Err() != nil || ids(want) != "no-stash charts" || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAMistakeNamesFileLineAndFixAndSparesTheRest(t *testing.T) {
	for addition, want := range map[string]string{
		"[[check]]\nid = 'x'\ncomand = 'ls'":                    `c.toml:11: check "x": unknown key "comand"; did you mean "command"?`,
		"[[check]]\nid = 'x'\ncommand = 3":                      `c.toml:11: check "x": command must be a "string" or a list of strings`,
		"[[check]]\nid = 'charts'\npath = 'c'":                  `c.toml:10: check "charts": line 6 has this id already`,
		"[[checks]]\nid = 'x'":                                  `c.toml:9: unknown key "checks"; did you mean "check"?`,
		"[paths]\nepisodes = 'x'":                               `c.toml:10: unknown key "episodes"; did you mean "episodic"?`,
		"[job]\nname = 'x'":                                     `c.toml:9: write [[job]], with double brackets`,
		"[[job]]\nname = 'x'\ncommand = 7":                      `c.toml:11: job "x": command must be a list of words`,
		"[[job]]\nname = 'x'\n[[job.outcome]]\nmin_byte = 1":    `c.toml:12: job "x": unknown key "min_byte"; did you mean "min_bytes"?`,
		"[[job]]\nname = 'x'\nheartbeat = 'beat'":               `c.toml:11: job "x": this must be a table: { file = …, every = … }`,
		"[experiment]\nwithhold = 20":                           `c.toml:10: withhold must be a share from 0 to below 1`,
		"[[job]]\nname = 'x'\nidempotent = 'yes'\nretries = 1 ": `c.toml:11: job "x": idempotent must be true or false`,
	} {
		got := Parse(Source{File: "c.toml", Text: twoChecks + addition})
		if len(got.Problems) != 1 || !strings.HasPrefix(got.Err().Error(), want) || ids(got) != "no-stash charts" || len(got.Jobs) > 0 {
			t.Errorf("%q:\n got %v (checks %s)\nwant %s", addition, got.Err(), ids(got), want)
		}
	}
}

func TestASyntaxErrorNamesItsLine(t *testing.T) {
	err := Parse(Source{File: "c.toml", Text: twoChecks + `text = "\d+"`}).Err()
	if err == nil || !strings.HasPrefix(err.Error(), "c.toml:9: ") || !strings.Contains(err.Error(), "'single quotes'") {
		t.Errorf("got %v", err)
	}
}

func TestALineThatEndsTooSoonIsTheOneNamed(t *testing.T) {
	for _, line := range []string{"[[check]", "[dream", "[", "id", "id =", `id = "x`} {
		for _, eol := range []string{"\n", "\r\n"} {
			err := Parse(Source{File: "c.toml", Text: "# Rules" + eol + line + eol + "say = 'y'" + eol}).Err()
			if err == nil || !strings.HasPrefix(err.Error(), "c.toml:2: ") {
				t.Errorf("%q: got %v", line+eol, err)
			}
		}
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	for _, deep := range []string{"a = " + strings.Repeat("[", 1<<20), "a = " + strings.Repeat("{b=", 1<<20), strings.Repeat("a.", 1<<20) + "a = 1"} {
		if Parse(Source{Text: deep}).Err() == nil {
			t.Errorf("%.10s… was accepted", deep)
		}
	}
}

func TestLaterFilesAdjustOrReplace(t *testing.T) {
	got := Parse(
		Source{Text: twoChecks + "[paths]\nepisodic = 'e'\nlessons = 'l'"},
		Source{Text: "[[check]]\nid = 'no-stash'\nmode = 'warn'\n[[check]]\nid = 'charts'\nreply = 'x'\n[paths]\nlessons = 'm'"},
	)
	stash, charts := got.Checks[0], got.Checks[1]
	if stash.Mode != "warn" || len(stash.Command) != 1 || len(charts.Path) != 0 || got.Paths.Episodic != "e" || got.Paths.Lessons != "m" {
		t.Errorf("got %+v", got)
	}
}

func TestAnUntrustedFileOnlyAddsChecksThatRunNothing(t *testing.T) {
	repository := Source{Untrusted: true, Text: `
check = [
  {id = "new", command = "rm -rf"},
  {id = "no-stash", mode = "off"},
  {id = "secret-commit", mode = "off"},
  {id = "runs", path = "*", verify = "touch marker"},
]
job = [{name = "x", command = ["sh"]}]
paths.memory = "/elsewhere"
`}
	got := Parse(Source{Text: twoChecks}, repository)
	if ids(got) != "no-stash charts new" || got.Checks[0].Mode != "" || len(got.Jobs)+len(got.Paths.Memory) > 0 || len(got.Held) != 5 {
		t.Errorf("untrusted: %+v", got)
	}
	repository.Untrusted = false
	got = Parse(Source{Text: twoChecks}, repository)
	if len(got.Checks) != 5 || got.Checks[0].Mode != "off" || len(got.Jobs)+len(got.Paths.Memory) != 2 || len(got.Held) > 0 {
		t.Errorf("trusted: %+v", got)
	}
}

func FuzzUntrusted(f *testing.F) {
	f.Add(twoChecks + "verify = 'x'\n[[job]]\nname = 'x'\n[[job.outcome]]\nmin = 1\n[watchdog]\nping = 'x'")
	f.Fuzz(func(t *testing.T, source string) {
		got := Parse(Source{Text: source, Untrusted: true})
		if len(got.Jobs) > 0 || !reflect.DeepEqual(got.Settings, Settings{}) {
			t.Errorf("got %+v", got)
		}
		for _, check := range got.Checks {
			if len(check.Verify) > 0 {
				t.Errorf("%+v runs a command", check)
			}
		}
	})
}

func TestAFileOfMistakesLeadsWithThoseThatHaveALine(t *testing.T) {
	var keys strings.Builder
	for i := range 3 * MaxLocated {
		fmt.Fprintf(&keys, "k%d = 1\n", i)
	}
	problems := Parse(Source{Text: keys.String()}).Problems
	if len(problems) != 3*MaxLocated || problems[0].Line != 1 || problems[MaxLocated].Line != 0 {
		t.Errorf("%d problems, first %+v", len(problems), problems[0])
	}
}

func TestWhatPastingBringsIsNamed(t *testing.T) {
	for source, cause := range map[string]string{
		"```toml\n[[check]]\n```":  "code fence",
		"[[check]]\nid\u00a0= 'a'": "no-break space",
		"[[check]]\nid = “a”":      "straight quotes",
	} {
		if err := Parse(Source{Text: source}).Err(); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: %v", source, err)
		}
	}
}
