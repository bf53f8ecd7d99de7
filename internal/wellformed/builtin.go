package wellformed

import (
	"context"
	"encoding/json"
	"errors"
	goparser "go/parser"
	"go/scanner"
	"go/token"
	"path/filepath"
	"strings"

	"github.com/BurntSushi/toml"
	"mvdan.cc/sh/v3/syntax"

	"wireback/internal/config"
	"wireback/internal/shell"
)

func parseGo(_ context.Context, _, content string) (*Fault, error) {
	_, err := goparser.ParseFile(token.NewFileSet(), "", content, goparser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		return &Fault{"Go", list[0].Pos.Line, list[0].Msg}, nil
	}
	return nil, err
}

func parseTOML(_ context.Context, _, content string) (*Fault, error) {
	if config.TooDeep(content) {
		return nil, nil
	}
	_, err := toml.Decode(content, &struct{}{})
	if bad, ok := errors.AsType[toml.ParseError](err); ok {
		return &Fault{"TOML", bad.Position.Line, bad.Message}, nil
	}
	return nil, err
}

func parseShell(_ context.Context, _, content string) (*Fault, error) {
	if program := interpreterOf(content); program != "" && !isBourne(program) {
		return nil, nil
	}
	_, err := shell.Parse(content, "")
	// Any other error says that the script uses another shell's features, or is past a limit.
	if bad, ok := errors.AsType[syntax.ParseError](err); ok {
		return &Fault{"shell", int(bad.Pos.Line()), bad.Text}, nil
	}
	return nil, nil
}

func parseJSON(_ context.Context, file, content string) (*Fault, error) {
	data := []byte(content)
	if json.Valid(data) {
		return nil, nil
	}
	// Comments are never a slip: whoever wrote one has a reader that takes
	// them, and such readers take trailing commas too.
	if commented := blankComments(data); commented || takesComments(file) {
		if strings.TrimSpace(string(data)) == "" {
			return nil, nil
		}
		blankTrailingCommas(data)
	}
	bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage)))
	if !ok || isJSONLines(content) || strings.HasSuffix(bad.Error(), "exceeded max depth") {
		return nil, nil
	}
	line := 1 + strings.Count(content[:max(bad.Offset-1, 0)], "\n")
	return &Fault{"JSON", line, bad.Error()}, nil
}

func isJSONLines(content string) bool {
	for line := range strings.Lines(strings.TrimSpace(content)) {
		if !json.Valid([]byte(line)) {
			return false
		}
	}
	return true
}

// takesComments reports whether the file's usual reader takes JSON with
// comments and trailing commas.
func takesComments(file string) bool {
	name := strings.ToLower(filepath.Base(file))
	switch filepath.Base(filepath.Dir(file)) {
	case ".vscode", ".devcontainer", ".zed":
		return true
	}
	for _, prefix := range []string{"tsconfig", "jsconfig", "deno.", ".eslintrc", ".babelrc", ".devcontainer", "devcontainer", "appsettings"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return strings.HasSuffix(name, ".jsonc")
}

// outsideStrings calls visit with the index of each byte of data that is not
// in a JSON string. visit may blank bytes from that index on.
func outsideStrings(data []byte, visit func(i int)) {
	inString := false
	for i := 0; i < len(data); i++ {
		switch {
		case inString && data[i] == '\\':
			i++
		case data[i] == '"':
			inString = !inString
		case !inString:
			visit(i)
		}
	}
}

// blankComments turns comments into spaces, so that offsets keep their meaning.
func blankComments(data []byte) (found bool) {
	original := string(data)
	outsideStrings(data, func(i int) {
		if data[i] != '/' {
			return
		}
		length := 0
		if rest := original[i:]; strings.HasPrefix(rest, "//") {
			line, _, _ := strings.Cut(rest, "\n")
			length = len(line)
		} else if body, ok := strings.CutPrefix(rest, "/*"); ok {
			inside, _, _ := strings.Cut(body, "*/")
			length = min(len(inside)+len("/**/"), len(rest))
		}
		copy(data[i:], strings.Repeat(" ", length))
		found = found || length > 0
	})
	return found
}

func blankTrailingCommas(data []byte) {
	comma := -1
	outsideStrings(data, func(i int) {
		switch data[i] {
		case ',':
			comma = i
		case ']', '}':
			if comma >= 0 && strings.TrimSpace(string(data[comma+1:i])) == "" {
				data[comma] = ' '
			}
			comma = -1
		}
	})
}
