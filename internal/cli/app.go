package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"wireback/internal/workspace"
)

// An app is what every command is given.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	answers *bufio.Reader
}

// project opens the project of the current folder. It writes nothing; call
// Prepare on it before writing to its store.
func (a *app) project() (*workspace.Project, error) {
	env, err := workspace.FromEnvironment()
	if err != nil {
		return nil, err
	}
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	return env.Open(dir), nil
}

// configuredProject is project for commands that must not act on a config with mistakes.
func (a *app) configuredProject() (*workspace.Project, error) {
	project, err := a.project()
	if err != nil {
		return nil, err
	}
	return project, project.Config().Err()
}

func (a *app) printf(format string, args ...any) { fmt.Fprintf(a.stdout, format, args...) }

// quiet is the app without its words, for a command that answers in JSON.
func (a *app) quiet() *app { return &app{stdin: a.stdin, stdout: io.Discard, stderr: a.stderr} }

func (a *app) printJSON(value any) error {
	encoder := json.NewEncoder(a.stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// ask prints a question and reads one line. It returns io.EOF if nobody answers.
func (a *app) ask(question string) (string, error) {
	if a.answers == nil {
		a.answers = bufio.NewReader(a.stdin)
	}
	a.printf("%s ", question)
	answer, err := a.answers.ReadString('\n')
	if answer != "" {
		err = nil
	}
	return strings.TrimSpace(answer), err
}

// confirm asks a question to which the default answer is no.
func (a *app) confirm(question string) bool {
	answer, _ := a.ask(question + " [y/N]") // No answer is a no.
	return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes")
}

// isTerminal reports whether a standard stream is a terminal.
func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// columns is the terminal's width, or 0 if the output is not a terminal.
func (a *app) columns() int {
	file, ok := a.stdout.(*os.File)
	if !ok {
		return 0
	}
	width, _, _ := term.GetSize(int(file.Fd())) // It fails with 0 on a pipe.
	return max(width, 0)
}

func jsonFlag(command *cobra.Command) *bool {
	return command.Flags().Bool("json", false, "print JSON")
}

func dryRunFlag(command *cobra.Command) *bool {
	return command.Flags().Bool("dry-run", false, "show what would change, and write nothing")
}

// warn reports something that does not end the command.
func (a *app) warn(err error) { fmt.Fprintln(a.stderr, "wireback:", err) }
