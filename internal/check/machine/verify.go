package machine

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"wireback/internal/check"
	"wireback/internal/process"
	"wireback/internal/safefile"
	"wireback/internal/text"
)

// remembered is the last verdict of one command in one work tree.
type remembered struct {
	check.Verdict
	Files string `json:"files"`
	After string `json:"after,omitempty"`
}

// Verify runs a command at the root, unless it has run since the last change.
func (m Machine) Verify(v check.Verification) (check.Verdict, error) {
	file := m.Project.Cache("verify-" + text.Key(v.Command))
	var last remembered
	if data, err := safefile.Read(file); err == nil && json.Unmarshal(data, &last) == nil &&
		(last.ExitCode == 0 || last.After == v.After) && last.Files != "" && last.Files == m.fingerprint() {
		return last.Verdict, nil
	}
	verdict, err := m.run(v)
	if err != nil {
		return verdict, err
	}
	// The fingerprint is taken afterwards, since the command may write files.
	if data, err := json.Marshal(remembered{verdict, m.fingerprint(), v.After}); err == nil {
		_ = safefile.Write(file, data) // a verdict that is not kept only costs another run
	}
	return verdict, nil
}

func (m Machine) run(v check.Verification) (check.Verdict, error) {
	limit, err := time.ParseDuration(v.Timeout)
	if err != nil {
		limit = check.DefaultTimeout
	}
	limit = min(limit, time.Until(m.Deadline).Round(time.Second))
	m.Starting()
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	args := []string{"/bin/sh", "-c", v.Command}
	if runtime.GOOS == "windows" {
		args = []string{"cmd", "/c", v.Command}
	}
	var output tail
	// A command that starts another agent must not run this check again.
	result, err := process.Run(ctx, process.Command{Args: args, Dir: m.Project.Worktree, Env: []string{"WIREBACK_OFF=1", "NO_COLOR=1"}, Output: &output})
	if err != nil {
		return check.Verdict{}, err
	}
	if result.Stopped != nil {
		return check.Verdict{}, fmt.Errorf("`%s` was stopped after %s; raise the check's timeout, or verify less", v.Command, limit)
	}
	return check.Verdict{ExitCode: result.ExitCode, Output: output.String()}, nil
}

// tail keeps the end of what is written to it.
type tail struct{ kept []byte }

const (
	tailKept  = 16 << 10 // enough to see the whole of a secret that ends in what is shown
	tailShown = 1200
)

func (t *tail) Write(p []byte) (int, error) {
	if t.kept = append(t.kept, p...); len(t.kept) > 2*tailKept {
		t.kept = bytes.Clone(t.kept[len(t.kept)-tailKept:])
	}
	return len(p), nil
}

func (t *tail) String() string {
	// All of it is masked before the cut, which could part a secret from its name.
	line := []rune(text.Line(string(t.kept), len(t.kept)*len(text.Masked)))
	return string(line[max(len(line)-tailShown, 0):])
}

// maxFiles is the most files that are stamped, outside git or changed within it.
const maxFiles = 20_000

// fingerprint changes whenever a file that git does not ignore does. It is ""
// if that cannot be told cheaply.
func (m Machine) fingerprint() string {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, "git", "--no-optional-locks", "status", "--porcelain=v2", "-z", "--branch", "--no-renames", "--untracked-files=all")
	cmd.Dir = m.Project.Worktree
	status, err := cmd.Output()
	changed := changedPaths(string(status))
	if err != nil {
		changed = []string{"."}
	}
	stamps := []string{string(status)}
	for _, name := range changed {
		err := filepath.WalkDir(filepath.Join(m.Project.Worktree, name), func(file string, entry fs.DirEntry, err error) error {
			switch {
			case len(stamps) > maxFiles:
				return errors.ErrUnsupported
			case err != nil:
				stamps = append(stamps, err.Error())
			case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules" || file == m.Project.Store):
				return fs.SkipDir
			case !entry.IsDir():
				stamps = append(stamps, file, stamp(file))
			}
			return nil
		})
		if err != nil {
			return ""
		}
	}
	return text.Key(stamps...)
}

func stamp(file string) string {
	info, err := os.Lstat(file)
	if err != nil {
		return ""
	}
	return strconv.FormatInt(info.Size(), 10) + " " + strconv.FormatInt(info.ModTime().UnixNano(), 10)
}

// changedPaths reads git's status, where a path follows a number of fields that
// depends on the kind of entry.
func changedPaths(status string) []string {
	fieldsBefore := map[string]int{"1": 8, "u": 10, "?": 1}
	var paths []string
	for entry := range strings.SplitSeq(status, "\x00") {
		kind, _, _ := strings.Cut(entry, " ")
		if n := fieldsBefore[kind]; n > 0 {
			fields := strings.SplitN(entry, " ", n+1)
			paths = append(paths, fields[len(fields)-1])
		}
	}
	return paths
}
