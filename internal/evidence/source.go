package evidence

import (
	"path"
	"slices"
	"strings"

	"wireback/internal/claim"
	"wireback/internal/shell"
	"wireback/internal/wordlist"
)

// language is a family of source files that the same tools check. Languages combine as a set.
type language uint16

const (
	golang language = 1 << iota
	javascript
	python
	rust
	jvm
	dotnet
	ruby
	php
	swift
	clang
	beam
	dart
	otherCode
	shellScript

	// anyCode is what a tool of unknown reach is taken to cover. Scripts are rarely what it checks.
	anyCode = shellScript - 1
)

// maxCompared is the size of the largest file whose comments are told from its code.
const maxCompared = 256 << 10

// languageOf returns 0 for documents, data and configuration.
func languageOf(name string) language {
	switch strings.ToLower(path.Ext(name)) {
	case ".go":
		return golang
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte", ".astro":
		return javascript
	case ".py", ".pyi", ".pyx":
		return python
	case ".rs":
		return rust
	case ".java", ".kt", ".scala", ".groovy", ".clj":
		return jvm
	case ".cs", ".fs", ".vb", ".razor":
		return dotnet
	case ".rb", ".rake":
		return ruby
	case ".php":
		return php
	case ".swift", ".m", ".mm":
		return swift
	case ".c", ".h", ".cc", ".cpp", ".cxx", ".hpp", ".hh", ".cu":
		return clang
	case ".ex", ".exs", ".erl":
		return beam
	case ".dart":
		return dart
	case ".zig", ".hs", ".ml", ".lua", ".jl", ".sol", ".nim":
		return otherCode
	case ".sh", ".bash", ".bats", ".ps1":
		return shellScript
	}
	return 0
}

func isTestFile(name string) bool {
	base := path.Base(name)
	return wordlist.Within(base, "_test.|.test.|.spec.|_spec.|Test.|Tests.") || strings.HasPrefix(base, "test_") ||
		wordlist.Within(name, "/tests/|/test/|/__tests__/|/spec/|/e2e/")
}

// covers reports whether a run of this kind would notice a change to the file.
func (r *run) covers(kind claim.Kind, name string) bool {
	lang := languageOf(name)
	if lang&r.files == 0 || r.dir == "" && isScratch(name) || r.dir != "" && !shell.Within(r.dir, name) {
		return false
	}
	inside := strings.TrimPrefix(name, r.dir)
	outer, _, _ := strings.Cut(inside, "/src/") // below src, a folder called docs holds code like any other
	outer += "/"
	switch {
	case r.dir != "" && strings.Contains(inside, "/."), wordlist.Within(outer, "/node_modules/|/docs/|/scratch/|/dist/|/.claude/"):
		return false
	case r.workspace != "" && !strings.Contains(inside, r.workspace) && (kind == claim.Lint || isTestFile(inside) || !wordlist.Within(inside, "/packages/|/libs/")):
		return false
	case r.names(name):
		return true
	case r.namesFiles() && (kind == claim.Lint || strings.HasPrefix(inside, "/apps/") && !r.aimsAt(inside)):
		return false
	case kind == claim.Tests && wordlist.Within(path.Base(name), ".d.ts|.config.|seeds.") && !wordlist.Within(path.Base(name), "vite|jest|playwright|babel|test"):
		return false
	case kind == claim.Build && isTestFile(inside), kind == claim.Types && wordlist.Within(path.Ext(name), ".js|.mjs|.cjs"):
		return false
	}
	return !wordlist.Within(outer, "/scripts/|/examples/|/example/|/benchmarks/|/bench/|/tmp/") && !strings.Contains(inside, ".stories.")
}

func isScratch(name string) bool {
	return wordlist.Within(name, "/tmp/|/var/folders/|/Temp/")
}

// names reports whether the run was pointed at the file or at a folder above it.
func (r *run) names(name string) bool {
	for _, target := range r.targets {
		if dir := shell.Resolve(r.dir, strings.TrimSuffix(target, "/...")); dir != "" && dir != r.dir && shell.Within(dir, name) {
			return true
		}
	}
	return false
}

// aimsAt reports whether the run may concern the app that holds a file under /apps/. No other package imports an app.
func (r *run) aimsAt(inside string) bool {
	app, _, _ := strings.Cut(strings.TrimPrefix(inside, "/apps/"), "/")
	return slices.ContainsFunc(r.targets, func(target string) bool {
		return strings.Contains(target, app) || !wordlist.Within(target, "apps/|packages/|libs/")
	})
}

func (r *run) namesFiles() bool {
	for _, target := range r.targets {
		if languageOf(target) != 0 || strings.Contains(strings.TrimPrefix(target, "./"), "/") && !strings.ContainsAny(target, "*$") {
			return true
		}
	}
	return false
}

// bareCode is source text without comments and spacing. It also copes with a
// fragment that starts inside a block comment.
func bareCode(source string, lang language) string {
	hashes := lang&(python|ruby|beam|shellScript) != 0
	var b strings.Builder
	lineStart := true
	for source != "" {
		skip := commentLength(source, hashes, lineStart)
		switch c := source[0]; {
		case skip > 0:
		case c == '\n':
			skip, lineStart = 1, true
		case c == ' ' || c == '\t' || c == '\r':
			skip = 1
		default:
			if skip, lineStart = 1, false; c == '"' || c == '\'' || c == '`' {
				skip = stringLength(source)
			}
			b.WriteString(source[:skip])
		}
		source = source[skip:]
	}
	return b.String()
}

func commentLength(source string, hashes, lineStart bool) int {
	opens := func(prefix string) bool { return strings.HasPrefix(source, prefix) }
	var end string
	switch {
	case hashes && opens("#"), !hashes && (opens("//") || lineStart && (opens("* ") || opens("*\n") || opens("*/"))):
		if n := strings.IndexByte(source, '\n'); n >= 0 {
			return n
		}
		return len(source)
	case hashes && lineStart && opens(`"""`):
		end = `"""`
	case !hashes && opens("/*"):
		end = "*/"
	default:
		return 0
	}
	if n := strings.Index(source[len(end):], end); n >= 0 {
		return n + 2*len(end)
	}
	return len(source)
}

// stringLength is the length of the literal that starts source, or 1 if it does not close on this line.
func stringLength(source string) int {
	for i := 1; i < len(source) && source[i] != '\n'; i++ {
		switch source[i] {
		case '\\':
			i++
		case source[0]:
			return i + 1
		}
	}
	return 1
}
