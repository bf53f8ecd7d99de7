// Package staged works out the lines that a script's `git commit` would add,
// before the script runs. It rehearses the staging commands on a copy of the
// index with its own object folder, so the repository is left as it was.
package staged

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wireback/internal/shell"
	"wireback/internal/workspace"
)

// Hunk is a run of added lines.
type Hunk struct {
	File string `json:"file"` // relative to the top of the repository
	Line int    `json:"line"` // of the first; 0 if the script has yet to write them
	Text string `json:"text"`
}

// Spot is an added line on which something was found. It never holds the line.
type Spot struct {
	File string `json:"file"`
	Line int    `json:"line"`
	What string `json:"what"`
}

// Spot names the line at a byte offset of the hunk's text.
func (h Hunk) Spot(offset int, what string) Spot {
	spot := Spot{File: h.File, What: what}
	if h.Line > 0 {
		spot.Line = h.Line + strings.Count(h.Text[:offset], "\n")
	}
	return spot
}

// IsCommit reports whether the command makes a commit.
func IsCommit(c shell.Command) bool {
	name, rest := gitCommand(c)
	return name == "commit" && !parseCommit(rest.Args).dryRun
}

func gitCommand(c shell.Command) (name string, rest shell.Call) {
	// A repository that is named outright is not the one around the folder.
	elsewhere := c.HasFlag("--git-dir") || slices.ContainsFunc(c.Env, func(set string) bool { return strings.HasPrefix(set, "GIT_DIR=") })
	if c.Program != "git" || elsewhere {
		return "", shell.Call{}
	}
	return c.Subcommand()
}

// Added returns the lines that the script's commits would add.
func Added(ctx context.Context, script shell.Script) ([]Hunk, error) {
	var hunks []Hunk
	seen := map[Hunk]bool{}
	for i, c := range script.Commands {
		if !IsCommit(c) {
			continue
		}
		added, err := addedBy(ctx, script, i)
		if err != nil {
			return nil, err
		}
		for _, hunk := range added {
			if !seen[hunk] {
				seen[hunk] = true
				hunks = append(hunks, hunk)
			}
		}
	}
	return hunks, nil
}

func addedBy(ctx context.Context, script shell.Script, index int) ([]Hunk, error) {
	earlier, commit := script.Commands[:index], script.Commands[index]
	dir := folderOf(commit)
	if dir == "" && !slices.ContainsFunc(earlier, makesRepository) {
		return nil, errors.New("only the running shell knows the folder of this commit")
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, nil // the script has yet to make it
	}
	scratch, err := os.MkdirTemp("", workspace.TempPrefix)
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	r, err := open(ctx, dir, scratch, slices.ContainsFunc(earlier, func(c shell.Command) bool {
		name, _ := gitCommand(c)
		return name == "init" && folderOf(c) == dir
	}))
	if r == nil {
		return nil, err
	}
	for _, c := range earlier {
		r.stage(c)
	}
	_, rest := commit.Subcommand()
	args := parseCommit(rest.Args)
	known, guessed := expand(dir, args.paths)
	paths := slices.Concat(known, guessed)
	if args.all || len(paths) > 0 {
		r.try(dir, []string{"add", "--update"}, paths)
	}
	if args.include {
		paths = nil
	}
	hunks, err := r.diff(dir, paths)
	return append(hunks, r.unwritten(script, index, args.all)...), err
}

func makesRepository(c shell.Command) bool {
	name, _ := gitCommand(c)
	return name == "init" || name == "clone"
}

// folderOf returns where a command runs, as a path of this system.
func folderOf(c shell.Command) string { return localPath(c.WorkDir()) }

func localPath(name string) string {
	if home, err := os.UserHomeDir(); err == nil && shell.Within("~", name) {
		name = home + name[1:]
	}
	return filepath.FromSlash(name)
}

