package install

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"wireback/internal/safefile"
)

// homeNames matches all that Wireback makes at the top of its home, but for the projects' stores.
func homeNames() []string {
	return []string{"adopted-hits.lock", "backups", "config.toml*", "installed.*", "jobs", "lesson-changes.*", "login.json", "memory", ".gitignore", "format"}
}

// Purge deletes Wireback's data. WIREBACK_HOME can name any folder, so it deletes only what
// Wireback makes, and returns the names of whatever else is there.
func (in Installer) Purge() (left []string, err error) {
	home := in.Env.Home
	entries, err := os.ReadDir(home)
	if safefile.Missing(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	projects, err := in.Env.Projects()
	if err != nil {
		return nil, err
	}
	var doomed []string
	stores := "" // Claude Code's own folder has one of the same name, so it goes only once it is empty.
	for _, project := range projects {
		doomed, stores = append(doomed, project.Store), filepath.Dir(project.Store)
	}
	// A folder that Wireback never prepared has nothing of ours, whatever the names in it.
	prepared := safefile.Exists(filepath.Join(home, "format"))
	for _, entry := range entries {
		path := filepath.Join(home, entry.Name())
		if prepared && slices.ContainsFunc(homeNames(), func(pattern string) bool {
			matched, _ := filepath.Match(pattern, entry.Name()) // The patterns are well formed.
			return matched
		}) {
			doomed = append(doomed, path)
		} else if inside, _ := os.ReadDir(path); path != stores || len(inside) > len(projects) {
			left = append(left, entry.Name())
		}
	}
	if in.DryRun {
		return left, nil
	}
	for _, path := range doomed {
		err = errors.Join(err, os.RemoveAll(path))
	}
	_, _ = syscall.Rmdir(stores), syscall.Rmdir(home) // Each goes only if nothing is left in it.
	return left, err
}
