package report

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"wireback/internal/activity"
	"wireback/internal/enforce"
)

// sampleNow is a Friday evening.
var sampleNow = time.Date(2026, 6, 12, 17, 40, 0, 0, time.UTC)

// habit is a simulated mistake. Its steps are in days before sampleNow, 0 for never, and its rates
// are per turn, before and after the first of graduation and enforcement.
type habit struct {
	Lesson
	begins, graduates, enforced int
	before, after               float64
}

var sampleHabits = []habit{
	{Lesson{ID: "no-stash", Gloss: "Make a WIP commit instead of stashing.", Stage: enforce.Enforced}, 400, 75, 61, 0.050, 0.006},
	{Lesson{ID: "use-pnpm", Gloss: "Use pnpm here, never npm.", Stage: enforce.Enforced}, 150, 33, 27, 0.055, 0.003},
	{Lesson{ID: "changelog-entry", Gloss: "Add a changelog entry for each visible change.", Stage: enforce.Graduated}, 120, 47, 0, 0.022, 0.017},
	{Lesson{ID: "small-migrations", Gloss: "Keep each migration to one table.", Stage: enforce.Graduated}, 30, 2, 0, 0.016, 0.016},
	{Lesson{ID: "unverified-claim", Gloss: "Run the check before saying that it passes.", Stage: stageCheck}, 400, 0, 0, 0.016, 0.016},
	{Lesson{ID: "sed-i", Gloss: "sed needs -i '' here"}, 90, 0, 0, 0.005, 0.005},
}

// simulation makes up a project's history.
type simulation struct {
	seed   uint64
	days   int
	habits []habit
	// withhold is the share of sessions without the radar; radar scales the rates of the others.
	withhold, radar float64
}

func daysAgo(n int) string {
	if n == 0 {
		return ""
	}
	return sampleNow.AddDate(0, 0, -n).Format(time.DateOnly)
}

func (s simulation) history() History {
	r := rand.New(rand.NewPCG(s.seed, 7))
	h := History{Project: "storefront", Installed: daysAgo(s.days - 21), Withheld: map[string]bool{}, Queued: 9}
	for _, habit := range s.habits {
		habit.Graduated, habit.Enforced = daysAgo(habit.graduates), daysAgo(habit.enforced)
		h.Lessons = append(h.Lessons, habit.Lesson)
	}
	for ago := s.days - 1; ago >= 0; ago-- {
		day := sampleNow.AddDate(0, 0, -ago).Truncate(24 * time.Hour)
		if day.Weekday() == time.Saturday || day.Weekday() == time.Sunday || ago/7 == 30 {
			continue
		}
		for n := range 3 + r.IntN(6) {
			s.session(&h, r, ago, day.Add(time.Duration(8+n)*time.Hour))
		}
	}
	return h
}

func (s simulation) session(h *History, r *rand.Rand, ago int, start time.Time) {
	id := fmt.Sprintf("%06x", r.IntN(1<<24))
	mood, injected := math.Exp(0.6*r.NormFloat64()-0.18), 210
	if s.withhold > 0 {
		h.Withheld[id] = r.Float64() < s.withhold
		if h.Withheld[id] {
			injected = 0
		} else {
			mood *= s.radar
		}
	}
	chance := func(p float64) int {
		if r.Float64() < p*mood {
			return 1
		}
		return 0
	}
	for turn := range 1 + int(10*math.Exp(0.7*r.NormFloat64())) {
		e := activity.Entry{Key: fmt.Sprint(id, turn), Session: id, At: start.Add(time.Duration(turn) * time.Minute), Outcome: activity.NotBlocked}
		e.Counts = activity.Counts{
			Turns: 1, Corrections: chance(0.03), Interrupts: chance(0.05), FailedCommands: chance(0.25),
			Tokens: 3000 + r.IntN(14000), CacheReads: r.IntN(400000), Injected: injected,
		}
		for _, habit := range s.habits {
			rate := habit.before
			if ago < max(habit.graduates, habit.enforced) {
				rate = habit.after
			}
			if ago > habit.begins || chance(rate) == 0 {
				continue
			}
			h.Hits = append(h.Hits, Hit{ID: habit.ID, Day: e.At.Format(time.DateOnly), Session: id, Count: 1})
			if habit.Stage == stageCheck {
				outcomes := []activity.Outcome{activity.Passed, activity.Failure, activity.Retracted, activity.Unresolved}
				e.Outcome = outcomes[min(3, int(r.ExpFloat64()*1.1))]
			} else {
				e.Corrections = max(e.Corrections, chance(0.6))
			}
		}
		h.Activity = append(h.Activity, e)
	}
}
