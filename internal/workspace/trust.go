package workspace

import (
	"os"
	"path/filepath"

	"wireback/internal/safefile"
	"wireback/internal/text"
)

// A Request is something in the repository that needs the user's trust.
type Request struct {
	What    string `json:"what"`
	Content string `json:"content"`
	Trusted bool   `json:"trusted"`
}

// Requests lists the repository's config and its choice of memory folder, where
// it has them.
func (p *Project) Requests() ([]Request, error) {
	var requests []Request
	content, err := safefile.ReadText(p.RepositoryConfig())
	if err == nil {
		requests = append(requests, Request{What: p.RepositoryConfig(), Content: content, Trusted: p.trusts(content)})
	} else if !safefile.Missing(err) {
		return nil, err
	}
	if folder := p.projectMemorySetting(); folder != "" {
		requests = append(requests, Request{What: "autoMemoryDirectory", Content: folder, Trusted: p.trusts(folder)})
	}
	return requests, nil
}

// Trust records exactly the content that the user was shown. A whole copy is
// kept and compared, so no hash has to be strong, and branches or worktrees
// with different versions can each be trusted.
func (p *Project) Trust(request Request) error {
	if err := p.Prepare(); err != nil {
		return err
	}
	p.ForgetConfig()
	return safefile.Write(p.trustFile(request.Content), []byte(request.Content))
}

// Distrust forgets everything that was trusted in this project.
func (p *Project) Distrust() error {
	p.ForgetConfig()
	return os.RemoveAll(p.trustFolder())
}

func (p *Project) trusts(content string) bool {
	kept, err := safefile.Read(p.trustFile(content))
	return err == nil && string(kept) == content
}

func (p *Project) trustFolder() string { return p.Path("trusted") }

func (p *Project) trustFile(content string) string {
	return filepath.Join(p.trustFolder(), text.Key(content))
}
