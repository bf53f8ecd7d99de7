package job

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"wireback/internal/config"
	"wireback/internal/safefile"
	"wireback/internal/workspace"
)

// Add saves a job in the project's own config file, outside the repository, and
// schedules it with the watchdog. It is how a part of Wireback becomes a
// verified job; the program "wireback" in a command is always this executable.
//
// If the project has a job of that name, only its schedule is changed, so what
// the user has tuned stays. A job that is not valid is not saved.
func (m *Manager) Add(project *workspace.Project, definition config.Job, options ScheduleOptions) ([]Change, error) {
	file := project.OwnConfig()
	loaded := *project.Config()
	loaded.Jobs = slices.Clone(loaded.Jobs)
	edit := func(old string) (string, error) { return appendJob(old, definition) }

	at := slices.IndexFunc(loaded.Jobs, func(j config.Job) bool { return j.Name == definition.Name && j.Origin.Scope != config.ScopeHome })
	switch {
	case at < 0:
		definition.Origin = config.Origin{Scope: config.ScopeProject, Table: "job", Name: definition.Name}
		loaded.Jobs = append(loaded.Jobs, definition)
	case loaded.Jobs[at].Schedule == definition.Schedule:
		edit = nil
	case loaded.Jobs[at].Origin.Scope == config.ScopeProject:
		origin := loaded.Jobs[at].Origin
		loaded.Jobs[at].Schedule = definition.Schedule
		edit = func(old string) (string, error) { return setSchedule(old, origin, definition.Schedule) }
	default:
		return nil, loaded.Jobs[at].Origin.Problem("schedule", "the repository sets this job's schedule; change it there, then "+rescheduleFix)
	}

	scopes := []scope{m.userScope(), m.projectScope(project, &loaded)}
	options.Names = []string{definition.Name}
	rehearsal := options
	rehearsal.DryRun = true
	if changes, err := m.schedule(scopes, rehearsal); err != nil || options.DryRun {
		return changes, err
	}
	if edit != nil {
		if err := editConfig(project, file, edit); err != nil {
			return nil, err
		}
	}
	return m.Schedule(project, options)
}

func editConfig(project *workspace.Project, file string, edit func(string) (string, error)) error {
	if err := project.Prepare(); err != nil {
		return err
	}
	unlock, err := safefile.Lock(file + ".lock")
	if err != nil {
		return err
	}
	defer unlock()
	defer project.ForgetConfig()
	return safefile.Update(file, func(old []byte) ([]byte, error) {
		edited, err := edit(string(old))
		if err == nil {
			_, err = toml.Decode(edited, new(struct{}))
		}
		if err != nil {
			return nil, fmt.Errorf("%s is unchanged, as the job cannot be written into it: %w", file, err)
		}
		return []byte(edited), nil
	})
}

func appendJob(source string, definition config.Job) (string, error) {
	var b strings.Builder
	if source != "" {
		b.WriteString(strings.TrimSuffix(source, "\n") + "\n\n")
	}
	encoder := toml.NewEncoder(&b)
	encoder.Indent = ""
	err := encoder.Encode(map[string][]config.Job{"job": {definition}})
	return b.String(), err
}

// setSchedule replaces the job's schedule line, or adds one under its header.
func setSchedule(source string, job config.Origin, schedule string) (string, error) {
	lines := slices.Collect(strings.Lines(source))
	number := job.Problem("schedule", "").Line
	if number < 1 || number > len(lines) {
		return "", errors.New("its schedule cannot be found")
	}
	setting := fmt.Sprintf("schedule = %q\n", schedule)
	if number == job.Line {
		setting = lines[number-1] + setting
	}
	lines[number-1] = setting
	return strings.Join(lines, ""), nil
}
