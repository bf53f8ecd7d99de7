package lessonfile

import (
	"strings"
	"testing"
)

func TestShapes(t *testing.T) {
	for _, c := range []struct{ name, file, src, want string }{
		{"bullets", "lessons.md", "# Lessons\n\n- Pin versions.\n* Close files\n  when done.\n  - not a lesson of its own\n", "Pin versions. | Close files when done."},
		{"pasted", "lessons.md", "#\u00a0Lessons\r-\u00a0Pin versions.\r", "Pin versions."},
		{"topics", "notes.md", "# Notes\n## Build\n1. Pin versions.\n### Cache\n- Clear the cache.\n## How to use this file\n- Add one per line.\n", "Pin versions. | Clear the cache."},
		{"bullets as topics", "lessons.md", "- **Build**\n  - Pin versions.\n  - Clear the cache.\n", "Pin versions. | Clear the cache."},
		{"house rules on top", "lessons.md", "# Lessons\n\nKeep to these:\n\n- One line each.\n\n## Build\n- Pin versions.\n", "Pin versions."},
		{"bold rule and story", "lessons.md", "- **Pin every tool's version.** It drifted once.\n- **Cache**: clear it first.\n", "Pin every tool's version. | Cache: clear it first."},
		{"bold paragraphs", "lessons.md", "# Lessons\n\n**Pin every tool's version.** It drifted.\n\n**Clear the cache first thing.** It lied.\n", "Pin every tool's version. | Clear the cache first thing."},
		{"headings", "lessons.md", "# Lessons\n## 2030-01-02: Never trust the cache\nIt lied.\n- a detail here\n- another detail\n## Time zones\nStore UTC.\n", "Never trust the cache | Time zones: Store UTC."},
		{"fields as bullets", "lessons.md", "# Lessons\n## 2030-01-02\n- **Mistake:** a stale cache\n- **Rule:** Clear the cache.\n- **Mistake:** drift\n- **Rule:** Pin versions.\n", "Clear the cache. | Pin versions."},
		{"fields under a bullet", "lessons.md", "- Stale cache\n  - Cause: no key\n  - Fix: hash the inputs\n", "Stale cache: hash the inputs"},
		{"fields on lines", "lessons.md", "# Lessons\n### Stale cache\nProblem: it lied\nLesson: Clear the\ncache.\n### Drift\n**Fix**: pin it\n", "Clear the cache. | Drift: pin it"},
		{"fields as headings", "lessons.md", "# Lessons\n## Outage\n### What happened\n- it broke down\n- badly so\n### Prevention\nPin versions.\n", "Pin versions."},
		{"a whole file of fields", "outage.md", "# Outage\n## Problem\nIt broke.\n## Lessons learned\nPin versions.\n## Tags\nbuild\n", "Pin versions."},
		{"records with ids", "LEARNINGS.md", "## [LRN-20300102-001] correction\n**Status**: open\n### Summary\nPin versions.\n### Metadata\n- Source: user\n", "LRN-20300102-001 Pin versions."},
		{"table", "lessons.md", "| ID | Hits | Gloss |\n|---|---|---|\n| L01 | 3 | Pin versions |\n| L02 | 1 | Clear the cache |\n", "L01 Pin versions | L02 Clear the cache"},
		{"table of mistakes", "lessons.md", "| Date | Mistake | Fix |\n|---|---|---|\n| today | it drifted | Pin versions |\n", "Pin versions"},
		{"dated lines", "lessons.md", "# Lessons\n\nWhat we found out.\n\n2030-01-02: Pin versions.\n[2030-01-03] Clear the cache.\n", "Pin versions. | Clear the cache."},
		{"plain text", "rules.txt", "Pin versions\nUTF-8 is the only\nencoding here\n", "Pin versions | UTF-8 is the only encoding here"},
		{"frontmatter blocks", "rules.yaml", "---\nid: pins\n---\n# Pins\n## Action\nPin versions.\n---\nid: cache\ndescription: Clear the cache\n---\n", "pins Pin versions. | cache Clear the cache"},
		{"a memory file", "a.md", "---\nname: pins\ndescription: Pin versions\ntype: feedback\n---\n- one detail\n- two details\n", "Pin versions"},
		{"a collection with a header", "a.md", "---\ntitle: Lessons learned\n---\n- Pin versions.\n- Clear the cache.\n", "Pin versions. | Clear the cache."},
		{"one section", "CLAUDE.md", "# App\n## Layout\n- Code is in src.\n## Gotchas\n- ❌ Trusted the cache.\n", "Mistake: Trusted the cache."},
		{"no such section", "CLAUDE.md", "# App\n## Layout\n- Code is in src.\n", ""},
		{"a template", "lessons.md", "# Lessons\n\n```\n## Title\n- a rule here\n```\n<!-- - hidden rule -->\n## YYYY-MM-DD title\n- **Rule:** [what to do]\n## Build\n_None yet._\n", ""},
		{"a template among lessons", "lessons.md", "# Lessons\n## Drift\nPin versions.\n## Template for new entries\n```\n## Title\n```\n", "Drift: Pin versions."},
		{"a rule that leads into a list", "lessons.md", "## Drift\n**Mistake**: none pinned\n\n**Rule**: For each tool:\n1. pin it\n2. log it\n", "For each tool: pin it; log it"},
		{"a rule after its story", "lessons.md", "- The build drifted. Rule: always pin versions.\n", "always pin versions."},
		{"labels in another language", "lessons.md", "# Lessons\n## Caché\n- **Problema**: datos viejos\n- **Regla**: Vacía la caché.\n", "Vacía la caché."},
		{"a diary", "lessons.md", "# Lessons\n## 2030-01-02 A\nRule: Pin versions.\n## 2030-01-03 B\nRule: Clear the cache.\n## 2030-01-04 Clocks\n- Store UTC.\n- It drifted.\n", "Pin versions. | Clear the cache. | Clocks: Store UTC."},
		{"a long topic", "lessons.md", "# Lessons\n## Building the app for the old servers\n- Pin versions.\n- Clear the cache.\n", "Pin versions. | Clear the cache."},
		{"dated cells", "lessons.md", "# Lessons\n\n[2030-01-02] | it drifted | Pin versions\n", "Pin versions"},
		{"an index", "lessons.md", "# Lessons\n- [Build](build.md) - about builds\n- `docs/cache.md`: about caches\n", ""},
	} {
		var got []string
		entries, err := Parse(c.file, c.src, "")
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range entries {
			got = append(got, strings.TrimSpace(e.ID+" "+e.Text))
		}
		if strings.Join(got, " | ") != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, strings.Join(got, " | "), c.want)
		}
	}
}

