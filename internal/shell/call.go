package shell

import (
	"errors"
	"slices"
	"strings"

	"wireback/internal/wordlist"

	"mvdan.cc/sh/v3/syntax"
)

const maxWrappers = 16

func (w *walker) call(node *syntax.CallExpr, at place) []int {
	status := w.last
	substituted := w.substitutions(node, at)
	if len(node.Args) == 0 {
		w.assign(node.Assigns)
		return substituted
	}
	w.last = status
	var command Command
	for _, assign := range node.Assigns {
		if assign.Name != nil {
			command.Env = append(command.Env, assign.Name.Value+"="+w.word(assign.Value))
		}
	}
	command.Call = NewCall(w.words(node.Args))
	if f, ok := w.functions[command.Path]; ok {
		return w.function(command.Path, f, at)
	}
	return w.run(command, at)
}

func (w *walker) function(name string, f function, at place) []int {
	outer := w.source
	w.source = f.source
	delete(w.functions, name) // a function that calls itself is expanded once
	defer func() { w.source, w.functions[name] = outer, f }()
	return w.stmt(f.body, at)
}

// run records a command, or what it runs in turn if it is a wrapper.
func (w *walker) run(command Command, at place) []int {
	if len(at.wrappers) > maxWrappers {
		w.err = ErrTooDeep
		return nil
	}
	inside := at
	inside.wrappers = append(slices.Clip(at.wrappers), command.Call)
	if words := wrapped(command.Call); len(words) > 0 {
		if dir := command.Value("-C", "--chdir"); dir != "" && command.Program == "env" {
			command.Dir = Resolve(w.dir, dir)
		}
		for len(words) > 1 && isAssignment(words[0]) {
			command.Env, words = append(command.Env, words[0]), words[1:]
		}
		command.Call = NewCall(words)
		return w.run(command, inside)
	}
	if source, ok := innerScript(command.Call, at.input); ok {
		inside.input = ""
		if decisive, ok := w.nested(source, command.Program == "eval", inside); ok {
			return decisive
		}
	}
	decisive := w.add(command, at)
	w.builtin(command.Call)
	if command.Program == "find" {
		for _, words := range findActions(command.Args) {
			w.run(Command{Call: NewCall(words)}, inside)
		}
	}
	return decisive
}

// nested walks a script given to another shell. One that does not parse runs
// nothing, and does not spoil the script around it.
func (w *walker) nested(source string, sameShell bool, at place) (decisive []int, ok bool) {
	if w.err != nil {
		return nil, true
	}
	if !sameShell {
		defer w.restore(w.state)
		w.pipefail, w.errexit = false, false
		w.options(at.wrappers[len(at.wrappers)-1].Args)
	}
	decisive = w.script(source, at)
	if w.err != nil && !errors.Is(w.err, ErrTooDeep) && !errors.Is(w.err, ErrTooLarge) {
		w.err = nil
		return nil, false
	}
	return decisive, true
}

// builtin follows the commands that change the shell's own state.
func (w *walker) builtin(call Call) {
	switch strings.ToLower(call.Program) {
	case "cd", "pushd", "chdir", "set-location", "push-location", "sl":
		target := "~"
		if operands := call.Operands(); len(operands) > 0 {
			target = operands[0]
		}
		if target == "-" {
			w.dir, w.previousDir = w.previousDir, w.dir
		} else {
			w.dir, w.previousDir = Resolve(w.dir, target), w.dir
		}
	case "popd", "pop-location":
		w.dir, w.previousDir = w.previousDir, ""
	case "set":
		w.options(call.Args)
	}
}

func (w *walker) options(args []string) {
	on := true
	for _, arg := range args {
		switch {
		case arg == "pipefail":
			w.pipefail = on
		case arg == "errexit":
			w.errexit = on
		case len(arg) > 1 && (arg[0] == '-' || arg[0] == '+') && arg[1] != '-':
			if on = arg[0] == '-'; strings.Contains(arg, "e") {
				w.errexit = on
			}
		}
	}
}

func isAssignment(word string) bool {
	name, _, ok := strings.Cut(word, "=")
	return ok && syntax.ValidName(name)
}

// wrapped returns the command that a wrapper runs, or nil.
func wrapped(call Call) []string {
	var valued string // the wrapper's flags that take a value
	operands := 0     // its own arguments before the command
	switch call.Program {
	case "env":
		valued = "-u --unset -C --chdir"
	case "sudo", "doas":
		valued = "-u --user -g --group -h --host -p --prompt -C -D --chdir"
	case "time", "gtime":
		valued = "-f --format -o --output"
	case "timeout", "gtimeout":
		valued, operands = "-k --kill-after -s --signal", 1
	case "nice", "ionice":
		valued = "-n -c"
	case "stdbuf":
		valued = "-i -o -e"
	case "xargs":
		valued = "-I -J -n -P -L -s -d -E -a --max-args --max-procs --delimiter --arg-file"
	case "command":
		if len(call.Args) > 0 && strings.EqualFold(call.Args[0], "-v") {
			return nil
		}
	case "exec", "builtin", "nohup", "setsid", "caffeinate", "unbuffer", "xvfb-run", "winpty", "noglob":
	default:
		return nil
	}
	rest := SkipFlags(call.Args, valued)
	return rest[min(operands, len(rest)):]
}

// innerScript returns the source that a call hands to a shell.
func innerScript(call Call, input string) (string, bool) {
	switch call.Program {
	case "eval":
		return strings.Join(call.Args, " "), true
	case "bash", "sh", "zsh", "dash", "ksh":
		rest := SkipFlags(call.Args, "-o -O")
		flags := Call{Args: call.Args[:len(call.Args)-len(rest)]}
		if flags.HasFlag("-n") {
			return "", false
		}
		if len(rest) > 0 {
			return rest[0], flags.HasFlag("-c")
		}
		return input, input != ""
	case "pwsh", "powershell", "cmd":
		for i, arg := range call.Args {
			if wordlist.HasWord("-c -command /c //c", strings.ToLower(arg)) {
				return powerShellAsBash(strings.Join(call.Args[i+1:], " ")), true
			}
		}
	}
	return "", false
}

// findActions returns the commands of find's -exec options.
func findActions(args []string) (actions [][]string) {
	start := 0
	for i, arg := range args {
		if arg == "-exec" || arg == "-execdir" {
			start = i + 1
		} else if start > 0 && (arg == ";" || arg == "+") {
			actions, start = append(actions, args[start:i]), 0
		}
	}
	return actions
}
