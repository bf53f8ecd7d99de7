package check

import (
	"errors"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"wireback/internal/safefile"
	"wireback/internal/staged"
	"wireback/internal/transcript"
)

func brokenSyntax(in *Input) (*Finding, error) {
	file := in.absolute(in.Call.Path())
	after, err := in.Machine.Read(file)
	if safefile.Missing(err) || errors.Is(err, safefile.ErrTooLarge) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	before, known := in.Result.Original()
	// A file that is written whole is new unless the client says otherwise.
	isNew := in.Result.Created() || in.Call.Tool == "Write" && in.Result.Detail("type") == ""
	if !known && !isNew {
		if before, known = undone(after, in.Call.Changes()); !known {
			return nil, nil
		}
	}
	fault, err := in.Machine.Broke(file, before, after)
	if fault == nil {
		return nil, err
	}
	name, _ := in.relative(file)
	return &Finding{
		Evidence: place(name, fault.Line) + " is not valid " + fault.Language + ": " + fault.Message,
		Advice:   "The edit was saved. Fix the file before you go on.",
	}, nil
}

// undone rebuilds a file as it was before the changes, for a client that does
// not send it. That needs each new text to be found in one place only.
func undone(content string, changes []transcript.Change) (before string, ok bool) {
	for _, change := range slices.Backward(changes) {
		if change.Old == "" || change.New == "" || strings.Count(content, change.New) != 1 {
			return "", false
		}
		content = strings.Replace(content, change.New, change.Old, 1)
	}
	return content, true
}

func place(file string, line int) string {
	if line == 0 {
		return file
	}
	return file + ":" + strconv.Itoa(line)
}

// committed returns the lines that the command at hand would commit.
func (in *Input) committed() ([]staged.Hunk, error) {
	if in.added != nil || !strings.Contains(in.command(), "commit") || !slices.ContainsFunc(in.script().Commands, staged.IsCommit) {
		return in.added, nil
	}
	hunks, err := in.Machine.Added(in.script())
	in.added = append([]staged.Hunk{}, hunks...)
	return hunks, err
}

func secretCommit(in *Input) (*Finding, error) {
	hunks, err := in.committed()
	if len(hunks) == 0 {
		return nil, err
	}
	spots, err := in.Machine.Secrets(hunks)
	if len(spots) == 0 {
		return nil, err
	}
	return &Finding{
		Evidence: "this commit would add a secret at " + list(spots),
		Advice: "Take the value out, or unstage and ignore the file, then commit in a command of its own. " +
			"If the user confirms that it is a dummy, put the comment gitleaks:allow on its line.",
	}, nil
}

func list(spots []staged.Spot) string {
	const shown = 4
	var places []string
	for _, spot := range spots[:min(len(spots), shown)] {
		places = append(places, place(spot.File, spot.Line)+" ("+spot.What+")")
	}
	if len(spots) > shown {
		places = append(places, "and "+strconv.Itoa(len(spots)-shown)+" more")
	}
	return strings.Join(places, ", ")
}

// debuggers lists the statements that stop a program for a debugger. Print
// statements are not here: they are as often meant.
var debuggers = [...]struct{ extensions, word, pattern string }{
	{".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte", "debugger", `debugger\s*(?:[;}]|$)`},
	{".py", "breakpoint", `breakpoint\(\)`},
	{".py", "set_trace", `(?:\w*db|pytest|__import__\(""\))\.set_trace\(`},
	{".rb .rake", "binding.", `binding\.(?:pry|irb|break|b)\b`},
	{".rb .rake", "byebug", `byebug\s*(?:$|if\b)`},
	{".rb .rake", "debugger", `debugger\s*(?:$|if\b)`},
	{".go", "Breakpoint", `runtime\.Breakpoint\(\)`},
	{".rs", "dbg!", `(?:.*\W)?dbg!\(`},
	{".php", "xdebug_break", `xdebug_break\(`},
	{".php", "dd(", `dd\(`},
	{".cs", "Debugger.", `(?:System\.Diagnostics\.)?Debugger\.(?:Break|Launch)\(`},
	{".ex .exs", "IEx.pry", `IEx\.pry\b`},
	{".c .cc .cpp .h .hpp .m", "debug", `(?:__debugbreak|__builtin_debugtrap)\(`},
	{".r", "browser", `browser\(\)`},
	{".dart", "debugger", `debugger\(`},
}

func debugCommit(in *Input) (*Finding, error) {
	hunks, err := in.committed()
	var spots []staged.Spot
	for _, entry := range debuggers {
		var statement *regexp.Regexp
		for _, hunk := range hunks {
			extension := strings.ToLower(path.Ext(hunk.File))
			if !strings.Contains(hunk.Text, entry.word) || !slices.Contains(strings.Fields(entry.extensions), extension) || isGenerated(hunk.File) {
				continue
			}
			if statement == nil {
				statement = regexp.MustCompile(`(?:^|[;{:)])\s*` + entry.pattern)
			}
			offset := 0
			for line := range strings.Lines(hunk.Text) {
				if strings.Contains(line, entry.word) && statement.MatchString(codeOf(line)) {
					spots = append(spots, hunk.Spot(offset, strings.Trim(entry.word, ".(")))
				}
				offset += len(line)
			}
		}
	}
	if len(spots) == 0 {
		return nil, err
	}
	return &Finding{Evidence: "this commit adds a debugger statement at " + list(spots)}, nil
}

func isGenerated(file string) bool {
	return containsAny("/"+file, "/vendor/", "/node_modules/", "/dist/", "/testdata/", "/fixtures/", ".min.")
}

// codeOf returns a line of source without its comment, and with its strings emptied.
func codeOf(line string) string {
	line = strings.TrimSpace(line)
	if strings.HasPrefix(line, "* ") {
		return "" // the middle of a block comment
	}
	var kept strings.Builder
	for i := 0; i < len(line); i++ {
		rest := line[i:]
		if strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*") || rest[0] == '#' && !strings.HasPrefix(rest, "#[") {
			break
		}
		if length := quotedLength(rest); length > 0 {
			kept.WriteString(`""`)
			i += length - 1
		} else {
			kept.WriteByte(rest[0])
		}
	}
	return strings.TrimSpace(kept.String())
}

// quotedLength is the length of the string literal with which s starts, or 0.
func quotedLength(s string) int {
	if s[0] != '"' && s[0] != '\'' && s[0] != '`' {
		return 0
	}
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case s[0]:
			return i + 1
		}
	}
	return len(s)
}
