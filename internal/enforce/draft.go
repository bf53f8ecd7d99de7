// Package enforce turns a lesson into a check, shares both with a team, and
// tells how far each lesson has come.
//
// [Draft] is a guess from the lesson's words. It is never saved before a person
// has seen it, with what it would have caught in the project's history.
package enforce

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"wireback/internal/check"
	"wireback/internal/config"
	"wireback/internal/episodic"
	"wireback/internal/match"
	"wireback/internal/memory"
	"wireback/internal/text"
	"wireback/internal/wordlist"
)

// Draft writes the check that a lesson's words describe. If they name no
// command, path or phrase, ok is false and only the id and wording are set.
func Draft(l memory.Lesson) (table config.Check, ok bool) {
	if c := unavailable(l.Summary()); c != "" {
		return config.Check{ID: CheckID(l), Say: l.Gloss(), Command: config.Strings{c}}, true
	}
	// The body's later paragraphs tell the story, and name what is not the rule.
	opening, _, _ := strings.Cut(l.Body, "\n\n")
	for i, rule := range []string{l.Summary(), l.Name, opening} {
		plain, found := mentions(text.Mask(rule))
		for _, words := range match.Read(plain) {
			if isBody := i == 2; isBody && len(words) > 1 && !slices.ContainsFunc(words, ordered) {
				break // the story has begun
			}
			table = sentence{words, found}.draft()
			table.ID, table.Say = CheckID(l), l.Gloss()
			if hasTrigger(table) && check.Validate(table) == nil {
				return table, true
			}
		}
	}
	return config.Check{ID: CheckID(l), Say: l.Gloss()}, false
}

// unavailable reads the command out of a stumble's gloss: "cat has no -A here".
func unavailable(gloss string) string {
	if program, ok := strings.CutSuffix(gloss, " is not installed here"); ok && isWord(program) {
		return program
	}
	rest, here := strings.CutSuffix(gloss, " here")
	if program, flag, _ := strings.Cut(rest, " has no "); here && isWord(program) && isFlag(flag) && isWord(strings.ToLower(flag)) {
		return program + " " + flag
	}
	return ""
}

// CheckID is the id that links a check to the lesson.
func CheckID(l memory.Lesson) string { return episodic.ID(l.ID) }

func hasTrigger(c config.Check) bool {
	return len(c.Command)+len(c.Path)+len(c.Text)+len(c.Reply) > 0
}

// draft tries the shapes of rule, from the most specific.
func (s sentence) draft() config.Check {
	for _, shape := range []func() config.Check{s.stepFirst, s.bannedCommand, s.bannedText, s.bannedPath, s.stepBeforeStopping, s.chosenTool} {
		if c := shape(); hasTrigger(c) {
			return c
		}
	}
	return config.Check{}
}

// stepFirst: "run `make lint` before committing", "ask before pushing".
func (s sentence) stepFirst() (c config.Check) {
	guarded := s.named(command, later)
	for _, w := range s.words {
		if w.Later && !slices.ContainsFunc(s.named(command, later), func(c string) bool { return !strings.HasPrefix(c, "git ") }) {
			guarded = append(guarded, actions(w.Text)...)
		}
	}
	first := func(w match.Word) bool { return w.Earlier && w.Wanted }
	c.NeedsRun, c.NeedsEdit = s.steps(func(w match.Word) bool { return first(w) && w.Ordered }), s.updates(first)
	if len(c.NeedsRun)+len(c.NeedsEdit) == 0 {
		if !s.says(consentWords, first) || s.says("review reviews", first) {
			return config.Check{}
		}
		c.Mode = string(check.Ask)
		if plain := s.bannedActions(later); plain != nil {
			guarded = plain
		} else if s.says("force", later) {
			guarded = []string{"git push --force"}
		}
	}
	c.Command, c.Except = patterns(guarded)
	return c
}

