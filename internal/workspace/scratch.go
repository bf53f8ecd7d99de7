package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"wireback/internal/safefile"
	"wireback/internal/text"
)

// TempPrefix begins the name of whatever is kept in the system's temporary
// folder, so that Sweep can find what a killed process left there.
const TempPrefix = "wireback-scratch-"

const (
	scratchLife = 14 * 24 * time.Hour
	// leftoverLife is longer than any writer needs its temporary file.
	leftoverLife = 24 * time.Hour
)

// Scratch is the folder for what matters only while a session lasts.
func (p *Project) Scratch() string { return p.Path("scratch") }

// Mark notes a fact about a session, and reports whether it is new. If the home
// cannot be written, the system's temporary folder stands in.
func (p *Project) Mark(name string) (first bool, err error) {
	if first, err = safefile.Mark(filepath.Join(p.Scratch(), name)); err == nil {
		return first, nil
	}
	return safefile.Mark(filepath.Join(os.TempDir(), TempPrefix+text.Key(p.Store, name)))
}

// Sweep removes old scratch files and caches, and the temporary files of killed
// processes. It does the work once a day.
func (p *Project) Sweep(now time.Time) error {
	if first, err := safefile.Mark(filepath.Join(p.Scratch(), "swept-"+now.Format(time.DateOnly))); !first {
		return err
	}
	failures := errors.Join(
		removeOlder(p.Scratch(), "*", now.Add(-scratchLife)),
		removeOlder(p.Path("cache"), "*", now.Add(-scratchLife)),
	)
	// What is there may be another user's, and cannot be ours to report.
	_ = removeOlder(os.TempDir(), TempPrefix+"*", now.Add(-leftoverLife))
	for _, dir := range p.writtenFolders() {
		failures = errors.Join(failures, removeOlder(dir, safefile.TempPattern, now.Add(-leftoverLife)))
	}
	return failures
}

// writtenFolders lists where files are replaced on this project's behalf.
func (p *Project) writtenFolders() []string {
	folders := append(p.Memory(), p.Home, p.Claude, p.Episodic(), filepath.Dir(p.RepositoryConfig()))
	_ = filepath.WalkDir(p.Store, func(path string, entry fs.DirEntry, err error) error { // The function never fails.
		if err == nil && entry.IsDir() {
			folders = append(folders, path)
		}
		return nil
	})
	return folders
}

func removeOlder(dir, pattern string, than time.Time) (failures error) {
	names, _ := fs.Glob(os.DirFS(dir), pattern) // The patterns are valid.
	for _, name := range names {
		if info, err := os.Lstat(filepath.Join(dir, name)); err == nil && info.ModTime().Before(than) {
			failures = errors.Join(failures, os.RemoveAll(filepath.Join(dir, name)))
		}
	}
	return failures
}
