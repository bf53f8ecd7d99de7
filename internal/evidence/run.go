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
	suggests  claim.Kind // what the arguments of an unknown command speak of
	files     language
	dir       string   // the root of what it covers; empty if unknown
	workspace string   // the one package that it was limited to
	targets   []string // its own operands: files, packages, names of tests
	narrowed  bool
	opaque    bool // a script or task of the project whose name does not say what it does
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
	rehearsal := c.HasFlag("--dry-run") && !slices.Contains(c.Args, "deploy") // a dry deployment still builds
	if rehearsal || c.HasFlag("--help", "--version", "--collect-only", "--co", "--list", "--listTests", "--init", "--showConfig") {
		return nil
	}
	r := &run{index: index, files: anyCode, dir: projectDir(c.WorkDir()), role: unknown}
	if !r.identify(c.Call, 0) {
		return nil
	}
	if r.role == unknown && !isInterpreter(c.Program) {
		r.suggests = mentioned(c.Args)
	}
	r.text = c.String()
	return r
}

// mentioned returns the checks that arguments name, leaving out paths and prose.
func mentioned(args []string) (kinds claim.Kind) {
	for _, arg := range args {
		if len(arg) > 40 || strings.ContainsAny(arg, `/\.{=`) || strings.Count(arg, " ") > 2 {
			continue
		}
		named, all := taskKinds(arg)
		switch {
		case arg == "--check":
			named = lint // a formatter
		case wordlist.Has("deploy|export|pack|publish", arg):
			named = build
		case all && arg[0] != '-' && arg != "all" && arg != "commit":
			named = claim.Checks
		}
		kinds |= named
	}
	return kinds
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
		if args := shell.SkipFlags(c.Args, "-c -e -r -W -X --import --require --loader"); len(args) > 0 && !slices.ContainsFunc(c.Args[:len(c.Args)-len(args)], isInline) {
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

// isInline reports whether an interpreter's flag gives it a program, or only has it check one.
func isInline(flag string) bool { return wordlist.Has("-c|-e|-n|-p|-ne|-pe|--eval", flag) }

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
	case wordlist.Has("cmake|ninja|docker|tox|nox", program):
		r.implies |= mentioned(c.Args) // their targets are the project's own
	case program == "nix" && strings.Contains(c.String(), "#checks"):
		r.implies |= tests
	case program == "cargo" && c.HasFlag("--workspace", "--all"):
		r.dir = ""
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

// hasTopic reports whether the run is of one suite among several, as test:e2e is.
func (r *run) hasTopic() bool {
	return wordlist.Within(strings.ToLower(r.text), "e2e|integration|playwright|cypress|smoke|system|acceptance")
}

// overlaps reports whether the other run checks nothing but what r checks, or was aimed at the same files.
func (r *run) overlaps(other *run) bool {
	shared := slices.ContainsFunc(r.targets, func(target string) bool { return slices.Contains(other.targets, target) })
	return r.dir == other.dir && r.workspace == other.workspace && r.files&other.files != 0 && (shared || r.text == other.text || !r.narrowed && !other.hasTopic())
}
