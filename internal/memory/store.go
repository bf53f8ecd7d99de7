package memory

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"wireback/internal/episodic"
	"wireback/internal/safefile"
	"wireback/internal/text"
)

const (
	maxGloss = 240
	maxDepth = 3
)

// Store is the lessons that apply in one project. Get one from [Open].
type Store struct {
	Project string   // the project's root, recorded with each change
	Dirs    []string // every folder of lessons
	Own     string   // where new lessons of the project go
	Global  string   // where new lessons for every project go

	// Log is the change log. There is one per user, and one lock beside it,
	// because a folder of lessons can serve several projects.
	Log   string
	Cache string // the digest behind Graduated

	// DryRun makes every change a preview. Previews build on one another, so
	// that three of them show a graduation, and nothing at all is written.
	DryRun bool
	// Now is the clock; nil means time.Now.
	Now func() time.Time

	prepare   func() error          // makes the home before the first write
	retired   string                // lists the ids that the radar leaves out
	batch     string                // see Together
	logs      map[string]*logReader // by lesson file
	previews  map[string]string     // content by path
	previewed []Change
}

// Gloss is the one line that the agent is shown. It is safe to print or inject.
func (l Lesson) Gloss() string {
	if l.gloss != "" {
		return l.gloss
	}
	return text.Line(l.Summary(), maxGloss)
}

// Load reads every lesson, retired ones too. The error lists the files that are
// unreadable or malformed; the lessons returned with it are good to use.
func (s *Store) Load() ([]Lesson, error) { return s.load(func(...string) {}) }

func (s *Store) load(watch func(paths ...string)) ([]Lesson, error) {
	w := walker{watch: watch, seen: map[string]bool{}}
	for _, dir := range s.Dirs {
		w.walk(dir, maxDepth)
	}
	for _, c := range s.previewed {
		if c.Kind == Created {
			w.files = append(w.files, c.File)
		}
	}
	lessons := make([]Lesson, 0, len(w.files))
	for _, path := range w.files {
		watch(path)
		src, err := s.readText(path)
		if err == nil && strings.TrimSpace(src) != "" {
			var l Lesson
			l, err = Parse(path, src)
			lessons = append(lessons, l)
		}
		if err != nil && !safefile.Missing(err) { // the client may just have removed it
			w.problems = append(w.problems, err)
		}
	}
	return lessons, errors.Join(w.problems...)
}

func (s *Store) readText(path string) (string, error) {
	if src, ok := s.previews[path]; ok {
		return safefile.Decode([]byte(src)), nil
	}
	return safefile.ReadText(path)
}

// Graduated returns the standing rules, strongest first and without their
// bodies. It reads no lesson while none has changed. Errors are as for Load.
func (s *Store) Graduated() ([]Lesson, error) {
	var digest struct {
		Lessons []Lesson
		Glosses []string
		Problem string
	}
	encoded, err := safefile.Cached(s.Cache, strings.Join(s.Dirs, "\n"), func(sources *safefile.Sources) (string, error) {
		lessons, problem := s.load(sources.Add)
		if problem = errors.Join(problem, s.listRetired(lessons)); problem != nil {
			digest.Problem = problem.Error()
		}
		for _, l := range lessons {
			if l.Graduated() {
				l.Description, l.Body = text.Mask(l.Summary()), ""
				l.Name = text.Mask(l.Name)
				digest.Lessons = append(digest.Lessons, l)
			}
		}
		slices.SortFunc(digest.Lessons, Stronger)
		for _, l := range digest.Lessons {
			digest.Glosses = append(digest.Glosses, l.Gloss())
		}
		data, err := json.Marshal(digest)
		return string(data), err
	})
	if err == nil {
		err = json.Unmarshal([]byte(encoded), &digest)
	}
	for i := range min(len(digest.Lessons), len(digest.Glosses)) {
		digest.Lessons[i].gloss = digest.Glosses[i]
	}
	if err == nil && digest.Problem != "" {
		err = errors.New(digest.Problem)
	}
	return digest.Lessons, err
}

