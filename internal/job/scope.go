package job

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"wireback/internal/config"
	"wireback/internal/safefile"
	"wireback/internal/text"
	"wireback/internal/workspace"
)

// scope is the jobs of one owner: the user, or a project.
type scope struct {
	root, dir string // the project's root and worktree; both empty for the user
	jobs      []*Job
	held      []config.Problem // jobs that wait for trust
	problems  []error
	watchdog  watchdog // the user's scope only
}

// scopes returns the user's scope, then the project's if there is one.
func (m *Manager) scopes(project *workspace.Project) []scope {
	if project == nil {
		return []scope{m.userScope()}
	}
	return []scope{m.userScope(), m.projectScope(project, project.Config())}
}

// scopeAt returns the scope in which a timer runs.
func (m *Manager) scopeAt(dir string) scope {
	if dir == "" {
		return m.userScope()
	}
	if !safefile.Exists(dir) {
		return scope{dir: dir, problems: []error{fmt.Errorf("the project's folder %s is gone", dir)}}
	}
	project := m.env.Open(dir)
	return m.projectScope(project, project.Config())
}

func (m *Manager) userScope() scope {
	loaded := m.env.UserConfig()
	var s scope
	s.load(m.env, loaded, nil)
	v := validator{env: m.env, origin: loaded.Watchdog.Origin}
	s.watchdog = v.watchdog(loaded.Watchdog)
	s.problems = append(s.problems, v.problems...)
	return s
}

func (m *Manager) projectScope(project *workspace.Project, loaded *config.Config) scope {
	s := scope{root: project.Root, dir: project.Worktree}
	s.load(m.env, loaded, project)
	for _, held := range loaded.Held {
		if held.Table == "job" {
			s.held = append(s.held, held)
		}
	}
	if origin := loaded.Watchdog.Origin; origin.File != "" && origin.Scope != config.ScopeHome {
		s.problems = append(s.problems, origin.Problem("", "one watchdog serves all projects: move [watchdog] to "+m.env.HomeConfig()))
	}
	return s
}

// load takes the project's part of the config, or the user's if project is nil.
func (s *scope) load(env workspace.Env, loaded *config.Config, project *workspace.Project) {
	ours := func(origin config.Origin) bool { return (origin.Scope == config.ScopeHome) == (project == nil) }
	for _, problem := range loaded.Problems {
		// A table with an unknown name counts: it may be a job's, misspelt.
		if ours(problem.Origin) && !slices.Contains([]string{"check", "paths", "experiment", "dream"}, problem.Table) {
			s.problems = append(s.problems, problem)
		}
	}
	for i, written := range loaded.Jobs {
		if !ours(written.Origin) {
			continue
		}
		v := validator{env: env, origin: written.Origin}
		// Without regard to case, as a name becomes a file's, also on macOS.
		first := slices.IndexFunc(loaded.Jobs, func(other config.Job) bool { return strings.EqualFold(other.Name, written.Name) })
		v.require(first == i, "name", "%s has a job of this name already; choose another", loaded.Jobs[first].Origin.File)

		j := v.job(written, cmp.Or(s.dir, env.User, env.Home))
		j.id, j.Project, j.project = jobID(s.root, j.Name), s.root, project
		if s.problems = append(s.problems, v.problems...); len(v.problems) == 0 {
			s.jobs = append(s.jobs, j)
		}
	}
}

// forTimer drops the mistakes that cannot concern the named job, so that a slip
// in one job does not cost the night's run of another. A person is told of them
// all. A table with an unknown name may have been meant for any job, and stays.
func (s scope) forTimer(name string) scope {
	if slices.ContainsFunc(s.jobs, func(j *Job) bool { return j.Name == name }) {
		s.problems = slices.DeleteFunc(slices.Clone(s.problems), func(err error) bool {
			problem, _ := errors.AsType[config.Problem](err)
			return problem.Table == "watchdog" || problem.Table == "job" && !strings.EqualFold(problem.Name, name)
		})
	}
	return s
}

// find returns the named job, or why it cannot run. Both are nil if the scope
// knows of no such job.
func (s scope) find(name string) (*Job, error) {
	if len(s.problems) > 0 {
		return nil, errors.Join(s.problems...)
	}
	for _, j := range s.jobs {
		if j.Name == name {
			return j, nil
		}
	}
	for _, held := range s.held {
		if held.Name == name {
			return nil, held
		}
	}
	return nil, nil
}

// Find returns the user's or the project's job of this name, if it can run. The
// project may be nil.
func (m *Manager) Find(project *workspace.Project, name string) (*Job, error) {
	return findIn(m.scopes(project), name)
}

func findIn(scopes []scope, name string) (*Job, error) {
	var obstacles error
	var names []string
	for _, s := range scopes {
		j, err := s.find(name)
		if j != nil {
			return j, nil
		}
		obstacles = errors.Join(obstacles, err)
		for _, other := range s.jobs {
			names = append(names, other.Name)
		}
	}
	switch likely := text.Closest(name, names); {
	case obstacles != nil:
		return nil, obstacles
	case likely != "":
		return nil, fmt.Errorf("there is no job %q; did you mean %q?", name, likely)
	case len(names) > 0:
		return nil, fmt.Errorf("there is no job %q; the jobs here are %s", name, strings.Join(names, ", "))
	}
	return nil, fmt.Errorf("there is no job %q, nor any other here; `wireback job --help` shows how to write one", name)
}
