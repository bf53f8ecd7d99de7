package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"wireback/internal/history"
	"wireback/internal/status"
	"wireback/internal/workspace"
)

// The screen is laid out for 80 columns, and uses up to 100 where a terminal has them.
const (
	statusWidth    = 80
	maxStatusWidth = 100
)

func statusCommand(a *app) *cobra.Command {
	return withStatus(a, &cobra.Command{
		Use:   "status",
		Short: "Show what recurs, the trend, lessons, jobs and what to do next",
		Long: `Shows the project in the current folder on one screen. This is also what wireback
does with no command. It exits 0 even when something is broken; for a verdict in
the exit status use doctor or job status.`,
		Example: `  wireback status
  wireback status --all
  wireback status --all --format prometheus`,
		Args: cobra.NoArgs,
	})
}

// withStatus makes a command show the status.
func withStatus(a *app, command *cobra.Command) *cobra.Command {
	all := command.Flags().Bool("all", false, "cover every project")
	format := command.Flags().String("format", "text", "print `FORMAT`: text, json or prometheus")
	asJSON := jsonFlag(command)
	command.RunE = func(*cobra.Command, []string) error {
		switch {
		case *format != "text" && *format != "json" && *format != "prometheus":
			return fmt.Errorf("no format %q; the formats are text, json and prometheus", *format)
		case *asJSON && *format == "prometheus":
			return errors.New("give either --json or --format prometheus")
		case *asJSON:
			*format = "json"
		}
		return a.status(*all, *format)
	}
	return command
}

func (a *app) status(all bool, format string) error {
	here, err := a.project()
	if err != nil {
		return err
	}
	projects := []*workspace.Project{here}
	if all {
		if projects, err = here.Projects(); err != nil {
			a.warn(err)
		}
	}
	groups, err := history.All(here.Env, time.Time{})
	if err != nil {
		a.warn(err)
	}
	sessions := map[string][]history.Session{}
	for _, group := range groups {
		sessions[group.Project.Root] = group.Sessions
	}
	statuses := make([]status.Status, len(projects))
	for i, project := range projects {
		statuses[i] = status.Gather(project, sessions[project.Root], time.Now())
	}

	switch {
	case format == "prometheus":
		return status.WritePrometheus(a.stdout, statuses)
	case format == "json" && all:
		return a.printJSON(statuses)
	case format == "json":
		return a.printJSON(statuses[0])
	case all:
		for i := range statuses {
			statuses[i].Project = here.Tilde(statuses[i].Project)
		}
		return a.printStyled(status.Overview(statuses, a.statusWidth()))
	default:
		return a.printStyled(statuses[0].Screen(a.statusWidth()))
	}
}

// printStyled drops the styles that the output cannot show or the user does not want.
func (a *app) printStyled(styled string) error {
	// lipgloss obeys NO_COLOR only if it reads as "true"; the convention is any value.
	if os.Getenv("NO_COLOR") != "" {
		styled = ansi.Strip(styled)
	}
	_, err := lipgloss.Fprint(a.stdout, styled)
	return err
}

func (a *app) statusWidth() int { return min(cmp.Or(a.columns(), statusWidth), maxStatusWidth) }
