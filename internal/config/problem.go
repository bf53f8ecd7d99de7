package config

import (
	"fmt"
	"strconv"
	"strings"

	"wireback/internal/safefile"
	"wireback/internal/text"
)

// Scope says whose file something came from.
type Scope string

// The three files, in rising precedence.
const (
	ScopeHome       Scope = "home"       // for every project of the user
	ScopeRepository Scope = "repository" // committed, and subject to trust
	ScopeProject    Scope = "project"    // the user's own, in the project's store
)

// An Origin is where a table was written.
type Origin struct {
	File  string `json:"file"`
	Scope Scope  `json:"scope"`
	Line  int    `json:"line"`
	// Table is such as "check" or "job", and Name its id or name.
	Table string `json:"table,omitempty"`
	Name  string `json:"name,omitempty"`
}

// A Problem is a mistake in a file, at the line of the key that it concerns.
type Problem struct {
	Origin
	Message string `json:"message"`
}

func (p Problem) Error() string {
	where := p.File
	if p.Line > 0 {
		where += ":" + strconv.Itoa(p.Line)
	}
	if p.Name != "" {
		where += fmt.Sprintf(": %s %q", p.Table, text.Line(p.Name, 60))
	}
	return strings.TrimPrefix(where+": ", ": ") + p.Message
}

// Problem places a message at a key of the table, or at its header if key is "".
func (o Origin) Problem(key, message string) Problem {
	if key != "" {
		// Lines matter only for mistakes, so the file is read again for them.
		source, _ := safefile.ReadText(o.File)
		o.Line = keyLine(source, o.Line, key)
	}
	return Problem{Origin: o, Message: message}
}

// keyLine finds the first line from a table's header on that sets or opens key.
// The TOML library gives positions for its own errors only.
func keyLine(source string, header int, key string) int {
	number := 0
	for line := range strings.Lines(source) {
		if number++; number < header {
			continue
		}
		name, isHeader := headerName(line)
		if !isHeader {
			name, _, _ = strings.Cut(line, "=")
		}
		for part := range strings.SplitSeq(name, ".") {
			if strings.EqualFold(strings.Trim(part, " \t\"'"), key) {
				return number
			}
		}
		if isHeader && header > 0 && number > header && !strings.Contains(name, ".") {
			break
		}
	}
	return header
}

// headerLines lists the lines that open a table of this dotted name.
func headerLines(source, table string) (numbers []int) {
	number := 0
	for line := range strings.Lines(source) {
		number++
		if name, isHeader := headerName(line); isHeader && strings.EqualFold(name, table) {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

func headerName(line string) (name string, isHeader bool) {
	line = strings.TrimSpace(line)
	if !strings.HasPrefix(line, "[") {
		return "", false
	}
	name, _, _ = strings.Cut(line, "]")
	return strings.Trim(name, "[ \t\"'"), true
}
