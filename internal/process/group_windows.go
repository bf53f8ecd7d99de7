package process

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// group is a process and its descendants: Windows cannot signal a process group.
type group struct{ leader *os.Process }

func startGroup(cmd *exec.Cmd) (*group, error) {
	cmd.SysProcAttr = detached()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &group{cmd.Process}, nil
}

func (g *group) terminate() {
	// If this fails, kill still ends the command itself.
	_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(g.leader.Pid)).Run()
}

func (g *group) kill()    { _ = g.leader.Kill() }
func (g *group) release() {}

func signalName(*os.ProcessState) string { return "" }

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
