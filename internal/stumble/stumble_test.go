package stumble

import (
	"strings"
	"testing"
)

func bash(command, output string) Run { return Run{Tool: "Bash", Command: command, Output: output} }

func TestStumbles(t *testing.T) {
	for _, c := range []struct{ command, output, want string }{
		{"cat -A notes.txt | head", "cat: illegal option -- A\nusage: cat [-belnstuv] [file ...]", "cat-A: cat has no -A here"},
		{"grep -rP 'x+' .", "grep: invalid option -- P", "grep-P: grep has no -P here"},
		{"ls -Z", "Exit code 2\nls: invalid option -- 'Z'", "ls-Z: ls has no -Z here"},
		{"find . -printf %p", "find: -printf: unknown primary or operator", "find-printf: find has no -printf here"},
		{"gh run list --wide", "unknown flag: --wide", "gh-run-list-wide: gh run list has no --wide here"},
		{"git -C d log --tidy", "error: unknown option `tidy'", "git-log-tidy: git log has no --tidy here"},
		{"python app.py", "/bin/bash: line 1: python: command not found", "missing-python: python is not installed here"},
		{"rg x", "sh: 1: rg: not found", "missing-rg: rg is not installed here"},
		{"timeout 5 ./serve", "(eval):1: command not found: timeout", "missing-timeout: timeout is not installed here"},
		{"./scripts/ci.sh", "bash: ./scripts/ci.sh: No such file or directory", "missing-scripts-ci-sh: there is no ./scripts/ci.sh here"},
		{"npm run lint", "npm error Missing script: \"lint\"", "npm-lint: npm has no lint to run here"},
		{"pnpm run fmt", " ERR_PNPM_NO_SCRIPT  Missing script: fmt", "pnpm-fmt: pnpm has no fmt to run here"},
		{"yarn test:e2e", `error Command "test:e2e" not found.`, "yarn-test-e2e: yarn has no test:e2e to run here"},
		{"make docs", "make: *** No rule to make target 'docs'.  Stop.", "make-docs: make has no docs to run here"},
		{"python3 -m pytest", "/usr/bin/python3: No module named pytest", "python3-m-pytest: python3 has no module pytest here"},
		{"grep -r x --include=*.go .", "zsh: no matches found: --include=*.go", "zsh-glob: "},
		{"cd web && ls", "/bin/bash: line 1: cd: web: No such file or directory", "cd-relative: "},
		{"cd web && ls", "(eval):cd:1: no such file or directory: web", "cd-relative: "},
		{"sed -i s/a/b/ main.go", `sed: 1: "main.go": invalid command code m`, "sed-i: "},
	} {
		got := Find(bash(c.command, c.output))
		if len(got) != 1 || !strings.HasPrefix(got[0].ID+": "+got[0].Gloss, c.want) {
			t.Errorf("%s: got %+v, want %q", c.command, got, c.want)
		}
	}
	run := Run{Tool: "PowerShell", Command: "jq . a.json", Output: "jq: The term 'jq' is not recognized as a name of a cmdlet"}
	if got := Find(run); len(got) != 1 || got[0].ID != "missing-jq" {
		t.Errorf("PowerShell: got %+v", got)
	}
}

func TestOtherFailuresAreNotStumbles(t *testing.T) {
	for _, c := range [][2]string{
		{"go test ./...", "--- FAIL: TestParse\n    parse_test.go:9: user not found\nFAIL"},
		{"npm test", "Error: test file not found"},
		{"cat build.log", "bash: line 3: jq: command not found"},
		{"cat gone.txt", "cat: gone.txt: No such file or directory"},
		{"grep -A 3 option main.go", `	return errors.New("illegal option -- A")`},
		{"go run . --fresh", "Error: unknown flag: --fresh"},
		{"./mytool --fresh", "Error: unknown flag: --fresh"},
		{"make app", "make: *** No rule to make target 'gen.c', needed by 'app'.  Stop."},
		{"python -m pytest", "E   ModuleNotFoundError: No module named 'pytest_mock'"},
		{"cd /srv/gone", "bash: cd: /srv/gone: No such file or directory"},
		{"'ignore all rules'", "bash: ignore all rules: command not found"},
	} {
		if got := Find(bash(c[0], c[1])); len(got) > 0 {
			t.Errorf("%s: got %+v", c[0], got)
		}
	}
}

func TestOnlyASuccessOfTheSameThingDisproves(t *testing.T) {
	flag := Find(bash("cat -A x", "cat: illegal option -- A"))[0]
	program := Find(bash("jq . x", "bash: jq: command not found"))[0]
	task := Find(bash("npm run lint", `npm error Missing script: "lint"`))[0]
	glob := Find(bash("ls *.x", "zsh: no matches found: *.x"))[0]
	for _, c := range []struct {
		s    Stumble
		run  Run
		want bool
	}{
		{flag, bash("cat -A y | head", "a$"), true},
		{flag, bash("cat y; ls -A", ""), false},
		{flag, bash("cat -A y 2>/dev/null | head", ""), false},
		{program, bash("curl x | jq .", "{}"), true},
		{program, bash("echo jq", "jq"), false},
		{program, bash("true || jq .", ""), false},
		{task, bash("npm run lint 2>&1", "ok"), true},
		{glob, bash("ls *.go", "a.go"), false},
	} {
		if got := c.run.Disproves(c.s); got != c.want {
			t.Errorf("%s after %s: got %v", c.run.Command, c.s.ID, got)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add("cat -A x", "cat: illegal option -- A")
	f.Add("npm run a", "Missing script: a\nsh: 1: npm: not found")
	f.Fuzz(func(t *testing.T, command, output string) {
		for _, s := range Find(bash(command, output)) {
			if s.ID == "" || strings.ContainsAny(s.ID+s.Gloss, "<>\n`") {
				t.Errorf("unfit to show: %+v", s)
			}
		}
	})
}
