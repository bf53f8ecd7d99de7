// Package process runs a command in a process group of its own, so that it can
// be ended together with its children and with nothing else. It also tells
// from a command's output whether it was refused a login.
package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

const (
	// killAfter is how long a group has to clean up after SIGTERM.
	killAfter = 5 * time.Second
	// drainTime is how long to keep reading from children that outlive the command.
	drainTime = time.Second
)

// Command is what to run. A relative program path is taken from Dir.
type Command struct {
	Args    []string
	Dir     string
	Env     []string // added to the inherited environment
	OnlyEnv bool     // Env is the whole environment
	Stdin   string
	Output  io.Writer // standard output and error, in the order written
}

// Result is how a command ended.
type Result struct {
	ExitCode int    // -1 after a signal
	Signal   string // such as "SIGKILL", if one ended it
	Stopped  error  // the context's cause, if it was we who ended it
}

// Run waits for the command, or ends its process group when ctx is done. The
// error is for a command that never came to exist.
func Run(ctx context.Context, c Command) (Result, error) {
	// exec reports a missing folder as a missing program.
	if info, err := os.Stat(c.Dir); err != nil || !info.IsDir() {
		return Result{}, fmt.Errorf("there is no folder %s", c.Dir)
	}
	// With a pipe of our own, the command's exit and the end of its children's
	// output can be waited for apart.
	reader, writer, err := os.Pipe()
	if err != nil {
		return Result{}, err
	}
	defer reader.Close()

	cmd := exec.Command(c.Args[0], c.Args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.Dir, writer, writer
	if c.OnlyEnv {
		cmd.Env = []string{} // nil would inherit
	}
	cmd.Env = append(cmd.Environ(), c.Env...)
	if c.Stdin != "" {
		cmd.Stdin, cmd.WaitDelay = strings.NewReader(c.Stdin), drainTime
	}
	group, err := startGroup(cmd)
	_ = writer.Close()
	if err != nil {
		return Result{}, explain(err, cmd)
	}
	defer group.release()

	exited := inBackground(func() { _ = cmd.Wait() }) // the outcome is in ProcessState
	drained := inBackground(func() { _, _ = io.Copy(c.Output, reader) })
	var stopped error
	select {
	case <-exited:
	case <-ctx.Done():
		stopped = context.Cause(ctx)
		group.terminate()
		waitFor(killAfter, exited, drained)
		group.kill()
		<-exited
	}
	waitFor(drainTime, drained)
	_ = reader.Close()
	<-drained
	return Result{ExitCode: cmd.ProcessState.ExitCode(), Signal: signalName(cmd.ProcessState), Stopped: stopped}, nil
}

// explain adds the usual cause to the start errors that mislead.
func explain(err error, cmd *exec.Cmd) error {
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return fmt.Errorf("%q is not on PATH (a script in the job's folder is written ./name, and a command is a list of words)", cmd.Args[0])
	case errors.Is(err, os.ErrPermission):
		return fmt.Errorf("%s is not executable (chmod +x)", cmd.Args[0])
	case errors.Is(err, os.ErrNotExist):
		return fmt.Errorf("%s, or the interpreter on its #! line, does not exist (run from %s)", cmd.Args[0], cmd.Dir)
	}
	return err
}

func inBackground(work func()) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	return done
}

func waitFor(limit time.Duration, events ...<-chan struct{}) {
	deadline := time.After(limit)
	for _, event := range events {
		select {
		case <-event:
		case <-deadline:
			return
		}
	}
}

// Detach starts a command that goes on after this process has ended.
func Detach(args, env []string) error {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env = append(os.Environ(), env...)
	cmd.SysProcAttr = detached()
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}
