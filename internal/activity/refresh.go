package activity

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"wireback/internal/safefile"
	"wireback/internal/text"
	"wireback/internal/transcript"
	"wireback/internal/workspace"
)

// A cursor says how far a transcript has been counted. Losing one costs time and nothing else,
// because counting a turn again changes nothing.
type cursor struct {
	// size and modified (Unix seconds) are the file's when it was read.
	size, modified int64
	// resume is where to read from next time; see count.
	resume int64
}

// cursorDays is the age past which a transcript that nobody asks about is taken to be gone.
const cursorDays = 60

// Refresh counts what is new in the given transcripts and in those of their subagents. A transcript
// that does not exist is no error, and one that cannot be read does not stop the others.
func Refresh(p *workspace.Project, transcripts ...string) error {
	cursors := readCursors(p)
	current := map[string]bool{}
	var entries []Entry
	var problems []error
	moved := false
	for _, path := range withSubagents(transcripts) {
		info, err := os.Stat(path)
		if err != nil {
			if !safefile.Missing(err) {
				problems = append(problems, err)
			}
			continue
		}
		key := text.Key(path)
		current[key] = true
		last, next := cursors[key], cursor{size: info.Size(), modified: info.ModTime().Unix()}
		if last.size == next.size && last.modified == next.modified {
			continue
		}
		if next.size <= last.size {
			last.resume = 0 // rewritten, not appended to
		}
		var read []Entry
		read, next.resume, err = count(path, last.resume)
		entries = append(entries, read...)
		if err != nil {
			problems = append(problems, err)
			continue
		}
		cursors[key], moved = next, true
	}
	if err := Record(p, entries); err != nil || !moved {
		return errors.Join(append(problems, err)...)
	}
	oldest := time.Now().AddDate(0, 0, -cursorDays).Unix()
	maps.DeleteFunc(cursors, func(key string, c cursor) bool { return !current[key] && c.modified < oldest })
	return errors.Join(append(problems, writeCursors(p, cursors))...)
}

// Count returns the known turns and those of the given transcripts, each once, and stores nothing.
func Count(known []Entry, transcripts ...string) (entries []Entry, problems error) {
	entries, index := slices.Clone(known), map[string]int{}
	for i, e := range entries {
		index[e.Key] = i
	}
	for _, path := range withSubagents(transcripts) {
		read, _, err := count(path, 0)
		problems = errors.Join(problems, err)
		for _, e := range read {
			if i, found := index[e.Key]; found {
				entries[i] = merge(entries[i], e)
				continue
			}
			index[e.Key] = len(entries)
			entries = append(entries, e)
		}
	}
	return entries, problems
}

func withSubagents(transcripts []string) []string {
	var paths []string
	for _, path := range transcripts {
		paths = append(append(paths, path), transcript.SubagentPaths(path)...)
	}
	return paths
}

func cursorFile(p *workspace.Project) string { return filepath.Join(folder(p), "cursors") }

func readCursors(p *workspace.Project) map[string]cursor {
	content, _ := safefile.ReadText(cursorFile(p))
	cursors := map[string]cursor{}
	for line := range strings.Lines(content) {
		var key string
		var c cursor
		if _, err := fmt.Sscan(line, &key, &c.size, &c.modified, &c.resume); err == nil && 0 <= c.resume && c.resume <= c.size {
			cursors[key] = c
		}
	}
	return cursors
}

func writeCursors(p *workspace.Project, cursors map[string]cursor) error {
	if err := p.Prepare(); err != nil {
		return err
	}
	var content []byte
	for _, key := range slices.Sorted(maps.Keys(cursors)) {
		c := cursors[key]
		content = fmt.Appendln(content, key, c.size, c.modified, c.resume)
	}
	return safefile.Write(cursorFile(p), content)
}
