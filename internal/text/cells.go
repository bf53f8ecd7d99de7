package text

import "strings"

// Cells splits a row of a Markdown table, with or without its outer bars.
func Cells(row string) []string {
	const escapedBar = "\x00"
	row = strings.ReplaceAll(strings.TrimSpace(row), `\|`, escapedBar)
	cells := strings.Split(strings.TrimSuffix(strings.TrimPrefix(row, "|"), "|"), "|")
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(strings.ReplaceAll(cell, escapedBar, "|"))
	}
	return cells
}
