package install

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"

	"wireback/internal/safefile"
)

// madeHere matches all that Wireback makes in its home, but for the projects' stores.
// Claude Code's own folder can be the home, and has folders named backups, jobs and projects too.
const madeHere = "{format,.gitignore,config.toml,config.toml.lock,installed.json,login.json,memory,lesson-changes.*,installed.lock,adopted-hits.lock," +
	"backups/settings-*.json,jobs/.lock,jobs/_watchdog,jobs/*/{runs,run.lock,wait.lock,.wireback-*,timer.json,running.json,last-scheduled.json}}"

// Purge deletes Wireback's data. WIREBACK_HOME can name any folder, so it deletes only what
// Wireback makes, and returns the names of whatever else is there.
func (in Installer) Purge() (left []string, err error) {
	home := in.Env.Home
	// A folder that Wireback never prepared has nothing of ours, whatever the names in it.
	var made []string
	if safefile.Exists(filepath.Join(home, "format")) {
		made, _ = doublestar.Glob(os.DirFS(home), madeHere, doublestar.WithNoFollow()) // The pattern is well formed.
	}
	for i, name := range made {
		made[i] = filepath.Join(home, name)
	}
	projects, err := in.Env.Projects()
	if err != nil {
		return nil, err
	}
	for _, project := range projects {
		made = append(made, project.Store)
	}
	entries, err := os.ReadDir(home)
	if err != nil && !safefile.Missing(err) {
		return nil, err
	}
	err = nil
	for _, entry := range entries {
		path := filepath.Join(home, entry.Name())
		shared := slices.Contains([]string{"backups", "jobs", "projects"}, entry.Name())
		if slices.Contains(made, path) || shared && holdsOnly(path, made) {
			made = append(made, path)
		} else {
			left = append(left, entry.Name())
		}
	}
	if in.DryRun {
		return left, nil
	}
	for _, path := range made {
		err = errors.Join(err, os.RemoveAll(path))
	}
	_ = syscall.Rmdir(home) // It goes only if nothing is left in it.
	return left, err
}

// holdsOnly reports whether every file below dir is one of the paths, or inside one.
func holdsOnly(dir string, paths []string) bool {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch listed := slices.Contains(paths, path); {
		case err != nil:
			return err
		case listed && entry.IsDir():
			return fs.SkipDir
		case listed || entry.IsDir():
			return nil
		}
		return fs.ErrExist
	}) == nil
}
