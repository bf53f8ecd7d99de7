package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wireback/internal/config"
	"wireback/internal/safefile"
	"wireback/internal/text"
)

// RepositoryConfig is the file that a team commits.
func (p *Project) RepositoryConfig() string {
	return filepath.Join(p.Worktree, ".claude", "wireback.toml")
}

// OwnConfig is the user's file for this project alone, outside the repository.
func (p *Project) OwnConfig() string { return p.Path("config.toml") }

// ConfigFiles lists the files that are read, in rising precedence.
func (p *Project) ConfigFiles() []string {
	return []string{p.HomeConfig(), p.RepositoryConfig(), p.OwnConfig()}
}

// ConfigSources lists every path on which Config depends, for a cache.
func (p *Project) ConfigSources() []string {
	return slices.Concat(p.ConfigFiles(), p.strayPlaces(config.ScopeHome), p.strayPlaces(config.ScopeRepository),
		[]string{p.Home, filepath.Dir(p.RepositoryConfig()), p.trustFolder()})
}

// Config reads the config files on first use. Whoever acts on it must also pass
// on its Err.
func (p *Project) Config() *config.Config {
	if p.config != nil {
		return p.config
	}
	var sources []config.Source
	var problems []config.Problem
	for i, scope := range []config.Scope{config.ScopeHome, config.ScopeRepository, config.ScopeProject} {
		source, found, unreadable := p.readConfig(p.ConfigFiles()[i], scope)
		if found {
			source.Untrusted = scope == config.ScopeRepository && !p.trusts(source.Text)
			sources = append(sources, source)
		}
		problems = append(problems, unreadable...)
	}
	p.config = config.Parse(sources...)
	p.config.Problems = append(p.config.Problems, problems...)
	return p.config
}

// UserConfig reads the home's file alone.
func (e Env) UserConfig() *config.Config {
	source, _, problems := (&Project{Env: e}).readConfig(e.HomeConfig(), config.ScopeHome)
	loaded := config.Parse(source)
	loaded.Problems = append(loaded.Problems, problems...)
	return loaded
}

// ForgetConfig makes Config read the files again, after one was changed.
func (p *Project) ForgetConfig() { p.config = nil }

func (p *Project) readConfig(path string, scope config.Scope) (source config.Source, found bool, problems []config.Problem) {
	content, err := safefile.ReadText(path)
	if safefile.Missing(err) {
		for _, stray := range p.misnamed(path, scope) {
			origin := config.Origin{File: stray, Scope: scope}
			problems = append(problems, origin.Problem("", "this file is not read; the config is TOML, at "+path))
		}
	} else if err != nil {
		problems = append(problems, config.Origin{Scope: scope}.Problem("", "cannot read the config: "+err.Error()))
	}
	return config.Source{File: path, Text: content, Scope: scope}, err == nil, problems
}

// misnamed finds files that were probably meant to be the missing one.
func (p *Project) misnamed(missing string, scope config.Scope) (strays []string) {
	if scope == config.ScopeProject {
		return nil // Wireback makes that one itself.
	}
	dir, wanted := filepath.Split(missing)
	entries, _ := os.ReadDir(dir) // No folder, no stray file.
	for _, entry := range entries {
		name := strings.ToLower(strings.TrimPrefix(entry.Name(), "."))
		stem, extension, _ := strings.Cut(name, ".")
		named := stem == "wireback" || stem+".toml" == wanted
		if named && slices.Contains([]string{"toml", "tml", "toml.txt", "yaml", "yml", "json", "conf", "config.toml"}, extension) ||
			extension == "toml" && text.Closest(name, []string{wanted}) != "" {
			strays = append(strays, filepath.Join(dir, entry.Name()))
		}
	}
	for _, path := range p.strayPlaces(scope) {
		// In the user's own folder, one scope's stray is the other's real file.
		if safefile.Exists(path) && !slices.ContainsFunc(p.ConfigFiles(), func(read string) bool { return realPath(read) == realPath(path) }) {
			strays = append(strays, path)
		}
	}
	return strays
}

// strayPlaces lists where else people put a scope's file.
func (p *Project) strayPlaces(scope config.Scope) []string {
	if scope == config.ScopeHome {
		return []string{filepath.Join(p.Claude, "wireback.toml")}
	}
	return []string{
		filepath.Join(p.Worktree, "wireback.toml"),
		filepath.Join(p.Worktree, ".wireback.toml"),
		filepath.Join(p.Worktree, ".wireback", "config.toml"),
		filepath.Join(p.Worktree, ".claude", "wireback", "config.toml"),
	}
}
