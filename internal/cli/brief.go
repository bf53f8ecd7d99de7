package cli

import (
	"encoding/json"
	"time"

	"github.com/spf13/cobra"

	"wireback/internal/briefing"
	"wireback/internal/radar"
	"wireback/internal/workspace"
)

func briefCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:    "brief",
		Short:  "Answer radar-hook at the start of a session",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			var start radar.Start
			if err := json.NewDecoder(a.stdin).Decode(&start); err != nil {
				return err
			}
			env, err := workspace.FromEnvironment()
			if err != nil {
				return err
			}
			project := env.Open(start.Root)
			project.Worktree = start.Worktree
			return a.printJSON(briefing.Compose(project, start, time.Now()))
		},
	}
}
