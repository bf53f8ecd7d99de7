// Package report answers "is my agent getting better?" with figures and one HTML page.
//
// Load gathers a project's History, Build turns it into a Report, and the Report is printed as
// JSON or drawn by WriteHTML. Every count is set against the turns that were worked, because a
// falling count alone may be a quiet week.
package report

import (
	"time"

	"wireback/internal/enforce"
	"wireback/internal/stats"
)

// "Recent" means the last RecentWeeks that have any work, and it is judged against the EarlierWeeks
// before them.
const (
	RecentWeeks  = 4
	EarlierWeeks = 12
)

// Report is everything that the page shows. Its JSON form is that of `wireback report --json`.
type Report struct {
	Project   string    `json:"project"`
	Generated time.Time `json:"generated"`
	// From and To are the first and last day with a turn or a hit; empty without either.
	From        string `json:"from"`
	To          string `json:"to"`
	Turns       int    `json:"turns"`
	Sessions    int    `json:"sessions"`
	Corrections int    `json:"corrections"`
	Hits        int    `json:"hits"`
	// UnratedHits come from work whose turns were never counted, or from days when the hooks were
	// silent, so they are in no rate.
	UnratedHits int `json:"unrated_hits"`

	// Overall sets the recent hits against the earlier ones.
	Overall stats.Comparison `json:"overall"`
	Weeks   []Week           `json:"weeks"`
	Lessons []LessonResult   `json:"lessons"`
	// Experiment is nil when no session was ever enrolled.
	Experiment *Experiment `json:"experiment"`
	Blocks     Blocks      `json:"blocks"`
	Friction   Friction    `json:"friction"`
	Funnel     Funnel      `json:"funnel"`
	Cost       Cost        `json:"cost"`
	// Problems name what could not be read and is therefore missing from the figures.
	Problems []string `json:"problems"`
}

// Week is one ISO week.
type Week struct {
	Name   string `json:"week"`
	Monday string `json:"monday"`
	Turns  int    `json:"turns"`
	Hits   int    `json:"hits"`
	// HitRate leaves out the days on which nothing was looking for mistakes.
	HitRate          stats.Rate `json:"hit_rate"`
	Corrections      stats.Rate `json:"corrections"`
	Interrupts       stats.Rate `json:"interrupts"`
	FailedCommands   stats.Rate `json:"failed_commands"`
	TokensPerSession int        `json:"tokens_per_session"`
}

// Lesson is a lesson, check or stumble, with the days (YYYY-MM-DD, or empty) on which it moved on.
type Lesson struct {
	ID        string        `json:"id"`
	Gloss     string        `json:"gloss"`
	Stage     enforce.Stage `json:"stage"`
	FirstSeen string        `json:"first_seen"`
	Graduated string        `json:"graduated"`
	Enforced  string        `json:"enforced"`
}

// What stands in for the stage of things that are not on their way to being a rule. Stumbles and
// other programs' ids have none.
const (
	stageNote       enforce.Stage = "note"
	stageCheck      enforce.Stage = "check"
	stageReportOnly enforce.Stage = "report-only"
)

// LessonResult is what became of a lesson.
type LessonResult struct {
	Lesson
	LastSeen string `json:"last_seen"`
	Hits     int    `json:"hits"`
	// Weekly has the hits of each of the Report's Weeks.
	Weekly []int `json:"weekly_hits"`
	// Rate covers the whole history.
	Rate stats.Rate `json:"rate"`
	// Change sets the rate after it graduated or was enforced, whichever came first, against the
	// rate before. It is nil when neither has happened on a known day.
	Change *stats.Comparison `json:"change"`
}

// Experiment sets the sessions that were shown the radar against those it was withheld from.
type Experiment struct {
	Hits        stats.Comparison `json:"hits"`
	Corrections stats.Comparison `json:"corrections"`
}

// Blocks counts the turns in which an unverified claim was blocked, by what the agent did next.
type Blocks struct {
	Passed     int `json:"ran_and_passed"`
	Failure    int `json:"found_a_failure"`
	Retracted  int `json:"took_it_back"`
	Unresolved int `json:"unresolved"`
}

// Total is the number of blocked turns.
func (b Blocks) Total() int { return b.Passed + b.Failure + b.Retracted + b.Unresolved }

// Friction is what the user felt, recently and in a baseline period.
type Friction struct {
	// BeforeInstall says that the baseline is the work from before Wireback first ran. Otherwise it
	// is the start of the history.
	BeforeInstall  bool             `json:"baseline_is_before_install"`
	BaselineFrom   string           `json:"baseline_from"`
	BaselineTo     string           `json:"baseline_to"`
	Corrections    stats.Comparison `json:"corrections"`
	Interrupts     stats.Comparison `json:"interrupts"`
	FailedCommands stats.Comparison `json:"failed_commands"`
}

// Funnel follows what came in to what was changed.
type Funnel struct {
	Steps []Step `json:"steps"`
	Parts []Part `json:"parts"`
}

// Step is one level of the funnel.
type Step struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// Part is the journal's total for one part of Wireback.
type Part struct {
	Name      string `json:"name"`
	Completed int    `json:"completed"`
	Declined  int    `json:"declined"`
	Failed    int    `json:"failed"`
	In        int    `json:"in"`
	Out       int    `json:"out"`
}

// Cost is what the sessions used, and how much of that was Wireback's own text.
type Cost struct {
	// Tokens are those that entered a context or were written: input, cache writes and output.
	Tokens int `json:"tokens"`
	// CacheReads are the tokens read again from the prompt cache.
	CacheReads int `json:"cache_read_tokens"`
	// TokensPerSession is the median over the sessions that record their usage.
	TokensPerSession   int `json:"tokens_per_session"`
	InjectedCharacters int `json:"injected_characters"`
	// InjectedTokens is an estimate, at four characters a token.
	InjectedTokens int `json:"injected_tokens"`
}
