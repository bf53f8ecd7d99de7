package stumble

import (
	"path"
	"slices"
	"strings"

	"wireback/internal/shell"
	"wireback/internal/wordlist"
)

// A complaint is a line of output that may mean a stumble.
type complaint struct {
	marker string
	blames []blame
}

// A blame finds the word of the agent's command that a line is about. It asks for the commands only
// once the line looks right, since most lines with a marker are source code.
type blame func(line string, commands func() []shell.Command) (Stumble, bool)

// Each marker costs a pass over the output, so related messages share a short one.
var complaints = []complaint{
	{"found", []blame{blameProgram, blameTask, blameGlob}},
	{"recognized", []blame{blameProgram}},
	{"file or directory", []blame{blameProgram, blameRelativeCd}},
	{"option", []blame{blameFlag}},
	{"flag", []blame{blameFlag}},
	{"unexpected argument", []blame{blameFlag}},
	{"unknown p", []blame{blameFlag}}, // find's "primary" or "predicate"
	{"cript", []blame{blameTask}},
	{"No ", []blame{blameTask, blameModule}},
	{"contain recipe", []blame{blameTask}},
	{"such command", []blame{blameTask}},
	{`: 1: "`, []blame{blameBSDSed}},
}

// taskRefusals are how npm, pnpm, yarn, bun, make, just and cargo say that they have no such task.
const taskRefusals = `Missing script|" not found|Script not found "|find a script named|No rule to make target|not contain recipe|no such command`

const (
	shells       = "sh|bash|dash|zsh|fish|(eval)|env|timeout|xargs|sudo"
	taskRunners  = "npm|pnpm|yarn|bun|make|gmake|just|cargo"
	flagRefusals = "illegal option|invalid option|unrecognized option|unrecognised option|unknown option|no such option|" +
		"unknown flag|unknown shorthand flag|flag provided but not defined|unexpected argument|unknown primary|unknown predicate"
)

// subcommandDepth is how many words after the program select the set of flags.
func subcommandDepth(program string) int {
	switch program {
	case "gh", "glab", "aws":
		return 2
	case "git", "go", "cargo", "docker", "podman", "kubectl", "helm", "npm", "pnpm", "yarn", "bun", "pip", "uv", "dotnet", "golangci-lint", "terraform":
		return 1
	}
	return 0
}

func blameProgram(line string, commands func() []shell.Command) (Stumble, bool) {
	name := unfoundName(line)
	// Where an absolute path leads differs from task to task.
	if !isPlain(name) || path.IsAbs(name) {
		return Stumble{}, false
	}
	for _, c := range commands() {
		for _, call := range calls(c) {
			if call.Path == name {
				return missingProgram(call), true
			}
		}
	}
	return Stumble{}, false
}

// unfoundName returns what a shell says that it could not start.
func unfoundName(line string) string {
	if before, _, ok := strings.Cut(line, "' is not recognized"); ok {
		return before[strings.LastIndexByte(before, '\'')+1:]
	}
	fields := strings.Split(line, ": ")
	if len(fields) < 3 || !isShell(fields[0]) {
		return ""
	}
	last, before := fields[len(fields)-1], fields[len(fields)-2]
	switch {
	case before == "command not found", before == "no such file or directory":
		return last
	case last == "command not found", last == "not found", last == "No such file or directory":
		return strings.Trim(strings.TrimPrefix(before, "failed to run command "), "'‘’")
	}
	return ""
}

func isShell(speaker string) bool {
	name, _, _ := strings.Cut(speaker, ":")
	return wordlist.Has(shells, strings.TrimPrefix(path.Base(name), "-"))
}

func blameFlag(line string, commands func() []shell.Command) (Stumble, bool) {
	lower := strings.ToLower(line)
	if !wordlist.Within(lower, flagRefusals) {
		return Stumble{}, false
	}
	speaker, _, _ := strings.Cut(line, ":")
	speaker = path.Base(speaker)
	// Some tools name themselves. The others begin with the refusal or with "error".
	anonymous := wordlist.Has("error|unknown|unrecognized|invalid|flag", strings.TrimSuffix(strings.Fields(lower)[0], ":"))
	var found []Stumble
	for _, c := range commands() {
		// A task runner only passes flags on, to a script that the agent may be writing.
		if !isPlain(c.Program) || strings.Contains(c.Path, "/") || c.Program != speaker && (!anonymous || passesFlagsOn(c.Call)) {
			continue
		}
		for _, flag := range flagsNamed(line) {
			if s := missingFlag(c.Call, flag); isPlain(flag) && c.HasFlag(flag) && !slices.Contains(found, s) {
				found = append(found, s)
			}
		}
	}
	if len(found) != 1 {
		return Stumble{}, false
	}
	return found[0], true
}

