package staged

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// rehearsal runs git on one repository with a scratch index and object folder.
type rehearsal struct {
	ctx     context.Context
	top     string
	env     []string
	merging bool
}

// open prepares a rehearsal for the repository around dir. It returns nil
// outside one, unless the script is about to create it.
func open(ctx context.Context, dir, scratch string, creates bool) (*rehearsal, error) {
	r := &rehearsal{ctx: ctx}
	if creates && !exists(filepath.Join(dir, ".git")) {
		if _, err := r.git(dir, "init", "--quiet", "--template=", scratch); err != nil {
			return nil, err
		}
		top, err := filepath.EvalSymlinks(dir)
		r.top, r.env = top, []string{"GIT_DIR=" + filepath.Join(scratch, ".git"), "GIT_WORK_TREE=" + top}
		return r, err
	}
	out, err := r.git(dir, "rev-parse", "--show-toplevel", "--path-format=absolute",
		"--git-path", "index", "--git-path", "objects", "--git-path", "MERGE_HEAD")
	if _, refused := errors.AsType[*exec.ExitError](err); refused && ctx.Err() == nil {
		return nil, nil // the real commit will fail in the same way
	} else if err != nil {
		return nil, err
	}
	places := strings.Split(strings.TrimSuffix(out, "\n"), "\n")
	if len(places) != 4 {
		return nil, errors.New("git rev-parse did not name the index; git 2.31 or newer is needed")
	}
	index := filepath.Join(scratch, "index")
	r.top, r.merging = filepath.FromSlash(places[0]), exists(places[3])
	r.env = []string{
		"GIT_INDEX_FILE=" + index,
		"GIT_OBJECT_DIRECTORY=" + scratch,
		// Quoted, because the variable is a list and a path may hold its separator.
		`GIT_ALTERNATE_OBJECT_DIRECTORIES="` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(places[2]) + `"`,
	}
	return r, copyIndex(places[1], index)
}

func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // nothing was ever staged
	} else if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.WriteFile(to, data, 0o600); err != nil {
		return err
	}
	// Git rereads the files that are as new as the index, so its age matters.
	return os.Chtimes(to, time.Time{}, info.ModTime())
}

func (r *rehearsal) git(dir string, args ...string) (string, error) {
	settings := []string{"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false", "-c", "core.splitIndex=false",
		"-c", "core.bigFileThreshold=16m", "-c", "core.looseCompression=0", "-c", "core.quotePath=true", "-c", "safe.bareRepository=explicit"}
	cmd := exec.CommandContext(r.ctx, "git", append(settings, args...)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stderr, cmd.WaitDelay = dir, append(os.Environ(), r.env...), &stderr, time.Second
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", args[0], errors.Join(r.ctx.Err(), err), bytes.TrimSpace(stderr.Bytes()))
	}
	return string(out), nil
}

func (r *rehearsal) succeeds(args ...string) bool {
	_, err := r.git(r.top, args...)
	return err == nil
}

// try runs a staging command. Git refuses them all if one path is missing, and
// the script may have yet to write that one, so then each is tried alone.
func (r *rehearsal) try(dir string, args, paths []string) {
	if _, err := r.git(dir, slices.Concat(args, []string{"--"}, paths)...); err != nil && len(paths) > 1 {
		for _, path := range paths {
			r.try(dir, args, []string{path})
		}
	}
}

// relative returns git's name for a file whose folder may not exist yet.
func (r *rehearsal) relative(file string) (name string, inside bool) {
	for known := file; known != filepath.Dir(known); known = filepath.Dir(known) {
		if resolved, err := filepath.EvalSymlinks(known); err == nil {
			name, err = filepath.Rel(r.top, resolved+file[len(known):])
			return filepath.ToSlash(name), err == nil && filepath.IsLocal(name)
		}
	}
	return "", false
}

// holds reports whether dir belongs to this repository and not to one nested in it.
func (r *rehearsal) holds(dir string) bool {
	name, inside := r.relative(dir)
	for ; inside && name != "."; name = filepath.Dir(name) {
		if exists(filepath.Join(r.top, name, ".git")) {
			return false
		}
	}
	return inside
}

// diff returns the staged lines that are new. In a merge, those that come from
// the other side are in the history already.
func (r *rehearsal) diff(dir string, paths []string) ([]Hunk, error) {
	against := func(commit ...string) ([]Hunk, error) {
		patch, err := r.git(dir, slices.Concat([]string{"diff", "--cached", "--unified=0", "--inter-hunk-context=0", "--find-renames",
			"--no-color", "--no-ext-diff", "--no-textconv", "--no-relative", "--no-prefix", "--ignore-submodules"},
			commit, []string{"--"}, paths)...)
		return parsePatch(patch), err
	}
	ours, err := against()
	if err != nil || !r.merging {
		return ours, err
	}
	theirs, err := against("MERGE_HEAD")
	return common(ours, theirs), err
}

func common(a, b []Hunk) []Hunk {
	inB := map[Spot]bool{}
	for _, hunk := range b {
		for i := range strings.Count(hunk.Text, "\n") {
			inB[Spot{File: hunk.File, Line: hunk.Line + i}] = true
		}
	}
	var both builder
	for _, hunk := range a {
		for i, line := range slices.Collect(strings.Lines(hunk.Text)) {
			if inB[Spot{File: hunk.File, Line: hunk.Line + i}] {
				both.add(hunk.File, hunk.Line+i, line)
			}
		}
	}
	return both.finish()
}

// parsePatch reads the added lines of a patch that has no context lines.
func parsePatch(patch string) []Hunk {
	var hunks builder
	file, number, inHeader := "", 0, false
	for line := range strings.Lines(patch) {
		switch {
		case strings.HasPrefix(line, "diff "):
			inHeader = true
		case inHeader && strings.HasPrefix(line, "+++ "):
			file = strings.TrimRight(line[4:], "\t\n")
			if unquoted, err := strconv.Unquote(file); err == nil && file[0] == '"' {
				file = unquoted
			}
		case strings.HasPrefix(line, "@@ "):
			_, after, _ := strings.Cut(line, "+")
			number, inHeader = 0, false
			_, _ = fmt.Sscanf(after, "%d", &number) // without a number the lines still count
		case !inHeader && line[0] == '+':
			hunks.add(file, number, line[1:])
			number++
		}
	}
	return hunks.finish()
}

// builder joins consecutive lines into hunks.
type builder struct {
	hunks []Hunk
	open  Hunk
	next  int
	text  strings.Builder
}

func (b *builder) add(file string, number int, line string) {
	if file != b.open.File || number != b.next {
		b.finish()
		b.open = Hunk{File: file, Line: number}
	}
	b.text.WriteString(strings.TrimRight(line, "\r\n"))
	b.text.WriteByte('\n')
	b.next = number + 1
}

func (b *builder) finish() []Hunk {
	if b.text.Len() > 0 {
		b.open.Text = b.text.String()
		b.hunks = append(b.hunks, b.open)
		b.text.Reset()
	}
	return b.hunks
}
