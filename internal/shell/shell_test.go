package shell

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"wireback/internal/testkit/property"
)

func mustParse(t *testing.T, tool, source string) Script {
	t.Helper()
	script, err := ParseTool(tool, source, "/repo")
	if err != nil {
		t.Fatalf("%q: %v", source, err)
	}
	return script
}

func outline(script Script) string {
	var lines []string
	for _, c := range script.Commands {
		lines = append(lines, strings.Join(append([]string{c.Program}, c.Args...), " "))
	}
	return strings.Join(lines, "; ")
}

func TestCommands(t *testing.T) {
	for source, want := range map[string]string{
		`A=1 env -u B C=2 sudo -u x timeout -k 1 5 /usr/bin/git stash`: "git stash",
		`time nohup nice -n 3 make &`:                                  "make",
		`ls | xargs -n 1 rm -f`:                                        "ls; rm -f",
		`bash -euo pipefail -c 'a && b "c d"'`:                         "a; b c d",
		`bash -n x.sh; command -v git`:                                 "bash -n x.sh; command -v git",
		`bash -c 'if'; a`:                                              "bash -c if; a",
		`echo "git stash; $(id -u)" 'rm x'`:                            "id -u; echo git stash; $(id -u) rm x",
		"cat <<'EOF'\ngit commit $(rm x)\nEOF":                         "cat",
		"sh <<EOF\ngit stash\nEOF":                                     "git stash",
		`if a; then b; elif c; then d; else e; fi`:                     "a; b; c; d; e",
		`for x in $(a); do b "$x"; done`:                               "a; b $x",
		`f() { a; f; }; g() { b; }; f`:                                 "a; f",
		`R="go test"; $R ./...`:                                        "go test ./...",
		`find . -name x -exec rm {} \;`:                                "find . -name x -exec rm {} ;; rm {}",
		`C:\Tools\Git.EXE status; g\it log`:                            "git status; git log",
	} {
		if got := outline(mustParse(t, "Bash", source)); got != want {
			t.Errorf("%q runs %q, want %q", source, got, want)
		}
	}
}

func TestTheLinesBeforeASyntaxErrorRun(t *testing.T) {
	script, err := ParseTool("Bash", "git stash\necho \"unclosed", "/repo")
	if err == nil || outline(script) != "git stash" {
		t.Errorf("got %q, %v", outline(script), err)
	}
}

func TestPowerShell(t *testing.T) {
	for source, want := range map[string]string{
		`& "C:\Program Files\dotnet\dotnet.exe" test 2>&1 | Select-Object -Last 5`: "dotnet test; Select-Object -Last 5",
		"$out = npm test # git stash\nWrite-Host 'a; b'":                           "npm test; Write-Host a; b",
		"git commit -m @'\ngit stash\n'@":                                          "git commit -m \ngit stash",
		`.\gradlew.bat build && git push;`:                                         "gradlew build; git push",
	} {
		if got := outline(mustParse(t, "PowerShell", source)); got != want {
			t.Errorf("%q runs %q, want %q", source, got, want)
		}
	}
}

func TestDirectoryOfTheLastCommand(t *testing.T) {
	for source, want := range map[string]string{
		`cd web && a`:            "/repo/web",
		`(cd web; a); b`:         "/repo",
		`cd "$PWD/web"; a`:       "/repo/web",
		`cd web; cd -; a`:        "/repo",
		`D=/srv; cd "$D/x"; a`:   "/srv/x",
		`cd "$UNKNOWN"; cd x; a`: "",
		`git -C ../lib commit`:   "/lib",
		`git commit -C HEAD`:     "/repo",
		`cd 'c:\w'; cd /d/x; a`:  "D:/x",
	} {
		commands := mustParse(t, "Bash", source).Commands
		if got := commands[len(commands)-1].WorkDir(); got != want {
			t.Errorf("%q ends in %q, want %q", source, got, want)
		}
	}
}

func TestWhatExitZeroProves(t *testing.T) {
	for source, want := range map[string]string{
		`a && b`:                 "ab",
		`a; b`:                   "b",
		`a | b`:                  "b",
		`a || b`:                 "",
		`! a`:                    "",
		`a &`:                    "",
		`set -o pipefail; a | b`: "ab",
		`set -e; a; b`:           "setab",
		`a || exit 1; b`:         "ab",
		`x=$(a) && b`:            "ab",
	} {
		script, got := mustParse(t, "Bash", source), ""
		for _, i := range script.Decisive {
			got += script.Commands[i].Program
		}
		if got != want {
			t.Errorf("%q proves %q, want %q", source, got, want)
		}
	}
}

