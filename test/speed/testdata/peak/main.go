//go:build unix

// Command peak runs a command and prints its peak memory in megabytes. A child
// inherits its parent's peak, so the benchmark cannot measure that directly.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

func main() {
	command := exec.Command(os.Args[1], os.Args[2:]...)
	command.Stdin = os.Stdin
	_ = command.Run() // The benchmark has checked the result already.
	bytes := command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		bytes *= 1024
	}
	fmt.Println(float64(bytes) / 1e6)
}
