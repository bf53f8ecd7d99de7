package workspace

import (
	"os"
	"path/filepath"
	"strings"

	"wireback/internal/config"
	"wireback/internal/safefile"
	"wireback/internal/text"
)

const (
	storesFolder = "projects"
	rootFile     = "project"
)

// A Project is a repository with all its worktrees, or a folder outside git.
// It is not safe for concurrent use until Config has been called once.
type Project struct {
	Env
	Root     string // the main repository's root, which identifies the project
	Worktree string // the root for globs, the repository's config and `verify`
	Store    string // the project's folder in the home

	config *config.Config
}

// Open finds the project that an absolute dir belongs to. It writes nothing,
// and dir need not exist.
func (e Env) Open(dir string) *Project {
	worktree, root, _ := locate(dir)
	name := strings.Map(func(r rune) rune {
		if text.IsAlphanumeric(r) || r == '_' {
			return r
		}
		return '-'
	}, filepath.Base(root))
	store := strings.TrimLeft(name[:min(len(name), 40)]+"-"+text.Key(root)[4:], "-")
	return &Project{Env: e, Root: root, Worktree: worktree, Store: filepath.Join(e.Home, storesFolder, store)}
}

// OpenSession finds the project of a session that began in start and is now in
// cwd. The agent can enter another worktree, but a `cd` out of the project does
// not take it out of the project's rules.
func (e Env) OpenSession(start, cwd string) *Project {
	project := e.Open(start)
	if cwd != start {
		worktree, root, inGit := locate(cwd)
		if inGit && (root == project.Root || !safefile.Exists(filepath.Join(project.Worktree, ".git"))) {
			project.Worktree = worktree
		}
	}
	return project
}

// Name is the project's folder name, for display.
func (p *Project) Name() string { return filepath.Base(p.Root) }

// Path names a file or folder in the store.
func (p *Project) Path(elements ...string) string {
	return filepath.Join(p.Store, filepath.Join(elements...))
}

// Prepare makes the home and the store. Call it before writing to the store.
func (p *Project) Prepare() error {
	if err := p.PrepareHome(); err != nil || safefile.Exists(p.Path(rootFile)) {
		return err
	}
	return safefile.Write(p.Path(rootFile), []byte(p.Root+"\n"))
}

// Off reports whether `wireback off` has silenced the hooks here.
func (p *Project) Off() bool { return safefile.Exists(p.Path("off")) }

// SetOff silences the project's hooks, or wakes them.
func (p *Project) SetOff(off bool) error {
	if !off {
		return os.RemoveAll(p.Path("off"))
	}
	if err := p.Prepare(); err != nil {
		return err
	}
	_, err := safefile.Mark(p.Path("off"))
	return err
}

// Rel returns an absolute path relative to the worktree, with forward slashes,
// if it lies inside, by its own name or through symbolic links.
func (p *Project) Rel(path string) (rel string, inside bool) {
	rel, err := filepath.Rel(p.Worktree, path)
	if err != nil || !filepath.IsLocal(rel) {
		rel, err = filepath.Rel(p.Worktree, realPath(path))
	}
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}
