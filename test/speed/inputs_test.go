//go:build unix

package speed

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"wireback/internal/testkit"
)

const megabyte = 1 << 20

var vocabulary = strings.Fields(`branch cache commit config database deploy error feature fixture handler index layout
	migration module package parser query queue release request review route schema script server session template token
	update validate version widget worker before after every the the a to of and with in for keep check write read`)

func words(random *rand.Rand, n int) string {
	picked := make([]string, n)
	for i := range picked {
		picked[i] = vocabulary[random.IntN(len(vocabulary))]
	}
	return strings.Join(picked, " ")
}

func writeHits(s *testkit.Sandbox, days int) {
	dir := s.Project().Episodic()
	for day := range days {
		var file strings.Builder
		for id := range 8 {
			fmt.Fprintf(&file, "### L%02d · 3 hit(s)\nRun the tests before saying that they pass.\n", (day+id)%30)
			file.WriteString(strings.Repeat("- 14:02 3f9a1c · said \"all tests pass\"; the last run failed\n", 3) + "\n")
		}
		s.Write(filepath.Join(dir, time.Now().AddDate(0, 0, -day).Format(time.DateOnly)+".md"), file.String())
	}
}

// writeLessons graduates every tenth.
func writeLessons(s *testkit.Sandbox, count int) {
	random, dir := rand.New(rand.NewPCG(1, 1)), s.Project().Memory()[0]
	for i := range count {
		tier := ""
		if i%10 == 0 {
			tier = "  observations: 4\n  confidence: 0.8\n  tier: procedural\n"
		}
		s.Write(filepath.Join(dir, fmt.Sprintf("feedback_rule_%d.md", i)), fmt.Sprintf(
			"---\nname: rule-%d\ndescription: Always %s\nmetadata:\n  type: feedback\n%s---\n\n%s.\n\n**Why:** %s.\n\n**How to apply:** %s.\n",
			i, words(random, 14), tier, words(random, 50), words(random, 70), words(random, 60)))
	}
}

func writeChecks(s *testkit.Sandbox, count int) {
	triggers := []string{`command = "tool%d deploy --force"`, `path = "generated%d/**/*.go"`, `text = 'legacy%d\.\w+\('`, `reply = '(?i)phrase %d\b'`}
	var config strings.Builder
	for i := range count {
		fmt.Fprintf(&config, "[[check]]\nid = \"rule-%d\"\nsay = \"Do it the other way.\"\n"+triggers[i%len(triggers)]+"\n\n", i, i)
	}
	s.Write(s.Project().HomeConfig(), config.String())
}

var source = strings.Repeat("func (s *Server) handle(w http.ResponseWriter, r *http.Request) {\n\tlog.Printf(\"got %q\", r.URL)\n}\n", 40)

// work adds about 25 KB of reading, searching and editing.
func work(session *testkit.Session, n int) {
	file := fmt.Sprintf("internal/part%d/part.go", n%50)
	session.Say("I will look at how the handler is wired up.").
		Bash("grep -rn handle internal | head -40", source[:1500]).
		Tool("Read", testkit.ToolInput{Path: filepath.Join(session.Cwd, file)}, source+source, false).
		Edit(file, source[:200], source[:260])
}

// longSession is turns of work, ending inside a last turn. With tested, each
// ends in a passing run.
func longSession(s *testkit.Sandbox, id string, size int, tested bool) *testkit.Session {
	random, session := rand.New(rand.NewPCG(2, uint64(crc32.ChecksumIEEE([]byte(id))))), testkit.NewSession(id, s.Dir)
	for turn := 0; ; turn++ {
		session.Prompt("Please " + words(random, 20) + ".")
		for step := range 4 {
			work(session, turn+step)
		}
		if tested {
			session.Bash("go test ./... 2>&1 | tail -20", strings.Repeat("ok  \texample.com/app/internal/part\t0.12s\n", 20))
		}
		if len(session.String()) >= size {
			return session
		}
		if tested {
			session.Say(claim)
		} else {
			session.Say(summary)
		}
	}
}

var (
	summary = "The handler now validates its input.\n\n" + strings.Repeat("- `part.go`: the request is checked before the cache is read, and errors name their cause.\n", 12)
	claim   = summary + "\nAll tests pass."
)

// writeHistory writes transcripts of 10 MB each and returns their paths.
func writeHistory(s *testkit.Sandbox, size int) (paths []string) {
	for i := range size / (10 * megabyte) {
		paths = append(paths, s.Save(longSession(s, fmt.Sprint("past", i), 10*megabyte, true).Say(claim)))
	}
	return paths
}

func appendTo(b *testing.B, path, content string) {
	file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	testkit.Must(b, err)
	_, err = file.WriteString(content)
	testkit.Must(b, err)
	testkit.Must(b, file.Close())
}
