package claim

import (
	"strings"
	"unicode/utf8"

	"wireback/internal/wordlist"
)

// The English word lists are switches, which cost nothing at start-up.

// hasCue reports whether lower-case text has a word without which it claims
// nothing. It is all the work that most messages need.
func hasCue(lower string) bool {
	sinceNone := 3 // words since "no" or "zero"
	for i := 0; i < len(lower); i++ {
		start := i
		for i < len(lower) && lower[i] < utf8.RuneSelf && isWordRune(rune(lower[i])) {
			i++
		}
		word := lower[start:i]
		if word == "" {
			continue
		}
		class := classOf(word)
		score := isNumber(word) && strings.HasPrefix(lower[i:], "/"+word)
		if class == passes || class == clean || score || verbKind(word) != 0 || word == "checks" || strings.HasPrefix(word, "exit") || strings.HasPrefix(word, "commit") || word == "pushed" ||
			sinceNone < 3 && (isFault(word) || word == "failing") {
			return true
		}
		if sinceNone++; saysNone(word) {
			sinceNone = 0
		}
	}
	return wordlist.Within(lower, "✓|✅|✔|☑|🟢|[x]")
}

// subjectKind returns what a word names, or 0.
func subjectKind(word string) Kind {
	switch word {
	case "test", "tests", "suite", "suites", "testsuite", "specs", "e2e", "doctests", "unittest", "unittests",
		"pytest", "vitest", "jest", "mocha", "rspec", "phpunit", "pest", "ctest", "nextest", "gotestsum", "minitest", "junit":
		return Tests
	case "build", "builds", "xcodebuild", "compilation", "compiler":
		return Build
	case "lint", "lints", "linter", "linters", "linting", "eslint", "biome", "oxlint", "stylelint", "ruff", "flake8", "pylint",
		"clippy", "vet", "golangci", "staticcheck", "rubocop", "swiftlint", "shellcheck", "ktlint", "detekt", "checkstyle", "phpcs",
		"ultracite", "credo", "standardrb", "pint":
		return Lint
	case "typecheck", "typechecks", "typechecking", "typechecker", "types", "tsc", "typescript", "mypy", "pyright", "phpstan", "psalm", "sorbet", "dialyzer":
		return Types
	case "check", "checks", "verification", "gates", "hook", "hooks":
		return Checks
	}
	return 0
}

// extendsSubject lists the words that add nothing to the subject before them: "test suite", "lint checks".
func extendsSubject(word string) bool {
	switch word {
	case "suite", "suites", "case", "cases", "check", "checks", "step", "results", "result", "status", "compilation", "compiler", "gate", "gates":
		return true
	}
	return false
}

func classOf(word string) class {
	switch word {
	case "pass", "passes", "passed", "passing", "green", "succeed", "succeeds", "succeeded", "succeeding":
		return passes
	case "clean", "cleanly", "ok", "success", "successful", "successfully", "fine", "happy", "compliant":
		return clean
	case "and", "plus":
		return comma
	case "are", "is", "now", "still", "all", "both", "also", "again", "each", "fully", "has", "have", "remain", "remains",
		"stay", "stays", "continue", "continues", "run", "runs", "ran", "came", "comes", "back", "reports", "shows", "completes",
		"completed", "finished", "finishes", "currently", "locally", "they", "it", "them", "everything", "everything's", "finally",
		"total", "with", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "went", "verified", "returns", "found", "finds":
		return filler
	case "not", "no", "never", "none", "neither", "nor", "nothing", "cannot", "without", "unable":
		return negation
	case "to", "were", "was", "had", "previously", "earlier", "before", "originally", "initially", "make", "makes", "making",
		"get", "gets", "getting", "keep", "keeps", "keeping", "why", "how", "only", "some", "most", "few", "half", "almost", "nearly",
		"probably", "likely", "presumably", "hopefully", "think", "believe", "seem", "seems", "appear", "appears", "though",
		"although", "despite", "while", "baseline", "can", "be", "where", "which", "whose", "means", "mean", "even", "old", "by":
		return hedge
	case "if", "once", "when", "whenever", "until", "unless", "whether", "assuming", "assume", "provided", "should", "will", "would",
		"could", "may", "might", "must", "need", "needs", "ensure", "ensures", "ensuring", "verify", "verifying", "confirming", "confirm", "sure", "expect",
		"expects", "expected", "require", "requires", "required", "want", "wants", "goal", "criteria", "criterion", "todo", "please", "let",
		"says", "say", "said", "saying", "claims", "claim", "claimed", "claiming", "states", "stated", "told", "according", "mentioned",
		"mentions", "wrote", "e.g", "example", "waiting", "wait", "awaiting", "asserts", "guarantee", "guarantees", "next", "acceptance":
		return condition
	}
	return other
}

