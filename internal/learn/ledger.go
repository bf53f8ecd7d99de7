package learn

import (
	"bytes"
	"os"
	"strings"
	"time"

	"wireback/internal/safefile"
	"wireback/internal/text"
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
