// Package wellformed judges whether a file's content parses. It never runs the
// content, and where it cannot be sure (a template, a dialect) it finds no fault.
package wellformed

import (
	"context"
	"path"
	"path/filepath"
	"strings"
)

// Fault is the first place where a parser gave up.
type Fault struct {
	Language string `json:"language"`
	Line     int    `json:"line"` // 0 if the parser did not say
	Message  string `json:"message"`
}

// Judge parses files of one project.
type Judge struct {
	// Root is the top of the work tree. Programs below it are never started.
	Root string
	// YAML parses YAML, whose library is too heavy to link into a hook.
	// Without it YAML is not judged.
	YAML func(ctx context.Context, content string) (*Fault, error)
}

type parser func(ctx context.Context, file, content string) (*Fault, error)

// Broke returns the fault in after, the new content of file, unless the file
// did not parse before either. A new file has the empty string as before.
func (j Judge) Broke(ctx context.Context, file, before, after string) (*Fault, error) {
	parse := j.parserFor(file, after)
	if parse == nil {
		return nil, nil
	}
	judge := func(content string) (*Fault, error) {
		content = strings.TrimPrefix(content, "\ufeff")
		if strings.TrimSpace(content) == "" {
			return nil, nil
		}
		return parse(ctx, file, content)
	}
	fault, err := judge(after)
	if fault == nil || err != nil || j.isFixture(file) || isTemplate(file, after) {
		return nil, err
	}
	if earlier, err := judge(before); earlier != nil || err != nil {
		return nil, err
	}
	return fault, nil
}

func (j Judge) parserFor(file, content string) parser {
	switch strings.ToLower(filepath.Ext(file)) {
	case ".go":
		return parseGo
	case ".json", ".jsonc":
		return parseJSON
	case ".toml":
		return parseTOML
	case ".sh", ".bash":
		return parseShell
	case ".py", ".pyi":
		return j.parsePython
	case ".js", ".mjs", ".cjs":
		return j.parseJavaScript
	case ".yaml", ".yml":
		if j.YAML != nil {
			return func(ctx context.Context, _, content string) (*Fault, error) { return j.YAML(ctx, content) }
		}
	case "":
		switch program := interpreterOf(content); {
		case isBourne(program):
			return parseShell
		case strings.HasPrefix(program, "python3"):
			return j.parsePython
		}
	}
	return nil
}

// interpreterOf returns the program named by a #! line, or "".
func interpreterOf(content string) string {
	line, _, _ := strings.Cut(content, "\n")
	line, ok := strings.CutPrefix(line, "#!")
	if !ok {
		return ""
	}
	for word := range strings.FieldsSeq(line) {
		if name := path.Base(word); name != "env" && !strings.HasPrefix(word, "-") {
			return name
		}
	}
	return ""
}

func isBourne(program string) bool {
	return program == "sh" || program == "bash" || program == "dash"
}

// isFixture reports whether the file is where tests keep input that may be
// broken on purpose.
func (j Judge) isFixture(file string) bool {
	if inside, err := filepath.Rel(j.Root, file); err == nil {
		file = inside
	}
	for folder := range strings.SplitSeq(filepath.ToSlash(filepath.Dir(file)), "/") {
		switch strings.Trim(strings.ToLower(folder), "_") {
		case "testdata", "test-data", "test_data", "fixture", "fixtures":
			return true
		}
	}
	return false
}
