package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"wireback/internal/dream"
	"wireback/internal/model"
	"wireback/internal/workspace"
)

func authCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "auth",
		Short: "Store the token with which dream logs in when nobody is there",
		Long: `Reads a token from a hidden prompt or from standard input, and keeps it in a file
that only you can read, outside any repository. It also notes where claude is and
any gateway or proxy that this shell has, since a scheduler has none of them.

Get the token from "claude setup-token". An API key works too.`,
		Example: `  wireback auth                      paste it at the prompt
  pass show claude | wireback auth
  wireback auth --check              make one small call, as cron would`,
		// Cobra's own messages would print the token once more.
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return errTokenAsArgument
			}
			return nil
		},
	}
	command.SetFlagErrorFunc(func(*cobra.Command, error) error { return errTokenAsArgument })
	asJSON, dryRun := jsonFlag(command), dryRunFlag(command)
	check := command.Flags().Bool("check", false, "make a real call under an empty environment")
	remove := command.Flags().Bool("remove", false, "delete the stored token")
	command.MarkFlagsMutuallyExclusive("check", "remove")
	command.MarkFlagsMutuallyExclusive("check", "dry-run")
	command.RunE = func(*cobra.Command, []string) error {
		project, err := a.project()
		switch {
		case err != nil:
			return err
		case *check:
			return a.checkLogin(project, *asJSON)
		case *remove:
			return a.removeToken(project.Env, *dryRun, *asJSON)
		default:
			return a.storeToken(project.Env, *dryRun, *asJSON)
		}
	}
	return command
}

var errTokenAsArgument = errors.New("auth takes only --check, --remove, --dry-run and --json. A token is never an argument, " +
	"which other users and your shell's history can read: run `wireback auth` and paste it")

func (a *app) storeToken(env workspace.Env, dryRun, asJSON bool) error {
	pasted, err := a.readSecret("Paste the token from `claude setup-token` (it stays hidden): ")
	if err != nil {
		return err
	}
	stored, err := model.StoreToken(env, string(pasted), dryRun)
	switch {
	case err != nil:
		return err
	case asJSON:
		return a.printJSON(stored)
	case dryRun:
		a.printf("Would store the token in %s.\n", env.Tilde(stored.File))
		return nil
	}
	a.printf("Stored the token in %s.\n", env.Tilde(stored.File))
	a.printRoute(stored)
	a.printf("Prove it with `wireback auth --check`.\n")
	return nil
}

func (a *app) printRoute(stored model.Stored) {
	if len(stored.Route) > 0 {
		a.printf("Every call will have your %s.\n", strings.Join(stored.Route, ", "))
	}
	if stored.Claude == "" {
		a.warn(model.ErrNoClient)
	}
}

func (a *app) readSecret(prompt string) ([]byte, error) {
	file, isFile := a.stdin.(*os.File)
	if !isFile || !isTerminal(file) {
		return io.ReadAll(io.LimitReader(a.stdin, model.MaxToken+1))
	}
	// In raw mode Ctrl-C is a key, so it cannot end us with the echo still off.
	before, err := term.MakeRaw(int(file.Fd()))
	if err != nil {
		return nil, err
	}
	secret, err := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{file, a.stderr}, "").ReadPassword(prompt)
	if errors.Is(err, io.EOF) {
		fmt.Fprint(a.stderr, "\r\n")
		secret, err = "", nil
	}
	return []byte(secret), errors.Join(err, term.Restore(int(file.Fd()), before))
}

func (a *app) removeToken(env workspace.Env, dryRun, asJSON bool) error {
	removed, err := model.RemoveToken(env, dryRun)
	switch {
	case err != nil:
		return err
	case asJSON:
		return a.printJSON(map[string]bool{"token_removed": removed})
	case !removed:
		a.printf("No token is stored.\n")
	case dryRun:
		a.printf("Would remove the stored token.\n")
	default:
		a.printf("Removed the stored token.\n")
	}
	return nil
}

func (a *app) checkLogin(project *workspace.Project, asJSON bool) error {
	settings, err := dream.ReadSettings(project)
	if err != nil {
		return err
	}
	if names := model.Unremembered(project.Env); len(names) > 0 {
		a.warn(fmt.Errorf("this call has your %s; a scheduled one will not until you run `wireback auth` or `wireback dream --schedule` in this shell", strings.Join(names, ", ")))
	}
	ctx, stop := untilSignalled()
	defer stop()
	reply, err := model.Unattended(project.Env).Check(ctx, settings.Model)
	if asJSON {
		result := struct {
			OK    bool        `json:"ok"`
			Error string      `json:"error,omitempty"`
			Model string      `json:"model"`
			Spent model.Spent `json:"spent"`
		}{OK: err == nil, Model: settings.Model, Spent: reply.Spent}
		if err != nil {
			result.Error = err.Error()
		}
		return errors.Join(err, a.printJSON(result))
	}
	if err == nil {
		a.printf("Logged in: %s answered under an empty environment (%s).\n", settings.Model, reply.Spent)
	}
	return err
}
