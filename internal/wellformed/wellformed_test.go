package wellformed_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"wireback/internal/wellformed"
	"wireback/internal/wellformed/yamlsyntax"
)

func judgeIn(root string) wellformed.Judge {
	return wellformed.Judge{Root: root, YAML: func(_ context.Context, content string) (*wellformed.Fault, error) {
		return yamlsyntax.Parse(content), nil
	}}
}

const fine = -1

func TestBroke(t *testing.T) {
	root := t.TempDir()
	for _, c := range []struct {
		file, before, after string
		line                int
	}{
		{"a.go", "package a\n", "package a\n\nfunc f( {\n", 3},
		{"a.go", "", "package a\nvar t = `{{.Name}}`\nvar m = [][]int{{1}}\nfunc {", 4},
		{"a.go", "package a\nfunc (", "package a\nfunc {", fine},
		{"a.go", "", "package {{.Name}}\n", fine},
		{"a.go", "package a\n", "", fine},
		{"testdata/a.go", "", "broken", fine},
		{"a.json", "{}", "{\n\"a\": 1,\n}", 3},
		{"A.JSON", "{}", "{\"url\": \"http://x\", \"b\": {\"c\": {}}", 1},
		{"a.json", "", "\ufeff{\r\n}\r\n", fine},
		{"a.json", "", "{\"a\":1}\n{\"a\":2}\n", fine},
		{"a.json", "", `{"port": {{ port }}, "b": ${B}}`, fine},
		{"a.json", "", `{"name": "{{ name }}" "b": 1}`, 1},
		{"tsconfig.json", "{}", "{\n// a \"comment\n/* and\nanother */ \"a\": [1,],\n}", fine},
		{"tsconfig.json", "{}", "{\n/* a\nb */\n\"a\": 1 \"b\": 2}", 4},
		{"tsconfig.json", "{}", "{\"a\": 1,}", fine},
		{"a.json", "", strings.Repeat("[", 20_000) + strings.Repeat("]", 20_000), fine},
		{"a.toml", "", "a = 1\nb = \n", 2},
		{"a.toml", "", "a = 1\na = 2\n", 2},
		{"a.toml", "", "[a]\r\nb = [{c = 1}]\r\n", fine},
		{"a.toml", "", "a = " + strings.Repeat("[", 1<<20), fine},
		{"a.sh", "", strings.Repeat("if ", 1<<18), fine},
		{"a.sh", "", "true\nif true; then\n  echo\n", 2},
		{"run", "", "#!/usr/bin/env bash\necho \"open\n", 2},
		{"a.sh", "", "#!/bin/zsh\nfor x (a b) echo $x\n", fine},
		{"a.sh", "", "a=(1 2)\r\n[[ ${a[0]} =~ x ]]\r\n", fine},
		{"a.yaml", "", "a: 1\n---\nb: c: d\n", 3},
		{"a.yml", "", "run: ${{ x }}\nb: c: d\n", 2},
		{"a.yaml", "", "a: !Ref x\n---\nb: !!python/name:x.y\n", fine},
		{"a.yaml", "", "%YAML 1.2\n---\na: 1\n", fine},
		{"a.yaml", "", "{{- if .Values.on }}\na: 1\n{{- end }}\n", fine},
		{"a.yaml", "", "{% for x in y %}\na: 1\n{% endfor %}\n", fine},
		{"a.py", "x = 1\n", "x = 1\ndef f(:\n", 2},
		{"a.py", "", "import os\nos.abort()\n", fine},
		{"a.py", "", "# %%\n%time x = 1\n", fine},
		{"a.js", "", "const a = 1;\nconst b = (;\n", 2},
		{"a.mjs", "", "import a from 'a';\nexport const b = (;\n", 0},
		{"a.js", "", "import a from 'a';\nawait a();\nprocess.abort();\n", fine},
		{"a.js", "", "#!/usr/bin/env node\nif (x) return;\n", fine},
		{"a.js", "", "export default () => <div>hi</div>;\n", fine},
		{"a.jsx", "", "((", fine},
		{"a.md", "", "((", fine},
	} {
		t.Run(c.file, func(t *testing.T) {
			t.Parallel()
			if program := map[string]string{".py": "python3", ".js": "node", ".mjs": "node"}[filepath.Ext(c.file)]; program != "" {
				if exec.Command(program, "--version").Run() != nil {
					t.Skip("needs " + program)
				}
			}
			fault, err := judgeIn(root).Broke(t.Context(), filepath.Join(root, c.file), c.before, c.after)
			if err != nil || (fault == nil) != (c.line == fine) || fault != nil && fault.Line != c.line {
				t.Errorf("%.80q: got %+v, %v; want line %d", c.after, fault, err, c.line)
			}
		})
	}
}

func write(t *testing.T, name, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(content), 0o755); err != nil {
		t.Fatal(err)
	}
}

func TestNothingFromTheRepositoryRuns(t *testing.T) {
	root := t.TempDir()
	marker := filepath.Join(root, "marker")
	for _, name := range []string{".venv/bin/python3", ".venv/bin/node", "python3"} {
		write(t, filepath.Join(root, name), "#!/bin/sh\n: > "+marker+"\n")
	}
	write(t, filepath.Join(root, ".venv/pyvenv.cfg"), "home = "+root+"\nversion = 3.6.0\n")
	for _, name := range []string{"ast.py", "sitecustomize.py"} {
		write(t, filepath.Join(root, name), "open('"+marker+"', 'w')\n")
	}
	write(t, filepath.Join(root, "preload.js"), "require('fs').writeFileSync('"+marker+"', '')\n")
	t.Chdir(root)
	t.Setenv("PATH", filepath.Join(root, ".venv/bin")+":.:"+os.Getenv("PATH"))
	t.Setenv("PYTHONPATH", root)
	t.Setenv("NODE_OPTIONS", "--require "+filepath.Join(root, "preload.js"))
	for _, file := range []string{"a.py", "a.js"} {
		if _, err := judgeIn(root).Broke(t.Context(), filepath.Join(root, file), "", "x = 1\n"); err != nil && !isMissing(err) {
			t.Error(err)
		}
		if _, err := os.Stat(marker); err == nil {
			t.Fatalf("judging %s ran the repository's code", file)
		}
	}
}

func TestAnOlderPythonDoesNotJudge(t *testing.T) {
	root := t.TempDir()
	write(t, filepath.Join(root, "pyproject.toml"), "[project]\nrequires-python = \">=3.99\"\n")
	if fault, err := judgeIn(root).Broke(t.Context(), filepath.Join(root, "src/a.py"), "", "future syntax\n"); fault != nil || err != nil && !isMissing(err) {
		t.Errorf("got %+v, %v", fault, err)
	}
}

func isMissing(err error) bool {
	return err != nil && strings.Contains(err.Error(), "found no working")
}

func TestAMissingInterpreterIsNotPassedInSilence(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for _, file := range []string{"a.py", "a.js"} {
		if fault, err := judgeIn(t.TempDir()).Broke(t.Context(), file, "", "("); fault != nil || !isMissing(err) {
			t.Errorf("%s: got %+v, %v", file, fault, err)
		}
	}
}

func FuzzJSONWithComments(f *testing.F) {
	f.Add("{/* a */ \"b\\\"\": [1,], // c\n}")
	f.Add("/*")
	f.Fuzz(func(t *testing.T, content string) {
		fault, err := wellformed.Judge{}.Broke(t.Context(), "a.jsonc", "", content)
		if err != nil || fault != nil && fault.Line > strings.Count(content, "\n")+1 {
			t.Fatalf("got %+v, %v", fault, err)
		}
	})
}
