package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/spf13/cobra"

	"wireback/internal/doctor"
	"wireback/internal/installed"
	"wireback/internal/probe"
	"wireback/internal/sibling"
	"wireback/internal/text"
)

func doctorCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check that every part works, and say how to fix what does not",
		Long: `Drives every registered hook on a scratch project, then compares this project's
journal with its transcripts, config, lessons and jobs. It changes nothing, and
exits 1 if it finds anything.`,
		Example: `  wireback doctor
  wireback doctor --json | jq -r '.findings[].fix'
  wireback doctor --prove   only drive the programs, registered or not`,
		Args: cobra.NoArgs,
	}
	asJSON := jsonFlag(command)
	prove := command.Flags().Bool("prove", false, "only drive the programs beside this one on a scratch project")
	command.RunE = func(command *cobra.Command, _ []string) error {
		project, installer, err := a.installer(false)
		if err != nil {
			return err
		}
		if *prove {
			return a.prove(command.Context(), installer.Bin, *asJSON)
		}
		report := doctor.New(installer).Examine(command.Context(), project)
		if *asJSON {
			err = a.printJSON(report)
		} else {
			err = a.printExam(project.Tilde(project.Root), report)
		}
		if err == nil && len(report.Findings) > 0 {
			return errReported
		}
		return err
	}
	return command
}

func (a *app) prove(ctx context.Context, bin string, asJSON bool) error {
	var targets []probe.Target
	for _, hook := range installed.Hooks() {
		targets = append(targets, probe.Target{Hook: hook, Path: sibling.Executable(bin, hook.Program)})
	}
	results, err := probe.Run(ctx, targets)
	if err != nil {
		return err
	}
	if asJSON {
		err = a.printJSON(results)
	} else {
		a.printProof("", results)
	}
	if err == nil && slices.ContainsFunc(results, func(r probe.Result) bool { return !r.Worked }) {
		return errReported
	}
	return err
}

func (a *app) printProof(margin string, results []probe.Result) {
	for _, result := range results {
		mark := "✓"
		if !result.Worked {
			mark = "✗"
		}
		a.printHanging(fmt.Sprintf("%s%s %-11s %-16s ", margin, mark, result.Program, result.Event), result.Happened)
	}
}

func (a *app) printExam(project string, report doctor.Report) error {
	if len(report.Hooks) > 0 {
		a.printf("On a scratch project, just now\n")
		a.printProof("  ", report.Hooks)
		a.printf("\n")
	}
	a.printf("In %s\n", text.Line(project, 200))
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "  Part\tRan\tChanged\tCompleted\tDeclined\tFailed")
	for _, part := range report.Parts {
		fmt.Fprintf(table, "  %s\t%s\t%s\t%d\t%d\t%d\n", text.Line(part.Label(), 28),
			timeSince(part.LastRun), timeSince(part.LastChange), part.Completed, part.Declined, part.Failed+part.Unfinished)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	if len(report.Findings) == 0 {
		a.printf("\nNothing is wrong.\n")
		return nil
	}
	a.printf("\n%s\n", text.Count(len(report.Findings), "finding"))
	for _, finding := range report.Findings {
		a.printHanging("  ✗ ", finding.Part+": "+finding.Problem)
		a.printHanging("    Fix: ", finding.Fix)
	}
	return nil
}

// printHanging prints a label and words, which on a terminal wrap beside the label.
func (a *app) printHanging(label, words string) {
	if margin := lipgloss.Width(label); isTerminal(a.stdout) {
		words = strings.ReplaceAll(lipgloss.Wrap(words, max(min(cmp.Or(a.columns(), 80), 80)-margin, 20), ""), "\n", "\n"+strings.Repeat(" ", margin))
	}
	a.printf("%s%s\n", label, words)
}

func timeSince(at time.Time) string {
	switch passed := time.Since(at); {
	case at.IsZero():
		return "never"
	case passed < time.Minute:
		return "just now"
	case passed < time.Hour:
		return fmt.Sprintf("%dm ago", passed/time.Minute)
	case passed < 48*time.Hour:
		return fmt.Sprintf("%dh ago", passed/time.Hour)
	default:
		return fmt.Sprintf("%dd ago", passed/(24*time.Hour))
	}
}
