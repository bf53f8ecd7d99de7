package check

import (
	"errors"
	"fmt"
	"regexp"
	resyntax "regexp/syntax"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"wireback/internal/config"
	"wireback/internal/shell"
	"wireback/internal/text"
)

// The limits of a verify command. Claude Code ends a hook after ten minutes.
const (
	DefaultTimeout = time.Minute
	MaxTimeout     = 9 * time.Minute
)

// KeyError says what is wrong with one key of a [[check]], and how to fix it.
type KeyError struct{ Key, Cause, Fix string }

func (e *KeyError) Error() string { return e.Cause + "; " + e.Fix }

// Validate returns the first thing that is wrong with a table, as a *KeyError.
func Validate(table config.Check) error {
	r := &rule{Check: table}
	for _, validate := range []func() *KeyError{r.validateName, r.validateShape, r.validateValues} {
		if err := validate(); err != nil {
			return err
		}
	}
	return nil
}

// A field is a key that takes a string or a list, with the test of one value.
type field struct {
	key      string
	values   *config.Strings
	validate func(value string) (cause, fix string)
}

func fieldsOf(table *config.Check) [9]field {
	return [...]field{
		{"command", &table.Command, validatePattern},
		{"except", &table.Except, validatePattern},
		{"path", &table.Path, validateGlob},
		{"text", &table.Text, validateRegexp},
		{"reply", &table.Reply, validateRegexp},
		{"needs_run", &table.NeedsRun, validateAlternatives},
		{"needs_edit", &table.NeedsEdit, validateGlob},
		{"verify", &table.Verify, validateVerify},
		{"unless_asked", &table.UnlessAsked, validateRegexp},
	}
}

// firstRuleKey returns a key that makes the table more than a change of mode or wording.
func firstRuleKey(table config.Check) string {
	for _, f := range fieldsOf(&table) {
		if *f.values != nil {
			return f.key
		}
	}
	if table.Timeout != "" {
		return "timeout"
	}
	return ""
}

func (r *rule) validateName() *KeyError {
	modes := []string{string(Block), string(Ask), string(Warn), string(Watch), string(Off)}
	switch {
	case r.ID == "":
		return &KeyError{"id", "this check has no id", `add one, such as id = "no-stash"`}
	case !isSlug(r.ID):
		return &KeyError{"id", fmt.Sprintf("%q is not an id", r.ID), "use up to 64 letters, digits, dots, dashes and underscores"}
	case r.Mode != "" && !slices.Contains(modes, r.Mode):
		fix := "use block, ask, warn, watch or off"
		if near := text.Closest(r.Mode, modes); near != "" {
			fix = fmt.Sprintf("did you mean %q?", near)
		}
		return &KeyError{"mode", fmt.Sprintf("%q is not a mode", r.Mode), fix}
	}
	return nil
}

func isSlug(id string) bool {
	return len([]rune(id)) <= 64 && strings.Trim(id, "-_.") != "" && !strings.ContainsFunc(id, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.", r)
	})
}

func (r *rule) validateShape() *KeyError {
	if key := firstRuleKey(r.Check); IsBuiltin(r.ID) {
		if key != "" {
			return &KeyError{key, key + " cannot apply to a built-in check", "set only its mode or say, or choose another id"}
		}
		return nil
	}
	for _, f := range fieldsOf(&r.Check) {
		if *f.values != nil && (len(*f.values) == 0 || slices.ContainsFunc(*f.values, isBlank)) {
			return &KeyError{f.key, f.key + " is empty", "give it a value, or remove the key"}
		}
	}
	switch {
	case len(r.Except) > 0 && len(r.Command) == 0:
		return &KeyError{"except", "except cannot apply without command", `to exempt files, add a glob that starts with "!" to path`}
	case !r.hasTrigger():
		return r.noTrigger()
	case r.Timeout != "" && len(r.Verify) == 0:
		return &KeyError{"timeout", "timeout cannot apply without verify", "remove it"}
	case len(r.Command) > 0 && len(r.Reply) > 0:
		return &KeyError{"reply", "reply cannot apply together with command", "make it two checks"}
	case len(r.Command) > 0 && r.watchesFiles() && !r.hasRequirement():
		key := "text"
		if len(r.Path) > 0 {
			key = "path"
		}
		return &KeyError{key, key + " cannot apply to a command unless the check has a requirement",
			`make it two checks, or match an argument with a wildcard, as in command = "git commit * *WIP*"`}
	case len(r.Path) > 0 && !slices.ContainsFunc(r.Path, func(glob string) bool { return glob[0] != '!' }):
		return &KeyError{"path", "path only excludes files, so it matches none", `add "**" to the list`}
	case slices.ContainsFunc(r.NeedsEdit, func(glob string) bool { return glob[0] == '!' }):
		return &KeyError{"needs_edit", "needs_edit cannot exclude files", "name the files that must change"}
	case len(r.Command) > 0 && !slices.ContainsFunc(r.Command, r.canFire):
		return &KeyError{"except", "except exempts every command, so the check cannot fire", "make it narrower than command"}
	}
	return nil
}

