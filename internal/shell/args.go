package shell

import (
	"slices"
	"strings"

	"wireback/internal/wordlist"
)

// valuedFlags lists the flags of a program that take the next word as their
// value, as far as is needed to find its subcommand and operands.
func valuedFlags(program string) string {
	switch program {
	case "git":
		return "-C -c --git-dir --work-tree --namespace --config-env"
	case "go":
		return "-C -run -skip -tags -timeout -count -o -bench -coverprofile -ldflags -p -parallel"
	case "npm":
		return "--prefix -C -w --workspace --registry --loglevel"
	case "pnpm":
		return "-C --dir -F --filter --reporter --loglevel"
	case "yarn", "bun":
		return "--cwd --filter"
	case "cargo":
		return "-C -Z -p --package --config --color --manifest-path --features --target"
	case "make", "gmake":
		return "-C --directory -f --file -I"
	case "just":
		return "-f --justfile -d --working-directory"
	case "task", "mise":
		return "-d --dir -t --taskfile -C --cd"
	case "mvn", "mvnw":
		return "-f --file -pl --projects -P -s -T"
	case "gradle", "gradlew":
		return "-p --project-dir -x --exclude-task --tests"
	case "uv", "poetry":
		return "--directory --project -C"
	case "docker", "podman", "docker-compose":
		return "-H --host --context --config -f --file --project-name --profile"
	case "kubectl", "helm", "oc":
		return "-n --namespace --context --kube-context --kubeconfig -f --filename -o --output"
	case "gh", "glab":
		return "-R --repo"
	case "aws", "gcloud", "az":
		return "--profile --region --output --endpoint-url --project"
	case "sed", "gsed":
		return "-e --expression -f --file"
	case "perl":
		return "-e -E"
	case "truncate":
		return "-s --size"
	}
	return ""
}

// clustersFlags reports whether -ab means -a -b to the program.
func clustersFlags(program string) bool {
	const longWithOneDash = "go gofmt goimports find java javac mvn mvnw terraform tofu xcodebuild swiftc gcc g++ clang clang++ ffmpeg openssl dotnet"
	return !wordlist.HasWord(longWithOneDash, program) && !isCmdlet(program)
}

func isCmdlet(program string) bool {
	return program != "" && 'A' <= program[0] && program[0] <= 'Z' && strings.Contains(program, "-")
}

func isFlag(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	return len(arg) > 1 && arg[0] == '-' && !strings.ContainsAny(name, " \n")
}

// takesValue reports whether flag, or the last letter of a cluster such as -ne, is in valued.
func takesValue(valued, flag string) bool {
	if wordlist.HasWord(valued, flag) {
		return true
	}
	cluster := len(flag) > 2 && len(flag) < 6 && flag[1] != '-' && flag[1] != 'i' && !wordlist.HasWord(valued, flag[:2])
	return cluster && wordlist.HasWord("e o", flag[len(flag)-1:]) && wordlist.HasWord(valued, "-"+flag[len(flag)-1:])
}

// SkipFlags drops the flags at the start of args. valued lists, separated by
// spaces, those that take the next word as their value.
func SkipFlags(args []string, valued string) []string {
	for len(args) > 0 && isFlag(args[0]) {
		flag := args[0]
		args = args[1:]
		if flag == "--" {
			break
		}
		if takesValue(valued, flag) && len(args) > 0 {
			args = args[1:]
		}
	}
	return args
}

// Subcommand returns the first word after the global flags, and the call of
// what follows it: "commit" and -m x for `git -C d commit -m x`.
func (c Call) Subcommand() (name string, rest Call) {
	args := c.Args
	if len(args) > 0 && strings.HasPrefix(args[0], "+") { // cargo +nightly
		args = args[1:]
	}
	c.Args = SkipFlags(args, valuedFlags(c.Program))
	if len(c.Args) == 0 {
		return "", c
	}
	name, c.Args = c.Args[0], c.Args[1:]
	return name, c
}

// Operands returns the arguments that are neither flags nor known values of flags.
func (c Call) Operands() []string {
	var operands []string
	valued := valuedFlags(c.Program)
	for i := 0; i < len(c.Args); i++ {
		switch arg := c.Args[i]; {
		case arg == "--":
			return append(operands, c.Args[i+1:]...)
		case c.Program == "cargo" && strings.HasPrefix(arg, "+"):
		case !isFlag(arg):
			operands = append(operands, arg)
			if c.Program == "git" {
				valued = "" // -c and -C mean other things after the subcommand
			}
		case takesValue(valued, arg):
			i++
		}
	}
	return operands
}

// HasFlag reports whether any of the flags is given, alone, with =value, or
// for a one-letter flag in a cluster such as -am.
func (c Call) HasFlag(flags ...string) bool {
	for _, arg := range c.Args {
		if arg == "--" && c.Program != "npm" {
			break
		}
		if !isFlag(arg) {
			continue
		}
		name, _, _ := strings.Cut(arg, "=")
		for _, flag := range flags {
			if name == flag || len(flag) == 2 && clustersFlags(c.Program) && inCluster(arg, flag[1]) {
				return true
			}
		}
	}
	return false
}

func inCluster(arg string, letter byte) bool {
	for i := 1; i < len(arg) && (isLetter(arg[i]) || '0' <= arg[i] && arg[i] <= '9'); i++ {
		if arg[i] == letter {
			return true
		}
	}
	return false
}

// Value returns the value of the first of the flags that is given, as `-C d` or `--dir=d`.
func (c Call) Value(flags ...string) string {
	for i, arg := range c.Args {
		name, value, joined := strings.Cut(arg, "=")
		switch {
		case !slices.Contains(flags, name):
		case joined:
			return value
		case i+1 < len(c.Args):
			return c.Args[i+1]
		}
	}
	return ""
}

// WorkDir is Dir after the program's own flag for changing directory, such as
// git -C or npm --prefix. It is empty if it cannot be known.
func (c Command) WorkDir() string {
	var dir string
	switch c.Program {
	case "git":
		_, rest := c.Subcommand()
		dir = Call{Args: c.Args[:len(c.Args)-len(rest.Args)]}.Value("-C")
	case "go", "make", "gmake", "cargo", "npm", "pnpm", "yarn", "bun", "uv", "poetry", "mise", "task":
		dir = c.Value("-C", "--directory", "--prefix", "--dir", "--cwd", "--cd")
	}
	if dir == "" {
		return c.Dir
	}
	return Resolve(c.Dir, dir)
}
