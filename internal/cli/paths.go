package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"wireback/internal/safefile"
)

type locations struct {
	Project  string   `json:"project"`
	Config   []string `json:"config"`
	Episodic string   `json:"episodic"`
	Lessons  string   `json:"lessons"`
	Memory   []string `json:"memory"`
	Pending  string   `json:"pending"`
	Journal  string   `json:"journal"`
}

func pathsCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:     "paths",
		Short:   "Print where this project's files are",
		Example: "  wireback paths\n  wireback paths --json | jq -r .episodic",
		Args:    cobra.NoArgs,
	}
	asJSON := jsonFlag(command)
	command.RunE = func(*cobra.Command, []string) error {
		project, err := a.project()
		if err != nil {
			return err
		}
		// The project's own file is Wireback's to create, so it shows once it is there.
		configs := slices.DeleteFunc(project.ConfigFiles(), func(file string) bool {
			return file == project.OwnConfig() && !safefile.Exists(file)
		})
		at := locations{
			Project: project.Root, Config: configs, Episodic: project.Episodic(), Lessons: project.Glossary(),
			Memory: project.Memory(), Pending: project.Pending(), Journal: project.Journal(),
		}
		if *asJSON {
			err = a.printJSON(at)
		} else {
			a.printPaths("project", at.Project)
			a.printPaths("config", at.Config...)
			a.printPaths("episodic", at.Episodic)
			a.printPaths("lessons", at.Lessons)
			a.printPaths("memory", at.Memory...)
			a.printPaths("pending", at.Pending)
			a.printPaths("journal", at.Journal)
		}
		if err != nil {
			return err
		}
		for _, held := range project.Config().Held {
			a.warn(held)
		}
		return project.Config().Err()
	}
	return command
}

func (a *app) printPaths(label string, paths ...string) {
	for _, path := range paths {
		a.printf("%-9s %s\n", label, path)
		label = ""
	}
}