func TestLinksBetweenCommands(t *testing.T) {
	c := mustParse(t, "Bash", `a | b | c && d || e; f >log; echo $?`).Commands
	got := fmt.Sprint(c[0].Filters, c[3].Needs, c[4].Unless, c[6].Status, c[5].Redirects)
	if want := "[1 2] [2] [2 3] [5] [{log true false}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWrites(t *testing.T) {
	for source, want := range map[string]string{
		`echo hi > a 2>/dev/null; b >> $X`:      "a=hi",
		"cd w && cat > a <<EOF\nx\nEOF":         "w/a=x\n",
		`echo hi | tee -a a b`:                  "a=hi b=hi",
		`sed -i '' -e s/a/b/ a; sed s/a/b/ b`:   "a=",
		`sed -i.bak 's/a/b/' a; sed -n 1p b`:    "a=",
		`perl -pi -e 's/a/b/' a; perl -pie x b`: "a= b=",
		`cp a b d/; mv e f`:                     "d/a= d/b= f= -e",
		`git -C w rm -r a; git rm --cached b`:   "-w/a",
	} {
		var got []string
		for _, w := range mustParse(t, "Bash", source).Writes() {
			if name := strings.TrimPrefix(w.Path, "/repo/"); w.Removed {
				got = append(got, "-"+name)
			} else {
				got = append(got, name+"="+w.Text)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q writes %q, want %q", source, got, want)
		}
	}
}

func TestPattern(t *testing.T) {
	for _, c := range []struct {
		pattern    string
		hits, miss []string
	}{
		{"git stash", []string{"git -C d stash pop", "a && sudo /bin/git stash", "bash -c 'git stash'"}, []string{"git log --grep stash", "echo git stash", "git"}},
		{"git push --force", []string{"git push origin x --force"}, []string{"git push --force-with-lease"}},
		{"git push --force*", []string{"git push --force-with-lease"}, []string{"git push"}},
		{"rm -rf", []string{"rm -fr x", "rm -r -f x", "rm x -vrf"}, []string{"rm -r x", "rm -- -r -f"}},
		{"git commit -n", []string{"git commit -anm x"}, []string{"git commit -m '-n is bad'", "git commit --no-edit"}},
		{"go test -race", []string{"go test ./... -race"}, []string{"go test -cover -a"}},
		{"git push * main", []string{"git push -u origin main"}, []string{"git push origin maintenance"}},
		{"kubectl delete -n prod*", []string{"kubectl -n prod-eu delete pod"}, []string{"kubectl delete -n dev prod"}},
		{"sudo", []string{"env A=1 sudo ls"}, []string{"ls sudo"}},
		{"sudo rm", []string{"sudo rm x"}, []string{"rm x"}},
		{"./deploy.sh", []string{"bash scripts/deploy.sh"}, []string{"cat deploy.sh"}},
		{"HUSKY=0 git", []string{"HUSKY=0 git commit"}, []string{"git commit"}},
		{"python*", []string{"python3.13 x"}, []string{"uv run python"}},
	} {
		pattern, err := ParsePattern(c.pattern)
		if err != nil {
			t.Fatal(err)
		}
		for _, source := range slices.Concat(c.hits, c.miss) {
			got := slices.ContainsFunc(mustParse(t, "Bash", source).Commands, pattern.Match)
			if got != slices.Contains(c.hits, source) {
				t.Errorf("%q on %q: %v", c.pattern, source, got)
			}
		}
	}
	for _, bad := range []string{"", "a | b", "a 'b", "a > b"} {
		if _, err := ParsePattern(bad); err == nil {
			t.Errorf("%q was accepted as a pattern", bad)
		}
	}
}

func TestLimits(t *testing.T) {
	for _, unit := range []string{"( ", "$(", "a && ", "{ ", "a;", "sudo ", "eval ", "${a:-", "if "} {
		_, err := Parse(strings.Repeat(unit, 100_000)+"a", "")
		if !errors.Is(err, ErrTooDeep) && !errors.Is(err, ErrTooLarge) {
			t.Errorf("%q repeated: %v", unit, err)
		}
	}
}

func TestQuotedTextIsNeverACommand(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching("[a-z ;&|$()`'\"\\\\\n<>#]*").Draw(t, "text")
		script, err := Parse(Call{Path: "echo", Args: []string{" " + text}}.String(), "")
		if err != nil || len(script.Commands) != 1 || script.Commands[0].Args[0] != " "+text {
			t.Fatalf("got %+v, %v", script, err)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add("cd a && X=1 b -c 'd' | tee e; f() { g; }; f <<E\n$(h)\nE")
	f.Fuzz(func(t *testing.T, source string) {
		pattern, _ := ParsePattern(source)
		for _, tool := range []string{"Bash", "PowerShell"} {
			script, _ := ParseTool(tool, source, "/repo")
			script.Writes()
			for _, c := range script.Commands {
				pattern.Match(c)
				for _, i := range slices.Concat(c.Filters, c.Needs, c.Unless, c.Status, script.Decisive) {
					if i >= len(script.Commands) {
						t.Fatalf("link %d points outside the script", i)
					}
				}
			}
		}
	})
}
