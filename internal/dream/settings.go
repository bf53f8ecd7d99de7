package dream

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"wireback/internal/config"
	"wireback/internal/model"
	"wireback/internal/workspace"
)

// Nightly is when the job runs unless the user says otherwise.
const Nightly = "17 3 * * *"

const (
	defaultBudget  = 0.5
	defaultTimeout = 5 * time.Minute
)

// Settings are the [dream] table with its defaults.
type Settings struct {
	Model   string
	Budget  float64
	Timeout time.Duration
}

// ReadSettings fails on any mistake in the config that may concern dream, since
// a misspelt budget must not fall back to the default.
func ReadSettings(project *workspace.Project) (Settings, error) {
	settings, problems := settle(project.Config().Dream)
	var err error
	for _, problem := range slices.Concat(project.Config().Problems, problems) {
		if !slices.Contains([]string{"check", "job", "watchdog"}, problem.Table) {
			err = errors.Join(err, problem)
		}
	}
	return settings, err
}

// Problems lists the bad values in the [dream] table.
func Problems(c *config.Config) []config.Problem {
	_, problems := settle(c.Dream)
	return problems
}

func settle(table config.Dream) (s Settings, problems []config.Problem) {
	s = Settings{Model: cmp.Or(table.Model, model.Small), Budget: defaultBudget, Timeout: defaultTimeout}
	if strings.ContainsFunc(s.Model, func(r rune) bool { return r <= ' ' }) {
		problems = append(problems, table.Origin.Problem("model", `model must be one word, such as "haiku" or "sonnet"`))
	}
	if table.Budget != nil {
		if s.Budget = *table.Budget; !(s.Budget > 0) || math.IsInf(s.Budget, 0) {
			problems = append(problems, table.Origin.Problem("budget", "budget must be the dollars that one run may spend, above 0, such as 0.25"))
		}
	}
	if table.Timeout != "" {
		var err error
		if s.Timeout, err = time.ParseDuration(table.Timeout); err != nil || s.Timeout <= 0 || s.Timeout > day {
			problems = append(problems, table.Origin.Problem("timeout", `timeout must be a duration of at most a day, such as "90s" or "5m"`))
		}
	}
	return s, problems
}

// Job is the run as a verified job: it is healthy only if it wrote a report that says so.
func Job(project *workspace.Project, settings Settings, schedule string) config.Job {
	return config.Job{
		Name: Part, Schedule: schedule, Command: []string{"wireback", Part},
		// One call's time is left over for reading the transcripts.
		Timeout: (settings.Timeout * (maxCalls + 1)).String(),
		CatchUp: true, Idempotent: true,
		Runbook:  "wireback dream --last; wireback auth --check",
		Outcomes: []config.Outcome{{File: reportFile(project), JSON: "ok"}},
	}
}
