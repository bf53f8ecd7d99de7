package lessonfile

import (
	"strings"

	"wireback/internal/match"
	"wireback/internal/memory"
	"wireback/internal/text"
)

// Action is what an import does with an entry.
type Action string

// The actions.
const (
	Add     Action = "add"
	Exists  Action = "exists"  // it was imported before, or is in the file twice
	Similar Action = "similar" // a lesson already says the same in other words
)

// Step is the action for one entry, and the lesson that makes it needless.
type Step struct {
	Action Action
	Lesson string
}

// Plan decides which entries are new. A retired lesson counts as present, so
// importing again does not bring it back. A lesson is recognised by its wording
// or by its body, so that the user can edit either.
func Plan(entries []Entry, lessons []memory.Lesson) []Step {
	// Past this length a body is a story of its own, and not a stock phrase.
	const shortestTellingBody = 20
	key := func(s string) string { return strings.ToLower(strings.Join(strings.Fields(text.Mask(s)), " ")) }
	byText, byBody := map[string]string{}, map[string]string{}
	for _, l := range lessons {
		if byText[key(l.Summary())] = l.ID; len(l.Body) >= shortestTellingBody {
			byBody[key(l.Body)] = l.ID
		}
	}
	index := match.New(match.Lessons(lessons))
	steps := make([]Step, len(entries))
	for i, e := range entries {
		id, known := byText[key(e.Text)]
		if !known {
			id, known = byBody[key(e.Body)]
		}
		if known {
			steps[i] = Step{Exists, id}
		} else if result := index.Match(e.Text); result.Verdict == match.Same {
			steps[i] = Step{Similar, lessons[result.Best].ID}
		} else {
			steps[i], byText[key(e.Text)] = Step{Action: Add}, ""
		}
	}
	return steps
}
