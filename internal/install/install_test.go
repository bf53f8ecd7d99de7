package install

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"wireback/internal/installed"
	"wireback/internal/safefile"
	"wireback/internal/sibling"
	"wireback/internal/testkit"
	"wireback/internal/workspace"
)

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	testkit.Must(t, err)
	return string(content)
}

func newBin(t *testing.T) string {
	bin := t.TempDir()
	for _, program := range append(installed.Programs(), "wireback") {
		testkit.Must(t, safefile.Write(sibling.Executable(bin, program), nil))
	}
	return bin
}

func newInstaller(t *testing.T) (in Installer, settings string) {
	user := t.TempDir()
	env := workspace.Env{User: user, Claude: filepath.Join(user, ".claude"), Home: filepath.Join(user, ".claude", "wireback")}
	return Installer{Env: env, Bin: newBin(t)}, installed.UserSettings(env)
}

func TestInstallTwiceThenUninstall(t *testing.T) {
	for _, original := range []string{
		busySettings,
		byteOrderMark + strings.ReplaceAll(busySettings, "\n", "\r\n"),
		"", "{}", "{\n}\n", `{"hooks": {}}`, "{\n  \"hooks\": {\n    \"Stop\": [ ]\n  }\n}",
	} {
		in, settings := newInstaller(t)
		testkit.Must(t, safefile.Write(settings, []byte(original)))
		first, err := in.Install(settings)
		testkit.Must(t, err)
		once := read(t, settings)
		if !first.Changed || read(t, first.Backup) != original {
			t.Errorf("%q: %+v", original, first)
		}
		second, err := in.Install(settings)
		testkit.Must(t, err)
		if second.Changed || read(t, settings) != once || strings.Count(once, "--hook") != 2 {
			t.Errorf("%q: the second install gave:\n%s", original, read(t, settings))
		}
		_, err = in.Uninstall(settings)
		testkit.Must(t, err)
		if got := read(t, settings); got != original {
			t.Errorf("got %q, want %q", got, original)
		}
	}
}

func TestUninstallKeepsLaterEdits(t *testing.T) {
	in, settings := newInstaller(t)
	_, err := in.Install(settings)
	testkit.Must(t, err)
	testkit.Must(t, safefile.Write(settings, []byte(strings.Replace(read(t, settings), "{", "{\n  \"model\": \"opus\",", 1))))
	_, err = in.Uninstall(settings)
	testkit.Must(t, err)
	if got, want := read(t, settings), "{\n  \"model\": \"opus\"\n}\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestInstallReplacesHooksOfAFolderThatIsGone(t *testing.T) {
	in, settings := newInstaller(t)
	_, err := in.Install(settings)
	testkit.Must(t, err)
	old := in.Bin
	testkit.Must(t, os.RemoveAll(old))
	in.Bin = newBin(t)
	_, err = in.Install(settings)
	testkit.Must(t, err)
	if got := read(t, settings); strings.Contains(got, filepath.ToSlash(old)+"/") || strings.Count(got, "radar-hook") != 2 {
		t.Errorf("got:\n%s", got)
	}
	_, err = in.Uninstall(settings)
	testkit.Must(t, err)
	if safefile.Exists(settings) {
		t.Error("the file that install made is still there")
	}
}

func TestARepositoryCannotPassItsProgramOffAsOurs(t *testing.T) {
	in, _ := newInstaller(t)
	project := in.Env.Open(t.TempDir())
	testkit.Must(t, safefile.Write(installed.ProjectSettings(project), []byte(mustAdd(t, "{}", newBin(t)))))
	setup, err := in.Inspect(project)
	testkit.Must(t, err)
	if entries := setup.Files[0].Entries; len(entries) == 0 || slices.ContainsFunc(entries, func(e Entry) bool { return e.Ours }) {
		t.Errorf("got %+v", entries)
	}
}

func TestPurgeLeavesWhatIsNotOurs(t *testing.T) {
	in, settings := newInstaller(t)
	in.Env.Home = in.Env.Claude
	theirs := []string{"backups/.claude.json.backup", "config.toml.bak", "jobs/1/state.json", "projects/-app/session.jsonl"}
	for _, name := range theirs {
		testkit.Must(t, safefile.Write(filepath.Join(in.Env.Home, name), nil))
	}
	project := in.Env.Open(t.TempDir())
	testkit.Must(t, project.Prepare())
	_, err := in.Install(settings)
	testkit.Must(t, err)

	left, err := in.Purge()
	testkit.Must(t, err)
	if !slices.Equal(left, []string{"backups", "config.toml.bak", "jobs", "projects", "settings.json"}) || safefile.Exists(project.Store) {
		t.Errorf("left %q; store kept: %t", left, safefile.Exists(project.Store))
	}
	for _, name := range theirs {
		if !safefile.Exists(filepath.Join(in.Env.Home, name)) {
			t.Errorf("%s was deleted", name)
		}
	}
}