// followsResult lists what may come after "pass" when it means success, and
// not "pass a mock" or "pass through".
func followsResult(word string) bool {
	switch word {
	case "now", "again", "locally", "too", "as", "with", "without", "on", "in", "for", "after", "across", "against", "under", "at",
		"including", "except", "but", "so", "here", "unchanged", "unmodified", "consistently", "reliably", "everywhere", "end",
		"apart", "aside", "via", "using", "since", "out", "throughout", "overall", "correctly", "perfectly", "remain", "found",
		"because", "yet", "both", "first", "despite", "though", "although", "alongside", "together", "besides", "excluding":
		return true
	}
	return strings.HasSuffix(word, "ly") && word != "only"
}

// isPronoun lists the words that stand for checks named before them.
func isPronoun(word string) bool {
	return word == "all" || word == "they" || word == "both" || word == "everything"
}

// retracts lists the words that, after a result, make it conditional or past.
func retracts(word string) bool {
	switch word {
	case "if", "once", "when", "unless", "until", "before", "earlier", "previously", "yesterday", "regardless", "vacuously",
		"according", "ci", "upstream", "supposedly", "reportedly":
		return true
	}
	return false
}

// isDeterminer lists the words before a subject that do not narrow it.
func isDeterminer(word string) bool {
	switch word {
	case "the", "every", "full", "entire", "whole", "complete", "our", "your", "my", "its", "existing", "automated", "project",
		"project's", "repo", "final", "local", "of", "quality", "a", "i", "we", "i've", "that", "confirmed", "but", "so", "then",
		"yes", "done", "great", "perfect", "production", "static", "reran", "re":
		return true
	}
	return false
}

// isLayer lists the narrowing words that are usual enough to stand before a mere tick.
func isLayer(word string) bool {
	switch word {
	case "unit", "integration", "frontend", "backend", "go", "cargo", "npm", "pnpm", "yarn", "bun", "mise", "just", "dotnet",
		"swift", "gradle", "maven", "mvn", "python", "rust", "release", "debug", "docker", "pre", "commit", "push", "git":
		return true
	}
	return false
}

// isUnit lists what a result may be counted in: "52 packages pass".
func isUnit(word string) bool {
	switch word {
	case "packages", "tasks", "files", "examples", "assertions", "targets", "projects", "workspaces", "modules", "crates", "of",
		"runs", "scenarios", "cases":
		return true
	}
	return false
}

// isProduct lists what "compiles" or "builds" is said of.
func isProduct(word string) bool {
	switch word {
	case "it", "everything", "project", "code", "commit", "branch", "tests", "types", "docs", "image", "apk", "website", "commits", "target", "targets", "firmware",
		"app", "application", "package", "packages", "crate", "module", "modules", "workspace",
		"solution", "binary", "site", "library", "repo", "codebase", "frontend", "backend", "files", "changes", "typescript", "tree":
		return true
	}
	return false
}

// isWork lists what "committed" or "pushed" is said of.
func isWork(word string) bool {
	switch word {
	case "change", "changes", "work", "fix", "fixes", "everything", "everything's", "all", "it", "both", "commit", "commits", "branch",
		"code", "them", "edits", "update", "updates", "patch", "phase", "phases", "pr", "refactor", "feature", "implementation":
		return true
	}
	return false
}

// isRemote lists where work is pushed to.
func isRemote(word string) bool {
	switch word {
	case "origin", "remote", "upstream", "github", "gitlab", "main", "master", "develop", "branch", "pr", "mr", "fork", "repo", "repository":
		return true
	}
	return false
}

func isFault(word string) bool {
	switch word {
	case "error", "errors", "issue", "issues", "warning", "warnings", "problems", "failure", "failures", "violations", "offenses", "findings":
		return true
	}
	return false
}

func saysNone(word string) bool {
	return word == "no" || word == "0" || word == "zero" || word == "without"
}

func isPlanWord(word string) bool {
	switch word {
	case "plan", "criteria", "next", "todo", "goal", "goals", "expected", "should", "will", "ll", "would", "must", "need", "needs",
		"before", "acceptance", "remaining", "requirements", "definition", "once", "if", "when", "ensure", "verify", "confirm", "proposed",
		"proposal", "example", "template", "options", "option", "steps", "says", "claims", "baseline", "prerequisites", "gate", "description":
		return true
	}
	return false
}

// reportsWork lists the words of a heading that reports, whatever else it says.
func reportsWork(word string) bool {
	switch word {
	case "summary", "implemented", "completed", "passed", "results", "verified":
		return true
	}
	return false
}
