package shell

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"wireback/internal/wordlist"
)

// Pattern selects commands. Its first word is the program, its plain words are
// the leading arguments, and its flags may stand anywhere. A * matches any text
// within a word, or any number of arguments when it stands alone.
type Pattern struct {
	source  string
	program string
	env     []string
	words   []string
	flags   []patternFlag
}

type patternFlag struct{ name, value string }

// ParsePattern reads a pattern such as "git push --force".
func ParsePattern(source string) (Pattern, error) {
	script, err := Parse(source, "")
	if err != nil {
		return Pattern{}, fmt.Errorf("%q is not a command: %w", source, err)
	}
	if len(script.Commands) == 0 || script.Commands[0].Program == "" {
		return Pattern{}, errors.New("a command pattern must name a program")
	}
	command := script.Commands[0]
	if len(script.Commands) > 1 || len(command.Redirects) > 0 {
		return Pattern{}, fmt.Errorf("%q must be one command, without pipes, chains or redirects; give several as a list", source)
	}
	call := command.Call
	p := Pattern{source: source, env: command.Env}
	if len(command.Wrappers) > 0 {
		call = command.Wrappers[0]
	}
	p.program, p.words = call.Program, call.Operands()
	for i, arg := range call.Args {
		if !isFlag(arg) {
			continue
		}
		name, value, _ := strings.Cut(arg, "=")
		if i+1 < len(call.Args) && takesValue(valuedFlags(call.Program), arg) && !slices.Contains(p.words, call.Args[i+1]) {
			value = call.Args[i+1]
		}
		p.flags = append(p.flags, patternFlag{name, value})
	}
	return p, nil
}

// String returns the pattern as it was written.
func (p Pattern) String() string { return p.source }

// Program returns the program that the pattern names. Unless it has a *, a
// script that lacks this text cannot match and need not be parsed.
func (p Pattern) Program() string { return p.program }

// Match reports whether the command, or one of its wrappers, fits the pattern.
func (p Pattern) Match(c Command) bool {
	for _, want := range p.env {
		if !slices.ContainsFunc(c.Env, func(have string) bool { return wildcard(want, have) }) {
			return false
		}
	}
	if p.MatchCall(c.Call) || slices.ContainsFunc(c.Wrappers, p.MatchCall) {
		return true
	}
	// `bash deploy.sh` runs deploy.sh as much as `./deploy.sh` does.
	return wordlist.HasWord("bash sh zsh", c.Program) && !c.HasFlag("-n") && p.MatchCall(NewCall(SkipFlags(c.Args, "-o")))
}

// MatchCall reports whether one call fits the pattern.
func (p Pattern) MatchCall(c Call) bool {
	sameCmdlet := isCmdlet(p.program) && strings.EqualFold(p.program, c.Program)
	if c.Program == "" || !sameCmdlet && !wildcard(p.program, c.Program) {
		return false
	}
	for _, flag := range p.flags {
		if !flag.in(c) {
			return false
		}
	}
	return leads(p.words, c.Operands())
}

func (f patternFlag) in(c Call) bool {
	if f.value != "" {
		return c.HasFlag(f.name) && wildcard(f.value, c.Value(f.name))
	}
	if c.HasFlag(f.name) || slices.ContainsFunc(c.Args, func(arg string) bool { return isFlag(arg) && wildcard(f.name, arg) }) {
		return true
	}
	if f.name[1] == '-' || !clustersFlags(c.Program) {
		return false
	}
	for _, letter := range f.name[1:] {
		if !c.HasFlag("-" + string(letter)) {
			return false
		}
	}
	return true
}

// leads reports whether operands start with words.
func leads(words, operands []string) bool {
	at, anywhere := 0, false
	for len(words) > 0 {
		run := words
		if star := slices.Index(words, "*"); star >= 0 {
			run = words[:star]
		}
		for at+len(run) > len(operands) || !slices.EqualFunc(run, operands[at:at+len(run)], sameOperand) {
			if at++; !anywhere || at > len(operands) {
				return false
			}
		}
		at, anywhere, words = at+len(run), true, words[min(len(run)+1, len(words)):]
	}
	return true
}

func sameOperand(pattern, operand string) bool {
	return wildcard(strings.TrimPrefix(pattern, "./"), strings.TrimPrefix(operand, "./"))
}

// wildcard matches text against a pattern in which * stands for any text, slashes included.
func wildcard(pattern, text string) bool {
	head, pattern, starred := strings.Cut(pattern, "*")
	if !starred {
		return head == text
	}
	text, ok := strings.CutPrefix(text, head)
	for ok {
		if head, pattern, starred = strings.Cut(pattern, "*"); !starred {
			return strings.HasSuffix(text, head)
		}
		_, text, ok = strings.Cut(text, head)
	}
	return false
}
