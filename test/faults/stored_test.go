//go:build unix

package faults

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"wireback/internal/activity"
	"wireback/internal/dream"
	"wireback/internal/episodic"
	"wireback/internal/installed"
	"wireback/internal/job"
	"wireback/internal/journal"
	"wireback/internal/memory"
	"wireback/internal/queue"
	"wireback/internal/radar"
	"wireback/internal/testkit"
	"wireback/internal/workspace"
)

// storedHome unpacks a home that a release wrote.
func storedHome(t *testing.T, name string) *testkit.Sandbox {
	s := testkit.NewSandbox(t)
	archive, err := txtar.ParseFile(filepath.Join("testdata", name))
	testkit.Must(t, err)
	project := s.Project()
	here := strings.NewReplacer("@HOME@", s.Home, "@STORE@", filepath.Base(project.Store), "@SLUG@", workspace.Slug(s.Dir))
	for _, file := range archive.Files {
		s.Write(filepath.Join(project.Home, here.Replace(file.Name)), here.Replace(string(file.Data)))
		if strings.Contains(file.Name, "/trusted/") {
			s.Write(project.RepositoryConfig(), string(file.Data))
		}
	}
	testkit.Must(t, s.Project().Prepare())
	return s
}

func TestAHomeOfFormat1OpensWhole(t *testing.T) {
	s := storedHome(t, "home-format-1.txtar")
	project, thatDay := s.Project(), time.Date(2027, 1, 2, 12, 0, 0, 0, time.Local)
	expect := func(what string, err error, want string, got ...any) {
		t.Helper()
		if text := strings.TrimSpace(fmt.Sprintln(got...)); err != nil || text != want {
			t.Fatalf("%s: got %q (%v), want %q", what, text, err, want)
		}
	}

	config := project.Config()
	expect("config", config.Err(), "3 1 0 0.5", len(config.Checks), len(config.Jobs), len(config.Held), config.Experiment.Withhold)
	top, err := radar.Top(project, thatDay)
	expect("radar", err, "1", len(top))
	expect("radar", nil, "unverified-claim 3", top[0].ID, top[0].Hits)
	withdrawn, err := episodic.Hits(project).Withdrawn("cat-A")
	expect("withdrawn hits", err, "3", withdrawn)
	watched, err := episodic.Watched(project).Read(time.Time{}, time.Time{})
	expect("watched hits", err, "force 3", watched[0].ID, watched[0].Count)
	added, err := episodic.Hits(project).Record(episodic.Hit{ID: "unverified-claim", Time: thatDay, Event: "one-5"})
	expect("a hit seen again", err, "0", added)

	store := memory.Open(project)
	lessons, err := store.Load()
	expect("lessons", err, "2 no-stash 4 0.8 true", len(lessons), lessons[0].ID, lessons[0].Observations, lessons[0].Confidence, lessons[0].Graduated())
	changes, err := store.Changes()
	expect("changes", err, "6", len(changes))
	due, err := queue.Due(queue.File(project), thatDay)
	expect("queue", err, "2 3 3", len(due), due[0].Sessions(), due[1].Sessions())

	turns, err := activity.Read(project)
	expect("turns", err, "6", len(turns))
	enrolled, err := radar.Enrolments(project)
	expect("experiment", err, "1 three", len(enrolled), enrolled[0].Session)
	totals, err := journal.Journal(project.Journal()).Totals()
	expect("journal", err, "2026-11-01 3 2027-01-02", totals[0].Day, totals[0].Out, totals[len(totals)-1].Day)
	records, err := installed.Records(project.Env)
	expect("installs", err, "1", len(records))
	night, err := dream.Last(project)
	expect("dream", err, "completed", night.Status)
	jobs := job.New(project.Env)
	overview, err := jobs.Status(project)
	expect("jobs", err, "backup ok", overview.Jobs[0].Name, overview.Jobs[0].LastRun.Status)
	receipts, err := jobs.History(overview.Jobs[0], 10)
	expect("receipts", err, "1 ok", len(receipts), receipts[0].Status)

	if undone := s.Run("", "wireback", "undo", "no-stash"); len(s.Project().Config().Checks) != 2 {
		t.Errorf("undo left the check that was enforced: %s", undone)
	}
}

// A store is found by this name, so it must never change.
func TestTheNameOfAStore(t *testing.T) {
	if got := (workspace.Env{}).Open("/no/such/app").Store; got != filepath.Join("projects", "app-536a2214d9d7") {
		t.Errorf("got %s", got)
	}
}
