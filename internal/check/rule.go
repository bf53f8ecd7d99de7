package check

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"wireback/internal/config"
	"wireback/internal/shell"
)

// A rule is a valid [[check]]. A hook usually needs none of its patterns, so
// each is compiled when it is first used.
type rule struct {
	config.Check
	regexps sync.Map // by pattern
}

// New makes the check that a table describes. For a table that only gives a
// built-in another mode, that is the built-in.
func New(table config.Check) (Check, error) {
	if err := Validate(table); err != nil {
		return Check{}, err
	}
	return compile(table), nil
}

func compile(table config.Check) Check {
	c := Check{ID: table.ID, Say: "Keep to the rule " + table.ID + ".", Mode: Block}
	if builtin, ok := builtinNamed(table.ID); ok {
		c = builtin
	} else {
		r := &rule{Check: table}
		c.find, c.When = r.find, r.when()
		c.Live = len(r.Verify) > 0
		c.NeedsWholeTurn = r.watchesFiles() && c.When&(AtStop|BeforeShell) == c.When
		c.ReadsPast = c.NeedsWholeTurn || len(r.UnlessAsked)+len(r.NeedsRun)+len(r.NeedsEdit) > 0
	}
	c.Say, c.Mode = cmp.Or(table.Say, c.Say), cmp.Or(Mode(table.Mode), c.Mode)
	return c
}

func (r *rule) watchesFiles() bool   { return len(r.Path)+len(r.Text) > 0 }
func (r *rule) hasTrigger() bool     { return r.watchesFiles() || len(r.Command)+len(r.Reply) > 0 }
func (r *rule) hasRequirement() bool { return len(r.NeedsRun)+len(r.NeedsEdit)+len(r.Verify) > 0 }

func (r *rule) when() Moment {
	switch {
	case len(r.Command) > 0:
		return BeforeShell
	case len(r.Reply) > 0 || r.hasRequirement():
		return AtStop
	}
	return BeforeShell | BeforeEdit
}

func (r *rule) find(in *Input) (*Finding, error) {
	found, command := r.trigger(in)
	if found == nil || len(r.UnlessAsked) > 0 && r.search(r.UnlessAsked, in.asked()) != nil {
		return nil, nil
	}
	if !r.hasRequirement() {
		return found, nil
	}
	lack, err := r.unmet(in, command)
	if lack == nil {
		return nil, err
	}
	found.Evidence = strings.TrimPrefix(found.Evidence+", but "+lack.Evidence, ", but ")
	found.Advice = lack.Advice
	if in.Moment == AtStop {
		found.Advice += " " + answerAgain
	}
	return found, nil
}

// answerAgain is needed because the user, and any program that called the
// agent, may see only its last message.
const answerAgain = "Then give your full answer again."

// trigger returns what set the rule off, if anything did, and for a command its
// index in the script.
func (r *rule) trigger(in *Input) (found *Finding, command int) {
	if len(r.Command) > 0 {
		if source := in.command(); !slices.ContainsFunc(r.Command, func(pattern string) bool { return mayRun(source, pattern) }) {
			return nil, 0
		}
		if command = slices.IndexFunc(in.script().Commands, r.runs); command < 0 {
			return nil, 0
		}
		return &Finding{Evidence: "tried to run " + code(in.script().Commands[command].String())}, command
	}
	if len(r.Reply) > 0 {
		span := r.search(r.Reply, in.Reply)
		if span == nil || !r.hasRequirement() && r.watchesFiles() && r.firstEdit(in, in.editsOfTurn()) == nil {
			return nil, 0
		}
		return &Finding{Quote: lineAround(in.Reply, span), Advice: "Give your full answer again, keeping to this rule."}, 0
	}
	if in.Moment == AtStop {
		return r.firstEdit(in, in.editsOfTurn()), 0
	}
	return r.firstEdit(in, in.edits()), 0
}

