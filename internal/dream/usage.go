package dream

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"wireback/internal/episodic"
	"wireback/internal/history"
	"wireback/internal/memory"
	"wireback/internal/safefile"
	"wireback/internal/text"
	"wireback/internal/transcript"
)

// Nothing is called unused on less history than this.
const (
	enoughSessions = 10
	enoughTime     = 14 * day
)

// use is what the transcripts show of a lesson or a skill. A file's dates are
// never looked at: a checkout or a sync renews them, and daily use does not.
type use struct {
	uses   int
	unused bool
}

// A skill is a folder with a SKILL.md.
type skill struct {
	use
	name, declared, about, dir string
	global                     bool
}

// label is the name as the model and the user see it.
func (s *skill) label() string { return text.Line(s.name, maxName) }

func (r *run) loadSkills() (skills []*skill) {
	own, users := filepath.Join(r.project.Worktree, ".claude", "skills"), filepath.Join(r.project.Claude, "skills")
	// The user's skill hides a project's of the same name.
	for _, folder := range slices.Compact([]string{users, own}) {
		entries, err := os.ReadDir(folder)
		if !safefile.Missing(err) {
			r.note(err)
		}
		for _, entry := range entries {
			dir := filepath.Join(folder, entry.Name())
			content, err := safefile.ReadText(filepath.Join(dir, "SKILL.md"))
			if err != nil || slices.ContainsFunc(skills, func(s *skill) bool { return s.name == entry.Name() }) {
				continue
			}
			header, _ := memory.Parse(dir, content) // Its complaints are about the keys of a lesson.
			skills = append(skills, &skill{name: entry.Name(), declared: header.Name, about: header.Description, dir: dir, global: folder == users})
		}
	}
	return skills
}

// usage counts uses as events go by.
type usage struct {
	skills []*skill
	// files has the lessons by file name, and mentions by the commands and paths that they quote.
	files    map[string]*lesson
	mentions map[string][]*lesson
	// sessions, first and last say how much history has gone by.
	sessions    map[string]bool
	first, last time.Time
}

func newUsage(k *knowledge) *usage {
	u := &usage{skills: k.skills, files: map[string]*lesson{}, mentions: map[string][]*lesson{}, sessions: map[string]bool{}}
	for _, l := range k.lessons {
		if l.Path == "" {
			continue
		}
		u.files[filepath.Base(l.Path)] = l
		for i, span := range strings.Split(l.Summary(), "`") {
			if i%2 == 1 && len(span) > 2 {
				u.mentions[span] = append(u.mentions[span], l)
			}
		}
	}
	return u
}

func (u *usage) see(e *transcript.Event) {
	switch {
	case e.Kind == transcript.Prompt && !e.Sidechain:
		u.sessions[e.Session] = true
		if at := e.Time(); !at.IsZero() {
			if at.After(u.last) {
				u.last = at
			}
			if u.first.IsZero() || at.Before(u.first) {
				u.first = at
			}
		}
		if e.Source == transcript.Slash {
			name, _, _ := strings.Cut(strings.TrimPrefix(e.Text(), "/"), " ")
			u.invoked(name)
		}
	case e.Kind != transcript.ToolCall:
	case e.Call.Tool == "Skill":
		u.invoked(strings.TrimPrefix(e.Call.Argument("skill"), "/"))
	case e.Call.RunsShell():
		u.touched(e.Call.Command())
	default:
		u.touched(e.Call.Path())
	}
}

func (u *usage) invoked(name string) {
	for _, s := range u.skills {
		if name != "" && (strings.EqualFold(name, s.name) || strings.EqualFold(name, s.declared)) {
			s.uses++
		}
	}
}

// touched takes a command or a path.
func (u *usage) touched(subject string) {
	subject = strings.ReplaceAll(subject, `\`, "/")
	if l := u.files[filepath.Base(subject)]; l != nil {
		l.uses++
	}
	for span, lessons := range u.mentions {
		if strings.Contains(subject, span) {
			for _, l := range lessons {
				l.uses++
			}
			delete(u.mentions, span) // Once shows that the subject is alive.
		}
	}
	if strings.Contains(subject, "skills/") {
		for _, s := range u.skills {
			if strings.Contains(subject+"/", "skills/"+s.name+"/") {
				s.uses++
			}
		}
	}
}

// judgeUse adds what the project's main transcripts did not show, and marks what has no use at all.
func (r *run) judgeUse(sessions []history.Session) {
	k, since := r.known, r.Now.Add(-window)
	tallies, unread := episodic.Hits(r.project).Read(since, time.Time{})
	r.note(unread)
	hits := map[string]int{}
	for _, tally := range tallies {
		hits[memory.FoldID(tally.ID)] += tally.Count
	}
	for _, l := range k.lessons {
		l.uses += hits[memory.FoldID(l.ID)]
		if l.LastUpdated >= episodic.Day(since) {
			l.uses++
		}
	}
	if len(k.use.sessions) < enoughSessions || k.use.last.Sub(k.use.first) < enoughTime {
		return
	}
	for _, session := range sessions {
		r.readUse(k.use, transcript.SubagentPaths(session.Path))
	}
	r.readUseElsewhere(since)
	for _, s := range k.skills {
		s.unused = s.uses == 0
	}
	for _, l := range k.lessons {
		// A check at work leaves no trace, and other projects' hits are not read.
		l.unused = unread == nil && l.uses == 0 && l.Path != "" && !l.global && !l.counted
	}
}

// readUseElsewhere looks for the user's own skills in every project, until each has been seen.
func (r *run) readUseElsewhere(since time.Time) {
	accounted := func(s *skill) bool { return !s.global || s.uses > 0 }
	elsewhere := newUsage(&knowledge{skills: slices.DeleteFunc(slices.Clone(r.known.skills), accounted)})
	if len(elsewhere.skills) == 0 {
		return
	}
	sessions, err := history.In(since, r.project.Transcripts())
	r.note(err)
	for _, session := range slices.Backward(sessions) {
		r.readUse(elsewhere, append(transcript.SubagentPaths(session.Path), session.Path))
		if elsewhere.skills = slices.DeleteFunc(elsewhere.skills, accounted); len(elsewhere.skills) == 0 {
			return
		}
	}
}

func (r *run) readUse(u *usage, paths []string) {
	for _, path := range paths {
		r.note(eachEvent(path, u.see))
	}
}
