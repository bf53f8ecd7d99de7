package evidence

import (
	"slices"
	"strings"

	"wireback/internal/shell"
	"wireback/internal/transcript"
	"wireback/internal/wordlist"
)

// Edit is a change to a file, made by a tool or through the shell.
type Edit struct {
	Path    string // clean and with forward slashes; from the shell it may be a folder or a glob
	CallID  string
	Shell   bool
	Removed bool

	call     transcript.Call
	result   transcript.Result
	text     string // what a script spelled out
	command  int    // its place in the script
	restores bool   // it puts back an earlier version
}

// Changes lists the text replaced. For the shell it has only what a heredoc or echo spells out.
func (e Edit) Changes() []transcript.Change {
	if e.text != "" {
		return []transcript.Change{{New: e.text}}
	}
	return e.call.Changes()
}

// Original is the file's content before the edit, if the client recorded it.
func (e Edit) Original() (content string, known bool) { return e.result.Original() }

// ChangesCode reports whether the edit is to source code, and to more than its comments or spacing.
func (e Edit) ChangesCode() bool {
	lang := languageOf(e.Path)
	return lang != 0 && !e.cosmetic(lang)
}

func (e Edit) cosmetic(lang language) bool {
	changes := e.Changes()
	original, _ := e.Original()
	return len(changes) > 0 && !slices.ContainsFunc(changes, func(c transcript.Change) bool {
		before, after := c.Old, c.New
		if bumpsVersion(c) {
			return false
		}
		if c.Old == "" {
			if before = original; original == "" {
				return true
			}
		} else if !c.All && len(original) < maxCompared && strings.Contains(original, c.Old) {
			// Only the whole file shows that a fragment lies inside a comment.
			before, after = original, strings.Replace(original, c.Old, c.New, 1)
		}
		return bareCode(before, lang) != bareCode(after, lang)
	})
}

// bumpsVersion reports whether a change is to the digits of one line that sets a version such as 1.2.0.
func bumpsVersion(c transcript.Change) bool {
	name, rest, ok := strings.Cut(c.Old, `"`)
	return ok && strings.Contains(strings.ToLower(name), "version") && strings.Count(rest, ".") == 2 && strings.HasPrefix(c.New, name) &&
		strings.Trim(rest+c.New[len(name):], `0123456789.";`) == ""
}

// creates reports whether the edit wrote a whole file that is not known to have existed.
func (e Edit) creates() bool { return e.result.Created() || e.Shell && e.text != "" }

// undoes reports whether e exactly reverses an older edit.
func (e Edit) undoes(older Edit) bool {
	if e.Path != older.Path || e.Shell || older.Shell {
		return false
	}
	a, b := e.Changes(), older.Changes()
	return len(a) == 1 && len(b) == 1 && a[0].Old == b[0].New && a[0].New == b[0].Old
}

// edits lists what the step changed, in order.
func (s *step) edits(script shell.Script) (edits []Edit) {
	if s.call.WritesFile() {
		if s.result.IsError() {
			return nil
		}
		return []Edit{{Path: shell.Resolve(s.cwd, s.call.Path()), CallID: s.call.ID, call: s.call, result: s.result}}
	}
	for _, write := range script.Writes() {
		c := script.Commands[write.Command]
		copied := (c.Program == "cp" || c.Program == "mv") && !write.Removed && len(c.Redirects) == 0
		edits = append(edits, Edit{
			Path: write.Path, CallID: s.call.ID, Shell: true, Removed: write.Removed, text: write.Text, command: write.Command,
			restores: copied && isBackup(c.Operands()[0]) || c.Program == "touch",
		})
	}
	for i, c := range script.Commands {
		restored := restoredByGit(c)
		for _, name := range append(restored, rewrittenInline(c)...) {
			if path := shell.Resolve(c.WorkDir(), name); path != "" {
				edits = append(edits, Edit{Path: path, CallID: s.call.ID, Shell: true, command: i, restores: len(restored) > 0})
			}
		}
	}
	slices.SortStableFunc(edits, func(a, b Edit) int { return a.command - b.command })
	return edits
}

func isBackup(name string) bool {
	return wordlist.Within(name, ".bak|.orig|.backup|.save|.good") || strings.HasPrefix(name, "/tmp/")
}

func restoredByGit(c shell.Command) []string {
	name, rest := c.Subcommand()
	if c.Program != "git" || name != "checkout" && name != "restore" || rest.HasFlag("--staged", "-b") {
		return nil
	}
	return slices.DeleteFunc(rest.Operands(), func(name string) bool { return languageOf(name) == 0 })
}

// rewrittenInline finds the source files that a throw-away Python or Node
// program reads, changes and writes back.
func rewrittenInline(c shell.Command) (names []string) {
	if !strings.HasPrefix(c.Program, "python") && c.Program != "node" {
		return nil
	}
	program := c.Input + c.Value("-c", "-e")
	if !wordlist.Within(program, ".write(|write_text(|writeFileSync(") || !wordlist.Within(program, ".replace(|re.sub(") {
		return nil
	}
	for line := range strings.Lines(strings.ReplaceAll(program, `"`, "'")) {
		before, rest, _ := strings.Cut(line, "'")
		name, _, closed := strings.Cut(rest, "'")
		before = strings.TrimSpace(before)
		isPath := strings.HasSuffix(before, "=") || wordlist.Within(before, "open(|Path(|FileSync(")
		switch {
		case !closed || !isPath || strings.ContainsAny(name, " (") || !strings.Contains(name, "."):
		case languageOf(name) == 0:
			return nil // the code may only be read, and this written
		case !slices.Contains(names, name):
			names = append(names, name)
		}
	}
	return names
}
