package workspace_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"wireback/internal/safefile"
	"wireback/internal/testkit"
	"wireback/internal/workspace"
)

func git(s *testkit.Sandbox, t *testing.T, args ...string) {
	t.Helper()
	command := exec.Command("git", args...)
	command.Dir, command.Env = s.Dir, s.Env
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, output)
	}
}

func TestOneStorePerRepository(t *testing.T) {
	s := testkit.NewSandbox(t)
	linked, alias := filepath.Join(s.Home, "feature"), filepath.Join(s.Home, "alias")
	git(s, t, "init", "-q")
	git(s, t, "commit", "-q", "--allow-empty", "-m", "start")
	git(s, t, "worktree", "add", "-q", linked)
	testkit.Must(t, os.Symlink(s.Dir, alias))
	main := s.Project()
	for dir, worktree := range map[string]string{
		filepath.Join(s.Dir, "packages", "api"): s.Dir, filepath.Join(linked, "web"): linked, alias: s.Dir,
	} {
		if got := main.Open(dir); got.Store != main.Store || got.Root != s.Dir || got.Worktree != worktree {
			t.Errorf("%s: %+v", dir, got)
		}
	}
	if main.Open("/a/api").Store == main.Open("/b/api").Store {
		t.Error("two folders of one name share a store")
	}
	if got := main.OpenSession(s.Dir, linked); got.Worktree != linked {
		t.Errorf("entering a worktree gave %+v", got)
	}
	if got := main.OpenSession(s.Dir, s.Home); got.Worktree != s.Dir || got.Store != main.Store {
		t.Errorf("leaving the repository gave %+v", got)
	}
	if rel, inside := main.Rel(filepath.Join(alias, "new", "a.go")); rel != "new/a.go" || !inside {
		t.Errorf("Rel = %q, %v", rel, inside)
	}
}

func TestTrustCoversExactContent(t *testing.T) {
	s := testkit.NewSandbox(t)
	s.Write(".claude/wireback.toml", "[paths]\nepisodic = 'hits'\n")
	s.Write(".claude/settings.json", `{"autoMemoryDirectory": "~/notes"}`)
	project := s.Project()
	if !strings.HasPrefix(project.Episodic(), project.Store) || !strings.HasPrefix(project.Memory()[0], project.Transcripts()) {
		t.Errorf("before trust: %s, %s", project.Episodic(), project.Memory())
	}
	requests, err := project.Requests()
	testkit.Must(t, err)
	for _, request := range requests {
		testkit.Must(t, project.Trust(request))
	}
	if project.Episodic() != filepath.Join(s.Dir, "hits") || project.Memory()[0] != filepath.Join(s.Home, "notes") {
		t.Errorf("after trust: %s, %s", project.Episodic(), project.Memory())
	}
	s.Write(".claude/wireback.toml", "[paths]\nepisodic = 'other'\n")
	if changed := s.Project(); !strings.HasPrefix(changed.Episodic(), changed.Store) || len(changed.Config().Held) != 1 {
		t.Errorf("after a change: %s", changed.Episodic())
	}
}

func TestMisnamedConfigIsReported(t *testing.T) {
	for name, stray := range map[string]bool{
		".claude/wireback.yaml": true, ".claude/wirebak.toml": true, "wireback.toml": true, "../.claude/wireback/wireback.toml": true,
		".claude/wireback/config.toml": true, ".wireback/config.toml": true, "../.claude/wireback.toml": true,
		".claude/settings.json": false, ".claude/wireback.toml.bak": false, ".claude/config.toml": false,
	} {
		s := testkit.NewSandbox(t)
		s.Write(name, "")
		if err := s.Project().Config().Err(); (err != nil) != stray {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAHomeOfALaterFormatIsRefused(t *testing.T) {
	s := testkit.NewSandbox(t)
	s.Write(filepath.Join(s.Project().Home, "format"), "2\n")
	if err := s.Project().Prepare(); !errors.Is(err, workspace.ErrNewerFormat) {
		t.Errorf("got %v", err)
	}
}

func TestSlug(t *testing.T) {
	if got := workspace.Slug("/home/dev/My_proj.v2 é"); got != "-home-dev-My-proj-v2--" {
		t.Errorf("got %s", got)
	}
}

func TestTheHomesConfigIsNoStrayInTheUsersFolder(t *testing.T) {
	s := testkit.NewSandbox(t)
	s.Write(s.Project().HomeConfig(), "")
	testkit.Must(t, s.Project().Open(s.Home).Config().Err())
}

func TestSweepTakesWhatAKillLeftAndNothingElse(t *testing.T) {
	s := testkit.NewSandbox(t)
	t.Setenv("TMPDIR", s.Home)
	project, now := s.Project(), time.Now()
	const temp = ".wireback-1.tmp"
	stays := map[string]bool{
		filepath.Join(project.Home, temp):                  false,
		filepath.Join(project.Episodic(), temp):            false,
		filepath.Join(project.Memory()[0], temp):           false,
		project.Path("any", "depth", temp):                 false,
		filepath.Join(s.Home, workspace.TempPrefix+"1"):    false,
		filepath.Join(project.Episodic(), "2020-01-01.md"): true,
		filepath.Join(project.Scratch(), "told"):           true,
		filepath.Join(s.Home, "wireback-notes"):            true,
	}
	for path := range stays {
		testkit.Must(t, os.Chtimes(s.Write(path, ""), now, now.AddDate(0, 0, -2)))
	}
	stays[s.Write(filepath.Join(project.Episodic(), ".wireback-in-use.tmp"), "")] = true
	testkit.Must(t, project.Sweep(now))
	for path, want := range stays {
		if safefile.Exists(path) != want {
			t.Errorf("%s: exists should be %v", path, want)
		}
	}
}
