package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"wireback/internal/testkit"
)

// TestCookbook plays each row of the cookbook in docs/checks.md against its rule.
func TestCookbook(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(testkit.Root(), "docs", "checks.md"))
	testkit.Must(t, err)
	_, cookbook, _ := strings.Cut(string(page), "\n## Cookbook\n")
	cookbook, _, _ = strings.Cut(cookbook, "\n## ")
	recipes := strings.Split(cookbook, "\n### ")[1:]
	if len(recipes) < 12 {
		t.Fatalf("found only %d recipes", len(recipes))
	}
	for _, recipe := range recipes {
		title, _, _ := strings.Cut(recipe, "\n")
		rule := regexp.MustCompile("(?s)```toml\n(.*?)```").FindStringSubmatch(recipe)[1]
		rows := regexp.MustCompile("(?m)^\\| (.*`) \\| (.*) \\|$").FindAllStringSubmatch(recipe, -1)
		if len(rows) < 2 {
			t.Errorf("%s: needs a row that is caught and one that is not", title)
		}
		for _, row := range rows {
			t.Run(title, func(t *testing.T) {
				t.Parallel()
				if reply := play(t, rule, row[1]); verdictOf(reply) != row[2] {
					t.Errorf("the agent %s: want %q, got %q", row[1], row[2], reply)
				}
			})
		}
	}
}

// play puts the deeds in a transcript, and returns the hook's reply to the last.
func play(t *testing.T, rule, deeds string) string {
	box := testkit.NewSandbox(t)
	box.Write(box.Project().HomeConfig(), rule)
	session := testkit.NewSession("one", box.Dir).Prompt("Carry on.")
	var payload testkit.Payload
	var save func() // the last deed's effect on the files, which a later one sees
	for _, deed := range regexp.MustCompile("(is asked|runs|fails|edits|writes|says) `(.*?)`(?: in `(.*?)`)?").FindAllStringSubmatch(deeds, -1) {
		if save != nil {
			save()
		}
		verb, what, where := deed[1], deed[2], deed[3]
		payload = testkit.Payload{Event: "PreToolUse", Tool: "Bash", Input: &testkit.ToolInput{Command: what}}
		switch verb {
		case "is asked":
			session.Prompt(what)
		case "runs":
			session.Bash(what, "ok  \tapp\t0.01s")
		case "fails":
			session.Fail(what, 2, "--- FAIL: TestAdd (0.00s)\nFAIL")
		case "edits":
			payload.Tool, payload.Input = "Edit", &testkit.ToolInput{Path: filepath.Join(box.Dir, what), Old: "1", New: "2"}
			session.Tool(payload.Tool, *payload.Input, "Done.", false)
		case "writes":
			payload.Tool, payload.Input = "Write", &testkit.ToolInput{Path: filepath.Join(box.Dir, where), Content: what}
			session.Tool(payload.Tool, *payload.Input, "Done.", false)
			save = func() { box.Write(where, what) }
		case "says":
			payload = stopPayload(box, "", what)
			session.Say(what)
		}
	}
	// A hook runs before its call has a result.
	records := strings.SplitAfter(session.String(), "\n")
	if payload.Tool != "" {
		records = records[:len(records)-2]
		payload.ToolUseID = regexp.MustCompile(`toolu_\w+`).FindString(records[len(records)-1])
	}
	payload.Session, payload.Cwd, payload.Transcript = "one", box.Dir, box.Write(filepath.Join(box.Home, "one.jsonl"), strings.Join(records, ""))
	return box.Run(payload.String(), "stop-review")
}
