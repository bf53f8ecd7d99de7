// Package workspace knows which project a folder belongs to, where its files
// are, which config applies to it, and whether the user trusts that config.
package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"wireback/internal/safefile"
)

// format is the version of what is stored in the home. A release that changes a
// stored format raises it, and migrates in PrepareHome.
const format = "1"

// ErrNewerFormat is the cause when a later release has written the home.
var ErrNewerFormat = errors.New("this release knows only format " + format + "; upgrade Wireback")

// Env holds the folders that the environment chooses.
type Env struct {
	User   string // the user's home folder, if known
	Claude string // Claude Code's config folder
	Home   string // Wireback's home
}

// FromEnvironment reads WIREBACK_HOME, CLAUDE_CONFIG_DIR and HOME.
func FromEnvironment() (Env, error) {
	user, err := os.UserHomeDir()
	env := Env{User: user}
	claude, home := os.Getenv("CLAUDE_CONFIG_DIR"), os.Getenv("WIREBACK_HOME")
	if err != nil && claude == "" && home == "" {
		return env, fmt.Errorf("no place for Wireback's files: %w; set it or WIREBACK_HOME", err)
	}
	if claude == "" {
		claude = filepath.Join(cmp.Or(user, home), ".claude")
	}
	// A hook's working directory follows the agent, so it cannot anchor a path.
	env.Claude = env.Resolve(user, claude)
	env.Home = env.Resolve(user, cmp.Or(home, filepath.Join(env.Claude, "wireback")))
	return env, nil
}

// Silenced reports whether WIREBACK_OFF asks every hook to do nothing.
func Silenced() bool {
	value := os.Getenv("WIREBACK_OFF")
	return value != "" && value != "0" && !strings.EqualFold(value, "false")
}

// HomeConfig is the config file for every project.
func (e Env) HomeConfig() string { return filepath.Join(e.Home, "config.toml") }

// UserLessons is the folder of the lessons that apply in every project.
func (e Env) UserLessons() string { return filepath.Join(e.Home, "memory") }

// Transcripts is where Claude Code keeps a folder of sessions for each directory.
func (e Env) Transcripts() string { return filepath.Join(e.Claude, "projects") }

// PrepareHome makes the home, private and ignored by git. Call it, or
// Project.Prepare, before writing there.
func (e Env) PrepareHome() error {
	marker := filepath.Join(e.Home, "format")
	found, err := safefile.Read(marker)
	if safefile.Missing(err) {
		ignore := filepath.Join(e.Home, ".gitignore")
		if !safefile.Exists(ignore) {
			if err := safefile.Write(ignore, []byte("*\n")); err != nil {
				return err
			}
		}
		return errors.Join(os.Chmod(e.Home, safefile.DirMode), safefile.Write(marker, []byte(format+"\n")))
	}
	if version := strings.TrimSpace(string(found)); err == nil && version != format {
		return fmt.Errorf("%s says %.10q: %w", marker, version, ErrNewerFormat)
	}
	return err
}

// Projects lists every project that has a store.
func (e Env) Projects() ([]*Project, error) {
	stores, err := os.ReadDir(filepath.Join(e.Home, storesFolder))
	if safefile.Missing(err) {
		return nil, nil
	}
	var projects []*Project
	for _, store := range stores {
		dir := filepath.Join(e.Home, storesFolder, store.Name())
		root, readErr := safefile.ReadText(filepath.Join(dir, rootFile))
		if readErr == nil {
			root = strings.TrimSuffix(root, "\n")
			projects = append(projects, &Project{Env: e, Root: root, Worktree: root, Store: dir})
		} else if !safefile.Missing(readErr) {
			err = errors.Join(err, readErr)
		}
	}
	return projects, err
}

// Tilde shortens a path under the user's home folder, for display.
func (e Env) Tilde(path string) string {
	if rest, under := strings.CutPrefix(path, e.User+string(filepath.Separator)); under && e.User != "" {
		return filepath.Join("~", rest)
	}
	return path
}

// Resolve expands a leading ~ and anchors a relative path at base.
func (e Env) Resolve(base, path string) string {
	if rest, tilde := strings.CutPrefix(filepath.ToSlash(path)+"/", "~/"); tilde {
		return filepath.Join(e.User, rest)
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}
