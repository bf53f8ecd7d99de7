package radar

import (
	"errors"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"wireback/internal/episodic"
	"wireback/internal/hook"
	"wireback/internal/safefile"
	"wireback/internal/workspace"
)

// OnPrompt answers UserPromptSubmit. The journal's "chars" is what it injected.
func OnPrompt(request *hook.Request) (hook.Outcome, error) {
	radar, withhold, err := digest(request.Project, request.Now)
	if radar == "" {
		return hook.Outcome{Declined: "nothing recurs"}, err
	}
	entries := strings.Count(radar, "\n")
	if withhold > 0 {
		withheld, enrolErr := enrol(request.Project, request.Session, withhold, request.Now)
		if err = errors.Join(err, enrolErr); withheld {
			return hook.Outcome{Declined: "withheld by the experiment"}, err
		}
	}
	counts := map[string]int{"chars": utf8.RuneCountInString(radar)}
	return hook.Outcome{Reply: hook.Reply{Context: radar}, In: entries, Out: entries, Counts: counts}, err
}

// digest returns all that a prompt needs from one small file, unless the day,
// the config or the hits have changed since that was written.
func digest(project *workspace.Project, now time.Time) (radar string, withhold float64, err error) {
	cached, err := safefile.Cached(project.Cache("radar"), episodic.Day(now), func(sources *safefile.Sources) (string, error) {
		sources.Add(project.ConfigSources()...)
		config := project.Config()
		sources.Add(project.Glossary())
		entries, err := top(project, now, sources)
		return strconv.FormatFloat(config.Experiment.Withhold, 'g', -1, 64) + "\n" + Render(entries), errors.Join(config.Err(), err)
	})
	share, radar, _ := strings.Cut(cached, "\n")
	withhold, _ = strconv.ParseFloat(share, 64) // It was written just above.
	return radar, withhold, err
}
