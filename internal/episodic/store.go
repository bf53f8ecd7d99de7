// Package episodic keeps hits: one Markdown file a day, with a heading per id
// that says how often it was hit. Other programs write such files too, so the
// reader takes what it knows and the writer leaves the rest alone.
package episodic

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"wireback/internal/safefile"
	"wireback/internal/workspace"
)

// A Store is a project's hits of one kind.
type Store struct {
	project *workspace.Project
	name    string
	// dirs begins with the folder that is written.
	dirs []string
	// Sources, if set, is told of every path that a read depends on.
	Sources *safefile.Sources
}

// Hits are those that can reach the radar. The store's own folder is read even
// when another is adopted, so that adopting one loses nothing.
func Hits(project *workspace.Project) Store {
	const name = "episodic"
	return Store{project: project, name: name, dirs: slices.Compact([]string{project.Episodic(), project.Path(name)})}
}

// Watched are the hits that count for the report only.
func Watched(project *workspace.Project) Store {
	const name = "watched"
	return Store{project: project, name: name, dirs: []string{project.Path(name)}}
}

// A Tally is the hits of one id on one local day.
type Tally struct {
	Day   string `json:"day"` // as time.DateOnly
	ID    string `json:"id"`
	Count int    `json:"count"`
	Gloss string `json:"gloss,omitempty"`
	// Evidence has a line per hit that Wireback wrote, and none for other programs'.
	Evidence []Evidence `json:"evidence,omitempty"`
}

// Evidence is the line of one hit.
type Evidence struct {
	Clock string `json:"clock"` // such as "14:02"
	// Session is the SessionTag of the session.
	Session string `json:"session"`
	Text    string `json:"text"`
}

// Read returns the tallies of the days from from to to, oldest first, less the
// hits that were withdrawn. Zero times are open ends. An id is spelled the same
// in all of them. It returns what it could read beside any error.
func (s Store) Read(from, to time.Time) ([]Tally, error) {
	tallies, err := s.readWritten(from, to)
	withdrawn, withdrawnErr := s.withdrawn()
	for i := range tallies {
		tally := &tallies[i]
		gone := min(withdrawn[dayKey{tally.Day, Fold(tally.ID)}], tally.Count)
		tally.Count -= gone
		tally.Evidence = tally.Evidence[max(0, len(tally.Evidence)-tally.Count):]
	}
	return slices.DeleteFunc(tallies, func(t Tally) bool { return t.Count == 0 }), errors.Join(err, withdrawnErr)
}

type dayKey struct{ day, id string }

func (s Store) readWritten(from, to time.Time) (tallies []Tally, failures error) {
	files, failures := s.files(from, to)
	index, spelling := map[dayKey]int{}, map[string]string{}
	for _, file := range files {
		s.depend(file.path)
		content, err := safefile.ReadText(file.path)
		failures = errors.Join(failures, err)
		for _, section := range parse(content) {
			key := dayKey{file.day, Fold(section.id)}
			spelling[key.id] = cmp.Or(spelling[key.id], section.id)
			i, seen := index[key]
			if !seen {
				i, index[key] = len(tallies), len(tallies)
				tallies = append(tallies, Tally{Day: file.day, ID: spelling[key.id]})
			}
			tallies[i].Count += section.count
			tallies[i].Gloss = cmp.Or(section.gloss, tallies[i].Gloss)
			tallies[i].Evidence = append(tallies[i].Evidence, section.evidence...)
		}
	}
	return tallies, failures
}

type dayFile struct{ path, day string }

func (s Store) files(from, to time.Time) (files []dayFile, failures error) {
	first, last := Day(from), "9999"
	if !to.IsZero() {
		last = Day(to)
	}
	for dirs := slices.Clone(s.dirs); len(dirs) > 0; dirs = dirs[1:] {
		s.depend(dirs[0])
		entries, err := os.ReadDir(dirs[0])
		if !errors.Is(err, os.ErrNotExist) {
			failures = errors.Join(failures, err)
		}
		for _, entry := range entries {
			name := entry.Name()
			switch day := dayIn(name); {
			case strings.HasPrefix(name, "."): // Editors' and macOS's copies.
			case entry.IsDir():
				if strings.Trim(name, "0123456789-") == "" { // Folders by year or month.
					dirs = append(dirs, filepath.Join(dirs[0], name))
				}
			case day != "" && first <= day && day <= last && strings.EqualFold(filepath.Ext(name), ".md"):
				files = append(files, dayFile{filepath.Join(dirs[0], name), day})
			}
		}
	}
	slices.SortStableFunc(files, func(a, b dayFile) int { return strings.Compare(a.day, b.day) })
	return files, failures
}

func (s Store) depend(path string) {
	if s.Sources != nil {
		s.Sources.Add(path)
	}
}

func (s Store) lock() (unlock func(), err error) {
	if err := s.project.Prepare(); err != nil {
		return nil, err
	}
	if s.dirs[0] != s.project.Path(s.name) {
		// Several projects can adopt the same folder.
		return safefile.Lock(filepath.Join(s.project.Home, "adopted-hits.lock"))
	}
	return safefile.Lock(s.project.Path(s.name + ".lock"))
}

// Day is the local date of a moment, as in a Tally.
func Day(at time.Time) string { return at.Local().Format(time.DateOnly) }

// dayIn finds a date, year first, in a file's name.
func dayIn(name string) string {
	for i := range len(name) {
		if name[i] != '2' || i > 0 && isDigit(name[i-1]) {
			continue
		}
		for _, layout := range [...]string{time.DateOnly, "2006_01_02", "2006.01.02", "20060102"} {
			if date, err := time.Parse(layout, name[i:min(i+len(layout), len(name))]); err == nil {
				return date.Format(time.DateOnly)
			}
		}
	}
	return ""
}
