// Package shell turns a script into the flat list of simple commands that it
// runs, without running anything.
//
// Start with [Parse], or [ParseTool] for the input of an agent's tool. Quoted
// text and heredocs are data unless a shell is told to run them. [Pattern]
// matches commands, and [Script.Writes] lists the files that a script changes.
// Aliases, sourced files and the contents of other scripts are not followed.
package shell

import (
	"errors"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// MaxScript is the size in bytes of the longest script that is parsed.
const MaxScript = 1 << 20

const (
	maxCommands = 5000
	maxDepth    = 1000 // of the syntax tree; each link of a chain is a level
)

// The limits of the parser.
var (
	ErrTooLarge = errors.New("the script is over the limit of 1 MiB or 5,000 commands")
	ErrTooDeep  = errors.New("the script is nested too deeply")
)

// Script is what a piece of shell source runs.
type Script struct {
	// Commands are in the order in which they start.
	Commands []Command
	// Decisive indexes the commands that succeeded if the script exits 0.
	Decisive []int
}

// Call is a program and its arguments. Quotes are removed, variables that the
// script itself set are filled in, and any other expansion keeps its source text.
type Call struct {
	Program string // the base name, without .exe, .cmd or .bat; empty for a bare redirect
	Path    string // the program as written
	Args    []string
}

// Command is one simple command, seen through its wrappers.
type Command struct {
	Call
	Wrappers  []Call   // sudo, env, timeout, bash -c and the like, outermost first
	Env       []string // NAME=value, set for this command alone
	Dir       string   // where it runs, with forward slashes; empty if that cannot be known
	Redirects []Redirect
	Input     string // the heredoc or here-string that it reads

	Join       Join // the operator before it
	Background bool // started with &
	Captured   bool // inside $(…), so its output is not shown

	// The rest index Script.Commands.
	Filters []int // the later stages of its pipeline
	Needs   []int // all of these succeeded if it ran
	Unless  []int // one of these failed if it ran
	Status  []int // all of these succeeded if $? is 0 here
}

// Join is how a command is attached to the one before it.
type Join uint8

// The ways of joining commands.
const (
	Then Join = iota // ; or a new line, and the first command
	And              // &&
	Or               // ||
	Pipe             // |
)

// Redirect sends a command's output to a file. Copies of a descriptor, such as 2>&1, are left out.
type Redirect struct {
	Target string // as written
	Stdout bool   // false when only stderr or another descriptor goes there
	Append bool
}

// ParseTool parses source in the language of the agent's tool, Bash or PowerShell.
func ParseTool(tool, source, dir string) (Script, error) {
	if tool == "PowerShell" {
		return ParsePowerShell(source, dir)
	}
	script, err := Parse(source, dir)
	if bad, ok := errors.AsType[syntax.ParseError](err); ok {
		// A shell runs the lines before a syntax error, so those come beside it.
		before := source[:min(int(bad.Pos.Offset()), len(source))]
		script, _ = Parse(before[:strings.LastIndexByte(before, '\n')+1], dir)
	}
	return script, err
}

// Parse reads a Bash script that starts in dir; an empty dir means ".".
func Parse(source, dir string) (Script, error) {
	if dir == "" {
		dir = "."
	}
	w := walker{state: state{dir: CleanPath(dir)}}
	decisive := w.script(source, place{})
	if w.err != nil {
		return Script{}, w.err
	}
	return Script{Commands: w.commands, Decisive: decisive}, nil
}

// String is the call as a person would type it.
func (c Call) String() string {
	var b strings.Builder
	b.WriteString(c.Path)
	for _, arg := range c.Args {
		b.WriteByte(' ')
		if arg == "" || strings.ContainsAny(arg, " \t\n'\"|&;<>()\\") {
			arg = quote(arg)
		}
		b.WriteString(arg)
	}
	return b.String()
}

// NewCall makes a call from a program and its arguments.
func NewCall(words []string) Call {
	if len(words) == 0 {
		return Call{}
	}
	return Call{Program: programName(words[0]), Path: words[0], Args: words[1:]}
}

func programName(written string) string {
	name := written[strings.LastIndexAny(written, `/\`)+1:]
	if dot := strings.LastIndexByte(name, '.'); dot > 0 {
		switch strings.ToLower(name[dot:]) {
		case ".exe", ".cmd", ".bat":
			return strings.ToLower(name[:dot])
		}
	}
	return name
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
