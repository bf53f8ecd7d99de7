package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"wireback/internal/activity"
	"wireback/internal/check"
	"wireback/internal/config"
	"wireback/internal/enforce"
	"wireback/internal/episodic"
	"wireback/internal/history"
	"wireback/internal/installed"
	"wireback/internal/journal"
	"wireback/internal/memory"
	"wireback/internal/queue"
	"wireback/internal/radar"
	"wireback/internal/replay"
	"wireback/internal/text"
	"wireback/internal/workspace"
)

const maxGloss = 300

// Load gathers a project's history, after counting what is new in its sessions. What cannot be read
// is left out, and named in Problems.
func Load(p *workspace.Project, sessions []history.Session, now time.Time) History {
	h := History{Project: p.Name()}
	h.note(p.Config().Err())
	h.loadActivity(p, sessions)
	h.loadLessons(p, now)
	h.loadJournal(p)

	pending, err := queue.Load(queue.File(p), now)
	if h.note(err); pending != nil {
		h.Queued = len(pending.Pending())
	}
	enrolments, err := radar.Enrolments(p)
	h.note(err)
	h.Withheld = map[string]bool{}
	for _, e := range enrolments {
		h.Withheld[episodic.SessionTag(e.Session)] = e.Withheld
	}
	return h
}

func (h *History) note(err error) { h.Problems = AddProblems(h.Problems, err) }

// AddProblems adds each line of an error to a list, unless it is there already.
func AddProblems(problems []string, err error) []string {
	if err == nil {
		return problems
	}
	for line := range strings.SplitSeq(text.Mask(err.Error()), "\n") {
		if !slices.Contains(problems, line) {
			problems = append(problems, line)
		}
	}
	return problems
}

// AddTurnsFrom adds the turns of these sessions that the history lacks, and stores nothing.
func (h *History) AddTurnsFrom(sessions []history.Session) {
	var err error
	h.Activity, err = activity.Count(h.Activity, pathsOf(sessions)...)
	h.note(err)
}

func (h *History) loadActivity(p *workspace.Project, sessions []history.Session) {
	// Nothing is stored about a project while it is off.
	if !p.Off() {
		h.note(activity.Refresh(p, pathsOf(sessions)...))
	}
	var err error
	h.Activity, err = activity.Read(p)
	h.note(err)
}

func pathsOf(sessions []history.Session) []string {
	paths := make([]string, len(sessions))
	for i, s := range sessions {
		paths[i] = s.Path
	}
	return paths
}

// loadLessons reads the hits, and gives every id among them a Lesson, with or without a memory file.
func (h *History) loadLessons(p *workspace.Project, now time.Time) {
	files, err := memory.Open(p).Load()
	h.note(err)
	h.Standings, err = enforce.Standings(p, files, now)
	h.note(err)
	glossary, err := episodic.ReadGlossary(p)
	h.note(err)

	lessons := map[string]Lesson{}
	for _, s := range slices.Backward(h.Standings) { // Of two with one id, the further stage stands.
		lesson := Lesson{
			ID: episodic.ID(s.ID), Gloss: s.Summary(), Stage: s.Stage,
			FirstSeen: dayOf(s.Timeline.FirstSeen), Graduated: dayOf(s.Timeline.Graduated), Enforced: dayOf(s.Timeline.Enforced),
		}
		if s.Stage == enforce.Active && s.IsNote() {
			lesson.Stage = stageNote
		}
		lessons[memory.FoldID(s.ID)] = lesson
	}
	for i, store := range []episodic.Store{episodic.Hits(p), episodic.Watched(p)} {
		reportOnly := i == 1
		tallies, err := store.Read(time.Time{}, now)
		h.note(err)
		for _, t := range slices.Backward(tallies) { // The latest gloss stands.
			lesson, known := lessons[memory.FoldID(t.ID)]
			if !known {
				lesson = Lesson{ID: t.ID, Stage: stageWithoutFile(p.Config(), t.ID, reportOnly)}
			}
			lesson.Gloss = cmp.Or(lesson.Gloss, t.Gloss)
			lessons[memory.FoldID(t.ID)] = lesson
			h.Hits = append(h.Hits, hitsOf(t, lesson.ID, reportOnly)...)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(lessons)) {
		lesson := lessons[id]
		lesson.Gloss = text.Cap(text.Mask(cmp.Or(glossary.Gloss(lesson.ID), lesson.Gloss)), maxGloss)
		h.Lessons = append(h.Lessons, lesson)
	}
}

func stageWithoutFile(cfg *config.Config, id string, reportOnly bool) enforce.Stage {
	switch {
	case reportOnly:
		return stageReportOnly
	case check.IsBuiltin(id), slices.ContainsFunc(cfg.Checks, func(c config.Check) bool { return memory.FoldID(c.ID) == memory.FoldID(id) }):
		return stageCheck
	}
	return ""
}

// hitsOf splits a day's tally into the hits whose session is known and the rest.
func hitsOf(t episodic.Tally, id string, reportOnly bool) []Hit {
	var hits []Hit
	for _, e := range t.Evidence[max(0, len(t.Evidence)-t.Count):] {
		hits = append(hits, Hit{ID: id, Day: t.Day, Session: e.Session, Count: 1, ReportOnly: reportOnly})
	}
	if rest := t.Count - len(hits); rest > 0 {
		hits = append(hits, Hit{ID: id, Day: t.Day, Count: rest, ReportOnly: reportOnly})
	}
	return hits
}

func (h *History) loadJournal(p *workspace.Project) {
	totals, err := journal.Journal(p.Journal()).Totals()
	h.note(err)
	parts := map[string]Part{}
	h.Checked = map[string]bool{}
	for _, t := range totals {
		if t.Part == installed.RadarHook || t.Part == installed.StopReview {
			h.Installed = earliest(h.Installed, t.Day)
		}
		if t.Part == replay.Part {
			h.Replayed = earliest(h.Replayed, t.Day)
		}
		if t.Part == installed.StopReview && t.Completed+t.Declined > 0 {
			h.Checked[t.Day] = true
		}
		name := strings.TrimSpace(t.Part + " " + t.Event)
		sum := parts[name]
		parts[name] = Part{
			Name: name, In: sum.In + t.In, Out: sum.Out + t.Out,
			Completed: sum.Completed + t.Completed, Declined: sum.Declined + t.Declined, Failed: sum.Failed + t.Failed + t.Unfinished,
		}
	}
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		h.Parts = append(h.Parts, parts[name])
	}
}

func dayOf(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return episodic.Day(t)
}
