package episodic

import (
	"slices"
	"strings"
	"unicode"

	"wireback/internal/safefile"
	"wireback/internal/text"
	"wireback/internal/workspace"
)

// A Glossary is the wording that the lessons file gives to ids.
type Glossary map[string]string

// Gloss returns the wording of an id, or "".
func (g Glossary) Gloss(id string) string { return g[Fold(id)] }

// ReadGlossary reads the project's lessons file, which is optional unless the
// config names one.
func ReadGlossary(project *workspace.Project) (Glossary, error) {
	rows, err := ReadRows(project)
	return glossaryOf(rows), err
}

// A Row is an entry of the lessons file, with its id as it is written there.
type Row struct{ ID, Gloss string }

// ReadRows is ReadGlossary in the file's own order and spelling.
func ReadRows(project *workspace.Project) ([]Row, error) {
	content, err := safefile.ReadText(project.Glossary())
	if safefile.Missing(err) && project.Config().Paths.Lessons == "" {
		return nil, nil
	}
	return parseRows(content), err
}

// glossaryOf keeps the first wording of each id.
func glossaryOf(rows []Row) Glossary {
	glossary := Glossary{}
	for _, row := range slices.Backward(rows) {
		glossary[Fold(row.ID)] = row.Gloss
	}
	return glossary
}

// parseRows reads table rows whose first cell is an id, and headings such as
// "## L03 · gloss".
func parseRows(content string) (rows []Row) {
	mayBeHeader := false
	for _, line := range proseLines(content) {
		var id, gloss string
		if line = strings.TrimSpace(line); isHeading(line) {
			id, gloss = headingEntry(line)
		} else if strings.Contains(line, "|") {
			id, gloss = rowEntry(line)
		}
		if mayBeHeader && strings.Contains(line, "|") && strings.Contains(line, "-") && strings.Trim(line, "|:- ") == "" {
			rows = rows[:len(rows)-1]
		}
		found := id != "" && gloss != ""
		if found {
			rows = append(rows, Row{id, strings.ReplaceAll(gloss, "**", "")})
		}
		mayBeHeader = found && !isHeading(line) && !isNumbered(id)
	}
	return rows
}

func headingEntry(line string) (id, gloss string) {
	if _, countsHits := parseHeading(line); countsHits {
		return "", ""
	}
	id, rest := cutID(line)
	rest = strings.TrimSpace(strings.TrimLeft(rest, "*`]"))
	gloss = strings.TrimLeft(rest, "·•:—–-|)\ufffd")
	// Without a separator, "## Testing rules" would define "Testing".
	if gloss == rest && !isNumbered(id) {
		return "", ""
	}
	return id, strings.TrimSpace(strings.TrimRight(gloss, "#"))
}

func rowEntry(line string) (id, gloss string) {
	cells := text.Cells(line)
	id, rest := cutID(cells[0])
	if rest, _, _ = strings.Cut(rest, "]("); strings.TrimFunc(rest, isPunctuation) != "" {
		return "", ""
	}
	i := slices.IndexFunc(cells[1:], func(cell string) bool { return strings.ContainsFunc(cell, unicode.IsLetter) })
	if i < 0 {
		return "", ""
	}
	return id, cells[1+i]
}