func isBlank(s string) bool { return strings.TrimSpace(s) == "" }

func (r *rule) canFire(pattern string) bool {
	script, err := shell.Parse(pattern, "")
	return err != nil || len(script.Commands) == 0 || !matchesAny(r.Except, script.Commands[0])
}

func (r *rule) noTrigger() *KeyError {
	fix := "add command, path, text or reply"
	if r.hasRequirement() {
		fix += `; path = "**" applies it to every turn that edits a file`
	} else if near := text.Closest(r.ID, config.BuiltinChecks); near != "" {
		fix = fmt.Sprintf("did you mean the built-in %q?", near)
	}
	return &KeyError{"id", "this check has no trigger", fix}
}

func (r *rule) validateValues() *KeyError {
	for _, f := range fieldsOf(&r.Check) {
		for _, value := range *f.values {
			if cause, fix := f.validate(value); cause != "" {
				return &KeyError{f.key, f.key + ": " + cause, fix}
			}
		}
	}
	if limit, err := time.ParseDuration(r.Timeout); r.Timeout != "" && (err != nil || limit <= 0 || limit > MaxTimeout) {
		return &KeyError{"timeout", fmt.Sprintf("%q is not a time of up to 9 minutes", r.Timeout), `write it like "30s" or "2m"`}
	}
	return nil
}

func validatePattern(pattern string) (cause, fix string) {
	if _, err := shell.ParsePattern(pattern); err != nil {
		return err.Error(), `write the program and its leading arguments, like "git push --force"`
	}
	if strings.HasPrefix(pattern, "^") || containsAny(pattern, `\s`, `\b`) {
		return fmt.Sprintf("%q is a regexp, not a command", pattern), "write plain words, with * as the only wildcard"
	}
	return "", ""
}

func validateAlternatives(wanted string) (cause, fix string) {
	for _, pattern := range alternatives(wanted) {
		if cause, fix = validatePattern(pattern); cause != "" {
			break
		}
	}
	return cause, fix
}

func validateGlob(glob string) (cause, fix string) {
	if !doublestar.ValidatePattern(glob) || strings.HasPrefix(glob, "../") {
		return fmt.Sprintf("%q is not a glob below the repository's root", glob), `close every [ and {, and write it like "src/**/*.go"`
	}
	return "", ""
}

func validateRegexp(pattern string) (cause, fix string) {
	if strings.Contains(pattern, "\b") {
		return `in double quotes, \b is a backspace`, "put the regexp in single quotes"
	}
	_, err := regexp.Compile(pattern)
	bad, ok := errors.AsType[*resyntax.Error](err)
	switch {
	case !ok:
		return "", ""
	case containsAny(pattern, "(?=", "(?!", "(?<=", "(?<!"):
		return "regexps here have no look-ahead or look-behind", "match the text itself, and narrow the check with path"
	}
	return fmt.Sprintf("bad regexp: %s in `%s`", bad.Code, bad.Expr), `put \ before a ( [ * + or ? that is meant as text, within single quotes`
}

func validateVerify(command string) (cause, fix string) {
	script, err := shell.Parse(command, "")
	switch {
	case err != nil:
		return err.Error(), "write it as you would in a shell"
	case strings.HasPrefix(command, "-") || strings.HasPrefix(command, "./..."):
		return fmt.Sprintf("%q is not a command", command), "each item of the list is a whole command line"
	case slices.ContainsFunc(script.Commands, func(c shell.Command) bool { return c.Join == shell.Pipe && !c.Captured && len(c.Wrappers) == 0 }):
		return "a pipe would hide the exit status", "remove it, since only the end of the output is shown anyway, or move the pipeline into a script"
	}
	return "", ""
}
