package evidence

import (
	"path"
	"slices"
	"strings"

	"wireback/internal/claim"
	"wireback/internal/shell"
	"wireback/internal/wordlist"
)

// run is a command that may have checked something.
type run struct {
	index     int    // in the script
	text      string // as typed, without its pipes
	kinds     claim.Kind
	implies   claim.Kind
	files     language
	dir       string   // the root of what it covers; empty if unknown
	workspace string   // the one package that it was limited to
	targets   []string // its own operands: files, packages, names of tests
	narrowed  bool
	role      role
}

// mainKind is the first of the run's kinds: its tests, if it has any.
func (r *run) mainKind() claim.Kind { return r.kinds & -r.kinds }

// role is how much the command's name tells.
type role uint8

const (
	direct   role = iota // a runner from the table
	task                 // a task or script that is named for its kinds
	umbrella             // a task such as "check" or "ci"
	unknown              // anything else: only its output can tell
	remoteCI
	gitState // git status, git log
)

// classify returns what a command may have checked, or nil.
func classify(c shell.Command, index int) *run {
	if isInert(c.Program) && !strings.Contains(c.Path, "./") && !strings.Contains(c.Path, "script") {
		if !isReader(c.Program) || c.Join == shell.Pipe || !slices.ContainsFunc(c.Args, isLog) {
			return nil
		}
		return &run{index: index, text: c.String(), files: anyCode, role: unknown}
	}
	if c.HasFlag("--help", "--version", "--dry-run", "--collect-only", "--co", "--list", "--listTests", "--init", "--showConfig") {
		return nil
	}
	r := &run{index: index, files: anyCode, dir: projectDir(c.WorkDir()), role: unknown}
	if !r.identify(c.Call, 0) {
		return nil
	}
	r.text = c.String()
	return r
}

func isLog(name string) bool {
	return wordlist.Has(".log|.out|.output", path.Ext(name)) || wordlist.Within(name, "/tool-results/|/test-results/|/surefire-reports/")
}

// projectDir steps out of the folders that check the code around them.
func projectDir(dir string) string {
	name := path.Base(dir)
	if wordlist.Has("build|_build|builddir|tests|test|e2e|spec|scripts|out", name) || wordlist.Within(name+"/", "cmake-build|build-debug|build-release|.Tests/|-tests/|-e2e/") {
		return path.Dir(dir)
	}
	return dir
}

// identify fills in the run from its words. It is false for a command that checks nothing.
func (r *run) identify(c shell.Call, depth int) bool {
	program := bareProgram(c.Program)
	operands := c.Operands()
	switch {
	case depth > 4:
		return true
	case r.asRunner(program, c, operands):
		return true
	case program == "git" || program == "gh" || program == "glab":
		return r.asGit(program, operands)
	case r.asTask(program, c, operands, depth):
		return r.role != unknown || len(operands) > 0 && !slices.ContainsFunc(operands, installs)
	case slices.ContainsFunc(operands[:min(2, len(operands))], installs):
		return false
	case isElsewhere(program):
		r.dir = ""
		r.asLauncher(c.Args, depth)
	case isInterpreter(program):
		if module := slices.Index(c.Args, "-m"); module >= 0 {
			return r.identify(shell.NewCall(c.Args[module+1:]), depth+1)
		}
		if args := shell.SkipFlags(c.Args, "-c -e -r -W -X --import --require --loader"); len(args) > 0 && !c.HasFlag("-c", "-e", "-n") {
			return r.identify(shell.NewCall(args), depth+1)
		}
	case len(operands) > 0 && operands[0] == "run" && wordlist.Has("go|cargo|dotnet|swift", program):
		if !r.asLauncher(operands[1:min(2, len(operands))], depth) {
			r.implies = compiles
		}
	case isLauncher(program) || slices.Contains(c.Args, "--") || len(operands) > 0 && wordlist.Has("tool|xtask", operands[0]):
		r.asLauncher(c.Args, depth)
	default:
		r.asScript(c, operands)
	}
	return true
}

