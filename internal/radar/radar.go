// Package radar ranks the mistakes that keep recurring and words them for the
// agent, and sums them by week for the user.
package radar

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"wireback/internal/episodic"
	"wireback/internal/safefile"
	"wireback/internal/text"
	"wireback/internal/workspace"
)

// Days is the length of the window, today included.
const Days = 14

// Heading is the first line of the radar, by which it can be known in a transcript.
const Heading = "Recurring mistakes here, last 14 days. Avoid them this turn:"

const (
	shown   = 3
	minHits = 2
	// maxLength is small because every copy stays in the agent's context.
	maxLength = 400
	maxID     = 60
)

// An Entry is one recurring mistake.
type Entry struct {
	ID    string `json:"id"`
	Hits  int    `json:"hits"`
	Gloss string `json:"gloss"`
	// Last is the day of the latest hit, with the time if that is known.
	Last string `json:"last"`
}

// Top returns the project's radar, beside any error in reading it.
func Top(project *workspace.Project, now time.Time) ([]Entry, error) {
	return top(project, now, nil)
}

func top(project *workspace.Project, now time.Time, sources *safefile.Sources) ([]Entry, error) {
	hits := episodic.Hits(project)
	hits.Sources = sources
	tallies, err := hits.Read(daysBefore(now, Days-1), now)
	entries := Rank(tallies)
	if len(entries) == 0 {
		return nil, err
	}
	if sources != nil {
		sources.Add(project.Retired())
	}
	list, _ := safefile.ReadText(project.Retired()) // Mostly there is none.
	retired := strings.Fields(list)
	entries = slices.DeleteFunc(entries, func(e Entry) bool { return slices.Contains(retired, episodic.FoldLesson(e.ID)) })
	glossary, glossaryErr := episodic.ReadGlossary(project)
	entries = entries[:min(len(entries), shown)]
	for i, entry := range entries {
		entries[i].Gloss = text.Line(cmp.Or(glossary.Gloss(entry.ID), entry.Gloss), maxLength)
	}
	return entries, errors.Join(err, glossaryErr)
}

// Rank orders the ids that recur by their hits, ties going to the most recent.
// The tallies must be oldest first.
func Rank(tallies []episodic.Tally) []Entry {
	var entries []Entry
	index := map[string]int{}
	// Where the clock cannot tell, what stands later in a file came later.
	position := map[string]int{}
	for at, tally := range tallies {
		position[tally.ID] = at
		i, seen := index[tally.ID]
		if !seen {
			i, index[tally.ID] = len(entries), len(entries)
			entries = append(entries, Entry{ID: tally.ID})
		}
		entry := &entries[i]
		entry.Hits += tally.Count
		entry.Gloss, entry.Last = cmp.Or(tally.Gloss, entry.Gloss), tally.Day
		for _, evidence := range tally.Evidence {
			entry.Last = max(entry.Last, tally.Day+" "+evidence.Clock)
		}
	}
	entries = slices.DeleteFunc(entries, func(e Entry) bool { return e.Hits < minHits })
	slices.SortFunc(entries, func(a, b Entry) int {
		return cmp.Or(b.Hits-a.Hits, strings.Compare(b.Last, a.Last), position[b.ID]-position[a.ID])
	})
	return entries
}

// Render words the radar for the agent. It is "" when nothing recurs.
func Render(entries []Entry) string {
	if len(entries) == 0 {
		return ""
	}
	lines := make([]string, len(entries))
	for i, entry := range entries {
		lines[i] = text.Line(entry.ID, maxID) + " ×" + strconv.Itoa(entry.Hits)
		if gloss := text.Line(entry.Gloss, maxLength); gloss != "" {
			lines[i] += " · " + withoutFullStop(gloss)
		}
	}
	width := widestFit(lines, maxLength-len(Heading)-len(lines))
	for i, line := range lines {
		lines[i] = text.Cap(line, width)
	}
	return Heading + "\n" + strings.Join(lines, "\n")
}

// widestFit is the largest cap on each line under which all of them fit the
// room, so that short lines leave their share to long ones.
func widestFit(lines []string, room int) int {
	lengths := make([]int, len(lines))
	for i, line := range lines {
		lengths[i] = utf8.RuneCountInString(line)
	}
	slices.Sort(lengths)
	for i, length := range lengths {
		if share := room / (len(lengths) - i); length > share {
			return share
		}
		room -= length
	}
	return maxLength
}

// withoutFullStop drops the dot that ends a sentence, but not that of "git add ." or "./...".
func withoutFullStop(gloss string) string {
	if rest, dotted := strings.CutSuffix(gloss, "."); dotted && strings.TrimRight(rest, " ./") == rest {
		return rest
	}
	return gloss
}

// daysBefore counts from noon, which every day has, whatever its change of clocks.
func daysBefore(now time.Time, days int) time.Time {
	year, month, day := now.Local().Date()
	return time.Date(year, month, day-days, 12, 0, 0, 0, time.Local)
}
