package shell

import (
	"path"
	"strings"
)

// Write is a change that a command makes to a file.
type Write struct {
	Path    string // resolved against the command's directory; it may be a folder or a glob
	Text    string // what is written, when the script spells it out
	Removed bool
	Command int // the index in Script.Commands
}

// Writes lists the files that the script changes by redirects and by the usual
// file tools. Devices and paths that cannot be known are left out.
func (s Script) Writes() []Write {
	var writes []Write
	for i, c := range s.Commands {
		add := func(name, text string, removed bool) {
			resolved := Resolve(c.WorkDir(), name)
			if resolved != "" && !Within("/dev", resolved) && !strings.EqualFold(name, "nul") && !strings.Contains(name, "{}") {
				writes = append(writes, Write{Path: resolved, Text: text, Removed: removed, Command: i})
			}
		}
		for _, redirect := range c.Redirects {
			add(redirect.Target, c.printed(), false)
		}
		written, removed := changedFiles(c.Call)
		text := c.Input
		if c.Join == Pipe && i > 0 {
			text = s.Commands[i-1].printed()
		}
		for _, name := range written {
			add(name, text, false)
		}
		for _, name := range removed {
			add(name, "", true)
		}
	}
	return writes
}

// printed is the output of a command that only repeats what it is given.
func (c Command) printed() string {
	switch c.Program {
	case "echo", "printf":
		return strings.Join(SkipFlags(c.Args, ""), " ")
	case "cat":
		return c.Input
	}
	return ""
}

func changedFiles(c Call) (written, removed []string) {
	switch program := strings.ToLower(c.Program); program {
	case "tee", "touch", "truncate", "sponge":
		return c.Operands(), nil
	case "rm", "unlink", "remove-item", "del":
		return nil, c.Operands()
	case "cp", "ln", "copy-item":
		written, _ = transferred(c)
		return written, nil
	case "mv", "move-item":
		return transferred(c)
	case "sed", "gsed", "perl":
		return editedInPlace(c), nil
	case "dd":
		return []string{c.Value("of")}, nil
	case "curl":
		return []string{c.Value("-o", "--output")}, nil
	case "set-content", "add-content", "out-file", "new-item":
		if name := c.Value("-Path", "-FilePath", "-LiteralPath"); name != "" {
			return []string{name}, nil
		}
		operands := c.Operands()
		return operands[:min(1, len(operands))], nil
	case "git":
		if name, rest := c.Subcommand(); (name == "mv" || name == "rm") && !rest.HasFlag("--cached", "-n") {
			return changedFiles(Call{Program: name, Args: rest.Args})
		}
	}
	return nil, nil
}

// transferred returns the destinations and the sources of a copy or a move.
func transferred(c Call) (destinations, sources []string) {
	operands := c.Operands()
	if len(operands) < 2 {
		return nil, nil
	}
	sources, target := operands[:len(operands)-1], operands[len(operands)-1]
	if len(sources) == 1 && !strings.HasSuffix(target, "/") && target != "." {
		return []string{target}, sources
	}
	for _, source := range sources {
		destinations = append(destinations, target+"/"+path.Base(source))
	}
	return destinations, sources
}

func editedInPlace(c Call) []string {
	if !c.HasFlag("-i", "--in-place") || c.Program == "perl" && !c.HasFlag("-p", "-n") {
		return nil
	}
	operands := c.Operands()
	if len(operands) > 0 && (operands[0] == "" || operands[0] == ".bak") { // BSD sed's backup suffix
		operands = operands[1:]
	}
	if len(operands) > 0 && !c.HasFlag("-e", "--expression", "-f", "--file") {
		operands = operands[1:] // the script
	}
	return operands
}
