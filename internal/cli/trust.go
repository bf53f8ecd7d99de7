package cli

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"wireback/internal/check"
	"wireback/internal/config"
	"wireback/internal/workspace"
)

func trustCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "trust",
		Short: "Let this repository's config run commands and change checks",
		Long: `Until you trust it, a repository's .claude/wireback.toml can only add checks
that run nothing. Jobs, verify, paths, changes to other checks and a
project-level autoMemoryDirectory wait. Trust covers the exact content: after
any change to the file, trust it again.`,
		Example: "  wireback trust --dry-run   read what you would trust\n  wireback trust\n  wireback trust --revoke",
		Args:    cobra.NoArgs,
	}
	dryRun := dryRunFlag(command)
	revoke := command.Flags().Bool("revoke", false, "forget all that was trusted in this project")
	command.RunE = func(*cobra.Command, []string) error {
		project, err := a.project()
		switch {
		case err != nil:
			return err
		case *revoke && *dryRun:
			a.printf("Would forget all that was trusted in %s.\n", project.Tilde(project.Root))
			return nil
		case *revoke:
			if err = project.Distrust(); err == nil {
				a.printf("Nothing is trusted in %s now.\n", project.Tilde(project.Root))
			}
			return err
		}
		return a.trust(project, *dryRun)
	}
	return command
}

func (a *app) trust(project *workspace.Project, dryRun bool) error {
	requests, err := project.Requests()
	if err != nil {
		return err
	}
	if len(requests) == 0 {
		a.printf("Nothing to trust: there is no %s.\n", project.Tilde(project.RepositoryConfig()))
		return project.Config().Err()
	}
	for _, request := range requests {
		what := project.Tilde(request.What)
		if request.Trusted {
			a.printf("Already trusted: %s\n", what)
			continue
		}
		if request.What == project.RepositoryConfig() {
			// Mending the file would undo the trust anyway.
			if err := config.Parse(config.Source{File: request.What, Text: request.Content}).Err(); err != nil {
				return err
			}
		}
		for line := range strings.Lines(request.Content) {
			a.printf("  │ %s\n", showControls(strings.TrimSuffix(line, "\n")))
		}
		if dryRun {
			a.printf("Would trust %s as shown.\n", what)
			continue
		}
		if err := project.Trust(request); err != nil {
			return err
		}
		a.printf("Trusted %s as shown. `wireback trust --revoke` takes that back.\n", what)
	}
	for _, problem := range check.Problems(project.Config()) {
		a.warn(problem)
	}
	return nil
}

// showControls spells out what a terminal would obey or hide, so that the user
// reads what the parser reads.
func showControls(line string) string {
	var shown strings.Builder
	for _, r := range line {
		if unicode.IsGraphic(r) || r == '\t' {
			shown.WriteRune(r)
		} else {
			shown.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return shown.String()
}
