package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"wireback/internal/testkit"
)

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	pages, err := filepath.Glob(filepath.Join(testkit.Root(), "docs", "*.md"))
	testkit.Must(t, err)
	link, notInAnchor := regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`), regexp.MustCompile(`[^\w\n# -]`)
	for _, page := range append(pages, filepath.Join(testkit.Root(), "README.md")) {
		content, err := os.ReadFile(page)
		testkit.Must(t, err)
		for _, found := range link.FindAllStringSubmatch(string(content), -1) {
			target := page
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(page), found[1])
			}
			linked, err := os.ReadFile(target)
			anchors := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(string(linked)), ""), " ", "-")
			if err != nil || found[2] != "" && !strings.Contains(anchors, "#-"+found[2]+"\n") {
				t.Errorf("%s: %s leads nowhere", filepath.Base(page), found[0])
			}
		}
	}
}
