package job

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tidwall/gjson"

	"wireback/internal/config"
	"wireback/internal/process"
	"wireback/internal/safefile"
	"wireback/internal/text"
)

const (
	// clockSkew allows for a file server whose clock is behind ours.
	clockSkew = time.Minute
	// fileClockTick is the most by which Linux's file times lag the clock.
	fileClockTick = 20 * time.Millisecond
	maxJSON       = 64 << 20
	// maxRefusal is the size up to which an output file is read for a refused login.
	maxRefusal = 4 << 10
)

// outcome is a validated [[job.outcome]].
type outcome struct {
	config.Outcome
	path          string // File, made absolute
	globDir, glob string // File, read as a pattern
	jsonPath      string // JSON, as gjson takes it
	maxAge        time.Duration
}

// Outcomes says in words what is verified after a run.
func (j *Job) Outcomes() []string {
	list := []string{}
	for _, o := range j.outcomes {
		if o.File != "" {
			list = append(list, text.Line(o.File+" is written during the run"+o.conditions(), detailLimit))
		}
		if o.Verify != nil {
			list = append(list, text.Line("`"+strings.Join(o.Verify, " ")+"` exits 0", detailLimit))
		}
	}
	return list
}

func (o outcome) conditions() (words string) {
	if o.MinBytes > 0 {
		words += fmt.Sprintf(", has at least %d bytes", o.MinBytes)
	}
	if o.Contains != "" {
		words += fmt.Sprintf(", contains %q", o.Contains)
	}
	if o.JSON != "" {
		words += ", has a JSON value at " + o.JSON
	}
	if o.Min != nil {
		words += fmt.Sprintf(" of at least %g", *o.Min)
	}
	return words
}

// Output is a file that a run was verified to have written.
type Output struct {
	File     string    `json:"file"`
	Bytes    int64     `json:"bytes"`
	Modified time.Time `json:"modified"`
	MinBytes int64     `json:"min_bytes,omitzero"`
	MaxAge   Duration  `json:"max_age,omitzero"`
}

// files maps paths to their state at one moment.
type files map[string]fs.FileInfo

// find returns what the outcome's file names now: itself, or as a glob its matches.
func (o outcome) find() files {
	paths := []string{o.path}
	if !safefile.Exists(paths[0]) {
		paths, _ = doublestar.Glob(os.DirFS(o.globDir), o.glob, doublestar.WithFilesOnly()) // a name that is no pattern matches nothing
		for i, path := range paths {
			paths[i] = filepath.Join(o.globDir, path)
		}
	}
	found := files{}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			found[path] = info
		}
	}
	return found
}

// snapshot notes the state of the job's output files before an attempt.
func (j *Job) snapshot() files {
	before, recent := files{}, false
	for _, o := range j.outcomes {
		if o.File == "" {
			continue
		}
		for path, info := range o.find() {
			before[path] = info
			recent = recent || time.Since(info.ModTime()).Abs() < fileClockTick
		}
	}
	if recent { // or a rewrite could get the same time, and look like none
		time.Sleep(fileClockTick)
	}
	return before
}

// written returns the newest of the outcome's files that changed since the
// snapshot. A date alone would not do: a file may be dated in the future.
func (o outcome) written(before files, started time.Time) (Output, error) {
	var newest Output
	problem := fmt.Errorf("%s does not exist", o.File)
	for path, now := range o.find() {
		old := before[path]
		switch {
		case !now.Mode().IsRegular():
			problem = fmt.Errorf("%s is not a regular file", o.File)
		case old != nil && os.SameFile(old, now) && old.ModTime().Equal(now.ModTime()) && old.Size() == now.Size():
			problem = fmt.Errorf("%s was not written during this run", o.File)
		case now.ModTime().Before(started.Add(-clockSkew)):
			problem = fmt.Errorf("%s is dated before this run, like a copy of an old file (if it is new, touch it)", o.File)
		case now.ModTime().After(newest.Modified):
			newest = Output{path, now.Size(), now.ModTime(), o.MinBytes, Duration(o.maxAge)}
		}
	}
	if newest.File == "" {
		return Output{}, problem
	}
	return newest, nil
}

// judge checks the conditions on a file that the run wrote.
func (o outcome) judge(out Output) error {
	if out.Bytes < o.MinBytes {
		return fmt.Errorf("has %d bytes, under min_bytes = %d", out.Bytes, o.MinBytes)
	}
	if o.Contains != "" {
		if err := fileContains(out.File, o.Contains); err != nil {
			return err
		}
	}
	if o.JSON == "" {
		return nil
	}
	if out.Bytes > maxJSON {
		return errors.New("is over the limit of 64 MiB for a json condition")
	}
	data, err := os.ReadFile(out.File)
	if err != nil {
		return fmt.Errorf("cannot be read: %w", err)
	}
	return o.judgeJSON(safefile.Decode(data))
}

func (o outcome) judgeJSON(document string) error {
	if !json.Valid([]byte(document)) { // unlike gjson's, it bounds the depth
		return errors.New("is not valid JSON")
	}
	value := gjson.Get(document, o.jsonPath)
	if value.IsArray() && o.Min != nil {
		value = value.Get("#")
	}
	switch {
	case value.Type == gjson.Null:
		return fmt.Errorf("has no value at %q", o.JSON)
	case value.Type == gjson.False:
		return fmt.Errorf("has %s = false", o.JSON)
	case o.Min == nil:
		return nil
	case value.Type != gjson.Number:
		return fmt.Errorf("has neither a number nor a list at %q", o.JSON)
	case value.Num < *o.Min:
		return fmt.Errorf("has %s = %s, under min = %g", o.JSON, value.String(), *o.Min)
	}
	return nil
}

// fileContains searches a file of any size in bounded memory.
func fileContains(path, want string) error {
	file, _, err := safefile.Open(path)
	if err != nil {
		return fmt.Errorf("cannot be read: %w", err)
	}
	defer file.Close()
	needle, window, kept := []byte(want), make([]byte, len(want)+256<<10), 0
	for {
		n, err := file.Read(window[kept:])
		seen := window[:kept+n]
		switch {
		case bytes.Contains(seen, needle):
			return nil
		case errors.Is(err, io.EOF):
			return fmt.Errorf("does not contain %q", want)
		case err != nil:
			return fmt.Errorf("cannot be read: %w", err)
		}
		kept = copy(window, seen[max(0, len(seen)-len(want)):])
	}
}

// refusal finds a refused login that `claude -p … > file` left as the output.
func (out Output) refusal() string {
	if out.Bytes > maxRefusal {
		return ""
	}
	content, _ := safefile.ReadText(out.File) // an unreadable file shows no refusal
	return process.RefusedLogin(content, false)
}

// decay says why a verified output no longer counts, or returns "".
func (out Output) decay(now time.Time) string {
	info, err := os.Stat(out.File)
	switch {
	case err != nil:
		return out.File + " is gone"
	case info.ModTime().Before(out.Modified.Add(-clockSkew)):
		return out.File + " is now older than the one that the run wrote"
	case info.Size() < out.MinBytes || info.Size() == 0 && out.Bytes > 0:
		return fmt.Sprintf("%s has shrunk to %d bytes", out.File, info.Size())
	case out.MaxAge > 0 && now.Sub(out.Modified) > time.Duration(out.MaxAge):
		return fmt.Sprintf("%s is older than max_age = %s", out.File, out.MaxAge)
	}
	return ""
}
