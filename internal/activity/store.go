package activity

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"wireback/internal/safefile"
	"wireback/internal/workspace"
)

const header = "# turn\tsession\ttime\tafter_block\tturns\tcorrections\tinterrupts\tfailed_commands\ttokens\tcache_reads\tinjected_characters"

// folder holds one file for each day in UTC, so that a turn's file does not depend on the time zone.
func folder(p *workspace.Project) string { return p.Path("activity") }

// Read returns every stored turn. If some file or line cannot be read, it returns the others along
// with an error that names it.
func Read(p *workspace.Project) ([]Entry, error) {
	files, err := os.ReadDir(folder(p))
	if safefile.Missing(err) {
		return nil, nil
	}
	var entries []Entry
	problems := []error{err}
	for _, file := range files {
		if _, err := time.Parse(time.DateOnly+".tsv", file.Name()); err != nil {
			continue
		}
		path := filepath.Join(folder(p), file.Name())
		content, err := safefile.ReadText(path)
		problems = append(problems, err)
		for i, line := range strings.Split(content, "\n") {
			if strings.TrimSpace(line) == "" || line[0] == '#' {
				continue
			}
			entry, err := parseEntry(line)
			if err != nil {
				problems = append(problems, fmt.Errorf("%s:%d: %w", path, i+1, err))
				continue
			}
			entries = append(entries, entry)
		}
	}
	return entries, errors.Join(problems...)
}

// Record stores turns. One that is stored already is brought up to date, never counted again.
func Record(p *workspace.Project, entries []Entry) error {
	byFile := map[string][]Entry{}
	for _, e := range entries {
		name := e.At.UTC().Format(time.DateOnly) + ".tsv"
		byFile[name] = append(byFile[name], e)
	}
	if len(byFile) == 0 {
		return nil
	}
	if err := p.Prepare(); err != nil {
		return err
	}
	unlock, err := safefile.Lock(filepath.Join(folder(p), "lock"))
	if err != nil {
		return err
	}
	defer unlock()
	var problems []error
	for name, entries := range byFile {
		problems = append(problems, safefile.Update(filepath.Join(folder(p), name), func(old []byte) ([]byte, error) {
			return []byte(mergeFile(safefile.Decode(old), entries)), nil
		}))
	}
	return errors.Join(problems...)
}

// mergeFile keeps the lines that it does not understand.
func mergeFile(content string, entries []Entry) string {
	lines := []string{header}
	if content != "" {
		lines = strings.Split(strings.TrimSuffix(content, "\n"), "\n")
	}
	lineOf := make(map[string]int, len(lines))
	for i, line := range lines {
		key, _, _ := strings.Cut(line, "\t")
		lineOf[key] = i
	}
	for _, e := range entries {
		i, found := lineOf[e.Key]
		if !found {
			lineOf[e.Key] = len(lines)
			lines = append(lines, e.format())
			continue
		}
		if stored, err := parseEntry(lines[i]); err == nil {
			e = merge(stored, e)
		}
		lines[i] = e.format()
	}
	return strings.Join(lines, "\n") + "\n"
}

// merge joins two readings of a turn, in either order. A turn only grows, so the larger count is
// the later one.
func merge(stored, read Entry) Entry {
	before := stored.Counts
	counts := read.fields()
	for i, field := range stored.fields() {
		*field = max(*field, *counts[i])
	}
	if read.original {
		stored.Session = read.Session
	}
	if stored.Outcome == NotBlocked || read.Outcome != NotBlocked && read.Tokens >= before.Tokens {
		stored.Outcome = read.Outcome
	}
	return stored
}

func (e Entry) format() string {
	columns := []string{e.Key, e.Session, e.At.UTC().Format(time.RFC3339), string(e.Outcome)}
	for _, count := range e.fields() {
		columns = append(columns, strconv.Itoa(*count))
	}
	return strings.Join(columns, "\t")
}

// parseEntry ignores further columns, which a later release may add.
func parseEntry(line string) (Entry, error) {
	const countsFrom = 4
	var e Entry
	columns, counts := strings.Split(strings.TrimSpace(line), "\t"), e.fields()
	if len(columns) < countsFrom+len(counts) {
		return Entry{}, fmt.Errorf("want %d columns separated by tabs, found %d", countsFrom+len(counts), len(columns))
	}
	at, err := time.Parse(time.RFC3339, columns[2])
	if err != nil {
		return Entry{}, errors.New("column 3 is not a time")
	}
	e.Key, e.Session, e.At, e.Outcome = columns[0], columns[1], at, Outcome(columns[3])
	for i, count := range counts {
		if *count, err = strconv.Atoi(columns[countsFrom+i]); err != nil || *count < 0 {
			return Entry{}, fmt.Errorf("column %d is not a count", countsFrom+i+1)
		}
	}
	return e, nil
}
