// Package briefing says what the agent and the user should know as a session
// starts. Being rare, that is also when a project's store is tidied.
package briefing

import (
	"cmp"
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"wireback/internal/episodic"
	"wireback/internal/journal"
	"wireback/internal/memory"
	"wireback/internal/radar"
	"wireback/internal/text"
	"wireback/internal/workspace"
)

const (
	heading = "Wireback: standing rules that this user has had to repeat, strongest first. Follow them:"
	// maxLength is well below the 10,000 characters past which the client
	// replaces a hook's text with a file name.
	maxLength = 4000
	maxRule   = 300
)

// Compose prepares the briefing for a project.
func Compose(project *workspace.Project, start radar.Start, now time.Time) radar.Briefing {
	lessons := memory.Open(project)
	graduated, failures := lessons.Graduated()
	briefing := radar.Briefing{Graduated: len(graduated)}
	if len(graduated) > 0 {
		glossary, err := episodic.ReadGlossary(project)
		failures = errors.Join(failures, err)
		briefing.ForAgent, briefing.Shown = standingRules(graduated, glossary)
	}
	if start.Greet {
		news := openNews(project, now)
		briefing.ForUser = news.compose(lessons, graduated)
		if start.Attended {
			news.markTold()
		}
		failures = errors.Join(failures, news.failures, journal.Journal(project.Journal()).Prune(now), project.Sweep(now))
	}
	// The config's mistakes come first and unchanged, as the other hooks report them.
	if failures = errors.Join(project.Config().Err(), failures); failures != nil {
		briefing.Failure = failures.Error()
	}
	return briefing
}

func standingRules(strongestFirst []memory.Lesson, glossary episodic.Glossary) (rules string, shown int) {
	var out strings.Builder
	out.WriteString(heading)
	room := maxLength - len(heading)
	for _, lesson := range strongestFirst {
		line := "\n- " + cmp.Or(text.Line(glossary.Gloss(lesson.ID), maxRule), lesson.Gloss())
		if room -= utf8.RuneCountInString(line); room < 0 {
			break
		}
		out.WriteString(line)
		shown++
	}
	return out.String(), shown
}
