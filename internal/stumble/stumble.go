// Package stumble recognises the agent tripping over its environment: a program or script that is
// missing, a flag that this system's tool lacks, a glob that zsh refuses. A failing test or build is
// no stumble.
//
// Output only says that something went wrong. Every word of a [Stumble] is either ours or taken from
// the agent's own command, so nothing that a tool prints can reach the agent's context this way.
package stumble

import (
	"slices"
	"strings"
	"sync"

	"wireback/internal/shell"
	"wireback/internal/text"
)

const (
	// outputEdge is how much of each end of an output is searched. A command that cannot start says so
	// first, or ends the script.
	outputEdge = 1000
	// longLine is longer than any complaint of a shell or an option parser.
	longLine = 300
	// longWord is longer than any program, flag or script name worth showing.
	longWord = 40
)

// Stumble is one way of tripping. Equal IDs are the same way.
type Stumble struct {
	ID    string
	Gloss string
	// Program is what failed, and Word the flag or the script that it lacks, if any. Both are empty
	// for a bad habit, which no single success disproves.
	Program, Word string
}

// Run is a shell command of the agent's that has finished.
type Run struct {
	Tool, Command, Output string
}

// Find returns the stumbles that the output of a run complains of.
func Find(run Run) []Stumble {
	output := run.Output
	if len(output) > 2*outputEdge {
		output = output[:outputEdge] + "\n" + output[len(output)-outputEdge:]
	}
	commands := sync.OnceValue(func() []shell.Command { return parse(run).Commands })
	var found []Stumble
	for _, c := range complaints {
		for line, rest := lineWith(output, c.marker); line != ""; line, rest = lineWith(rest, c.marker) {
			for _, blame := range c.blames {
				if s, ok := blame(line, commands); ok && !slices.Contains(found, s) {
					found = append(found, s)
				}
			}
		}
	}
	return found
}

// Disproves reports whether the run did what s says cannot be done. It is for a run that the client
// did not mark as failed, and in which Find found nothing.
func (run Run) Disproves(s Stumble) bool {
	if s.Program == "" || !mentions(run.Command, s.Program) || s.Word != "" && !mentions(run.Command, s.Word) {
		return false
	}
	script := parse(run)
	// A complaint would have been seen, unless it was sent elsewhere or the command never ran.
	heard := !strings.Contains(run.Command, "2>") && !strings.Contains(run.Command, "&>")
	for i, c := range script.Commands {
		proven := slices.Contains(script.Decisive, i) || heard && len(c.Needs)+len(c.Unless) == 0 && !c.Background
		if proven && slices.ContainsFunc(calls(c), func(call shell.Call) bool { return attempts(call, s) }) {
			return true
		}
	}
	return false
}

// mentions spares the parsing of a command that does not have the word.
func mentions(command, word string) bool {
	for from := 0; ; {
		i := strings.Index(command[from:], word)
		if i < 0 {
			return false
		}
		start := from + i
		from = start + len(word)
		if (start == 0 || !text.IsAlphanumeric(rune(command[start-1]))) && (from == len(command) || !text.IsAlphanumeric(rune(command[from]))) {
			return true
		}
	}
}

// attempts reports whether a call would trip in the way s, were that still so.
func attempts(call shell.Call, s Stumble) bool {
	if missingProgram(call).ID == s.ID {
		return true
	}
	if strings.HasPrefix(s.Word, "-") {
		return call.HasFlag(s.Word) && missingFlag(call, s.Word).ID == s.ID
	}
	return slices.Contains(call.Args, s.Word) && (missingTask(call, s.Word).ID == s.ID || missingModule(call, s.Word).ID == s.ID)
}

// parse gives an empty script for a command that cannot be read: there is then nothing to blame.
func parse(run Run) shell.Script {
	script, err := shell.ParseTool(run.Tool, run.Command, "")
	if err != nil {
		return shell.Script{}
	}
	return script
}

// calls lists a command with its wrappers, since `timeout` may be the program that is missing.
func calls(c shell.Command) []shell.Call {
	return append(slices.Clone(c.Wrappers), c.Call)
}

// lineWith returns the first line of a plausible length that has the marker, and the text after it.
func lineWith(text, marker string) (line, rest string) {
	for {
		before, _, found := strings.Cut(text, marker)
		if !found {
			return "", ""
		}
		start := strings.LastIndexByte(before, '\n') + 1
		if line, text, _ = strings.Cut(text[start:], "\n"); len(line) <= longLine {
			return strings.TrimSpace(line), text
		}
	}
}

func missingProgram(call shell.Call) Stumble {
	if strings.Contains(call.Path, "/") {
		return Stumble{slug("missing", call.Path), "there is no " + call.Path + " here", call.Path, ""}
	}
	return Stumble{slug("missing", call.Program), call.Program + " is not installed here", call.Program, ""}
}

func missingFlag(call shell.Call, flag string) Stumble {
	tool := toolName(call)
	return Stumble{slug(tool, flag), tool + " has no " + flag + " here", call.Program, flag}
}

func missingTask(call shell.Call, name string) Stumble {
	return Stumble{slug(call.Program, name), call.Program + " has no " + name + " to run here", call.Program, name}
}

func missingModule(call shell.Call, name string) Stumble {
	return Stumble{slug(call.Program, "m", name), call.Program + " has no module " + name + " here", call.Program, name}
}

// toolName is the program with the subcommands that decide which flags it takes.
func toolName(call shell.Call) string {
	name := []string{call.Program}
	for range subcommandDepth(call.Program) {
		var sub string
		if sub, call = call.Subcommand(); !isPlain(sub) || strings.ContainsAny(sub, "./") {
			break
		}
		name = append(name, sub)
	}
	return strings.Join(name, " ")
}

// isPlain reports whether a word of the command is fit to be shown as a name.
func isPlain(word string) bool {
	return word != "" && len(word) <= longWord && !strings.ContainsFunc(word, func(r rune) bool {
		return !text.IsAlphanumeric(r) && !strings.ContainsRune("-_.:/+@", r)
	}) && strings.ContainsFunc(word, text.IsAlphanumeric)
}

func slug(words ...string) string {
	parts := strings.FieldsFunc(strings.Join(words, " "), func(r rune) bool { return !text.IsAlphanumeric(r) })
	return strings.Join(parts, "-")
}
