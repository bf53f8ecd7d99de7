// Package history finds past sessions and the projects that they belong to.
package history

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"wireback/internal/safefile"
	"wireback/internal/transcript"
	"wireback/internal/workspace"
)

// A Session is a main transcript; those of subagents are not listed.
type Session struct {
	Path     string
	Size     int64
	Modified time.Time
}

// A Group is a project and its sessions, oldest first.
type Group struct {
	Project  *workspace.Project
	Sessions []Session
}

// Of lists a project's sessions that were written to at or after since, oldest first.
func Of(project *workspace.Project, since time.Time) ([]Session, error) {
	groups, err := All(project.Env, since)
	for _, group := range groups {
		if group.Project.Root == project.Root {
			return group.Sessions, err
		}
	}
	return nil, err
}

// All does the same for every project that Claude Code has sessions of.
func All(env workspace.Env, since time.Time) ([]Group, error) {
	if !safefile.Exists(env.Transcripts()) {
		return nil, nil
	}
	sessions, err := In(since, env.Transcripts())
	return ByProject(env, sessions), err
}

// In lists the named transcripts and those below the named folders, oldest
// first. It returns what it found beside any error.
func In(since time.Time, paths ...string) (sessions []Session, failures error) {
	seen := map[string]bool{}
	for _, root := range paths {
		if info, err := os.Stat(root); err == nil && info.IsDir() {
			root += string(filepath.Separator) // So that a link to a folder is entered.
		}
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error { // Errors are gathered in failures.
			switch {
			case err != nil:
				failures = errors.Join(failures, err)
			case entry.IsDir():
				if path != root && slices.Contains([]string{"subagents", "tool-results", "memory"}, entry.Name()) {
					return fs.SkipDir
				}
			case seen[filepath.Clean(path)]:
			case path == root || strings.HasSuffix(path, ".jsonl") && !strings.HasPrefix(entry.Name(), "agent-") || isMain(path):
				seen[filepath.Clean(path)] = true
				if info, err := os.Stat(path); err == nil && !info.ModTime().Before(since) {
					sessions = append(sessions, Session{Path: path, Size: info.Size(), Modified: info.ModTime()})
				}
			}
			return nil
		})
	}
	slices.SortStableFunc(sessions, func(a, b Session) int { return a.Modified.Compare(b.Modified) })
	return sessions, failures
}

// isMain looks inside, since older clients put a subagent's agent-ID.jsonl
// beside the sessions, while a copied session may have any name.
func isMain(path string) bool {
	if !strings.HasSuffix(path, ".jsonl") {
		return false
	}
	first, found := firstEvent(path)
	return found && !first.Sidechain
}

// ByProject groups sessions by the folder in which each began, leaving out the
// empty ones. The name of a transcript's folder cannot tell: different
// directories can share one, and worktrees do not.
func ByProject(env workspace.Env, sessions []Session) []Group {
	var groups []Group
	byStart, byRoot := map[string]int{}, map[string]int{}
	for _, session := range sessions {
		first, found := firstEvent(session.Path)
		if !found {
			if first.Cwd, found = startedHere(env, session); !found {
				continue
			}
		}
		i, known := byStart[first.Cwd]
		if !known {
			project := env.Open(first.Cwd)
			if i, known = byRoot[project.Root]; !known {
				if safefile.Exists(filepath.Join(project.Root, ".git")) {
					project.Worktree = project.Root
				}
				i, groups = len(groups), append(groups, Group{Project: project})
			}
			byStart[first.Cwd], byRoot[project.Root] = i, i
		}
		groups[i].Sessions = append(groups[i].Sessions, session)
	}
	return groups
}

// startedHere places a session whose records name no folder. The name of its own folder cannot be
// turned back into a path, but it can be compared with the current one and those above.
func startedHere(env workspace.Env, session Session) (dir string, found bool) {
	dir, err := os.Getwd()
	for ; err == nil && session.Size > 0 && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if filepath.Dir(session.Path) == filepath.Join(env.Transcripts(), workspace.Slug(dir)) {
			return dir, true
		}
	}
	return "", false
}

func firstEvent(path string) (transcript.Event, bool) {
	file, err := transcript.Open(path)
	if err != nil {
		return transcript.Event{}, false
	}
	defer file.Close()
	for event := range file.Forward(0) {
		if event.Cwd != "" {
			return event, true
		}
	}
	return transcript.Event{}, false
}
