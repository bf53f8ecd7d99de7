package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"wireback/internal/safefile"
)

const extension = ".jsonl"

// A dayFile holds one part's records of one local day.
type dayFile struct{ path, day, part string }

// Read returns the records from since on, oldest first, of the given parts or of all.
func (j Journal) Read(since time.Time, parts ...string) ([]Record, error) {
	files, err := j.files()
	var records []Record
	for _, file := range files {
		if file.day < since.Local().Format(time.DateOnly) || len(parts) > 0 && !slices.Contains(parts, file.part) {
			continue
		}
		content, readErr := os.ReadFile(file.path)
		if !safefile.Missing(readErr) { // It may just have been pruned.
			err = errors.Join(err, readErr)
		}
		records = append(records, runs(content)...)
	}
	records = slices.DeleteFunc(records, func(r Record) bool { return r.Time.Before(since) })
	slices.SortStableFunc(records, func(a, b Record) int { return a.Time.Compare(b.Time) })
	return records, err
}

// LastRuns says when each part last wrote a record, without opening any file.
func (j Journal) LastRuns() (map[string]time.Time, error) {
	files, err := j.files()
	last := map[string]time.Time{}
	for _, file := range slices.Backward(files) {
		if _, seen := last[file.part]; seen {
			continue
		}
		if info, err := os.Stat(file.path); err == nil {
			last[file.part] = info.ModTime()
		}
	}
	return last, err
}

// files lists the day files, oldest first.
func (j Journal) files() ([]dayFile, error) {
	entries, err := os.ReadDir(string(j))
	if safefile.Missing(err) {
		return nil, nil
	}
	const dateLength = len(time.DateOnly)
	var files []dayFile
	for _, entry := range entries {
		name, ours := strings.CutSuffix(entry.Name(), extension)
		if ours && len(name) > dateLength+1 && name[dateLength] == '-' {
			files = append(files, dayFile{filepath.Join(string(j), entry.Name()), name[:dateLength], name[dateLength+1:]})
		}
	}
	return files, err
}

// runs decodes a day file into one record per run.
func runs(content []byte) []Record {
	records := decodeLines[Record](content)
	ended := map[string]bool{}
	for _, record := range records {
		if record.Run != "" && record.Status != Unfinished {
			ended[record.Run] = true
		}
	}
	return slices.DeleteFunc(records, func(r Record) bool { return r.Status == Unfinished && ended[r.Run] })
}

// decodeLines skips the half lines that a full disk leaves.
func decodeLines[T any](content []byte) (values []T) {
	for line := range bytes.Lines(content) {
		var value T
		if json.Unmarshal(line, &value) == nil {
			values = append(values, value)
		}
	}
	return values
}
