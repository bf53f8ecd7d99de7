package model

import (
	"errors"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"

	"wireback/internal/safefile"
	"wireback/internal/text"
	"wireback/internal/workspace"
)

// loginFiles lists where the login can be, best first. No variable such as
// XDG_STATE_HOME has a say, since a scheduler would not have it.
func loginFiles(env workspace.Env) []string {
	files := []string{filepath.Join(env.Home, "login.json")}
	if env.User != "" {
		name := "login-" + text.Key(env.Home)[:8] + ".json"
		files = append(files,
			filepath.Join(env.User, ".local", "state", "wireback", name),
			// With the whole home in git, this is the one place in it that no
			// `git add --force` can reach.
			filepath.Join(env.User, ".git", "wireback", name))
	}
	return files
}

// safeLoginFile is the first of loginFiles that no repository can commit.
func safeLoginFile(env workspace.Env) (string, error) {
	for _, file := range loginFiles(env) {
		above := filepath.Dir(filepath.Dir(file))
		if filepath.Base(above) != ".git" {
			if !safefile.Exists(filepath.Join(env.Open(file).Worktree, ".git")) {
				return file, nil
			}
		} else if info, err := os.Stat(above); err == nil && info.IsDir() {
			return file, nil
		}
	}
	return "", errors.New("every place for the token is inside a git repository; set WIREBACK_HOME to a folder outside it")
}

// ErrNoClient is the cause when `claude` cannot be found.
var ErrNoClient = errors.New("`claude` is not on PATH or in a usual place; install Claude Code, or run `wireback auth` from a shell that has it")

// find looks for the client on path, where it was last seen, and where its installers put it.
func find(env workspace.Env, path string, saved login) (string, error) {
	folders := slices.Concat(filepath.SplitList(path), []string{filepath.Dir(saved.Claude)}, filepath.SplitList(saved.Path), usualFolders(env.User))
	for _, folder := range folders {
		// A relative entry would run a file of the repository.
		if !filepath.IsAbs(folder) {
			continue
		}
		if program, err := exec.LookPath(filepath.Join(folder, "claude")); err == nil {
			return program, nil
		}
	}
	return "", ErrNoClient
}

func usualFolders(home string) (folders []string) {
	if home == "" {
		return nil
	}
	for _, folder := range []string{
		".local/bin", ".claude/local", "bin", ".npm-global/bin", ".bun/bin", ".volta/bin", ".local/share/pnpm", "Library/pnpm",
		".asdf/shims", ".local/share/mise/shims", ".nix-profile/bin", "AppData/Roaming/npm",
	} {
		folders = append(folders, filepath.Join(home, folder))
	}
	nvm := filepath.Join(home, ".nvm", "versions", "node")
	versions, _ := os.ReadDir(nvm) // Most people have no such folder.
	for _, version := range slices.Backward(versions) {
		folders = append(folders, filepath.Join(nvm, version.Name(), "bin"))
	}
	// Whoever points HOME elsewhere, as every test does, wants to be kept apart
	// from what is installed on the machine.
	if account, err := user.LookupId(strconv.Itoa(os.Getuid())); err == nil && filepath.Clean(account.HomeDir) == filepath.Clean(home) {
		folders = append(folders, "/opt/homebrew/bin", "/usr/local/bin", "/home/linuxbrew/.linuxbrew/bin", "/usr/bin")
	}
	return folders
}