// stage rehearses a command if it changes this repository's index. Only flags
// that are known to leave the work tree alone are passed on.
func (r *rehearsal) stage(c shell.Command) {
	name, rest := gitCommand(c)
	dir := folderOf(c)
	if name == "" || rest.HasFlag("-n", "--dry-run") || !r.holds(dir) {
		return
	}
	paths, guessed := expand(dir, rest.Operands())
	if slices.ContainsFunc(c.Wrappers, func(w shell.Call) bool { return w.Program == "xargs" }) || rest.HasFlag("--pathspec-from-file") {
		guessed = append(guessed, wholeTree)
	}
	switch name {
	case "add", "stage":
		args := []string{"add"}
		for _, flag := range [][]string{{"-A", "--all"}, {"-u", "--update"}, {"-N", "--intent-to-add"}} {
			if rest.HasFlag(flag...) {
				args = append(args, flag[0])
			}
		}
		// A guess is never forced, which would take in every ignored file.
		if len(guessed) > 0 {
			r.try(dir, args, guessed)
		}
		if rest.HasFlag("-f", "--force") {
			args = append(args, "-f")
		}
		if len(paths) > 0 || len(guessed)+len(rest.Operands()) == 0 {
			r.try(dir, args, paths)
		}
	case "rm":
		r.try(dir, []string{"rm", "--cached", "-r", "--force"}, paths)
	case "reset", "restore":
		if name == "restore" && !rest.HasFlag("-S", "--staged") || rest.HasFlag("--soft") || len(guessed) > 0 {
			return
		}
		if paths = slices.DeleteFunc(paths, func(p string) bool { return p == "HEAD" }); len(paths) == 0 {
			paths = []string{wholeTree}
		}
		r.try(dir, []string{"reset", "--quiet"}, paths) // with paths, reset never moves HEAD
	}
}

// wholeTree is git's name for every file of the repository.
const wholeTree = ":/"

// expand turns words into git's paths. For a word that only the running shell
// can know, it guesses the whole folder that the word starts with: a secret that
// is missed costs more than staging and committing in two commands. A trailing *
// is expanded, since for git it would take in the dot files that a shell leaves out.
func expand(dir string, words []string) (paths, guessed []string) {
	for _, word := range words {
		folder, last := filepath.Split(word)
		switch unknown := strings.IndexAny(word, "$`{"); {
		case unknown >= 0 && !exists(filepath.Join(dir, word)):
			known, _ := filepath.Split(word[:unknown])
			guessed = append(guessed, cmp.Or(localPath(known), wholeTree))
		case last == "*" && !filepath.IsAbs(folder):
			entries, _ := os.ReadDir(filepath.Join(dir, folder)) // a missing folder holds nothing
			for _, entry := range entries {
				if !strings.HasPrefix(entry.Name(), ".") {
					paths = append(paths, ":(literal)"+folder+entry.Name())
				}
			}
		default:
			paths = append(paths, localPath(word))
		}
	}
	return paths, guessed
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// unwritten returns the text that the script itself writes to a file and then
// stages, as in `echo … > f && git add f && git commit`.
func (r *rehearsal) unwritten(script shell.Script, commit int, all bool) []Hunk {
	var hunks []Hunk
	for _, write := range script.Writes() {
		if write.Text == "" || write.Command >= commit {
			continue
		}
		file, inside := r.relative(localPath(write.Path))
		if !inside {
			continue
		}
		added := slices.ContainsFunc(script.Commands[write.Command:commit], func(c shell.Command) bool { return adds(c, write.Path) })
		if added && !r.succeeds("check-ignore", "--quiet", "--", file) || all && r.succeeds("ls-files", "--error-unmatch", "--", file) {
			hunks = append(hunks, Hunk{File: file, Text: write.Text + "\n"})
		}
	}
	return hunks
}

func adds(c shell.Command, file string) bool {
	name, rest := gitCommand(c)
	paths := rest.Operands()
	return name == "add" && (len(paths) == 0 && rest.HasFlag("-A", "--all") || slices.ContainsFunc(paths, func(p string) bool {
		p = shell.Resolve(c.WorkDir(), p)
		return p != "" && shell.Within(p, file)
	}))
}
