package memory

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"wireback/internal/safefile"
	"wireback/internal/text"
)

// Draft is a lesson that has no file yet. Secrets in it are masked.
type Draft struct {
	ID   string // optional; made from Text, and made unique in any case
	Text string // the rule, in a sentence or two
	Body string // optional: the why, or the user's own words

	Global    bool // for every project
	Graduated bool // a standing rule from the start

	// Observations is how many sessions it was seen in, if more than one. It
	// starts where that many sightings would have brought it.
	Observations int
	Session      string    // where it was last said, which cannot count again
	Seen         time.Time // when it was first said
}

// Create writes a file for each draft. One undo takes them all back.
func (s *Store) Create(drafts ...Draft) (changes []Change, err error) {
	err = s.locked(func() error {
		lessons, _ := s.Load() // a malformed file is returned too, and keeps its id
		taken := map[string]bool{"memory": true, "readme": true}
		for _, l := range lessons {
			taken[FoldID(l.ID)] = true
		}
		return s.Together(func() error {
			for _, d := range drafts {
				c, err := s.create(d, taken)
				if err != nil {
					return err
				}
				changes = append(changes, c)
			}
			return nil
		})
	})
	return changes, err
}

func (s *Store) create(d Draft, taken map[string]bool) (Change, error) {
	d.Text, d.Body = text.Mask(strings.Join(strings.Fields(d.Text), " ")), text.Mask(strings.TrimSpace(d.Body))
	if d.Text == "" {
		return Change{}, errors.New("a lesson needs some text")
	}
	if d.ID != "" && !ValidID(d.ID) {
		return Change{}, fmt.Errorf("%q cannot be an id; use up to %d letters, digits, - and _", d.ID, maxID)
	}
	dir := s.Own
	if d.Global {
		dir = s.Global
	}
	base := cmp.Or(d.ID, Slug(d.Text))
	id := base
	for n := 2; taken[FoldID(id)] || safefile.Exists(filepath.Join(dir, id+".md")); n++ {
		id = base + "-" + strconv.Itoa(n)
	}
	taken[FoldID(id)] = true

	c := Change{Kind: Created, Lesson: id, File: filepath.Join(dir, id+".md"), Session: d.Session, Seen: d.Seen.UTC()}
	err := s.write(&c, func(old string) (src string, err error) {
		if old != "" {
			return "", fmt.Errorf("%s has just been created by another program", c.File)
		}
		src = d.render(id, s.now())
		c.After, err = Parse(c.File, src)
		c.Graduated = c.After.Graduated()
		return src, err
	})
	return c, err
}

func (d Draft) render(id string, now time.Time) string {
	l := Lesson{Observations: 1, Confidence: defaultConfidence}
	for l.Observations < d.Observations && l.Confidence < maxConfidence {
		l = l.observed(now)
	}
	var src strings.Builder
	// Go's quoting is valid YAML.
	fmt.Fprintf(&src, "---\nid: %q\ndescription: %q\ntype: feedback\n", id, strings.ToValidUTF8(d.Text, "\uFFFD"))
	fmt.Fprintf(&src, "observations: %d\nconfidence: %g\nlast_updated: %s\n", max(1, d.Observations), l.Confidence, now.Format(time.DateOnly))
	if d.Graduated || l.Tier == TierProcedural {
		src.WriteString("tier: " + TierProcedural + "\n")
	}
	return src.String() + "---\n\n" + cmp.Or(d.Body, d.Text) + "\n"
}

const maxID = 64

// ValidID reports whether id can name a new lesson's file, hits and check.
func ValidID(id string) bool {
	other := func(r rune) bool { return r != '-' && r != '_' && !text.IsAlphanumeric(r) }
	return id != "" && len(id) <= maxID && text.IsAlphanumeric(rune(id[0])) && !strings.ContainsFunc(id, other)
}

// Slug makes a short id from a rule's first telling words. The radar repeats
// it on every prompt, so it is kept short.
func Slug(rule string) string {
	const maxWords, maxLength = 4, 28
	fillers := strings.Fields("a an the to of in on at for and or is are be it its that this you your we i do please always must should use when with masked mistake")
	plain := strings.NewReplacer("don't", "no", "don’t", "no", "do not", "no", "never", "no", "'", "", "’", "").Replace(strings.ToLower(rule))
	var words []string
	length := 0
	for _, word := range strings.FieldsFunc(plain, func(r rune) bool { return !text.IsAlphanumeric(r) }) {
		if slices.Contains(fillers, word) || slices.Contains(words, word) {
			continue
		}
		if length += len(word) + 1; len(words) == maxWords || length > maxLength {
			break
		}
		words = append(words, word)
	}
	for len(words) > 0 && slices.Contains([]string{"no", "not", "before", "after", "instead", "if", "but"}, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return "lesson-" + text.Key(rule)[:6]
	}
	return strings.Join(words, "-")
}
