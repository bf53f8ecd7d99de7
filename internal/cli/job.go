package cli

import (
	"context"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"wireback/internal/job"
	"wireback/internal/workspace"
)

func jobCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "job",
		Short: "Run scheduled commands, and verify that they did their work",
		Long: `A job is healthy only when something other than the job has verified its outcome.
Write one in a config file (` + "`wireback paths`" + ` lists them):

  [[job]]
  name = "backup"
  schedule = "30 2 * * *"
  command = ["./backup.sh"]

  [[job.outcome]]
  file = "backups/db.sql.gz"   # must be written during the run

A job in the home's config.toml is yours, and the same from every folder. Any
other belongs to its project.`,
		Example: `  wireback job run backup   try it
  wireback job schedule     install its timer, and the watchdog's
  wireback job status       is it working?
  wireback job drill        prove that every kind of failure would show`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(jobRunCommand(a), jobStatusCommand(a), jobScheduleCommand(a), jobDrillCommand(a))
	return command
}

// jobPlace is the flags that say whose jobs are meant. Timers use them, so as
// not to depend on the folder that they start in.
type jobPlace struct {
	dir    string
	global bool
}

func jobPlaceFlags(command *cobra.Command) *jobPlace {
	var place jobPlace
	command.Flags().StringVar(&place.dir, "project", "", "use the project in `DIR`, not the current one")
	command.Flags().BoolVar(&place.global, "global", false, "only your own jobs, those of the home's config")
	command.MarkFlagsMutuallyExclusive("project", "global")
	return &place
}

// open returns the home's jobs and the project, which is nil with --global.
func (p *jobPlace) open() (*job.Manager, *workspace.Project, error) {
	env, err := workspace.FromEnvironment()
	if err != nil || p.global {
		return job.New(env), nil, err
	}
	dir, err := filepath.Abs(p.dir)
	return job.New(env), env.Open(dir), err
}

// untilSignalled returns a context that ends when we are told to stop, so that
// there is time to end a job and leave its receipt.
func untilSignalled() (context.Context, context.CancelFunc) {
	// Without this, `wireback job run x | head` would kill us, and so the job.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	return signal.NotifyContext(context.Background(), signals...)
}
