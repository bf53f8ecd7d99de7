package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"wireback/internal/episodic"
	"wireback/internal/text"
)

func dismissCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "dismiss ID",
		Short: "Withdraw hits that were wrong",
		Long: `The hits that ID has so far stop counting on the radar, in the trend and in the
report. Later hits count again, and a replay does not bring the old ones back.`,
		Example: "  wireback dismiss cat-A\n  wireback dismiss cat-A --restore",
		Args:    cobra.ExactArgs(1),
	}
	dryRun := dryRunFlag(command)
	restore := command.Flags().Bool("restore", false, "count the withdrawn hits again")
	command.RunE = func(_ *cobra.Command, args []string) error {
		project, err := a.configuredProject()
		if err != nil {
			return err
		}
		id, stores := episodic.ID(args[0]), []episodic.Store{episodic.Hits(project), episodic.Watched(project)}
		if *restore {
			return a.restoreHits(stores, id, *dryRun)
		}
		return a.dismissHits(stores, id, *dryRun)
	}
	return command
}

func (a *app) dismissHits(stores []episodic.Store, id string, dryRun bool) error {
	var total int
	var others []string
	for _, store := range stores {
		tallies, err := store.Read(time.Time{}, time.Time{})
		if err != nil {
			return err
		}
		before := total
		for _, tally := range tallies {
			if episodic.Fold(tally.ID) == episodic.Fold(id) {
				total += tally.Count
			}
			others = append(others, tally.ID)
		}
		if total > before && !dryRun {
			if _, err := store.Withdraw(id); err != nil {
				return err
			}
		}
	}
	switch likely := text.Closest(id, others); {
	case total == 0 && likely != "":
		return fmt.Errorf("%q has no hits here; did you mean %q?", id, likely)
	case total == 0:
		return fmt.Errorf("%q has no hits here; `wireback status` shows the ids that have", id)
	case dryRun:
		a.printf("Would withdraw %s of %s.\n", text.Count(total, "hit"), id)
	default:
		a.printf("Withdrew %s of %s. To undo: wireback dismiss %s --restore\n", text.Count(total, "hit"), id, id)
	}
	return nil
}

func (a *app) restoreHits(stores []episodic.Store, id string, dryRun bool) error {
	var total int
	for _, store := range stores {
		withdrawn, err := store.Withdrawn(id)
		if err == nil && withdrawn > 0 && !dryRun {
			err = store.Restore(id)
		}
		if err != nil {
			return err
		}
		total += withdrawn
	}
	switch {
	case total == 0:
		return fmt.Errorf("no hits of %q were withdrawn here", id)
	case dryRun:
		a.printf("Would restore %s of %s.\n", text.Count(total, "hit"), id)
	default:
		a.printf("Restored %s of %s.\n", text.Count(total, "hit"), id)
	}
	return nil
}
