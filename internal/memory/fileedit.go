package memory

import (
	"os"
	"slices"
	"strings"

	"wireback/internal/safefile"
	"wireback/internal/text"
)

// FileEdit is what sharing a lesson did to a file. It holds only the lines that
// changed, since the rest of a config can hold secrets and the log is kept for good.
type FileEdit struct {
	File string `json:"file"`
	At   int    `json:"at"` // where From stood, in bytes
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// Before and After are hashes of the whole file.
	Before string `json:"before"`
	After  string `json:"after"`
}

// NewFileEdit describes the change between two contents of a file. A missing file is empty.
func NewFileEdit(file, before, after string) FileEdit {
	edit := FileEdit{File: file, Before: text.Key(before), After: text.Key(after)}
	from, to := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	for len(from) > 0 && len(to) > 0 && strings.HasPrefix(to[0], from[0]) {
		// A last line with no line end has gained one, which stays in To.
		edit.At += len(from[0])
		if to[0] = to[0][len(from[0]):]; to[0] == "" {
			to = to[1:]
		}
		from = from[1:]
	}
	for len(from) > 0 && len(to) > 0 && from[len(from)-1] == to[len(to)-1] {
		from, to = from[:len(from)-1], to[:len(to)-1]
	}
	edit.From, edit.To = strings.Join(from, ""), strings.Join(to, "")
	return edit
}

// original returns the file's content from before the edit, unless it has been edited since.
func (e FileEdit) original(now string) (content string, ok bool) {
	if text.Key(now) == e.After && 0 <= e.At && e.At <= len(now)-len(e.To) {
		now = now[:e.At] + e.From + now[e.At+len(e.To):]
	}
	return now, text.Key(now) == e.Before
}

// restore puts files back as they were, and returns them. A check may have moved from one to another,
// so if any has been edited since, all are left as they are.
func (s *Store) restore(files []FileEdit) ([]FileEdit, error) {
	originals := make([]string, len(files))
	for i, f := range files {
		now, err := safefile.Read(f.File)
		if err != nil && !safefile.Missing(err) {
			return nil, err
		}
		var ok bool
		if originals[i], ok = f.original(string(now)); !ok {
			return nil, nil
		}
	}
	if s.DryRun {
		return files, nil
	}
	for i, f := range slices.Backward(files) {
		var err error
		if originals[i] == "" {
			err = os.Remove(f.File)
		} else {
			err = safefile.Write(f.File, []byte(originals[i]))
		}
		if err != nil && !safefile.Missing(err) {
			return nil, err
		}
	}
	return files, nil
}
