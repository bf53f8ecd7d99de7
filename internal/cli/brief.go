package cli

import (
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
			return answerJSON(a, func(start radar.Start) (radar.Briefing, error) {
				env, err := workspace.FromEnvironment()
				if err != nil {
					return radar.Briefing{}, err
				}
				project := env.Open(start.Root)
				project.Worktree = start.Worktree
				return briefing.Compose(project, start, time.Now()), nil
			})
		},
	}
}
