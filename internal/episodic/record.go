package episodic

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"wireback/internal/safefile"
	"wireback/internal/text"
)

const (
	maxGloss    = 200
	maxEvidence = 200
	// A hit's key stands in a comment, which keeps it out of a rendered page.
	keyOpen, keyClose = "<!-- ", " -->"
	// lookBack is how many days before a hit its event is searched for. Seen live,
	// an event is dated when it is noticed; in a replay, when it happened.
	lookBack = 14
)

// A Hit is one occurrence of a mistake.
type Hit struct {
	ID    string
	Gloss string
	// Evidence is kept for good, so it must not quote the user.
	Evidence string
	Time     time.Time
	Session  string
	// Event is what every sighting of this occurrence shares, live, replayed or
	// forked: a tool_use_id or a prompt's uuid. An id is hit once per Event.
	Event string
}

func (h Hit) key() string { return text.Key(Fold(h.ID), h.Event) }

// SessionTag is the short form of a session id that evidence lines carry.
func SessionTag(session string) string {
	const length = 6
	if len(session) == len("00000000-0000-0000-0000-000000000000") && strings.Trim(session[:length], "0123456789abcdef") == "" {
		return session[:length] // The start of a UUID lets a person find the session.
	}
	key := text.Key(session)
	return key[len(key)-length:]
}

// Record adds the hits that are not there yet, and says how many those were.
func (s Store) Record(hits ...Hit) (added int, err error) {
	if len(hits) == 0 {
		return 0, nil
	}
	unlock, err := s.lock()
	if err != nil {
		return 0, err
	}
	defer unlock()
	fresh, failures := s.Unrecorded(hits)
	byDay := map[string][]Hit{}
	for _, hit := range fresh {
		byDay[Day(hit.Time)] = append(byDay[Day(hit.Time)], hit)
	}
	for _, day := range slices.Sorted(maps.Keys(byDay)) {
		err := safefile.Update(filepath.Join(s.dirs[0], day+".md"), func(old []byte) ([]byte, error) {
			content := string(old)
			if bytes.IndexByte(old, 0) >= 0 {
				content = safefile.Decode(old) // UTF-16 cannot take our lines as it is.
			}
			return []byte(withHits(content, byDay[day])), nil
		})
		if failures = errors.Join(failures, err); err == nil {
			added += len(byDay[day])
		}
	}
	return added, failures
}

// Unrecorded returns the hits that Record would add. It writes nothing.
func (s Store) Unrecorded(hits []Hit) (fresh []Hit, failures error) {
	if len(hits) == 0 {
		return nil, nil
	}
	earliest := slices.MinFunc(hits, func(a, b Hit) int { return a.Time.Compare(b.Time) }).Time
	files, failures := s.files(earliest.AddDate(0, 0, -lookBack), time.Time{})
	recorded := map[string]bool{}
	for _, file := range files {
		content, err := safefile.ReadText(file.path)
		failures = errors.Join(failures, err)
		for piece := range strings.SplitSeq(content, keyOpen) {
			key, _, _ := strings.Cut(piece, keyClose)
			recorded[key] = true
		}
	}
	for _, hit := range hits {
		if ID(hit.ID) == "" || hit.Event == "" || hit.Time.IsZero() {
			failures = errors.Join(failures, fmt.Errorf("the hit for %.60q lacks an id, an event or a time", hit.ID))
		} else if key := hit.key(); !recorded[key] {
			recorded[key], fresh = true, append(fresh, hit)
		}
	}
	return fresh, failures
}

func withHits(content string, hits []Hit) string {
	newline := "\n"
	if strings.Contains(content, "\r\n") {
		newline = "\r\n"
	}
	if content != "" && !strings.HasSuffix(content, "\n") {
		content += newline
	}
	var ids []string
	byID := map[string][]Hit{}
	for _, hit := range hits {
		id := Fold(hit.ID)
		if byID[id] == nil {
			ids = append(ids, id)
		}
		byID[id] = append(byID[id], hit)
	}
	for _, id := range ids {
		content = withHitsOfOneID(content, byID[id], newline)
	}
	return content
}

func withHitsOfOneID(content string, hits []Hit, newline string) string {
	var lines strings.Builder
	for _, hit := range hits {
		evidence := cmp.Or(text.Line(hit.Evidence, maxEvidence), "no detail")
		lines.WriteString("- " + hit.Time.Local().Format("15:04") + " " + SessionTag(hit.Session) + " · " + evidence +
			" " + keyOpen + hit.key() + keyClose + newline)
	}
	id := Fold(hits[0].ID)
	for _, s := range slices.Backward(parse(content)) {
		if Fold(s.id) == id && len(s.evidence) > 0 {
			return content[:s.countAt[0]] + strconv.Itoa(s.count+len(hits)) + content[s.countAt[1]:s.end] + lines.String() + content[s.end:]
		}
	}
	fence := ""
	for line := range strings.Lines(content) {
		fence = fenceAfter(line, fence)
	}
	if fence != "" {
		content += fence + newline // Left open, it would hide the new heading.
	}
	if content != "" {
		content += newline
	}
	content += "### " + ID(hits[0].ID) + " · " + strconv.Itoa(len(hits)) + " hit(s)" + newline
	if gloss := text.Line(hits[0].Gloss, maxGloss); gloss != "" {
		if _, timed := parseEvidence(gloss); timed || !isSentence(gloss) || isHeading(gloss) || fenceAfter(gloss, "") != "" {
			gloss = `\` + gloss // Keeps Markdown, and our reader, from taking it for structure.
		}
		content += gloss + newline
	}
	return content + lines.String()
}
