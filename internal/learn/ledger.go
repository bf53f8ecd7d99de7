package learn

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"time"

	"wireback/internal/safefile"
	"wireback/internal/text"
)

const (
	// repeatSessions is in how many sessions an instruction must be typed to be a signal.
	repeatSessions = 3
	// repeatLife is how long the hash of an instruction is kept.
	repeatLife = 90 * 24 * time.Hour
)

// A ledger is a file of lines that each begin with a hash. It is searched as bytes and only
// appended to, so that a turn pays for neither parsing nor syncing.
type ledger struct {
	path   string
	loaded bool
	data   []byte
	saved  int // how much of data is on disk
	// index takes over from searching once a run has shown itself to be a long one.
	index    map[string][]string
	searches int
}

const searchesBeforeIndex = 64

func (g *ledger) load() error {
	if g.loaded {
		return nil
	}
	data, err := os.ReadFile(g.path)
	if err != nil && !safefile.Missing(err) {
		return err
	}
	// Half a line from a full disk records nothing.
	g.data = data[:bytes.LastIndexByte(data, '\n')+1]
	g.saved, g.loaded = len(g.data), true
	return nil
}

// find returns what follows the key on each of its lines, oldest first.
func (g *ledger) find(key string) []string {
	if g.searches++; g.searches == searchesBeforeIndex {
		g.index = map[string][]string{}
		for line := range strings.Lines(string(g.data)) {
			hash, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
			g.index[hash] = append(g.index[hash], rest)
		}
	}
	if g.index != nil {
		return g.index[key]
	}
	var found []string
	for rest := g.data; ; {
		_, after, ok := bytes.Cut(rest, []byte(key+" "))
		if !ok {
			return found
		}
		var value []byte
		value, rest, _ = bytes.Cut(after, []byte("\n"))
		found = append(found, string(bytes.TrimSpace(value)))
	}
}

func (g *ledger) add(key string, fields ...string) {
	value := strings.Join(fields, " ")
	g.data = append(g.data, key+" "+value+"\n"...)
	if g.index != nil {
		g.index[key] = append(g.index[key], value)
	}
}

func (g *ledger) save() error {
	if len(g.data) == g.saved {
		return nil
	}
	return safefile.Append(g.path, g.data[g.saved:])
}

// expire rewrites the ledger without the lines whose last field is a day before the given one.
func (g *ledger) expire(before time.Time) error {
	if err := g.load(); err != nil {
		return err
	}
	var kept []byte
	first := before.Format(time.DateOnly)
	for line := range bytes.Lines(g.data) {
		if string(line[bytes.LastIndexByte(line, ' ')+1:]) >= first {
			kept = append(kept, line...)
		}
	}
	if len(kept) == len(g.data) {
		return nil
	}
	*g = ledger{path: g.path}
	return safefile.Write(g.path, kept)
}

// seen reports whether something in an event has been learned from.
func (l *Learner) seen(event, what string) bool {
	return len(l.state.seen.find(text.Key(event, what))) > 0
}

func (l *Learner) markSeen(event, what string) {
	l.state.seen.add(text.Key(event, what), l.state.clock.day())
}

// recurs notes an instruction, and reports whether it is a repeat: its session is the third or a
// later one to have it, and has it for the first time. It then fills in the earlier occasions.
func (l *Learner) recurs(s *Signal) bool {
	this, words := occasion{At: s.At, Session: oneField(s.Session), Event: oneField(s.Event)}, text.Key(folded(s.Gist))
	var firsts []occasion // of each session
	note := func(o occasion) {
		if !slices.ContainsFunc(firsts, func(f occasion) bool { return f.Session == o.Session }) {
			firsts = append(firsts, o)
		}
	}
	known := false
	for _, line := range l.state.repeats.find(s.topic) {
		fields := strings.Fields(line)
		if len(fields) != 5 {
			continue
		}
		at, _ := time.Parse(time.RFC3339, fields[3]) // A time that was damaged is only shown as none.
		note(occasion{At: at, Session: fields[1], Event: fields[2]})
		if fields[2] == this.Event {
			known = true
		} else if fields[0] == words {
			s.core = "" // The details came back too, so they belong to the lesson.
		}
	}
	if !known {
		l.state.repeats.add(s.topic, words, this.Session, this.Event, s.At.UTC().Format(time.RFC3339), l.state.clock.day())
		note(this)
	}
	place := slices.IndexFunc(firsts, func(f occasion) bool { return f.Event == this.Event })
	s.earlier = firsts[:max(place, 0)]
	return place >= repeatSessions-1
}

// oneField keeps an id from another program from breaking a line of a ledger.
func oneField(id string) string { return strings.Join(strings.Fields(id), "_") }
