package learn

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wireback/internal/match"
	"wireback/internal/queue"
	"wireback/internal/safefile"
	"wireback/internal/text"
)

// writtenRules are the statements in the files that the client loads as instructions.
type writtenRules struct {
	rules []queue.Written
	index *match.Index
}

// readWritten passes over files that cannot be read: the client cannot load those either.
func readWritten(worktree, claudeDir string) *writtenRules {
	files := []string{
		filepath.Join(worktree, "CLAUDE.md"), filepath.Join(worktree, ".claude", "CLAUDE.md"),
		filepath.Join(worktree, "CLAUDE.local.md"), filepath.Join(claudeDir, "CLAUDE.md"),
	}
	for _, dir := range []string{filepath.Join(worktree, ".claude", "rules"), filepath.Join(claudeDir, "rules")} {
		_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && strings.EqualFold(filepath.Ext(name), ".md") {
				files = append(files, filepath.Join(dir, name))
			}
			return nil
		})
	}
	var w writtenRules
	var docs []match.Doc
	for i := 0; i < len(files); i++ {
		src, _ := safefile.ReadText(files[i])
		for _, rule := range statements(files[i], src) {
			if imported := importOf(rule); imported == "" {
				w.rules, docs = append(w.rules, rule), append(docs, match.Doc{Summary: rule.Text})
			} else if !slices.Contains(files, imported) {
				files = append(files, imported)
			}
		}
	}
	w.index = match.New(docs)
	return &w
}

// saying returns the rule that surely says the same as a sentence, or nil.
func (w *writtenRules) saying(sentence string) *queue.Written {
	if len(w.rules) == 0 {
		return nil
	}
	result := w.index.Match(sentence)
	if result.Verdict != match.Same {
		return nil
	}
	rule := w.rules[result.Best]
	rule.Text = text.Line(rule.Text, maxText)
	return &rule
}

// importOf returns the file that a statement such as "@AGENTS.md" brings in.
func importOf(rule queue.Written) string {
	name, ok := strings.CutPrefix(rule.Text, "@")
	if !ok || !strings.HasSuffix(name, ".md") || !filepath.IsLocal(name) {
		return ""
	}
	return filepath.Join(filepath.Dir(rule.File), name)
}

// statements cuts Markdown into its bullets and paragraphs, leaving out frontmatter, headings, code and comments.
func statements(file, src string) []queue.Written {
	var all []queue.Written
	var closer string // ends the block that is being skipped
	continues := false
	for i, line := range strings.Split(src, "\n") {
		line = strings.TrimSpace(line)
		item, isItem := cutMarker(line)
		wrapped := continues
		continues = false
		switch {
		case closer != "":
			if strings.Contains(line, closer) {
				closer = ""
			}
		case i == 0 && line == "---", strings.HasPrefix(line, "```"), strings.HasPrefix(line, "~~~"):
			closer = line[:3]
		case strings.HasPrefix(line, "<!--"):
			if !strings.Contains(line, "-->") {
				closer = "-->"
			}
		case line == "", line[0] == '#':
		case wrapped && !isItem && line[0] != '@':
			all[len(all)-1].Text += " " + item
			continues = !strings.HasSuffix(line, ".")
		default:
			all = append(all, queue.Written{File: file, Line: i + 1, Text: item})
			continues = line[0] != '@' && !strings.HasSuffix(line, ".")
		}
	}
	return all
}

func cutMarker(line string) (item string, isItem bool) {
	line = strings.ReplaceAll(line, "**", "")
	marker, rest, _ := strings.Cut(line, " ")
	if slices.Contains([]string{"-", "*", "+", "|"}, marker) || len(marker) > 1 && slices.Contains([]string{".", ")"}, strings.TrimLeft(marker, "0123456789")) {
		return rest, true
	}
	return line, false
}