// mayRun is a quick test that spares most scripts and patterns from being
// parsed: the plain words of the pattern must be in the source.
func mayRun(source, pattern string) bool {
	for word := range strings.FieldsSeq(pattern) {
		plain := !strings.ContainsFunc(word, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
		if plain && !strings.Contains(source, word) {
			return false
		}
	}
	return true
}

func (r *rule) runs(c shell.Command) bool {
	return matchesAny(r.Command, c) && !matchesAny(r.Except, c)
}

func matchesAny(patterns []string, c shell.Command) bool {
	return slices.ContainsFunc(patterns, func(source string) bool {
		pattern, err := shell.ParsePattern(source)
		return err == nil && pattern.Match(c)
	})
}

func (r *rule) firstEdit(in *Input, edits []edit) *Finding {
	wrote, changed := "tried to write ", "tried to change "
	if in.Moment == AtStop {
		wrote, changed = "wrote ", "changed "
	}
	for _, e := range edits {
		if !r.watches(in, e) {
			continue
		}
		if span := r.search(r.Text, e.new); span != nil {
			return &Finding{Evidence: wrote + code(lineAround(e.new, span)) + " in " + in.name(e.path)}
		}
		return &Finding{Evidence: changed + in.name(e.path)}
	}
	return nil
}

// watches reports whether an edit fits the rule's path and text. Text that was
// there before is not the agent's writing, though an edit repeats it.
func (r *rule) watches(in *Input, e edit) bool {
	if len(r.Path) == 0 {
		if _, inside := in.relative(e.path); !inside {
			return false
		}
	} else if !in.globs(r.Path, e.path) {
		return false
	}
	return len(r.Text) == 0 || e.new != "" && slices.ContainsFunc(r.Text, func(pattern string) bool {
		const manyMatches = 10_000
		count := func(s string) int { return len(r.regexp(pattern).FindAllStringIndex(s, manyMatches)) }
		written := count(e.new)
		return written > 0 && written > count(in.textBefore(e))
	})
}

// globs reports whether a file matches one of the globs and none of those that start with "!".
func (in *Input) globs(globs []string, file string) bool {
	matched := false
	for _, glob := range globs {
		glob, negated := strings.CutPrefix(glob, "!")
		if in.glob(glob, file) {
			if negated {
				return false
			}
			matched = true
		}
	}
	return matched
}

func (in *Input) glob(glob, file string) bool {
	name, applies := in.relative(file)
	if rest, ok := strings.CutPrefix(glob, "~/"); ok {
		glob = rest
		name, applies = strings.CutPrefix(file, shell.CleanPath(in.Project.User)+"/")
	} else if isAbsolute(glob) {
		// As in .gitignore, a leading slash may also mean the root.
		return doublestar.MatchUnvalidated(folderGlob(glob), file) || applies && doublestar.MatchUnvalidated(folderGlob(glob), "/"+name)
	}
	return applies && doublestar.MatchUnvalidated(folderGlob(strings.TrimPrefix(glob, "./")), name)
}

// folderGlob makes a glob that names a folder match what is in it.
func folderGlob(glob string) string {
	if strings.HasSuffix(glob, "/") {
		return glob + "**"
	}
	if !strings.ContainsAny(glob, "*?[{") {
		return glob + "/**" // this matches the name itself too
	}
	return glob
}

func (r *rule) regexp(pattern string) *regexp.Regexp {
	compiled, known := r.regexps.Load(pattern)
	if !known {
		compiled = regexp.MustCompile(pattern) // Validate has compiled it before
		r.regexps.Store(pattern, compiled)
	}
	return compiled.(*regexp.Regexp)
}

// search returns where the first pattern that matches s does so, or nil.
func (r *rule) search(patterns []string, s string) []int {
	for _, pattern := range patterns {
		if span := r.regexp(pattern).FindStringIndex(s); span != nil {
			return span
		}
	}
	return nil
}

// lineAround returns the line on which a match starts, from a whole word
// shortly before the match if the line is long. A secret is not cut from its
// name, by which it is recognised and masked.
func lineAround(s string, span []int) string {
	start := strings.LastIndexByte(s[:span[0]], '\n') + 1
	if lead := span[0] - 50; lead > start {
		start += strings.LastIndexByte(s[start:lead], ' ') + 1
	}
	line, _, _ := strings.Cut(strings.TrimLeft(s[start:], "\r\n"), "\n")
	return line
}