func installs(verb string) bool {
	return wordlist.Has("install|i|add|remove|uninstall|update|upgrade|sync|lock|ls|list|why|view|info|show|outdated|audit|get|mod|pip", verb)
}

// bareProgram drops a version, as in vitest@latest.
func bareProgram(program string) string {
	name, _, _ := strings.Cut(program, "@")
	return name
}

func (r *run) asRunner(program string, c shell.Call, operands []string) bool {
	for i := range runners {
		known := &runners[i]
		if program == "" || !strings.Contains(known.commands, program) {
			continue
		}
		for command := range strings.SplitSeq(known.commands, "|") {
			if targets, ok := matchCommand(command, program, c, operands); ok {
				r.role, r.kinds, r.implies, r.files = direct, known.kinds, known.implies, known.files
				r.aim(c, targets)
				return r.adjust(program, c, operands)
			}
		}
	}
	return false
}

func matchCommand(command, program string, c shell.Call, operands []string) (targets []string, ok bool) {
	name, words, _ := strings.Cut(command, " ")
	if name != program {
		return nil, false
	}
	for word := range strings.FieldsSeq(words) {
		switch {
		case word[0] == '-' && c.HasFlag(word), program == "xcodebuild" && slices.Contains(operands, word):
		case len(operands) > 0 && operands[0] == word:
			operands = operands[1:]
		default:
			return nil, false
		}
	}
	return operands, true
}

// adjust applies the flags that change what a runner does.
func (r *run) adjust(program string, c shell.Call, operands []string) bool {
	switch {
	case program == "tsc" && !c.HasFlag("--noEmit"):
		r.kinds |= build
	case r.kinds == tests && (c.HasFlag("--no-run") || program == "go" && c.HasFlag("-c")):
		r.kinds = compiles
	case program == "ruff" && slices.Contains(operands, "format"):
		r.kinds, r.role = 0, unknown
	}
	return true
}

// aim records what the run was limited to.
func (r *run) aim(c shell.Call, targets []string) {
	r.targets = slices.DeleteFunc(slices.Clone(targets), func(word string) bool { return wordlist.Has("run|check|.|./...|tests|tests/|test|test/", word) })
	r.narrowed = len(r.targets) > 0 || c.HasFlag("-run", "--filter", "--tests", "-k", "--grep", "--lf", "--package", "-Dtest")
}

func (r *run) asGit(program string, operands []string) bool {
	switch words := strings.Join(operands[:min(2, len(operands))], " ") + " "; {
	case program == "git" && wordlist.Within(" "+words, " status | log | show | rev-parse | rev-list | ls-remote | branch "):
		r.role = gitState
	case program != "git" && wordlist.Within(words, "pr checks|pr view|pr status|run |api |ci "):
		r.role = remoteCI
	default:
		return program == "git" && mayBeAlias(words)
	}
	return true
}

// mayBeAlias reports whether a git subcommand looks like a user's short name for committing or pushing.
func mayBeAlias(words string) bool {
	name, _, _ := strings.Cut(words, " ")
	return len(name) <= 3 && !wordlist.Has("add|rm|mv|tag", name) || wordlist.Within(name, "push|publish|sync|save|amend|wip")
}