func passesFlagsOn(call shell.Call) bool {
	sub, _ := call.Subcommand()
	return wordlist.Has("node|python|python3|npx|bunx|make", call.Program) ||
		(sub == "run" || sub == "test" || sub == "exec") && wordlist.Has(taskRunners+"|go|uv", call.Program)
}

// flagsNamed lists the ways in which a refusal may name a flag: "--long", "-- x" or "`long'".
func flagsNamed(line string) []string {
	var flags []string
	words := wordsOf(line)
	for i, word := range words {
		word, _, _ = strings.Cut(word, "=")
		switch {
		case word == "--":
		case strings.HasPrefix(word, "-"):
			flags = append(flags, word)
		case i > 0 && words[i-1] == "--":
			flags = append(flags, "-"+word)
		case i > 0 && words[i-1] == "option":
			flags = append(flags, "--"+word)
		}
	}
	return flags
}

func blameTask(line string, commands func() []shell.Command) (Stumble, bool) {
	if !wordlist.Within(line, taskRefusals) || strings.Contains(line, "needed by") {
		return Stumble{}, false
	}
	words := wordsOf(line)
	for _, c := range commands() {
		if !wordlist.Has(taskRunners, c.Program) {
			continue
		}
		for _, name := range c.Operands() {
			if isPlain(name) && (slices.Contains(words, name) && quotes(line, name) || words[len(words)-1] == name) {
				return missingTask(c.Call, name), true
			}
		}
	}
	return Stumble{}, false
}

func blameModule(line string, commands func() []shell.Command) (Stumble, bool) {
	if !strings.Contains(line, ": No module named ") {
		return Stumble{}, false
	}
	for _, c := range commands() {
		if name := c.Value("-m"); strings.HasPrefix(c.Program, "python") && isPlain(c.Program) && isPlain(name) && strings.HasSuffix(line, ": No module named "+name) {
			return missingModule(c.Call, name), true
		}
	}
	return Stumble{}, false
}

func blameGlob(line string, commands func() []shell.Command) (Stumble, bool) {
	if !strings.Contains(line, "no matches found: ") || !isShell(line) {
		return Stumble{}, false
	}
	globs := slices.ContainsFunc(commands(), func(c shell.Command) bool { return strings.ContainsAny(strings.Join(c.Args, ""), "*?[") })
	return Stumble{ID: "zsh-glob", Gloss: "zsh aborts on a glob that matches nothing: quote any argument with * ? or [ ]"}, globs
}

func blameRelativeCd(line string, commands func() []shell.Command) (Stumble, bool) {
	if !strings.Contains(line, "cd:") || !isShell(line) {
		return Stumble{}, false
	}
	relative := slices.ContainsFunc(commands(), func(c shell.Command) bool {
		return c.Program == "cd" && len(c.Args) == 1 && isPlain(c.Args[0]) && !path.IsAbs(c.Args[0]) && !strings.Contains(c.Args[0], ":") &&
			slices.Contains(wordsOf(line), c.Args[0])
	})
	s := Stumble{ID: "cd-relative", Gloss: "cd to a relative path fails, as the shell stays in the last folder: use absolute paths"}
	return s, relative
}

func blameBSDSed(line string, commands func() []shell.Command) (Stumble, bool) {
	if !strings.HasPrefix(line, "sed: ") {
		return Stumble{}, false
	}
	inPlace := slices.ContainsFunc(commands(), func(c shell.Command) bool {
		i := slices.Index(c.Args, "-i")
		return c.Program == "sed" && i >= 0 && i+1 < len(c.Args) && c.Args[i+1] != ""
	})
	return Stumble{ID: "sed-i", Gloss: "sed -i takes a suffix here: write sed -i ''"}, inPlace
}

func wordsOf(line string) []string {
	words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\"'`‘’,", r) })
	for i, word := range words {
		words[i] = strings.TrimSuffix(word, ":")
	}
	return words
}

func quotes(line, name string) bool {
	return strings.Contains(line, `"`+name) || strings.Contains(line, "'"+name) || strings.Contains(line, "`"+name)
}
