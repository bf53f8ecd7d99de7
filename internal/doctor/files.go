package doctor

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"wireback/internal/episodic"
	"wireback/internal/installed"
	"wireback/internal/journal"
	"wireback/internal/learn"
	"wireback/internal/memory"
	"wireback/internal/model"
	"wireback/internal/queue"
	"wireback/internal/radar"
	"wireback/internal/safefile"
	"wireback/internal/text"
)

func (e *exam) checkHome() {
	// With its marker in place, preparing the home only reads the version.
	if safefile.Exists(filepath.Join(e.project.Home, "format")) {
		e.foundEach(Unusable, "home", e.project.PrepareHome(), "Install the release that last used this home, or a later one.")
	}
	_, err := model.Inspect(e.project.Env)
	e.foundEach(Unusable, "token", err, "Store it again with `wireback auth`.")
	for _, dir := range []string{e.project.Home, e.project.Journal(), e.project.Episodic(), e.project.Pending()} {
		if err := writable(dir); err != nil {
			e.found(Unusable, "home", fmt.Sprintf("nothing can be recorded in %s: %v", e.project.Tilde(dir), err),
				"Give yourself write access and free space there, or set WIREBACK_HOME.")
			return
		}
	}
}

// writable writes a byte into the folder, or into the one in which it would be made. Permission
// bits would not show a full disk or a read-only mount.
func writable(dir string) error {
	for !safefile.Exists(dir) && filepath.Dir(dir) != dir {
		dir = filepath.Dir(dir)
	}
	file, err := os.CreateTemp(dir, ".doctor-")
	if err == nil {
		_, err = file.Write([]byte{0})
		_, _ = file.Close(), os.Remove(file.Name()) // Only the write is in question.
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}

// checkRadar reads what the radar is made of, without the digest that the hook keeps.
func (e *exam) checkRadar() {
	_, err := episodic.Hits(e.project).Read(e.Now.AddDate(0, 0, -radar.Days), time.Time{})
	_, glossaryErr := episodic.ReadGlossary(e.project)
	e.foundEach(Unusable, "radar", errors.Join(err, glossaryErr), "Mend that file, or its entry under [paths] in the config.")
}

func (e *exam) checkLessons() {
	_, err := queue.Load(queue.File(e.project), e.Now)
	e.foundEach(Unusable, "queue", err, "Mend or remove those lines.")

	store := memory.Open(e.project)
	lessons, err := store.Load()
	e.foundEach(Frozen, "lessons", err, "Mend that file; until then it cannot be reinforced.")
	for _, dir := range store.Dirs {
		if !slices.ContainsFunc(lessons, func(l memory.Lesson) bool { return filepath.Dir(l.Path) == dir }) {
			continue
		}
		if err := writable(dir); err != nil {
			e.found(Frozen, "lessons", fmt.Sprintf("the lessons in %s cannot be changed: %v", e.project.Tilde(dir), err), "Give yourself write access there.")
		}
	}
	e.checkGrowth(store, lessons)
}

// checkGrowth finds a matcher that passes none, or all, of many signals.
func (e *exam) checkGrowth(store *memory.Store, lessons []memory.Lesson) {
	const manySignals, someLessons = 50, 5
	signals, matched := 0, 0
	for _, run := range e.records {
		// An insight given by hand is often a lesson's own words.
		if run.Part == installed.Reinforce && run.Counts[string(learn.Insight)] == 0 {
			matched += run.Counts[string(learn.Reinforce)]
			signals += run.Counts[string(learn.Reinforce)] + run.Counts[string(learn.Review)] + run.Counts[string(learn.New)]
		}
	}
	changes, err := store.Since(e.Now.AddDate(0, 0, -journal.KeepDays))
	e.foundEach(Unusable, "lessons", err, "Mend or remove those lines of the change log.")
	grown := slices.ContainsFunc(changes, func(c memory.Change) bool { return c.Kind == memory.Reinforced })
	feedback := slices.DeleteFunc(lessons, func(l memory.Lesson) bool { return l.IsNote() || l.Retired() })
	switch {
	case signals < manySignals:
	case matched == signals:
		e.found(Gate, "reinforce", fmt.Sprintf("each of %s matched a lesson, so the matcher decides nothing", text.Count(signals, "signal")),
			"Look in `wireback lesson list` for one that is worded too broadly, and reword or retire it.")
	case !grown && len(feedback) >= someLessons:
		e.found(Frozen, "lessons", fmt.Sprintf("none of %s has grown in %d days, despite %s from you", text.Count(len(feedback), "lesson"), journal.KeepDays, text.Count(signals, "signal")),
			"Run `wireback review`, and merge what belongs to a lesson that you have.")
	}
}
