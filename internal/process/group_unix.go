//go:build unix

package process

import (
	"io"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// guardScript waits for its input to close, which happens if we are killed, and
// then kills its group. A job therefore never runs on with nobody timing it.
// As a member, the guard also keeps the group's id from passing to a stranger.
const guardScript = `trap '' HUP INT TERM; read line; kill -s KILL 0`

type group struct {
	id    int
	guard *exec.Cmd
	leash io.Closer
}

func startGroup(cmd *exec.Cmd) (*group, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	g := &group{id: cmd.Process.Pid}
	guard := exec.Command("/bin/sh", "-c", guardScript)
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.id}
	// Joining fails when the command has already ended and needs no guard.
	if leash, err := guard.StdinPipe(); err == nil && guard.Start() == nil {
		g.guard, g.leash = guard, leash
	}
	return g, nil
}

// Signalling fails only when the whole group has gone already.
func (g *group) signal(s syscall.Signal) { _ = syscall.Kill(-g.id, s) }

func (g *group) terminate() {
	g.signal(syscall.SIGTERM)
	g.signal(syscall.SIGCONT) // a stopped process would not act on it
}

func (g *group) kill() { g.signal(syscall.SIGKILL) }

// release dismisses the guard and leaves the rest of the group alone.
func (g *group) release() {
	if g.guard != nil {
		_ = g.guard.Process.Kill()
		_ = g.guard.Wait()
		_ = g.leash.Close()
	}
}

func signalName(state *os.ProcessState) string {
	status, ok := state.Sys().(syscall.WaitStatus)
	if !ok || !status.Signaled() {
		return ""
	}
	if name := unix.SignalName(status.Signal()); name != "" {
		return name
	}
	return status.Signal().String()
}

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
