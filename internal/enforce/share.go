package enforce

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wireback/internal/config"
	"wireback/internal/memory"
	"wireback/internal/safefile"
	"wireback/internal/text"
	"wireback/internal/workspace"
)

// Shared is a file of the repository that Share wrote, and what it wrote there.
type Shared struct {
	File    string `json:"file"`
	Content string `json:"content"`
	Changed bool   `json:"changed"`
}

// ShareOptions are the choices of `lesson share`.
type ShareOptions struct {
	DryRun bool
	Force  bool // replace a different rule or check of the same name
}

// Share copies a lesson to the repository's rules folder, which Claude Code
// loads for everyone, and its check, if it has one, to the repository's config.
func Share(p *workspace.Project, l memory.Lesson, options ShareOptions) ([]Shared, error) {
	if CheckID(l) == "" {
		return nil, fmt.Errorf("the id %q cannot name a file; change it in %s", l.ID, l.Path)
	}
	rule := Shared{File: filepath.Join(p.Worktree, ".claude", "rules", CheckID(l)+".md"), Content: ruleText(l)}
	old, err := safefile.ReadText(rule.File)
	if err != nil && !safefile.Missing(err) {
		return nil, err
	}
	if rule.Changed = old != rule.Content; rule.Changed && old != "" && !options.Force {
		return nil, fmt.Errorf("%s exists and says something else; --force replaces it", rule.File)
	}
	shared := []Shared{rule}
	table, enforced := CheckOf(p.Config(), l)
	if enforced {
		edit, err := put(p, p.RepositoryConfig(), table, true)
		if err != nil {
			return nil, err
		}
		changed := table.Origin.Scope != config.ScopeRepository && edit.From != edit.To
		if changed && edit.From != "" && !options.Force {
			return nil, fmt.Errorf("%s has another check called %q; --force replaces it", edit.File, table.ID)
		}
		shared = append(shared, Shared{File: edit.File, Content: edit.To, Changed: changed})
	}
	if options.DryRun {
		return shared, nil
	}
	if err := createReadable(rule.File); err != nil {
		return nil, err
	}
	if err := safefile.Write(rule.File, []byte(rule.Content)); err != nil || !enforced || !shared[1].Changed {
		return shared, err
	}
	return shared, shareCheck(p, table)
}

func ruleText(l memory.Lesson) string {
	rule := l.Summary()
	if strings.Contains(strings.Join(strings.Fields(l.Body), " "), rule) {
		rule = l.Body
	} else if l.Body != "" {
		rule += "\n\n" + l.Body
	}
	return text.Mask(rule) + "\n"
}

// shareCheck keeps the file as trusted as it was. Trust is for exact content,
// so adding the user's own check would otherwise switch off the file's jobs.
func shareCheck(p *workspace.Project, table config.Check) error {
	file := p.RepositoryConfig()
	requests, err := p.Requests()
	if err != nil {
		return err
	}
	untrusted := slices.ContainsFunc(requests, func(r workspace.Request) bool { return r.What == file && !r.Trusted })
	if err := createReadable(file); err != nil {
		return err
	}
	if _, err := put(p, file, table, false); err != nil || untrusted {
		return err
	}
	content, err := safefile.ReadText(file)
	if err != nil {
		return err
	}
	return p.Trust(workspace.Request{What: file, Content: content})
}

// createReadable gives a new file the modes usual in a repository, which
// safefile then keeps, in place of those of private state.
func createReadable(file string) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	created, err := os.OpenFile(file, os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	return created.Close()
}

// CheckOf returns the check that has a lesson's id, in whatever mode.
func CheckOf(cfg *config.Config, l memory.Lesson) (config.Check, bool) {
	at := slices.IndexFunc(cfg.Checks, func(c config.Check) bool { return memory.SameID(c.ID, l.ID) })
	if at < 0 {
		return config.Check{}, false
	}
	return cfg.Checks[at], true
}
