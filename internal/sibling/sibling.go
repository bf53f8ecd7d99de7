// Package sibling finds Wireback's programs beside one another. It lets a hook
// put a question to the wireback command, on the rare branches that need
// libraries which would slow every one of its starts.
package sibling

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"wireback/internal/safefile"
)

const patience = 30 * time.Second

// Ask runs a hidden subcommand, with JSON both ways. It takes the wireback that
// was installed beside this program, and never one on PATH.
func Ask[Answer, Question any](ctx context.Context, question Question, args ...string) (answer Answer, err error) {
	program, err := locate()
	if err != nil {
		return answer, err
	}
	input, err := json.Marshal(question)
	if err != nil {
		return answer, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, program, args...)
	command.Stdin, command.Stderr = bytes.NewReader(input), &stderr
	output, err := command.Output()
	if ctx.Err() != nil {
		return answer, fmt.Errorf("wireback %s took too long", strings.Join(args, " "))
	} else if err != nil {
		return answer, fmt.Errorf("wireback %s: %w: %s", strings.Join(args, " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	err = json.Unmarshal(output, &answer)
	return answer, err
}

func locate() (string, error) {
	bin, err := Folder()
	if err != nil {
		return "", err
	}
	program := Executable(bin, "wireback")
	if !safefile.Exists(program) {
		return "", fmt.Errorf("%s is missing; install again", program)
	}
	return program, nil
}

// Folder is where the running program really is, whichever link it was started by.
func Folder() (string, error) {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	return filepath.Dir(self), err
}

// Executable returns the path of one of our programs in the folder bin.
func Executable(bin, program string) string {
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	return filepath.Join(bin, program)
}
