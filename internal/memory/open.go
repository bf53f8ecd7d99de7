package memory

import (
	"path/filepath"

	"wireback/internal/workspace"
)

// Open returns the lessons of a project: Claude Code's memory folder for it,
// and Wireback's folders for the project and for the user. It reads nothing.
// To work on other folders, replace Dirs.
func Open(p *workspace.Project) *Store {
	return &Store{
		Project: p.Root,
		Dirs:    p.Memory(),
		Own:     p.ProjectLessons(),
		Global:  p.UserLessons(),
		Log:     filepath.Join(p.Home, "lesson-changes.jsonl"),
		Cache:   p.Cache("graduated"),
		prepare: p.Prepare,
		retired: p.Retired(),
		logs:    map[string]*logReader{},
	}
}
