package hook

import (
	"fmt"
	"os"
	"slices"

	"golang.org/x/term"

	"wireback/internal/release"
)

// ExplainToPerson prints the usage or version if a person, not the client,
// started the hook, and reports whether it did.
func ExplainToPerson(name, usage string) bool {
	switch args := os.Args[1:]; {
	case slices.Contains(args, "--version"):
		fmt.Println(name, "version", release.Version)
	case slices.Contains(args, "--help"), slices.Contains(args, "-h"), term.IsTerminal(int(os.Stdin.Fd())):
		fmt.Print(usage)
	default:
		return false
	}
	return true
}

// Unexpected is the error for an event that the hook has no work at.
func (r *Request) Unexpected() error {
	return fmt.Errorf("it was called for %.40q, which it does not handle; `wireback install` registers the right events", r.Event)
}