// listRetired tells the radar, which reads no lesson, whose hits the agent should no longer hear of.
func (s *Store) listRetired(lessons []Lesson) error {
	if s.DryRun {
		return nil
	}
	inUse := map[string]bool{}
	for _, l := range lessons {
		inUse[FoldID(l.ID)] = inUse[FoldID(l.ID)] || !l.Retired()
	}
	maps.DeleteFunc(inUse, func(_ string, used bool) bool { return used })
	var list []byte
	for _, id := range slices.Sorted(maps.Keys(inUse)) {
		list = fmt.Appendln(list, id)
	}
	return safefile.Update(s.retired, func([]byte) ([]byte, error) { return list, nil })
}

// tiersChanged brings that list up to date.
func (s *Store) tiersChanged() error {
	lessons, _ := s.Load() // a malformed file still has its id and tier
	return s.listRetired(lessons)
}

// walker lists lesson files, each once however many links lead to it.
type walker struct {
	watch    func(paths ...string)
	seen     map[string]bool
	files    []string
	problems []error
}

func (w *walker) walk(dir string, depth int) {
	w.watch(dir)
	entries, err := os.ReadDir(dir)
	if err != nil && !safefile.Missing(err) {
		w.problems = append(w.problems, err)
	}
	if len(entries) == 0 {
		return
	}
	realDir := realPath(dir)
	for _, entry := range entries {
		path, name := filepath.Join(dir, entry.Name()), strings.ToLower(entry.Name())
		target, isDir := filepath.Join(realDir, entry.Name()), entry.IsDir()
		if entry.Type()&os.ModeSymlink != 0 {
			info, err := os.Stat(path)
			target, isDir = realPath(path), err == nil && info.IsDir()
		}
		if name[0] == '.' || w.seen[target] {
			continue
		}
		switch {
		case isDir && depth > 1 && !slices.Contains([]string{"episodic", "logs", "archive"}, name):
			w.walk(path, depth-1)
		case !isDir && strings.HasSuffix(name, ".md") && name != "memory.md" && name != "readme.md":
			w.seen[target] = true
			w.files = append(w.files, path)
		}
	}
}

// realPath names a file the same way whichever link it was reached by.
func realPath(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// IsGlobal reports whether the file is a lesson for every project.
func (s *Store) IsGlobal(path string) bool {
	return s.Global != "" && strings.HasPrefix(path, s.Global+string(filepath.Separator))
}

// SameID reports whether two ids name one lesson: "L03" is "l03", and
// "no_stash" is "no-stash".
func SameID(a, b string) bool { return FoldID(a) == FoldID(b) }

// FoldID is the spelling that equal ids share, for use as a map key.
func FoldID(id string) string { return episodic.FoldLesson(id) }

// ErrNoLesson is the cause when Find finds nothing.
var ErrNoLesson = errors.New("no lesson is called")

// Find picks the lesson that a person means by an id, a file name or a path.
func Find(lessons []Lesson, name string) (Lesson, error) {
	var found []Lesson
	var ids []string
	for _, l := range lessons {
		ids = append(ids, l.ID)
		file := filepath.Base(l.Path)
		if SameID(l.ID, name) || file == name || file == name+".md" || file == filepath.Base(name) && realPath(l.Path) == realPath(name) {
			found = append(found, l)
		}
	}
	if live := slices.DeleteFunc(slices.Clone(found), Lesson.Retired); len(live) == 1 {
		found = live
	}
	switch len(found) {
	case 0:
		hint := "`wireback lesson list` shows them all"
		if closest := text.Closest(name, ids); closest != "" {
			hint = fmt.Sprintf("did you mean %q?", closest)
		}
		return Lesson{}, fmt.Errorf("%w %q; %s", ErrNoLesson, name, hint)
	case 1:
		return found[0], nil
	}
	slices.SortFunc(found, func(a, b Lesson) int { return cmp.Compare(a.Path, b.Path) })
	return Lesson{}, fmt.Errorf("%q names more than one lesson; give the path, such as %s or %s", name, found[0].Path, found[1].Path)
}
