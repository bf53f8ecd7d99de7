package reinforce

import (
	"errors"
	"fmt"
	"strings"

	"wireback/internal/text"
)

const usage = `reinforce learns from what you tell Claude Code. A correction that a lesson already
covers strengthens that lesson; anything else waits for "wireback review".

Usage:
  reinforce [--all]                   what is new in this project's transcripts, or in every project's
  reinforce --transcript FILE...      what is new in these transcripts
  reinforce [--memory DIR] INSIGHT... your own words, each in quotes
  reinforce --hook                    as a Stop or SessionEnd hook, with the payload on stdin

Options:
  --dry-run      show what would change and why, and write nothing
  --json         print one line of JSON per signal or insight
  --memory DIR   match against the lessons in DIR instead of the project's
  --version      print the version

Examples:
  reinforce --dry-run
  reinforce "Use pnpm, not npm"
`

type options struct {
	dryRun, json, all, hook, help, version bool
	memory, transcripts, insights          []string
}

// parse takes flags in any position. Package flag would read a --dry-run that follows an insight as
// a second insight, and write.
func parse(args []string) (options, error) {
	var o options
	switches := map[string]*bool{
		"--dry-run": &o.dryRun, "--json": &o.json, "--all": &o.all, "--hook": &o.hook,
		"--help": &o.help, "--h": &o.help, "--version": &o.version,
	}
	lists := map[string]*[]string{"--memory": &o.memory, "--transcript": &o.transcripts}
	var operands []string
	for i := 0; i < len(args); i++ {
		if args[i] == "--" {
			operands = append(operands, args[i+1:]...)
			break
		}
		name, value, hasValue := strings.Cut(args[i], "=")
		if !strings.HasPrefix(name, "-") || strings.Contains(name, " ") {
			operands = append(operands, args[i])
			continue
		}
		switch name = "--" + strings.TrimLeft(name, "-"); {
		case switches[name] != nil && !hasValue:
			*switches[name] = true
		case switches[name] != nil:
			return o, fmt.Errorf("%s takes no value", name)
		case lists[name] == nil:
			return o, unknownFlag(args[i])
		case hasValue:
			*lists[name] = append(*lists[name], value)
		case i+1 < len(args) && !strings.HasPrefix(args[i+1], "--"):
			i++
			*lists[name] = append(*lists[name], args[i])
		default:
			return o, fmt.Errorf("%s needs a path after it", name)
		}
	}
	if o.transcripts != nil {
		o.transcripts = append(o.transcripts, operands...)
	} else {
		o.insights = operands
	}
	return o, o.check()
}

func (o options) check() error {
	named := o.transcripts != nil || o.insights != nil || o.memory != nil
	switch {
	case o.hook && (named || o.all || o.json):
		return errors.New("--hook takes its transcript from stdin, and goes with no other option but --dry-run")
	case o.all && named:
		return errors.New("--all reads every project, so it goes with no insight, --transcript or --memory")
	}
	for _, insight := range o.insights {
		if strings.TrimSpace(insight) == "" {
			return errors.New("an insight is empty")
		}
	}
	if len(o.insights) > 1 && !strings.Contains(strings.Join(o.insights, ""), " ") && isASCII(strings.Join(o.insights, "")) {
		return fmt.Errorf("each argument is an insight of its own; did you mean: reinforce %q", text.Line(strings.Join(o.insights, " "), 200))
	}
	return nil
}

func isASCII(s string) bool { return !strings.ContainsFunc(s, func(r rune) bool { return r > '~' }) }

func unknownFlag(flag string) error {
	hint := "see reinforce --help"
	if closest := text.Closest(flag, []string{"--dry-run", "--json", "--all", "--hook", "--memory", "--transcript", "--version"}); closest != "" {
		hint = "did you mean " + closest + "?"
	}
	return fmt.Errorf("unknown flag %s; %s", text.Line(flag, 60), hint)
}
