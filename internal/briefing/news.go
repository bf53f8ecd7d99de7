package briefing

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
	"wireback/internal/job"
	"wireback/internal/memory"
	"wireback/internal/queue"
	"wireback/internal/radar"
	"wireback/internal/safefile"
	"wireback/internal/text"
	"wireback/internal/workspace"
)

const (
	// recentDays is how long a graduation is news to someone who was away.
	recentDays = 30
	// named is how many items of a kind get a line of their own.
	named = 2
)

// news gathers the user's lines. What is broken is said at every start; what
// merely waits is said once.
type news struct {
	project  *workspace.Project
	now      time.Time
	lines    []string
	failures error
	// told holds the keys of the items that were said before, and current those
	// that hold now.
	told, current []string
}

func openNews(project *workspace.Project, now time.Time) *news {
	n := &news{project: project, now: now}
	told, _ := safefile.ReadText(n.toldFile()) // Without it, things are said once more.
	n.told = strings.Fields(told)
	return n
}

func (n *news) compose(lessons *memory.Store, graduated []memory.Lesson) string {
	recent, err := safefile.Cached(n.project.Cache("recent-hits"), episodic.Day(n.now), n.recentHits)
	n.note(err)
	trend, ids, _ := strings.Cut(recent, "\n")
	if trend != "" {
		n.say("hits by week %s", trend)
	}
	n.graduations(lessons, graduated)
	n.relapses(graduated, strings.Fields(ids))
	n.reviews()
	n.proposals()
	n.untrusted()
	n.jobs()
	if broken := health.Line(n.project, n.now); broken != "" {
		n.say("%s", broken)
	}
	if len(n.lines) == 0 {
		return ""
	}
	return "Wireback: " + strings.Join(n.lines, "\n")
}

func (n *news) graduations(lessons *memory.Store, graduated []memory.Lesson) {
	if len(graduated) == 0 {
		return
	}
	changes, err := lessons.Since(n.now.AddDate(0, 0, -recentDays))
	n.note(err)
	fresh := 0
	for _, change := range slices.Backward(changes) {
		// What a person added or promoted is no news to them.
		if !change.Graduated || change.Kind != memory.Reinforced {
			continue
		}
		i := slices.IndexFunc(graduated, func(l memory.Lesson) bool { return l.Path == change.File })
		if i < 0 || !n.isNew("graduated", change.ID) {
			continue
		}
		if fresh++; fresh <= named {
			id := episodic.ID(graduated[i].ID)
			n.say("%s graduated to a standing rule: %q. To undo: `wireback undo %s`", id, text.Cap(graduated[i].Gloss(), 100), id)
		}
	}
	if fresh > named {
		n.say("%d more graduated: `wireback lesson list`", fresh-named)
	}
}

// relapses names the standing rules that being told has not been enough for.
func (n *news) relapses(graduated []memory.Lesson, ids []string) {
	graduated = slices.DeleteFunc(slices.Clone(graduated), func(l memory.Lesson) bool { return !slices.Contains(ids, memory.FoldID(l.ID)) })
	standings, err := enforce.Standings(n.project, graduated, n.now)
	n.note(err)
	fresh := 0
	for _, s := range standings {
		if !s.Slipping() || !n.isNew("relapse", s.ID) {
			continue
		}
		if fresh++; fresh <= named {
			n.say("%s is a standing rule and still had %s. To make it a check: `%s`", episodic.ID(s.ID), text.Count(s.Relapses, "hit"), s.Command())
		}
	}
}

// recentHits returns a line with the trend, and one with the ids on which it is worth
// looking for a relapse.
func (n *news) recentHits(sources *safefile.Sources) (string, error) {
	sources.Add(n.project.ConfigSources()...)
	hits := episodic.Hits(n.project)
	hits.Sources = sources
	trend, err := radar.ReadTrend(hits, n.now, radar.TrendWeeks)
	if trend.Empty() {
		return "", err
	}
	tallies, _ := hits.Read(n.now.AddDate(0, 0, 1-radar.Days), n.now) // These are among the trend's files.
	var ids []string
	for _, tally := range tallies {
		ids = append(ids, memory.FoldID(tally.ID))
	}
	slices.Sort(ids)
	return trend.String() + "\n" + strings.Join(slices.Compact(ids), " "), err
}

func (n *news) reviews() {
	due, err := queue.Due(queue.File(n.project), n.now)
	n.note(err)
	fresh := slices.DeleteFunc(slices.Clone(due), func(entry *queue.Entry) bool { return !n.isNew("review", entry.ID) })
	if len(fresh) > 0 {
		n.say("%s to review, such as %q: `wireback review`", text.Count(len(due), "correction"), text.Line(fresh[0].Text, 80))
	}
}

func (n *news) proposals() {
	open, err := dream.Proposals(n.project, n.now)
	n.note(err)
	fresh := slices.DeleteFunc(slices.Clone(open), func(p dream.Proposal) bool { return !n.isNew(string(p.Kind), p.Subject) })
	if len(fresh) > 0 {
		n.say("dream has %s for you: `wireback dream --last`", text.Count(len(open), "proposal"))
	}
}

func (n *news) untrusted() {
	held := n.project.Config().Held
	if len(held) == 0 {
		return
	}
	content, _ := safefile.ReadText(n.project.RepositoryConfig()) // Only to notice a change.
	if n.isNew("trust", content) {
		n.say("part of this repository's .claude/wireback.toml waits for your trust. Read it with `wireback trust --dry-run`")
	}
}

func (n *news) jobs() {
	overview, err := job.New(n.project.Env).Glance()
	n.note(err)
	var broken []string
	for _, report := range overview.Failing() {
		broken = append(broken, fmt.Sprintf("job %s is %s", report.Label(), report.Status))
	}
	if more := len(broken) - named; more > 0 {
		broken = append(broken[:named], fmt.Sprintf("%d more need you", more))
	}
	if overview.Watchdog.Failing {
		broken = append(broken, overview.Watchdog.Detail)
	}
	if len(broken) > 0 {
		n.say("%s: `wireback job status --all`", strings.Join(broken, "; "))
	}
}

func (n *news) say(format string, args ...any) {
	n.lines = append(n.lines, fmt.Sprintf(format, args...))
}

func (n *news) note(err error) { n.failures = errors.Join(n.failures, err) }

func (n *news) isNew(kind, item string) bool {
	key := text.Key(kind, item)
	n.current = append(n.current, key)
	return !slices.Contains(n.told, key)
}

func (n *news) markTold() {
	if !slices.Equal(n.told, n.current) {
		n.note(safefile.Write(n.toldFile(), []byte(strings.Join(n.current, "\n"))))
	}
}

func (n *news) toldFile() string { return n.project.Path("told") }
