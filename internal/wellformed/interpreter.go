package wellformed

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"wireback/internal/safefile"
)

// interpreterTimeout covers a cold start behind a version manager's shim.
const interpreterTimeout = 10 * time.Second

// pythonJudge compiles standard input without running it. Its argument is the
// oldest 3.x that the project supports: an older interpreter cannot judge.
const pythonJudge = `
import ast, json, sys
fault = None
try:
    if sys.version_info >= (3, int(sys.argv[1])):
        ast.parse(sys.stdin.buffer.read().decode("utf-8"))
except SyntaxError as e:
    fault = {"language": "Python", "line": e.lineno or 0, "message": e.msg}
except (ValueError, MemoryError, RecursionError):
    pass
print(json.dumps(fault))
`

// nodeJudge compiles standard input as CommonJS and as a module without
// running it. Of two faults, the later is from the form that the file is in.
// Node reports no line for a module's fault.
const nodeJudge = `
const vm = require("vm");
const source = require("fs").readFileSync(0, "utf8").replace(/^#!.*/, "");
const faultOf = compile => { try { compile(); } catch (e) { if (e.name === "SyntaxError") return e; } };
const script = faultOf(() => vm.compileFunction(source, [], {filename: "file"}));
const esm = script && faultOf(() => new vm.SourceTextModule(source));
const isModule = /^\s*(import|export)\b/m.test(source);
console.log(JSON.stringify(esm ? {
  language: "JavaScript",
  line: isModule ? 0 : Number((/^file:(\d+)/.exec(script.stack) || [])[1] || 0),
  message: (isModule ? esm : script).message,
} : null));
`

func (j Judge) parsePython(ctx context.Context, file, content string) (*Fault, error) {
	// IPython's magics and Python 2 are dialects.
	if strings.Contains(content, "# %%") || strings.Contains(content, "# MAGIC") || strings.HasPrefix(interpreterOf(content), "python2") {
		return nil, nil
	}
	minor, home := j.projectPython(filepath.Dir(file))
	names := []string{"python3." + minor, "python3", "python"}
	if home != "" {
		names = slices.Insert(names, 0, filepath.Join(home, names[0]), filepath.Join(home, "python3"))
	}
	// -I and -S keep out PYTHONPATH, the current folder and site's start-up files.
	return j.interpret(ctx, names, content, "-I", "-S", "-c", pythonJudge, minor)
}

// projectPython reads which Python 3 the project around dir uses, and where its
// virtual environment was made from. The environment's own bin/python is in the
// repository, where anything could have been put under that name.
func (j Judge) projectPython(dir string) (minor, home string) {
	version := regexp.MustCompile(`(?m)(?:\A|^version\w* *= *|^requires-python *= *["'][>=~ ]*)3\.(\d+)`)
	for ; within(j.Root, dir); dir = filepath.Dir(dir) {
		for _, name := range []string{".venv/pyvenv.cfg", "venv/pyvenv.cfg", ".python-version", "pyproject.toml"} {
			content, _ := safefile.ReadText(filepath.Join(dir, name)) // each is optional
			if found := version.FindStringSubmatch(content); found != nil {
				if made := regexp.MustCompile(`(?m)^home *= *(.*\S)`).FindStringSubmatch(content); made != nil && filepath.IsAbs(made[1]) {
					home = made[1]
				}
				return found[1], home
			}
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return "0", ""
}

func (j Judge) parseJavaScript(ctx context.Context, _, content string) (*Fault, error) {
	fault, err := j.interpret(ctx, []string{"node"}, content, "--experimental-vm-modules", "--no-warnings", "-e", nodeJudge)
	if fault == nil {
		return nil, err
	}
	// JSX, Flow and decorators are compiled away before Node sees them.
	if regexp.MustCompile(`(?m)(?:^|[(=>,?:&|]|return)\s*<(?:[A-Za-z][\w.-]*(?:\s|/?>)|>)|@flow\b|^\s*@\w|^import type\b`).MatchString(content) {
		return nil, nil
	}
	return fault, nil
}

// interpret feeds content to the first of the named programs that is installed
// outside the repository and answers.
func (j Judge) interpret(ctx context.Context, names []string, content string, args ...string) (*Fault, error) {
	ctx, cancel := context.WithTimeout(ctx, interpreterTimeout)
	defer cancel()
	search := j.searchPath()
	for _, name := range names {
		program := j.find(name, search)
		if program == "" {
			continue
		}
		cmd := exec.CommandContext(ctx, program, args...)
		// A shim picks its target from files in the working directory, and
		// NODE_OPTIONS can preload code from there.
		cmd.Dir = filepath.Dir(program)
		cmd.Env = append(os.Environ(), "NODE_OPTIONS=", "PATH="+strings.Join(search, string(filepath.ListSeparator)))
		cmd.Stdin = strings.NewReader(content)
		cmd.WaitDelay = time.Second
		answer, err := cmd.Output()
		if ctx.Err() != nil {
			return nil, fmt.Errorf("%s did not answer: %w", program, ctx.Err())
		}
		var fault *Fault
		// A shim fails when the version that it stands for is not installed.
		if err == nil && json.Unmarshal(answer, &fault) == nil {
			return fault, nil
		}
	}
	return nil, fmt.Errorf("found no working %s on PATH outside the repository; install it, or set this check's mode to off", names[len(names)-1])
}

// searchPath is PATH without the folders that the repository controls.
func (j Judge) searchPath() []string {
	return slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		return !filepath.IsAbs(dir) || within(j.Root, dir)
	})
}

func (j Judge) find(name string, search []string) string {
	if filepath.IsAbs(name) {
		search, name = []string{filepath.Dir(name)}, filepath.Base(name)
	}
	root, _ := filepath.EvalSymlinks(j.Root)
	for _, dir := range search {
		program, err := exec.LookPath(filepath.Join(dir, name))
		if err != nil {
			continue
		}
		target, err := filepath.EvalSymlinks(program)
		// /proc/self/cwd and its kin lead somewhere else for the child than for us.
		if err == nil && !within(root, target) && !within(j.Root, program) && !within("/proc", program) {
			return program
		}
	}
	return ""
}

func within(root, file string) bool {
	inside, err := filepath.Rel(root, file)
	return err == nil && filepath.IsLocal(inside)
}
