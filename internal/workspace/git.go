package workspace

import (
	"os"
	"path/filepath"
	"strings"

	"wireback/internal/safefile"
)

// locate finds the worktree around dir and the root of its main repository;
// outside git both are dir. It reads .git itself, since starting git would cost
// more than a whole hook.
func locate(dir string) (worktree, root string, inGit bool) {
	dir = realPath(dir)
	for at := dir; ; at = filepath.Dir(at) {
		if info, err := os.Stat(filepath.Join(at, ".git")); err == nil {
			if info.IsDir() {
				return at, at, true
			}
			return at, mainRoot(at), true
		}
		if at == filepath.Dir(at) {
			return dir, dir, false
		}
	}
}

// mainRoot follows a .git file. That of a linked worktree leads to a folder
// with a commondir file; that of a submodule, a project of its own, does not.
func mainRoot(worktree string) string {
	gitDir, ok := readPointer(worktree, ".git", "gitdir:")
	if !ok {
		return worktree
	}
	common, ok := readPointer(gitDir, "commondir", "")
	if !ok {
		return worktree
	}
	if filepath.Base(common) == ".git" {
		return filepath.Dir(common)
	}
	return common // A bare repository.
}

func readPointer(dir, name, prefix string) (target string, ok bool) {
	content, err := safefile.ReadText(filepath.Join(dir, name))
	target, ok = strings.CutPrefix(content, prefix)
	if target = strings.TrimSpace(target); !filepath.IsAbs(target) {
		target = filepath.Join(dir, target)
	}
	return realPath(target), ok && err == nil
}

// realPath resolves the links in as much of path as exists.
func realPath(path string) string {
	path = filepath.Clean(path)
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		return resolved
	}
	const longestPath = 4096
	if parent := filepath.Dir(path); parent != path && len(path) < longestPath {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}
