package transcript

import (
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"wireback/internal/safefile"
)

// Past yields the events of the transcript at path from the newest. The file is
// opened anew for each loop, and only then. One that does not exist yet is
// empty; any other error goes to fail.
func Past(path string, fail func(error)) iter.Seq[Event] {
	return func(yield func(Event) bool) {
		file, err := Open(path)
		if err != nil {
			if !safefile.Missing(err) {
				fail(err)
			}
			return
		}
		defer file.Close()
		file.Backward()(yield)
		if err := file.Err(); err != nil {
			fail(err)
		}
	}
}

// SubagentPaths lists the transcripts of the subagents of the session at path.
func SubagentPaths(path string) []string {
	folder := filepath.Dir(SubagentPath(path, ""))
	entries, _ := os.ReadDir(folder) // Most sessions have no such folder.
	var paths []string
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".jsonl") {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

// ParentPath returns the session's transcript if path is a subagent's, and else "".
func ParentPath(path string) string {
	if folder := filepath.Dir(path); filepath.Base(folder) == "subagents" {
		return filepath.Dir(folder) + ".jsonl"
	}
	return ""
}

// Before yields, from the newest, the events that were on disk when the file
// ended at offset. It may be used inside a loop over Forward.
func (f *File) Before(offset int64) iter.Seq[Event] {
	return (&File{file: f.file, size: min(offset, f.size)}).Backward()
}

// InPlanMode reports whether a prompt of this file was sent in plan mode.
func (f *File) InPlanMode(prompt *Event) bool {
	return prompt.End > prompt.Start && gjson.Get(f.read(prompt.Start, prompt.End), "permissionMode").Str == "plan"
}

// LeadsToTool reports whether the client noted that the reply which said this
// went on to call a tool.
func (e *Event) LeadsToTool() bool { return gjson.Get(e.message, "stop_reason").Str == "tool_use" }
