package memory

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"wireback/internal/safefile"
	"wireback/internal/testkit"
	"wireback/internal/workspace"
)

const sample = "---\nname: pins\ndescription: Pin versions\nmetadata:\n  type: feedback\n  originSessionId: origin\n---\n\nBody.\n"

// newStore returns a store whose first folder has one lesson.
func newStore(t testing.TB, src string) (*Store, string) {
	home := t.TempDir()
	s := Open(workspace.Env{User: home, Claude: filepath.Join(home, "claude"), Home: filepath.Join(home, "wireback")}.Open(t.TempDir()))
	path := filepath.Join(s.Dirs[0], "feedback_pins.md")
	testkit.Must(t, safefile.Write(path, []byte(src)))
	return s, path
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	testkit.Must(t, err)
	return string(data)
}

func observations(t *testing.T, path string) int {
	t.Helper()
	l, err := Parse(path, read(t, path))
	testkit.Must(t, err)
	return l.Observations
}

func TestAStoreThatStaysOpenSeesWhatOthersLog(t *testing.T) {
	s, path := newStore(t, sample)
	other := *s
	other.logs = map[string]*logReader{}
	for _, step := range []struct {
		store   *Store
		session string
		want    error
	}{{s, "a", nil}, {&other, "b", nil}, {s, "b", ErrCounted}, {&other, "a", ErrCounted}, {s, "c", nil}} {
		if _, err := step.store.Reinforce(path, Observation{Session: step.session}); !errors.Is(err, step.want) {
			t.Errorf("session %s: got %v, want %v", step.session, err, step.want)
		}
	}
	if got := observations(t, path); got != 4 {
		t.Errorf("got %d observations", got)
	}
}

func TestTheLastRecordIsFoundHoweverLong(t *testing.T) {
	long := `{"id":"` + strings.Repeat("x", 50_000) + `"}`
	for log, want := range map[string]string{"": "", "{\"id": "", long + "\n": long, "{}\n" + long + "\n{\"id": long, long + "\n{}\n": "{}"} {
		s, _ := newStore(t, sample)
		testkit.Must(t, safefile.Write(s.Log, []byte(log)))
		if got, err := s.lastLine(); err != nil || string(got) != want {
			t.Errorf("of %.20q got %.20q, %v", log, got, err)
		}
	}
}

func TestGraduatesOnTheThirdRecurrence(t *testing.T) {
	for _, dryRun := range []bool{false, true} {
		s, path := newStore(t, sample)
		s.DryRun = dryRun
		for i, confidence := range []float64{0.6, 0.7, 0.8, 0.9, 0.95, 0.95} {
			c, err := s.Reinforce(path, Observation{})
			testkit.Must(t, err)
			if c.After.Observations != i+2 || c.After.Confidence != confidence || c.Graduated != (i == 2) || c.After.Graduated() != (i >= 2) {
				t.Errorf("recurrence %d: %+v", i+1, c)
			}
		}
		if untouched := read(t, path) == sample && !safefile.Exists(filepath.Dir(s.Log)); untouched != dryRun {
			t.Errorf("dry run %v, yet untouched %v", dryRun, untouched)
		}
	}
}

func TestANoteNeverGraduates(t *testing.T) {
	s, path := newStore(t, "---\ntype: project\nobservations: 9\nconfidence: 1\n---\nA fact.")
	c, err := s.Reinforce(path, Observation{})
	if err != nil || c.After.Graduated() || c.After.Confidence != 1 {
		t.Errorf("%+v, %v", c.After, err)
	}
}

