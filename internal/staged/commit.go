package staged

import (
	"slices"
	"strings"
)

// commitArgs is what the arguments of `git commit` say about its content.
type commitArgs struct {
	all, include, dryRun bool
	paths                []string
}

func parseCommit(args []string) commitArgs {
	var c commitArgs
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			c.paths = append(c.paths, args[i+1:]...)
			return c
		case strings.HasPrefix(arg, "--"):
			if c.long(arg[2:]) {
				i++
			}
		case len(arg) > 1 && arg[0] == '-':
			if c.short(arg[1:]) {
				i++
			}
		default:
			c.paths = append(c.paths, arg)
		}
	}
	return c
}

// long notes an option, and reports whether the next word is its value.
func (c *commitArgs) long(name string) bool {
	c.all = c.all || name == "all"
	c.include = c.include || name == "include"
	c.dryRun = c.dryRun || slices.Contains([]string{"dry-run", "short", "porcelain", "long", "help"}, name)
	return slices.Contains([]string{
		"message", "file", "author", "date", "reuse-message", "reedit-message",
		"fixup", "squash", "template", "cleanup", "trailer", "pathspec-from-file",
	}, name)
}

// short notes a cluster such as -am, and reports whether the next word is its value.
func (c *commitArgs) short(letters string) bool {
	for i, letter := range letters {
		switch letter {
		case 'a':
			c.all = true
		case 'i':
			c.include = true
		case 'm', 'F', 'C', 'c', 't':
			return i == len(letters)-1
		case 'S', 'u': // their optional value is attached
			return false
		}
	}
	return false
}