func (r *run) asTask(program string, c shell.Call, operands []string, depth int) bool {
	at := slices.IndexFunc(taskRunners[:], func(t taskRunner) bool { return wordlist.Has(t.programs, program) })
	if at < 0 {
		return false
	}
	tool := &taskRunners[at]
	r.files = tool.files
	if filter := c.Value("--filter", "-F", "--workspace", "-w"); tool.files == javascript && !strings.ContainsAny(filter, "*.") && filter != "" {
		r.workspace = filter[strings.LastIndexAny(filter, "/-")+1:]
	}
	if len(operands) > 2 && operands[0] == "workspace" {
		operands = operands[2:]
	}
	for len(operands) > 0 && wordlist.Has("run|run-script|run-many|affected|task|r", operands[0]) {
		operands = operands[1:]
	}
	if len(operands) == 0 && tool.bare != 0 {
		r.role, r.kinds, r.implies = task, tool.bare, types
	}
	if target := c.Value("--target", "--targets"); target != "" && program == "nx" {
		operands = append(operands, target)
	}
	for i, name := range operands {
		r.addTask(tool, name, c)
		if tool.oneTask || r.role != unknown && slices.Contains(c.Args, "--") {
			r.aim(c, operands[i+1:])
			break
		}
	}
	if tool.oneTask && len(operands) > 0 && (installs(operands[0]) || program == "npm" && operands[0] == "ci" && !slices.Contains(c.Args, "run")) {
		r.role, r.kinds = unknown, 0
	} else if r.role == unknown && len(operands) > 0 {
		r.asLauncher(c.Args[max(0, slices.Index(c.Args, operands[0])):], depth)
	}
	return true
}

func (r *run) addTask(tool *taskRunner, name string, c shell.Call) {
	if strings.Contains(name, "=") || strings.Contains(name, "/") && languageOf(name) == 0 {
		return
	}
	kinds, all := taskKinds(path.Base(name))
	if wordlist.Has(tool.testing, name) {
		kinds = compiles
		if !c.HasFlag("-DskipTests", "-Dmaven.test.skip", "-x") {
			kinds |= tests
		}
		r.implies |= lint
	}
	if name == "t" {
		kinds = tests
	}
	if kinds&build != 0 {
		r.implies |= types
	}
	if kinds&tests != 0 && tool.files == jvm {
		r.implies |= compiles
	}
	if r.kinds |= kinds; all {
		r.role = umbrella
	} else if kinds != 0 && r.role != umbrella {
		r.role = task
	}
}

// asLauncher looks through the arguments for a command that checks something.
func (r *run) asLauncher(args []string, depth int) bool {
	var words []string
	for _, arg := range args[:min(len(args), 24)] {
		words = append(words, strings.Fields(arg[:min(len(arg), 256)])...)
	}
	for i, word := range words[:min(len(words), 24)] {
		call := shell.NewCall(words[i:])
		isValue := i > 0 && wordlist.Has("--with|--from|--extra|--group|--package", words[i-1])
		if word[0] == '-' || isValue || word == "build" || isInert(call.Program) || isLauncher(call.Program) {
			continue
		}
		if inner := *r; inner.identify(call, depth+2) && inner.role != unknown {
			*r = inner
			return true
		}
	}
	return false
}

// asScript goes by the name of a script, or by the subcommand of a tool that is not in the tables.
func (r *run) asScript(c shell.Call, operands []string) {
	kinds, all := taskKinds(strings.TrimSuffix(c.Program, path.Ext(c.Program)))
	local := strings.ContainsAny(c.Path, `/\.`) && !isScratch(shell.CleanPath(c.Path))
	if !local && !wordlist.Has("pre-commit|prek|lefthook|lint-staged", c.Program) {
		kinds, all = 0, false
	} else if !local {
		all = true
	}
	if kinds == 0 && len(operands) > 0 && wordlist.Has("test|build|lint|typecheck", operands[0]) {
		kinds, all = claim.KindOf(operands[0]), false
	}
	if kinds == 0 && !all && strings.Contains(c.Program, "lint") {
		kinds, r.files = lint, 0 // markdownlint, actionlint and their like check no source code
	}
	if lang := languageOf(c.Program); lang&anyCode != 0 && kinds == tests {
		r.files, r.narrowed = lang, true
	}
	if r.kinds = kinds; all {
		r.role = umbrella
	} else if kinds != 0 {
		r.role = task
	}
}
