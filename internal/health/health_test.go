package health

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"wireback/internal/hook"
	"wireback/internal/install"
	"wireback/internal/installed"
	"wireback/internal/journal"
	"wireback/internal/safefile"
	"wireback/internal/sibling"
	"wireback/internal/workspace"
)

type fixture struct {
	testing.TB
	project *workspace.Project
	bin     string
}

func (f fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func newInstall(tb testing.TB) fixture {
	env := workspace.Env{Claude: tb.TempDir(), Home: tb.TempDir()}
	f := fixture{tb, env.Open(tb.TempDir()), tb.TempDir()}
	for _, program := range installed.Programs() {
		f.must(safefile.Write(sibling.Executable(f.bin, program), nil))
	}
	_, err := install.Installer{Env: env, Bin: f.bin}.Install(installed.UserSettings(env))
	f.must(err)
	return f
}

// run journals a run some minutes from now, and dates the file to match.
func (f fixture) run(minutes int, part, event, session string) {
	at := time.Now().Add(time.Duration(minutes) * time.Minute)
	f.must(journal.Journal(f.project.Journal()).Add(journal.Record{Time: at, Part: part, Event: event, Session: session}))
	f.must(os.Chtimes(filepath.Join(f.project.Journal(), at.Format(time.DateOnly)+"-"+part+".jsonl"), at, at))
}

func (f fixture) want(line string) {
	f.Helper()
	if got := Line(f.project, time.Now().Add(time.Hour)); got != line {
		f.Errorf("got %q, want %q", got, line)
	}
}

func TestMissingProgram(t *testing.T) {
	f := newInstall(t)
	f.want("")
	f.must(os.Remove(sibling.Executable(f.bin, installed.StopReview)))
	f.want("stop-review is missing on disk. Run `wireback doctor`.")
}

func TestRemovedFromTheSettings(t *testing.T) {
	f := newInstall(t)
	settings := installed.UserSettings(f.project.Env)
	kept := fmt.Sprintf(`["%[1]s/radar-hook.exe", "%[1]s/stop-review"]`, filepath.ToSlash(f.bin))
	f.must(safefile.Write(settings, []byte(kept)))
	f.want("reinforce is no longer registered. Run `wireback doctor`.")
	f.must(safefile.Write(settings, []byte("{}"))) // As after a move to the plugin.
	f.want("")
}

func TestSilence(t *testing.T) {
	f := newInstall(t)
	for minute := 1; minute <= provingPrompts; minute++ {
		f.run(minute, installed.RadarHook, hook.UserPromptSubmit, "first")
	}
	f.run(10, installed.RadarHook, hook.SessionStart, "second")
	f.want("") // One session may just have been interrupted a lot.
	f.run(11, installed.RadarHook, hook.UserPromptSubmit, "second")
	f.run(12, installed.Reinforce, hook.Stop, "second")
	f.want("stop-review has been silent for 6 prompts. Run `wireback doctor`.")
	f.run(13, installed.StopReview, hook.Stop, "second")
	f.want("")
}

func TestClockThatWentBack(t *testing.T) {
	f := newInstall(t)
	f.run(90, installed.StopReview, hook.Stop, "drift")
	f.want("")
	f.run(3*24*60, installed.StopReview, hook.Stop, "jump")
	f.run(0, installed.StopReview, hook.Stop, "after")
	if got := Line(f.project, time.Now()); !strings.HasPrefix(got, "the clock has gone back since ") {
		t.Errorf("got %q", got)
	}
}

func BenchmarkHealthyLine(b *testing.B) {
	f := newInstall(b)
	for day := range journal.KeepDays {
		for _, program := range installed.Programs() {
			f.run(-day*24*60, program, hook.Stop, "session")
		}
	}
	for b.Loop() {
		f.want("")
	}
}
