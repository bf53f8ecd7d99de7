package cli

import (
	"encoding/json"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"wireback/internal/queue"
)

func init() { commands["entry"] = findEntry }

// entry VARIABLE TEXT sets a variable to the id of the queue's entry that has this text.
func findEntry(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) != 2 {
		ts.Fatalf("usage: entry VARIABLE TEXT")
	}
	ts.Check(ts.Exec("wireback", "review", "--all", "--json"))
	var entries []queue.Entry
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &entries))
	for _, e := range entries {
		if strings.Contains(e.Text, args[1]) {
			ts.Setenv(args[0], e.ID)
			return
		}
	}
	ts.Fatalf("no entry has the text %q", args[1])
}
