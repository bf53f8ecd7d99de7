//go:build unix

package process

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// onOutput calls a function at the command's first output, when it is ready.
type onOutput func()

func (f onOutput) Write(p []byte) (int, error) {
	f()
	return len(p), nil
}

// witness returns a FIFO and a function that waits until everything that had it
// open for writing has ended.
func witness(t *testing.T) (path string, waitForWriters func()) {
	path = filepath.Join(t.TempDir(), "fifo")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	closed := inBackground(func() { _, _ = os.ReadFile(path) })
	return path, func() {
		select {
		case <-closed:
		case <-time.After(30 * time.Second):
			t.Fatal("a process of the group is still alive")
		}
	}
}

func TestStoppingEndsTheGroupAndNothingElse(t *testing.T) {
	t.Parallel()
	bystander := exec.Command("sleep", "100") // same name, and in the runner's group
	if err := bystander.Start(); err != nil {
		t.Fatal(err)
	}
	fifo, waitForWriters := witness(t)
	ctx, stop := context.WithCancelCause(t.Context())
	cause := errors.New("time is up")
	result, err := Run(ctx, Command{
		Args:   []string{"sh", "-c", `exec 3>"$0"; trap 'exit 0' TERM; (trap '' TERM; echo ready; exec sleep 100 >/dev/null 2>&1) & wait`, fifo},
		Dir:    t.TempDir(),
		Output: onOutput(func() { stop(cause) }),
	})
	if err != nil || !errors.Is(result.Stopped, cause) || result.ExitCode != 0 {
		t.Errorf("got %+v, %v; want exit 0 and the cause", result, err)
	}
	waitForWriters()

	_ = bystander.Process.Signal(syscall.SIGUSR1)
	_ = bystander.Wait()
	if got := signalName(bystander.ProcessState); got != "SIGUSR1" {
		t.Errorf("the bystander was ended by %q before the test ended it", got)
	}
}

func TestGroupEndsWhenTheRunnerIsKilled(t *testing.T) {
	if fifo := os.Getenv("RUN_WITH_FIFO"); fifo != "" {
		_, _ = Run(t.Context(), Command{Args: []string{"sh", "-c", `exec 3>"$0"; echo ready; sleep 100`, fifo}, Dir: ".", Output: os.Stdout})
		return
	}
	t.Parallel()
	fifo, waitForWriters := witness(t)
	runner := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	runner.Env = append(os.Environ(), "RUN_WITH_FIFO="+fifo)
	stdout, _ := runner.StdoutPipe()
	if err := runner.Start(); err != nil {
		t.Fatal(err)
	}
	if line, err := bufio.NewReader(stdout).ReadString('\n'); line != "ready\n" {
		t.Fatalf("runner said %q, %v", line, err)
	}
	_ = runner.Process.Kill()
	_ = runner.Wait()
	waitForWriters()
}

func TestAChildLeftBehindDoesNotHoldTheRun(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	var output strings.Builder
	script := `(while [ -d "$PWD" ]; do sleep 0.1; done) & echo out; echo err >&2; exit 3`
	result, err := Run(t.Context(), Command{Args: []string{"sh", "-c", script}, Dir: dir, Output: &output})
	if err != nil || result != (Result{ExitCode: 3}) || output.String() != "out\nerr\n" {
		t.Errorf("got %+v, %v, %q", result, err, output.String())
	}
}

func TestOnlyEnvInheritsNothing(t *testing.T) {
	for want, env := range map[string][]string{"": nil, "A=1\n": {"A=1"}} {
		var output strings.Builder
		_, err := Run(t.Context(), Command{Args: []string{"env"}, Dir: t.TempDir(), Env: env, OnlyEnv: true, Output: &output})
		if err != nil || output.String() != want {
			t.Errorf("got %d bytes of environment, %v; want %q", output.Len(), err, want)
		}
	}
}

func TestStartErrorsNameTheCause(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "plain"), []byte("#!/bin/sh\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ program, dir, want string }{
		{"echo hi", dir, "not on PATH"},
		{"./absent", dir, "does not exist"},
		{"./plain", dir, "chmod +x"},
		{"true", filepath.Join(dir, "gone"), "no folder"},
	} {
		_, err := Run(t.Context(), Command{Args: []string{c.program}, Dir: c.dir, Output: io.Discard})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v; want %q", c.program, err, c.want)
		}
	}
}
