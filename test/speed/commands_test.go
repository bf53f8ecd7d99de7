//go:build unix

package speed

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"wireback/internal/testkit"
)

func BenchmarkCommandMatch(b *testing.B) {
	for _, lessons := range []int{100, 1000} {
		b.Run(fmt.Sprint(lessons, "-lessons"), func(b *testing.B) {
			s := testkit.NewSandbox(b)
			writeLessons(s, lessons)
			command := []string{"reinforce", "--dry-run", "--json", "Always validate the schema before every release."}
			measure(b, run{Sandbox: s, command: command, want: `"action"`})
		})
	}
}

// BenchmarkCommandScale runs what people run on a usual store, and on ten times as much.
func BenchmarkCommandScale(b *testing.B) {
	for _, scale := range []int{1, 10} {
		s := testkit.NewSandbox(b)
		writeHits(s, 90*scale)
		writeLessons(s, 100*scale)
		writeChecks(s, 20*scale)
		writeHistory(s, 10*megabyte*scale)
		var rules string
		for i := range 50 * scale {
			rules += fmt.Sprintf("- Always regenerate client%d after changing the schema of service%d.\n", i, i)
		}
		s.Write("lessons.md", rules)
		s.Run("", "reinforce")
		for _, c := range []struct {
			name, want string
			args       []string
		}{
			{"status", "L0", []string{"status"}},
			{"report", "report.html", []string{"report", "--out", filepath.Join(s.Home, "report.html")}},
			{"doctor", "install", []string{"doctor"}},
			{"review", "[", []string{"review", "--json"}},
			{"lesson-list", "rule_1", []string{"lesson", "list"}},
			{"lesson-import", "client1", []string{"lesson", "import", "--dry-run", "lessons.md"}},
			{"enforce", "git stash", []string{"enforce", "rule_1", "--command", "git stash", "--dry-run"}},
			{"dismiss", "Would", []string{"dismiss", "L03", "--dry-run"}},
			{"dream", "schema", []string{"dream", "--dry-run"}},
		} {
			b.Run(fmt.Sprint(c.name, "/x", scale), func(b *testing.B) {
				measure(b, run{Sandbox: s, command: append([]string{"wireback"}, c.args...), want: c.want})
			})
		}
	}
}

// BenchmarkGigabyte compares with `jq -c .type`: below 1 is faster.
func BenchmarkGigabyte(b *testing.B) {
	if _, err := exec.LookPath("jq"); err != nil {
		b.Skip("jq is not installed")
	}
	s := testkit.NewSandbox(b)
	jq := append([]string{"jq", "-c", ".type"}, writeHistory(s, 1000*megabyte)...)
	forget := func() { testkit.Must(b, os.RemoveAll(s.Project().Store)) }
	b.Run("replay", func(b *testing.B) {
		measure(b, run{Sandbox: s, command: []string{"wireback", "replay"}, want: "turns", floor: jq})
	})
	b.Run("reinforce", func(b *testing.B) {
		measure(b, run{Sandbox: s, command: []string{"reinforce"}, want: "100 transcripts", floor: jq, before: forget})
	})
}

// BenchmarkGigabyteOfCopies is the worst case for learning: nearly every prompt is a repeat.
func BenchmarkGigabyteOfCopies(b *testing.B) {
	if _, err := exec.LookPath("jq"); err != nil {
		b.Skip("jq is not installed")
	}
	for _, c := range []struct {
		name             string
		size             int
		freshIDs, joined bool
	}{
		{"same-ids", 10 * megabyte, false, false},
		{"fresh-ids", 10 * megabyte, true, false},
		{"fresh-ids-short", megabyte / 2, true, false},
		{"one-file", 10 * megabyte, true, true},
	} {
		b.Run(c.name, func(b *testing.B) {
			s := testkit.NewSandbox(b)
			original := longSession(s, "original", c.size, true).Say(claim).String()
			var paths []string
			for i := range 1000 * megabyte / len(original) {
				name, content := fmt.Sprint("copy", i), original
				if c.freshIDs {
					content = strings.ReplaceAll(original, "original", name)
				}
				if c.joined && i > 0 {
					appendTo(b, paths[0], content)
				} else {
					paths = append(paths, s.Write(filepath.Join(s.Home, "copies", name+".jsonl"), content))
				}
			}
			measure(b, run{
				Sandbox: s, command: []string{"reinforce", "--transcript", filepath.Dir(paths[0])}, want: fmt.Sprint(" in ", len(paths), " transcript"),
				floor: append([]string{"jq", "-c", ".type"}, paths...), before: func() { testkit.Must(b, os.RemoveAll(s.Project().Store)) },
			})
		})
	}
}
