// Command reinforce learns from what the user types: corrections strengthen the lessons that they
// repeat, and the rest waits for review. It runs by hand, and as a Stop and SessionEnd hook.
package main

import (
	"fmt"
	"os"

	"wireback/internal/reinforce"
)

func main() {
	if err := reinforce.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "reinforce:", err)
		os.Exit(1) // Never 2, with which a hook blocks the user.
	}
}