func TestOncePerSession(t *testing.T) {
	s, path := newStore(t, sample)
	for _, step := range []struct {
		Observation
		want error
	}{
		{Observation{Session: "origin"}, ErrOwnSession},
		{Observation{Session: "a", Event: "1"}, nil},
		{Observation{Session: "a", Event: "2"}, ErrCounted},
		{Observation{Session: "fork", Event: "1"}, ErrCounted},
		{Observation{Session: "fork", Event: "2"}, ErrCounted},
		{Observation{Session: "b", Event: "3"}, nil},
	} {
		if _, err := s.Reinforce(path, step.Observation); !errors.Is(err, step.want) {
			t.Errorf("%+v: %v", step.Observation, err)
		}
	}
	_, err := s.Undo(Lesson{}, nil)
	testkit.Must(t, err)
	if _, err := s.Reinforce(path, Observation{Session: "b"}); !Declined(err) || observations(t, path) != 2 {
		t.Errorf("an undone observation came back: %v", err)
	}
}

func TestTwentyWritersGiveTwentyObservations(t *testing.T) {
	s, path := newStore(t, sample)
	var writers sync.WaitGroup
	for i := range 40 {
		own := *s
		writers.Go(func() {
			if _, err := own.Reinforce(path, Observation{Session: fmt.Sprint(i / 2)}); err != nil && !Declined(err) {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if files, _ := os.ReadDir(s.Dirs[0]); observations(t, path) != 21 || len(files) != 1 {
		t.Errorf("%d observations, files %v", observations(t, path), files)
	}
}

func TestAKilledWriterCountsExactlyOnce(t *testing.T) {
	for _, fileWritten := range []bool{true, false} {
		s, path := newStore(t, sample)
		_, err := s.Reinforce(path, Observation{Session: "a"})
		testkit.Must(t, err)
		begun, _, _ := strings.Cut(read(t, s.Log), "\n")
		testkit.Must(t, safefile.Write(s.Log, []byte(begun+"\n{\"time\":\"20")))
		litter := filepath.Join(s.Dirs[0], ".wireback-1.tmp")
		testkit.Must(t, os.WriteFile(litter, nil, 0o600))
		if !fileWritten {
			testkit.Must(t, safefile.Write(path, []byte(sample)))
		}
		_, err = s.Reinforce(path, Observation{Session: "a"})
		if safefile.Exists(litter) {
			t.Error("the dead writer's temporary file is still there")
		}
		if changes, _ := s.Changes(); Declined(err) != fileWritten || observations(t, path) != 2 || len(changes) != 1 {
			t.Errorf("file written %v: %v, %d observations, %d changes", fileWritten, err, observations(t, path), len(changes))
		}
	}
}

func TestTheClientRewritesTheFileMeanwhile(t *testing.T) {
	s, path := newStore(t, sample)
	rewrite := sync.OnceFunc(func() { testkit.Must(t, os.WriteFile(path, []byte(sample+"More.\n"), 0o600)) })
	s.Now = func() time.Time { rewrite(); return day }
	_, err := s.Reinforce(path, Observation{})
	changes, _ := s.Changes()
	if err != nil || !strings.HasSuffix(read(t, path), "More.\n") || observations(t, path) != 2 || len(changes) != 1 {
		t.Errorf("%v, %d changes, %q", err, len(changes), read(t, path))
	}
}

func TestModeAndLinkAreKept(t *testing.T) {
	s, path := newStore(t, sample)
	link := filepath.Join(s.Dirs[0], "a-link.md")
	testkit.Must(t, errors.Join(os.Chmod(path, 0o640), os.Symlink(path, link)))
	_, err := s.Reinforce(link, Observation{})
	testkit.Must(t, err)
	info, _ := os.Stat(path)
	lessons, _ := s.Load()
	if _, err := os.Readlink(link); err != nil || info.Mode().Perm() != 0o640 || len(lessons) != 1 || lessons[0].Observations != 2 {
		t.Errorf("%v, mode %v, %+v", err, info.Mode(), lessons)
	}
}

func TestWhatCannotBeEditedIsLeftAlone(t *testing.T) {
	for src, cause := range map[string]string{
		"---\nconfidence: high\n---\n": "from 0 to 1",
		"+++\ntitle = 'x'\n+++\n":      "TOML",
		"\xff\xfea\x00":                "UTF-16",
		"---\ntier: retired\n---\n":    "retired",
	} {
		s, path := newStore(t, src)
		if _, err := s.Reinforce(path, Observation{}); err == nil || !strings.Contains(err.Error(), cause) || read(t, path) != src {
			t.Errorf("%q: %v", src, err)
		}
	}
}

func TestUndoKeepsWhatWasEditedSince(t *testing.T) {
	s, path := newStore(t, sample)
	_, err := s.Reinforce(path, Observation{})
	testkit.Must(t, errors.Join(err, safefile.Write(path, []byte(strings.Replace(read(t, path), "0.6", "0.9", 1)))))
	_, err = s.Undo(Lesson{}, nil)
	if want := strings.Replace(sample, "origin\n---", "origin\n  confidence: 0.9\n---", 1); err != nil || read(t, path) != want {
		t.Errorf("%v, %q", err, read(t, path))
	}
	if _, err := s.Undo(Lesson{}, nil); !errors.Is(err, ErrNothingToUndo) {
		t.Error(err)
	}
}

func TestGraduatedFollowsTheFiles(t *testing.T) {
	s, path := newStore(t, sample)
	testkit.Must(t, safefile.Write(filepath.Join(s.Dirs[0], "procedural", "tags.md"), []byte("Tag releases.")))
	ids := func() (ids string) {
		lessons, err := s.Graduated()
		testkit.Must(t, err)
		for _, l := range lessons {
			ids += l.ID + ": " + l.Gloss() + "; "
		}
		return ids
	}
	if got := ids(); got != "tags: Tag releases.; " {
		t.Error(got)
	}
	for range 3 {
		_, err := s.Reinforce(path, Observation{})
		testkit.Must(t, err)
	}
	if got := ids(); got != "pins: Pin versions; tags: Tag releases.; " {
		t.Error(got)
	}
}

func TestTimelineAndSince(t *testing.T) {
	s, _ := newStore(t, sample)
	now := day
	s.Now = func() time.Time { return now }
	created, err := s.Create(Draft{Text: "Never \"guess\": ask\n#1", Observations: 3, Seen: day.AddDate(0, 0, -9)})
	testkit.Must(t, err)
	l := created[0].After
	if l.Description != `Never "guess": ask #1` || l.Confidence != 0.7 || l.Graduated() {
		t.Errorf("%+v", l)
	}
	now = day.AddDate(0, 0, 1)
	_, err = s.Reinforce(l.Path, Observation{})
	testkit.Must(t, err)
	changes, _ := s.Changes()
	if got := Timelines(changes)[FoldID(l.ID)]; !got.FirstSeen.Equal(day.AddDate(0, 0, -9)) || !got.Graduated.Equal(now) || !got.Enforced.IsZero() {
		t.Errorf("%+v", got)
	}
	if recent, _ := s.Since(day.Add(time.Hour)); len(recent) != 1 || !recent[0].Graduated {
		t.Errorf("%+v", recent)
	}
	s.Project = "another"
	if others, _ := s.Changes(); len(others) != 0 {
		t.Errorf("another project sees %+v", others)
	}
}

func BenchmarkThreeHundredLessons(b *testing.B) {
	s, _ := newStore(b, sample)
	for i := range 300 {
		src := strings.Replace(sample, "type: feedback", []string{"tier: procedural", "tier: semantic"}[min(i%10, 1)], 1) + strings.Repeat("Some more words.\n", 120)
		testkit.Must(b, os.WriteFile(filepath.Join(s.Dirs[0], fmt.Sprintf("%d.md", i)), []byte(src), 0o600))
	}
	for name, load := range map[string]func() ([]Lesson, error){"Load": s.Load, "Graduated": s.Graduated} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := load()
				testkit.Must(b, err)
			}
		})
	}
}
