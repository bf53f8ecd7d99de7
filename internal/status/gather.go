package status

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"wireback/internal/dream"
	"wireback/internal/enforce"
	"wireback/internal/episodic"
	"wireback/internal/health"
	"wireback/internal/history"
	"wireback/internal/installed"
	"wireback/internal/job"
	"wireback/internal/queue"
	"wireback/internal/radar"
	"wireback/internal/report"
	"wireback/internal/text"
	"wireback/internal/workspace"
)

// Gather reads a project's status, after counting what is new in its sessions. What cannot be read
// is named in Problems, so that one broken file does not hide the rest.
func Gather(p *workspace.Project, sessions []history.Session, now time.Time) Status {
	past := report.Load(p, sessions, now)
	r := report.Build(past, now)
	s := Status{
		Project: p.Root, Off: p.Off(), Overall: r.Overall, LastActive: r.To, Problems: r.Problems,
		Totals: Totals{Sessions: r.Sessions, Turns: r.Turns, Hits: r.Hits, Corrections: r.Corrections, Blocks: r.Blocks.Total()},
		Radar:  []Recurring{}, Jobs: []Job{}, Next: []Action{},
	}
	s.readRadar(p, r.Weeks, now)
	due, err := queue.Due(queue.File(p), now)
	s.note(err)
	s.Lessons = stages(past.Lessons, len(due))
	s.readJobs(p)
	if broken := health.Line(p, now); broken != "" && !s.Off {
		s.Problems = append(s.Problems, strings.TrimSuffix(broken, " Run `wireback doctor`."))
	}

	// What keeps Wireback from working comes first, then what it has found.
	if s.Off {
		s.suggest("wireback on", "Nothing is checked or counted while it is off.")
	}
	if len(s.Problems) > 0 {
		s.suggest("wireback doctor", "Find out what is broken, and how to fix it.")
	}
	if records, _ := installed.Records(p.Env); len(records) == 0 && past.Installed == "" {
		s.suggest("wireback install", "No hook has run here yet.")
	}
	s.suggestForJobs()
	if len(p.Config().Held) > 0 {
		s.suggest("wireback trust --dry-run", "Part of this repository's config waits for your trust.")
	}
	s.suggestChecks(past.Standings)
	if len(due) > 0 {
		s.suggest("wireback review", "%s to review, such as “%s”", text.Count(len(due), "correction"), text.Line(due[0].Text, 34))
	}
	s.suggestProposals(p, now)
	if r.Turns > 0 && r.Hits == 0 && past.Replayed == "" && (past.Installed == "" || r.From < past.Installed) {
		s.suggest("wireback replay --record", "Past sessions have not been checked.")
	}
	learned := slices.ContainsFunc(past.Parts, func(part report.Part) bool { return part.Name == installed.Reinforce+" transcripts" })
	if r.Turns > 0 && !learned && (past.Installed == "" || r.From < past.Installed) {
		s.suggest("reinforce", "Past sessions have not been learned from.")
	}
	return s
}

func (s *Status) note(err error) { s.Problems = report.AddProblems(s.Problems, err) }

func (s *Status) suggest(command, why string, args ...any) {
	s.Next = append(s.Next, Action{Why: fmt.Sprintf(why, args...), Command: command})
}

func (s *Status) readRadar(p *workspace.Project, rated []report.Week, now time.Time) {
	entries, topErr := radar.Top(p, now)
	for _, e := range entries {
		s.Radar = append(s.Radar, Recurring{ID: e.ID, Hits: e.Hits, Gloss: e.Gloss})
	}
	trend, trendErr := radar.ReadTrend(episodic.Hits(p), now, radar.TrendWeeks)
	for _, w := range trend {
		week := Week{Name: fmt.Sprintf("W%02d", w.Number), Hits: w.Hits}
		if i := slices.IndexFunc(rated, func(r report.Week) bool { return r.Monday == w.Monday }); i >= 0 {
			week.Turns, week.Rate = rated[i].Turns, rated[i].HitRate
		}
		s.Trend = append(s.Trend, week)
	}
	s.note(errors.Join(topErr, trendErr))
}

func stages(lessons []report.Lesson, due int) Stages {
	at := map[enforce.Stage]int{}
	for _, l := range lessons {
		at[l.Stage]++
	}
	return Stages{Pending: due, Active: at[enforce.Active], Graduated: at[enforce.Graduated], Enforced: at[enforce.Enforced]}
}

// readJobs lists the project's jobs and the user's own.
func (s *Status) readJobs(p *workspace.Project) {
	overview, err := job.New(p.Env).Status(p)
	s.note(err)
	for _, problem := range overview.Problems {
		s.note(errors.New(problem))
	}
	for _, j := range overview.Jobs {
		s.Jobs = append(s.Jobs, Job{Name: j.Name, Status: string(j.Status), Healthy: j.Healthy, Failing: j.Failing})
	}
	if overview.Watchdog.Failing {
		s.Problems = append(s.Problems, overview.Watchdog.Detail)
	}
}

func (s *Status) suggestForJobs() {
	if i := slices.IndexFunc(s.Jobs, func(j Job) bool { return j.Failing }); i >= 0 {
		s.suggest("wireback job status", "Job %s needs you: %s.", s.Jobs[i].Name, s.Jobs[i].Status)
	}
}

func (s *Status) suggestProposals(p *workspace.Project, now time.Time) {
	open, err := dream.Proposals(p, now)
	s.note(err)
	if len(open) > 0 {
		s.suggest("wireback dream --last", "Dream has %s for you.", text.Count(len(open), "proposal"))
	}
}

func (s *Status) suggestChecks(standings []enforce.Standing) {
	slipping := slices.DeleteFunc(slices.Clone(standings), func(l enforce.Standing) bool { return !l.Slipping() })
	slices.SortStableFunc(slipping, func(a, b enforce.Standing) int { return b.Relapses - a.Relapses })
	for _, l := range slipping {
		s.suggest(l.Command(), "%s has graduated and still had %s in %d days.", enforce.CheckID(l.Lesson), text.Count(l.Relapses, "hit"), radar.Days)
	}
}