// bannedCommand: "never `git stash`", "use pnpm, not npm", "don't force-push".
func (s sentence) bannedCommand() (c config.Check) {
	banned := s.banned(command, anyVerb)
	if len(banned) == 0 {
		banned = s.bannedActions(ruledOut)
	}
	if len(banned) == 0 && s.says("force", ruledOut) && s.says("push pushes pushing", ruledOut) { // to some branches, or at some times
		banned, c.Mode = []string{"git push --force"}, string(check.Ask)
	}
	// "Use `git push --force-with-lease`, never `--force`" means that program's flag.
	for i, pattern := range banned {
		if flag, bare := strings.CutPrefix(pattern, "* "); bare {
			banned[i] = s.owner() + " " + flag
		}
	}
	c.Command, c.Except = patterns(banned)
	for _, allowed := range s.named(command, wanted) {
		if slices.ContainsFunc(banned, func(b string) bool { return strings.HasPrefix(allowed, b+" ") }) {
			c.Except = append(c.Except, allowed)
		}
	}
	if slices.ContainsFunc(s.words, earlier) { // it has an exception that only a person can judge
		c.Mode = string(check.Ask)
	}
	return c
}

// owner is the command that a lone flag belongs to.
func (s sentence) owner() string {
	for _, w := range s.words {
		if m := s.mention(w); m.kind == command && !strings.HasPrefix(m.text, "* ") {
			owner, _, _ := strings.Cut(m.text, " -")
			return owner
		}
		if commands := actions(w.Text); commands != nil {
			return commands[0]
		}
	}
	return "*"
}

// bannedActions reads "never commit", but not "never commit secrets".
func (s sentence) bannedActions(keep filter) (commands []string) {
	var rest []string
	for _, w := range s.words {
		if found := actions(w.Text); keep(w) && found != nil {
			commands = append(commands, found...)
		} else if keep(w) && !wordlist.HasWord(emptyWords, w.Text) {
			rest = append(rest, w.Text)
		}
	}
	switch push := slices.Equal(commands, []string{"git push"}); {
	case len(rest) == 0:
		return commands
	case push && len(rest) == 1 && rest[0] == "force":
		return []string{"git push --force"}
	case push && len(rest) == 1 && wordlist.HasWord("main master", rest[0]):
		return []string{"git push * " + rest[0], "git push * *:" + rest[0]}
	}
	return nil
}

// bannedText: "no `console.log` in src/", "never say "you're right"", "no emoji".
func (s sentence) bannedText() (c config.Check) {
	speech := s.says(speechVerbs, ruledOut) || s.says("replies responses answers chat", anywhere)
	banned := s.banned(code, writeVerbs)
	if speech || s.says(writeVerbs, ruledOut) { // other quotes are only names for things
		banned = append(banned, s.banned(phrase, writeVerbs+" "+speechVerbs)...)
	}
	var found []string
	for _, words := range banned {
		if !speech && isWord(words) && s.qualified(ruledOut, writeVerbs) { // "no `assert` to narrow a type" allows other asserts
			return c
		}
		if strings.HasSuffix(strings.TrimSuffix(strings.ToLower(words), ":"), "-by") { // a commit's trailer is in no file
			return c
		}
		found = append(found, literal(words))
	}
	if s.says("emoji emojis", ruledOut) {
		found = append(found, `[\x{1F300}-\x{1FAFF}\x{2705}\x{274C}\x{2728}\x{26A0}]`)
	}
	if s.says("em", ruledOut) && s.says("dash dashes", ruledOut) {
		found = append(found, "—")
	}
	if speech {
		for _, pattern := range found {
			c.Reply = append(c.Reply, "(?i)"+pattern)
		}
	} else if c.Text = found; len(found) > 0 {
		c.Path = globs(s.named(path, func(w match.Word) bool { return !w.Wanted }))
		if setting(s.words[0]) && len(c.Path) == 0 { // it opens with a condition that only a person can judge
			c.Mode = string(check.Ask)
		}
	}
	return c
}

