package learn

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"wireback/internal/episodic"
	"wireback/internal/safefile"
	"wireback/internal/stumble"
	"wireback/internal/text"
)

// stumbleLife is how long a stumble waits to happen again.
const stumbleLife = 30 * 24 * time.Hour

// A knownStumble has happened lately, and no success has cleared it.
type knownStumble struct {
	ID      string    `json:"id"`
	Program string    `json:"program,omitempty"`
	Word    string    `json:"word,omitempty"`
	Last    time.Time `json:"last"`
	// Held is the first trip, which becomes a hit when another session has the second.
	Held  *occasion `json:"held,omitempty"`
	Noted time.Time `json:"noted"`
}

type stumbleFile struct {
	path  string
	known []*knownStumble
}

// readStumbles starts afresh if the file is damaged: its hits are safe, and the next trip refills it.
func (l *Learner) readStumbles() (*stumbleFile, error) {
	f := &stumbleFile{path: filepath.Join(l.dir, "stumbles.json")}
	src, err := safefile.ReadText(f.path)
	if safefile.Missing(err) {
		return f, nil
	}
	if err == nil {
		err = json.Unmarshal([]byte(src), &f.known)
	}
	if err != nil {
		return &stumbleFile{path: f.path}, fmt.Errorf("%s cannot be read (%w); it is safe to delete", f.path, err)
	}
	f.known = slices.DeleteFunc(f.known, func(k *knownStumble) bool { return k == nil })
	return f, nil
}

func (f *stumbleFile) save(now time.Time) error {
	f.known = slices.DeleteFunc(f.known, func(k *knownStumble) bool { return now.Sub(k.Noted) > stumbleLife })
	data, err := json.MarshalIndent(f.known, "", " ")
	if err != nil {
		return err
	}
	return safefile.Update(f.path, func([]byte) ([]byte, error) { return append(data, '\n'), nil })
}

// A watchList holds the latest trip of each stumble that a success would clear.
type watchList []trip

func (f *stumbleFile) watched() *watchList {
	var w watchList
	for _, k := range f.known {
		w.add(trip{Stumble: stumble.Stumble{ID: k.ID, Program: k.Program, Word: k.Word}, occasion: occasion{At: k.Last}})
	}
	return &w
}

func (w *watchList) add(t trip) {
	i := slices.IndexFunc(*w, func(other trip) bool { return other.ID == t.ID })
	if i < 0 && t.Program != "" {
		*w = append(*w, t)
	} else if i >= 0 && t.At.After((*w)[i].At) {
		(*w)[i] = t
	}
}

// follow goes through trips and successes in the order in which they happened, and returns the
// trips along with the successes that end one.
func (w *watchList) follow(trips []trip, successes []success) []trip {
	slices.SortStableFunc(trips, func(a, b trip) int { return a.At.Compare(b.At) })
	slices.SortStableFunc(successes, func(a, b success) int { return a.at.Compare(b.at) })
	ahead := slices.Clone(trips)
	for _, s := range successes {
		for ; len(ahead) > 0 && !ahead[0].At.After(s.at); ahead = ahead[1:] {
			w.add(ahead[0])
		}
		*w = slices.DeleteFunc(*w, func(t trip) bool {
			over := !s.at.Before(t.At) && s.at.Sub(t.At) <= stumbleLife && s.Disproves(t.Stumble)
			if over {
				trips = append(trips, trip{Stumble: t.Stumble, occasion: occasion{At: s.at}, over: true})
			}
			return over
		})
	}
	for _, t := range ahead {
		w.add(t)
	}
	return trips
}

func (l *Learner) applyTrips(trips []trip, report *Report) error {
	if len(trips) == 0 {
		return nil
	}
	if err := l.state.seen.load(); err != nil {
		return err
	}
	if l.state.stumbles == nil {
		l.state.stumbles, _ = l.readStumbles() // Reported when the run began.
	}
	slices.SortStableFunc(trips, func(a, b trip) int { return a.At.Compare(b.At) })
	for _, t := range trips {
		if t.At.IsZero() {
			t.At = l.now
		}
		if !t.over {
			l.stumbled(t)
		} else if err := l.cleared(t, report); err != nil {
			return err
		}
	}
	return nil
}

// stumbled counts a trip once per session, from the second session on.
func (l *Learner) stumbled(t trip) {
	// A name that looks like a secret would come out masked, and teach nothing.
	if l.seen(t.Event, t.ID) || strings.Contains(text.Mask(t.Gloss), text.Masked) {
		return
	}
	l.markSeen(t.Event, t.ID)
	if l.seen(t.Session, t.ID) {
		return
	}
	l.markSeen(t.Session, t.ID)

	f := l.state.stumbles
	i := slices.IndexFunc(f.known, func(k *knownStumble) bool { return k.ID == t.ID })
	if i < 0 {
		i, f.known = len(f.known), append(f.known, &knownStumble{ID: t.ID, Program: t.Program, Word: t.Word})
	}
	k := f.known[i]
	switch {
	case t.At.Sub(k.Last) > stumbleLife:
		k.Held = &t.occasion
	case k.Held == nil:
		l.hitStumble(t.Stumble, t.occasion)
	case k.Held.Session != t.Session:
		l.hitStumble(t.Stumble, *k.Held)
		l.hitStumble(t.Stumble, t.occasion)
		k.Held = nil
	}
	if k.Noted = l.state.clock.latest; t.At.After(k.Last) {
		k.Last = t.At
	}
}

func (l *Learner) hitStumble(s stumble.Stumble, at occasion) {
	l.state.hits = append(l.state.hits, episodic.Hit{
		ID: s.ID, Gloss: s.Gloss, Evidence: "a command failed for this reason", Time: at.At, Session: at.Session, Event: at.Event,
	})
}

// cleared withdraws the hits of a stumble, if the success came after the last of them.
func (l *Learner) cleared(t trip, report *Report) error {
	f := l.state.stumbles
	i := slices.IndexFunc(f.known, func(k *knownStumble) bool { return k.ID == t.ID })
	if i < 0 || t.At.Before(f.known[i].Last) {
		return nil
	}
	withdrawn := 0
	if !l.dryRun {
		var err error
		if withdrawn, err = episodic.Hits(l.project).Withdraw(t.ID); err != nil {
			return err
		}
	}
	if withdrawn > 0 || l.dryRun && f.known[i].Held == nil {
		report.Cleared = append(report.Cleared, t.ID)
	}
	isCleared := func(h episodic.Hit) bool { return h.ID == t.ID }
	l.state.hits, report.Hits = slices.DeleteFunc(l.state.hits, isCleared), slices.DeleteFunc(report.Hits, isCleared)
	f.known = slices.Delete(f.known, i, i+1)
	return nil
}