func TestAnEntryKeepsItsStoryAndLine(t *testing.T) {
	got, _ := Parse("lessons.md", "# Lessons\n\n## Never trust the cache\n\nIt lied.\n\n```sh\nmake clean\n```\n\n---\n\n## Always pin tools\n", "")
	if len(got) != 2 || got[0].Body != "It lied.\n\n```sh\nmake clean\n```" || got[0].Line != 3 || got[1].Line != 13 {
		t.Errorf("%+v", got)
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	if _, err := Parse("a.md", "# Lessons\n"+strings.Repeat("> - ", 1000)+"a b", ""); err == nil || !strings.Contains(err.Error(), "a.md:2") {
		t.Error(err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("---\nid: a\n---\n# T\n- **a b.** c\n  - Fix: d\n\n|a|Rule|\n|-|-|\n|L01|e f|\n```\n")
	f.Add("#\n-\n-\n  -\n1.\n> q\n\n    code\n## Rule\n")
	f.Fuzz(func(t *testing.T, src string) {
		entries, _ := Parse("lessons.md", src, "")
		for _, e := range entries {
			if strings.TrimSpace(e.Text) == "" || strings.Contains(e.Text, "\n") || e.Line < 1 {
				t.Errorf("%+v", e)
			}
		}
	})
}
