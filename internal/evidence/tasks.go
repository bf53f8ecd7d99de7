package evidence

import (
	"strings"

	"wireback/internal/claim"
	"wireback/internal/wordlist"
)

// taskRunner is a tool that runs a project's own tasks, which only their names describe.
type taskRunner struct {
	programs string
	files    language
	oneTask  bool       // later words are the task's arguments, not more tasks
	bare     claim.Kind // what it does with no task named
	testing  string     // tasks that also run the tests, which their name does not say
}

var taskRunners = [...]taskRunner{
	{programs: "npm|pnpm|yarn|bun|deno", files: javascript, oneTask: true},
	{programs: "turbo|nx|lerna|moon|rush|grunt|gulp", files: javascript},
	{programs: "make|gmake", files: anyCode, bare: build},
	{programs: "just|task|mise|mage|earthly|xtask|melos", files: anyCode},
	{programs: "mvn|mvnw|mvnd", files: jvm, testing: "verify|package|install"},
	{programs: "gradle|gradlew|sbt|lein|ant|mill", files: jvm, testing: "build|check"},
	{programs: "rake", files: ruby, bare: tests},
	{programs: "composer", files: php, oneTask: true},
	{programs: "poe|invoke|inv|hatch|pdm|pixi", files: python, oneTask: true},
}

// taskKinds returns what a task or script checks by its name, and whether the
// name suggests that it checks whatever the project cares about.
func taskKinds(name string) (kinds claim.Kind, umbrella bool) {
	words := splitWords(name)
	kinds = claim.KindOf(strings.Join(words, " "))
	for _, word := range words {
		switch word {
		case "spec", "coverage", "cov", "unit", "integration":
			if kinds == 0 {
				kinds = tests
			}
		case "compile", "assemble", "package", "bundle":
			kinds |= build
		case "tc", "ts", "type", "typing":
			kinds |= types
		case "analyze", "analyse", "cs", "stan":
			kinds |= lint
		case "check", "checks", "ci", "verify", "validate", "all", "precommit", "prepush", "commit", "preflight", "qa", "quality", "gate":
			umbrella = true
		case "clean", "setup", "install", "seed", "generate", "gen", "watch", "dev", "serve", "up", "down", "db", "init":
			if word == words[0] || kinds != build {
				return 0, false
			}
		}
	}
	if kinds&tests != 0 && kinds&(lint|types) != 0 && words[0] == "test" && len(words) == 2 {
		kinds &^= tests // test:types
	}
	return kinds, umbrella && kinds == 0
}

// splitWords cuts run_tests.sh, test:unit and compileJava into lower-case words.
func splitWords(name string) (words []string) {
	start := 0
	for i := 0; i <= len(name); i++ {
		inWord := i < len(name) && (isLetter(name[i]) || isDigit(name[i]))
		hump := inWord && i > 0 && name[i] <= 'Z' && name[i] >= 'A' && name[i-1] >= 'a'
		if (!inWord || hump) && i > start {
			words = append(words, strings.ToLower(name[start:i]))
		}
		if hump {
			start = i
		} else if !inWord {
			start = i + 1
		}
	}
	return words
}

// isLauncher lists the programs whose arguments hold the command that matters.
func isLauncher(program string) bool {
	switch program {
	case "npx", "pnpx", "bunx", "uv", "uvx", "poetry", "pipenv", "pipx", "rye", "conda", "micromamba", "bundle", "coverage", "c8", "nyc",
		"dotenv", "cross-env", "direnv", "corepack", "rustup", "xcrun", "nix", "nix-shell", "devbox", "fvm", "rtk":
		return true
	}
	return false
}

// isElsewhere lists the launchers under which the session's paths mean nothing.
func isElsewhere(program string) bool {
	switch program {
	case "docker", "docker-compose", "podman", "kubectl", "ssh", "wsl", "sail", "ddev", "vagrant":
		return true
	}
	return false
}

// isInterpreter lists the programs whose first operand is a script.
func isInterpreter(program string) bool {
	switch strings.TrimRight(program, "0123456789.") {
	case "bash", "sh", "zsh", "python", "py", "pypy", "node", "tsx", "ts-node", "ruby", "php", "perl", "pwsh", "powershell", "source":
		return true
	}
	return false
}

// isInert lists the programs whose output is never a check's verdict.
func isInert(program string) bool {
	switch strings.ToLower(program) {
	case "", "cd", "pushd", "popd", "pwd", "ls", "tree", "find", "fd", "echo", "printf", "true", "false", ":", "test", "[", "set", "unset", "exit",
		"mkdir", "rm", "rmdir", "cp", "mv", "ln", "touch", "chmod", "sleep", "wait", "kill", "pkill", "ps", "pgrep", "lsof", "which", "command", "type",
		"date", "wc", "sort", "uniq", "cut", "tr", "tee", "diff", "cmp", "stat", "file", "du", "df", "basename", "dirname", "realpath", "read", "open", "man",
		"env", "printenv", "pip", "pip3", "brew", "apt", "apt-get", "tar", "unzip", "xargs", "seq", "column", "nl",
		"set-location", "write-host", "write-output", "get-childitem", "select-object", "out-string", "out-null", "tee-object":
		return true
	}
	return isReader(program)
}

// isReader lists the programs that show a file, or a part of it.
func isReader(program string) bool {
	switch strings.ToLower(program) {
	case "cat", "bat", "head", "tail", "less", "sed", "awk", "jq", "get-content":
		return true
	}
	return isSearch(program)
}

func isSearch(program string) bool {
	switch strings.ToLower(program) {
	case "grep", "egrep", "rg", "ag", "select-string", "findstr":
		return true
	}
	return false
}

// isChore reports whether a script or task is named for work that checks nothing.
func isChore(name string) bool {
	return wordlist.Within(strings.ToLower(name), "fmt|format|clean|setup|install|seed|gen|dev|serve|start|stop|migrat|deploy|help|tasks|trust|login|sync|update")
}
