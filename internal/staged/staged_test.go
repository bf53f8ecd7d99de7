package staged

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"wireback/internal/shell"
)

func run(t *testing.T, dir, script string) {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var data []byte
			data, err = os.ReadFile(name)
			files[name] = string(data)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestAdded(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(t.TempDir(), "config")) // HOME alone would not protect a config named there.
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	top := filepath.Join(t.TempDir(), "a:b c")
	run(t, "", `git config --global user.name dev; git config --global user.email dev@example.com
		git config --global diff.mnemonicPrefix true; git config --global color.ui always
		mkdir '`+top+`'; cd '`+top+`'
		git init -q d; cd d; mkdir sub
		echo old > tracked; echo old > sub/deep; echo ignored > .gitignore; seq 20 > long
		git add .; git commit -qm first
		printf '#!/bin/sh\ntouch hook-ran\n' > .git/hooks/post-index-change; chmod +x .git/hooks/*
		git -c core.hooksPath=/dev/null mv long moved
		echo S > staged; git -c core.hooksPath=/dev/null add staged
		printf 'T\r\n' >> tracked; echo '++ D' >> sub/deep; echo E > é.txt; echo I > ignored; echo H > .hidden; echo Q > 'sub/a "b" c'
		cd ..; mkdir new; echo N > new/file
		git init -q m; cd m; echo 1 > f; git add .; git commit -qm 1; git checkout -qb side; echo theirs > g; git add .; git commit -qm 2
		git checkout -q -; git merge -q --no-ff --no-commit side; echo mine >> g`)
	const everything = `.hidden:1:H staged:1:S sub/a "b" c:1:Q sub/deep:2:++ D tracked:2:T é.txt:1:E`
	before := contents(t, top)
	for command, want := range map[string]string{
		"git commit -m x":                                       "staged:1:S",
		"git commit -m -a":                                      "staged:1:S",
		"git commit -mall --author tracked":                     "staged:1:S",
		"git --git-dir=../m/.git commit":                        "",
		"git commit --dry-run -a":                               "",
		"git commit -m x; git add .":                            "staged:1:S",
		"git commit -am x":                                      "staged:1:S sub/deep:2:++ D tracked:2:T",
		"git add . && git commit":                               everything,
		"cd sub; git add -A; git commit":                        everything,
		"cd ..; git -C d add é.txt && git -C d commit":          "staged:1:S é.txt:1:E",
		"git commit -m x tracked":                               "tracked:2:T",
		"git commit -im x -- tracked":                           "staged:1:S tracked:2:T",
		"git add * && git commit":                               strings.TrimPrefix(everything, ".hidden:1:H "),
		"git add -f ignored missing; git commit":                "ignored:1:I staged:1:S",
		"git add -u $UNKNOWN; git commit":                       "staged:1:S sub/deep:2:++ D tracked:2:T",
		"git add -f $(ls); git commit":                          everything,
		"ls | xargs git add; git commit":                        everything,
		"git add sub/{deep,x}; git commit":                      `staged:1:S sub/a "b" c:1:Q sub/deep:2:++ D`,
		"git reset $UNKNOWN; git commit":                        "staged:1:S",
		"cd $(mktemp -d) && git init && git commit":             "",
		"git rm --cached staged && git commit":                  "",
		"git reset HEAD staged && git commit":                   "",
		"git restore --staged staged && git commit":             "",
		"git -C ../m add -A && git commit":                      "staged:1:S",
		"echo W > x/made && git add x && git commit":            "staged:1:S x/made:0:W",
		"echo W > made; echo W > ignored; git commit":           "staged:1:S",
		"cd ../new && git init && git add . && git commit":      "file:1:N",
		"cd ../new && git add . && git commit":                  "",
		"cd ../m && git commit -am merge":                       "g:2:mine",
		"cat <<EOF > guide\ngit add . && git commit\nEOF":       "",
		"git commit -m one; git add tracked; git commit -m two": "staged:1:S tracked:2:T",
	} {
		script, err := shell.Parse(command, filepath.Join(top, "d"))
		if err != nil {
			t.Fatal(err)
		}
		hunks, err := Added(t.Context(), script)
		var got []string
		for _, h := range hunks {
			got = append(got, fmt.Sprintf("%s:%d:%s", h.File, h.Line, strings.TrimSuffix(h.Text, "\n")))
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s\n got %q, %v\nwant %q", command, got, err, want)
		}
	}
	if !maps.Equal(before, contents(t, top)) {
		t.Error("a rehearsal changed the repository")
	}
}

func FuzzParsePatch(f *testing.F) {
	f.Add("diff --git a a\n--- a\n+++ \"\\303\"\n@@ -1 +2,2 @@\n+x\n+++ y\n\\ No newline at end of file\n")
	f.Fuzz(func(t *testing.T, patch string) {
		hunks := parsePatch(patch)
		for _, hunk := range hunks {
			if !strings.HasSuffix(hunk.Text, "\n") {
				t.Fatalf("hunk %q does not end a line", hunk.Text)
			}
		}
		parseCommit(strings.Fields(patch))
	})
}

func TestACommitInAnUnknownFolderIsNotPassedInSilence(t *testing.T) {
	script, err := shell.Parse(`cd "$THERE" && git commit -am x`, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Added(t.Context(), script); err == nil {
		t.Error("no error")
	}
}
