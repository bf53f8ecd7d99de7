package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"wireback/internal/job/drill"
)

func jobDrillCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "drill",
		Short: "Inject every kind of failure, and prove that each would show",
		Long: `Breaks a throw-away job in each way there is, and checks that the failure is
detected and notified, leaves a receipt, and clears once it is mended. Processes,
files and signals are real; the scheduler and the clock are simulated. Your own
jobs, timers and alerts are not touched.`,
		Example: "  wireback job drill",
		Args:    cobra.NoArgs,
	}
	asJSON := jsonFlag(command)
	command.RunE = func(*cobra.Command, []string) error {
		ctx, stop := untilSignalled()
		defer stop()
		results, err := drill.Run(ctx)
		if err != nil {
			return err
		}
		failed := slices.DeleteFunc(slices.Clone(results), drill.Result.Passed)
		if *asJSON {
			err = a.printJSON(results)
		} else {
			a.printDrill(results)
			a.printf("\n%d of %d scenarios passed.\n", len(results)-len(failed), len(results))
		}
		for _, r := range failed {
			err = errors.Join(err, fmt.Errorf("%s: %s", r.Status, r.Error))
		}
		return err
	}
	return command
}

func (a *app) printDrill(results []drill.Result) {
	const row = "%-17s %-33s %-9s %-8s %s\n"
	mark := map[bool]string{true: "yes", false: "NO"}
	a.printf(row, "STATUS", "INJECTED", "DETECTED", "RECEIPT", "RECOVERED")
	for _, r := range results {
		a.printf(row, r.Status, r.Injected, mark[r.Detected], mark[r.Receipt], mark[r.Recovered])
	}
}
