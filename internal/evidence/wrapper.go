package evidence

import (
	"path"
	"slices"
	"strings"

	"wireback/internal/claim"
	"wireback/internal/shell"
	"wireback/internal/wordlist"
)

func (r *run) asTask(program string, c shell.Call, operands []string, depth int) bool {
	at := slices.IndexFunc(taskRunners[:], func(t taskRunner) bool { return wordlist.Has(t.programs, program) })
	if at < 0 {
		return false
	}
	tool := &taskRunners[at]
	r.files = tool.files
	if filter := c.Value("--filter", "-F", "--workspace", "-w"); tool.files == javascript && !strings.ContainsAny(filter, "*.") && filter != "" && claim.KindOf(filter) != tests {
		r.workspace = filter[strings.LastIndexAny(filter, "/-")+1:]
	}
	if len(operands) > 2 && operands[0] == "workspace" {
		operands = operands[2:]
	}
	for len(operands) > 0 && wordlist.Has("run|run-script|run-many|affected|task|r", operands[0]) {
		operands = operands[1:]
	}
	switch {
	case len(operands) > 0 && tool.bare == build && !wordlist.Within(operands[0], "fmt|format|clean|help"):
		r.implies = compiles // whatever the target, it was made
	case len(operands) > 0:
	case tool.bare != 0:
		r.role, r.kinds, r.implies = task, tool.bare, types
	case program == "just" || program == "task":
		r.role = umbrella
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
		if !c.HasFlag("-DskipTests", "-Dmaven.test.skip") && claim.KindOf(c.Value("-x", "--exclude-task"))&tests == 0 {
			kinds |= tests
		}
		r.implies |= lint
	}
	r.opaque = r.opaque || tool.files == anyCode && !isChore(name)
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
			if next := slices.Index(words, "&&"); next > i {
				r.implies |= mentioned(words[next:])
			}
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
		kinds, all, r.implies = claim.KindOf(operands[0]), false, mentioned(operands[1:])&^claim.KindOf(operands[0])
	}
	r.opaque = local && (languageOf(c.Program) == shellScript || wordlist.Within(c.Path, "hack/|script|skills/")) && !isChore(c.Program)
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
