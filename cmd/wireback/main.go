// Command wireback is everything that a person runs: installing the hooks,
// reviewing lessons, and seeing whether they work.
package main

import (
	"os"

	"wireback/internal/cli"
)

func main() { os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