// bannedPath: "never edit `go.sum` by hand".
func (s sentence) bannedPath() (c config.Check) {
	if (s.says(editVerbs, ruledOut) || s.says(placeVerbs, anywhere)) && !slices.ContainsFunc(s.words, earlier) {
		c.Path = globs(s.named(path, ruledOut))
		if s.qualified(ruledOut, editVerbs+" "+placeVerbs) { // only a person can tell what is being written
			c.Mode = string(check.Ask)
		}
	} else if s.says(editVerbs, later) && s.says(consentWords, earlier) {
		c.Path, c.Mode = globs(s.named(path, later)), string(check.Ask)
	}
	return c
}

// stepBeforeStopping: "run gofmt before finishing", "after changing
// schema.sql, run `make generate`", "always update CHANGELOG.md".
func (s sentence) stepBeforeStopping() (c config.Check) {
	if s.says("run rerun execute", wanted) {
		c.NeedsRun = s.steps(func(w match.Word) bool { return w.Wanted && w.Ordered })
	}
	c.NeedsEdit = s.updates(wanted)
	switch c.Path = globs(s.named(path, setting)); {
	case len(c.NeedsRun)+len(c.NeedsEdit) == 0, len(s.named(path, later)) > 0 && len(s.named(path, earlier)) == 0:
		return config.Check{} // a check cannot ask for a step before an edit
	case len(c.Path) > 0:
	case s.qualified(setting, anyChange), len(c.NeedsEdit) > 0 && s.qualified(wanted, anyChange+" "+updateVerbs+" changelog entry"):
		return config.Check{} // it is about some changes, and does not say which files
	case len(c.NeedsRun) > 0:
		program, _, _ := strings.Cut(c.NeedsRun[0], " ")
		c.Path = sources(program)
	default:
		c.Path = sources("")
	}
	return c
}

// chosenTool: "use pnpm".
func (s sentence) chosenTool() (c config.Check) {
	if tools := s.named(command, wanted); len(tools) == 1 {
		c.Command = rivals(tools[0])
	}
	return c
}

// steps are the commands to run, without the targets that vary from run to run.
func (s sentence) steps(keep filter) (steps []string) {
	for _, w := range s.words {
		m := s.mention(w)
		isCommand := m.kind == command && !strings.HasPrefix(m.text, "* ") || m.kind == code && isWord(m.text) && s.says("run running", keep)
		step := strings.TrimSuffix(strings.TrimSuffix(m.text, " ./..."), " .")
		switch {
		case !isCommand || !keep(w):
		case m.alternative && len(steps) > 0:
			steps[len(steps)-1] += " || " + step
		default:
			steps = append(steps, step)
		}
	}
	return steps
}

// updates are the files to keep up to date.
func (s sentence) updates(keep filter) []string {
	if !s.says(updateVerbs, keep) {
		return nil
	}
	files := globs(s.named(path, keep))
	if len(files) == 0 && s.says("changelog", keep) {
		return []string{"**/CHANGELOG*"}
	}
	return files
}

func patterns(commands []string) (all, except []string) {
	for _, c := range commands {
		all, except = append(all, spellings(c)...), append(except, harmless(c)...)
	}
	slices.Sort(all)
	return slices.Compact(all), except
}

func globs(names []string) []string {
	for i, name := range names {
		names[i] = glob(name)
	}
	return names
}

// literal is a regexp for exactly these words, with either kind of apostrophe.
func literal(words string) string {
	words = strings.TrimRight(strings.TrimSuffix(words, ")"), ".!,")
	pattern := strings.NewReplacer("'", "['’]", "’", "['’]").Replace(regexp.QuoteMeta(words))
	isLetter := func(c byte) bool { return c < unicode.MaxASCII && unicode.IsLetter(rune(c)) }
	if words != "" && isLetter(words[0]) {
		pattern = `\b` + pattern
	}
	if words != "" && isLetter(words[len(words)-1]) {
		pattern += `\b`
	}
	return pattern
}
