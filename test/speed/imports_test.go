//go:build unix

package speed

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"wireback/internal/testkit"
)

// A hook pays for every package that it links, on every turn.
func TestHooksImportNothingHeavy(t *testing.T) {
	everyHook := []string{
		"github.com/BurntSushi/toml", "github.com/gofrs/flock", "github.com/rogpeppe/go-internal/robustio", "github.com/tidwall/",
		"golang.org/x/sys/", "golang.org/x/term", "golang.org/x/text/encoding", "golang.org/x/text/internal/utf8internal",
		"golang.org/x/text/runes", "golang.org/x/text/transform",
	}
	shell := []string{"mvdan.cc/sh/v3/syntax", "mvdan.cc/sh/v3/fileutil", "github.com/bmatcuk/doublestar"}
	heavyInStandardLibrary := []string{"net/", "crypto/", "html/", "text/template/", "database/", "compress/", "archive/", "log/slog/"}
	for command, libraries := range map[string][]string{
		"radar-hook":  everyHook,
		"stop-review": slices.Concat(everyHook, shell),
		"reinforce":   slices.Concat(everyHook, shell, []string{"github.com/adrg/frontmatter", "gopkg.in/yaml.v2", "github.com/kljensen/snowball"}),
	} {
		list := exec.Command("go", "list", "-deps", "./cmd/"+command)
		list.Dir = testkit.Root()
		output, err := list.Output()
		testkit.Must(t, err)
		for path := range strings.FieldsSeq(string(output)) {
			under := func(prefix string) bool { return strings.HasPrefix(path+"/", prefix) }
			host, _, _ := strings.Cut(path, "/")
			if slices.ContainsFunc(heavyInStandardLibrary, under) || strings.Contains(host, ".") && !slices.ContainsFunc(libraries, under) {
				t.Errorf("%s imports %s; leave that work to wireback", command, path)
			}
		}
	}
}
