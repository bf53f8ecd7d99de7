package wellformed

import (
	"path/filepath"
	"regexp"
	"strings"
)

// isTemplate reports whether the content is filled in by a template engine
// before anything parses it. It is asked only about content that failed to
// parse, so its patterns are compiled on the spot.
func isTemplate(file, content string) bool {
	name := strings.ToLower(filepath.ToSlash(file))
	for _, mark := range []string{".tmpl.", ".tpl.", ".template.", "{{"} {
		if strings.Contains(name, mark) {
			return true
		}
	}
	inTemplates := strings.Contains(name, "/templates/") || strings.Contains(name, "/template/")
	if inTemplates && regexp.MustCompile(`\{\{|\{%|<%|\$\{`).MatchString(content) {
		return true
	}
	// A tag inside a string is only text: Go code that holds a template is
	// still Go. So is ${{ }}, which GitHub Actions reads after parsing.
	bare := regexp.MustCompile("(?s)`[^`]*`|\"\"\".*?\"\"\"|'''.*?'''|"+`"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|\$\{\{[^\n]*?\}\}`).
		ReplaceAllString(content, `""`)
	tags := `\{%.*%\}|<%.*%>|(?m:(?:^|[^\w\]})])\{\{[-#/>]? *[.$\w][^\n]*\}\})`
	switch filepath.Ext(name) {
	case ".go":
		// {{1, 2}} is a composite literal, so only Go's own template forms count.
		tags = `\{\{-? *(?:[.$]|(?:if|range|end|with|template|define|cookiecutter)\b)`
	case ".json", ".jsonc", ".toml":
		tags += `|\$\{\w|\$[A-Z]|@[\w.]+@`
	}
	return regexp.MustCompile(tags).MatchString(bare)
}
