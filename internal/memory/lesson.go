// Package memory reads and edits lessons. A lesson is a Markdown memory file,
// usually one that Claude Code wrote and will write again.
//
// Wireback owns four frontmatter keys: observations, confidence, last_updated
// and tier. An edit splices those values and leaves every other byte alone.
// No file is moved or deleted, and every change is logged and can be undone.
//
// Start with [Open], then [Store.Load] and [Store.Reinforce].
package memory

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Values of the tier key.
const (
	TierProcedural = "procedural"
	TierRetired    = "retired"
)

// A lesson graduates when it has reached both of these.
const (
	GraduationObservations = 3
	GraduationConfidence   = 0.75
)

const (
	defaultConfidence = 0.5
	confidenceStep    = 0.1
	maxConfidence     = 0.95
)

// Lesson is one memory file. Its text is as the file has it: pass it through
// text.Line before showing it, or use [Lesson.Gloss].
type Lesson struct {
	ID          string
	Path        string
	Name        string
	Description string
	Body        string
	Type        string // "feedback", "project", "reference", "user", or empty

	// OriginSession is the session in which the client wrote the file.
	OriginSession string

	Observations int
	Confidence   float64
	LastUpdated  string // YYYY-MM-DD, or empty
	Tier         string

	// gloss is set from the digest, since masking is most of what a session start would cost.
	gloss string
}

// Parse reads the lesson in src, the content of the file at path. An error
// names what is malformed; the lesson is usable all the same, with defaults
// for what could not be read, but it cannot be reinforced.
func Parse(path, src string) (Lesson, error) {
	h, err := readHeader(src)
	stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	updated := h.word(src, keyLastUpdated)
	l := Lesson{
		ID:            cmp.Or(h.word(src, "id"), strings.TrimPrefix(stem, "feedback_"), stem),
		Path:          path,
		Name:          cmp.Or(h.prose(src, "name"), h.prose(src, "title")),
		Description:   h.prose(src, "description"),
		Body:          strings.TrimSpace(src[h.body:]),
		Type:          strings.ToLower(h.word(src, "type")),
		OriginSession: h.word(src, "originsessionid"),
		Observations:  1,
		Confidence:    defaultConfidence,
		LastUpdated:   updated[:min(len(updated), len(time.DateOnly))],
		Tier:          strings.ToLower(h.word(src, keyTier)),
	}
	if value := h.word(src, keyObservations); value != "" {
		if n, parseErr := strconv.ParseUint(value, 10, 31); parseErr == nil {
			l.Observations = int(n)
		} else {
			err = errors.Join(err, fmt.Errorf("observations is %.40q; write a whole number", value))
		}
	}
	if value := h.word(src, keyConfidence); value != "" {
		if c, parseErr := strconv.ParseFloat(value, 64); parseErr == nil && c >= 0 && c <= 1 {
			l.Confidence = c
		} else {
			err = errors.Join(err, fmt.Errorf("confidence is %.40q; write a number from 0 to 1", value))
		}
	}
	if err != nil {
		return l, fmt.Errorf("%s: %w", path, err)
	}
	return l, nil
}

// IsNote reports whether the file records a fact and not feedback on how to
// work. A note gathers observations but never graduates by itself.
func (l Lesson) IsNote() bool {
	switch l.Type {
	case "project", "reference", "user", "note":
		return true
	}
	return false
}

// Retired reports whether the lesson has been taken out of use.
func (l Lesson) Retired() bool { return l.Tier == TierRetired }

// Graduated reports whether the lesson is a standing rule, which the agent is
// shown at the start of every session.
func (l Lesson) Graduated() bool {
	if l.Retired() {
		return false
	}
	inFolder := strings.EqualFold(filepath.Base(filepath.Dir(l.Path)), TierProcedural)
	return l.Tier == TierProcedural || inFolder || l.Tier == "" && l.earnedGraduation()
}

func (l Lesson) earnedGraduation() bool {
	return l.Observations >= GraduationObservations && l.Confidence >= GraduationConfidence && !l.IsNote()
}

// Stronger orders lessons strongest first, for slices.SortFunc.
func Stronger(a, b Lesson) int {
	return cmp.Or(
		cmp.Compare(b.Confidence, a.Confidence),
		cmp.Compare(b.Observations, a.Observations),
		cmp.Compare(b.LastUpdated, a.LastUpdated),
		cmp.Compare(a.ID, b.ID),
	)
}

// Summary is the lesson in its shortest own words: the description, else the
// first paragraph, else the name.
func (l Lesson) Summary() string {
	if l.Description != "" {
		return l.Description
	}
	var title string
	var paragraph []string
	for line := range strings.Lines(l.Body) {
		line = strings.TrimSpace(line)
		isHeading := strings.HasPrefix(line, "#")
		isBreak := line == "" || isHeading || line == "---" || strings.HasPrefix(line, "```") || strings.HasPrefix(line, "<!--")
		if len(paragraph) > 0 && (isBreak || strings.HasPrefix(line, "- ")) {
			break
		}
		if isHeading && title == "" {
			title = strings.TrimLeft(line, "# ")
		}
		if !isBreak {
			paragraph = append(paragraph, strings.TrimPrefix(strings.TrimPrefix(line, "- "), "> "))
		}
	}
	return cmp.Or(strings.Join(paragraph, " "), l.Name, title, l.ID)
}

// observed returns the lesson after one more observation on the given day.
func (l Lesson) observed(day time.Time) Lesson {
	l.Observations++
	if l.Confidence < maxConfidence {
		const precision = 1e6 // 0.7 + 0.1 must be written as 0.8
		l.Confidence = min(maxConfidence, math.Round((l.Confidence+confidenceStep)*precision)/precision)
	}
	l.LastUpdated = day.Format(time.DateOnly)
	if l.earnedGraduation() {
		l.Tier = TierProcedural
	}
	return l
}

// editsTo lists the splices that give src, which holds l, the values of next.
func (l Lesson) editsTo(next Lesson, src string) []Edit {
	h, _ := readHeader(src) // Parse has reported a broken header
	var edits []Edit
	add := func(changed bool, key, value string) {
		if changed {
			edits = append(edits, Edit{Key: key, From: h.raw(src, key), To: value})
		}
	}
	add(next.Observations != l.Observations, keyObservations, strconv.Itoa(next.Observations))
	add(next.Confidence != l.Confidence, keyConfidence, strconv.FormatFloat(next.Confidence, 'f', -1, 64))
	add(next.LastUpdated != l.LastUpdated, keyLastUpdated, next.LastUpdated)
	add(next.Tier != l.Tier, keyTier, next.Tier)
	return edits
}
