package dream

import (
	"slices"

	"wireback/internal/check"
	"wireback/internal/enforce"
	"wireback/internal/episodic"
	"wireback/internal/match"
	"wireback/internal/memory"
	"wireback/internal/queue"
	"wireback/internal/text"
)

// knowledge is what the project has learned so far.
type knowledge struct {
	// lessons are those in use, strongest first, with one of each id.
	lessons []*lesson
	index   *match.Index
	skills  []*skill
	queue   *queue.Queue
	use     *usage
}

// A lesson is a memory file or, if it has no Path, a row of the lessons file.
type lesson struct {
	memory.Lesson
	use
	global bool
	// hasCheck says that one of its id exists, and counted that this check is on and so counts its hits.
	hasCheck, counted bool
}

// name is the id as the model sees it.
func (l *lesson) name() string { return text.Line(episodic.ID(l.ID), maxName) }

const maxName = 80

func (r *run) loadKnowledge() *knowledge {
	k := &knowledge{skills: r.loadSkills()}
	store := memory.Open(r.project)
	all, err := store.Load()
	r.note(err)
	slices.SortStableFunc(all, memory.Stronger)
	rows, err := episodic.ReadRows(r.project)
	r.note(err)
	for _, row := range rows {
		all = append(all, memory.Lesson{ID: episodic.ID(row.ID), Description: row.Gloss})
	}

	taken := map[string]bool{}
	var docs []memory.Lesson
	for _, m := range all {
		id := memory.FoldID(m.ID)
		if m.Retired() || taken[id] {
			taken[id] = true
			continue
		}
		taken[id] = true
		table, hasCheck := enforce.CheckOf(r.project.Config(), m)
		hasCheck = hasCheck || check.IsBuiltin(enforce.CheckID(m))
		k.lessons = append(k.lessons, &lesson{Lesson: m, global: store.IsGlobal(m.Path), hasCheck: hasCheck, counted: hasCheck && table.Mode != "off"})
		docs = append(docs, m)
	}
	k.index = match.New(match.Lessons(docs))
	k.use = newUsage(k)

	k.queue, err = queue.Load(queue.File(r.project), r.Now)
	r.note(err)
	if k.queue == nil {
		k.queue = new(queue.Queue)
	}
	return k
}

func (k *knowledge) lessonAt(path string) *lesson {
	return first(k.lessons, func(l *lesson) bool { return l.Path == path })
}

// first returns the first item that fits, or nil.
func first[T any](items []*T, fits func(*T) bool) *T {
	if i := slices.IndexFunc(items, fits); i >= 0 {
		return items[i]
	}
	return nil
}

// opposes reports whether the matcher reads words as the opposite of the lesson.
// The model's "same" never overrules that.
func (l *lesson) opposes(words string) bool {
	return words != "" && match.New(match.Lessons([]memory.Lesson{l.Lesson})).Match(words).Verdict == match.Opposite
}
