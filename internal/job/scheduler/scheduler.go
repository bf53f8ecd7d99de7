// Package scheduler puts timers into the system's own scheduler: systemd user
// timers, launchd agents or the user's crontab. It knows nothing of jobs.
package scheduler

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"wireback/internal/job/cron"
)

// Timer is a command and when to run it.
type Timer struct {
	Name     string // letters, digits, ".", "-" and "_"
	Schedule cron.Schedule
	Command  []string // starts with an absolute path
	Env      []string // NAME=value
	CatchUp  bool     // start after boot if a run was missed, where the scheduler can
}

// File is what a scheduler is given for a timer.
type File struct {
	Path    string `json:"path"` // "crontab" for a line of the crontab
	Content string `json:"content"`
}

// Scheduler is one of the system's schedulers.
type Scheduler interface {
	// Name is "systemd", "launchd" or "cron".
	Name() string
	// Render returns what Install would write. It changes nothing.
	Render(t Timer) ([]File, error)
	// Install writes the timer and turns it on, replacing one of that name.
	Install(t Timer) error
	// Remove turns a timer off and deletes it. An absent one is no error.
	Remove(name string) error
	// Check returns an error saying why, unless the timer is there and on.
	Check(name string) error
	// Start runs the timer's command now, without waiting for it.
	Start(t Timer) error
	// List returns the names of the installed timers that start with prefix.
	List(prefix string) ([]string, error)
}

// ErrNone is the cause when this machine has no scheduler that Open knows.
var ErrNone = errors.New("no scheduler here")

// Names lists the schedulers that Open knows.
func Names() []string { return []string{"systemd", "launchd", "cron"} }

// Open returns the named scheduler, or for "" the one that this machine uses.
func Open(name string) (Scheduler, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, fmt.Errorf("finding the folder for timers: %w", err)
	}
	switch name {
	case "":
		return detect()
	case "systemd":
		return newSystemd(home), nil
	case "launchd":
		return newLaunchd(home), nil
	case "cron":
		return crontab{}, nil
	}
	return nil, fmt.Errorf("unknown scheduler %q: choose one of %s", name, strings.Join(Names(), ", "))
}

func detect() (Scheduler, error) {
	switch runtime.GOOS {
	case "darwin":
		return Open("launchd")
	case "windows":
		return nil, errors.New("jobs cannot be scheduled on Windows; `wireback job run` works")
	}
	// Containers and WSL often have systemctl but no user manager behind it.
	if systemctl("show-environment") == nil {
		return Open("systemd")
	}
	if _, err := exec.LookPath("crontab"); err == nil {
		return Open("cron")
	}
	return nil, fmt.Errorf("%w: `systemctl --user` does not answer and `crontab` is not on PATH; install cron, or give the lines of --print to a scheduler of your own", ErrNone)
}

// writable refuses text that no timer file can hold as it is.
func (t Timer) writable() error {
	for _, word := range slices.Concat(t.Command, t.Env) {
		if !utf8.ValidString(word) || strings.ContainsFunc(word, unicode.IsControl) {
			return fmt.Errorf("%q cannot go into a timer: it has a control character or is not UTF-8", word)
		}
	}
	return nil
}

const toolTimeout = 30 * time.Second

// tool runs a scheduler's own command and returns its standard output. The
// error carries what the command said, in English.
func tool(stdin string, command ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), toolTimeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Env = append(os.Environ(), "LC_ALL=C")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	cmd.WaitDelay = time.Second
	if err := cmd.Run(); err != nil {
		if said := strings.Join(strings.Fields(stderr.String()+" "+stdout.String()), " "); said != "" {
			err = fmt.Errorf("%s (%w)", said, err)
		}
		return "", fmt.Errorf("`%s`: %w", strings.Join(command, " "), err)
	}
	return stdout.String(), nil
}

// namesIn lists the files in dir with this prefix and suffix, without the suffix.
func namesIn(dir, prefix, suffix string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var names []string
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), suffix); ok && strings.HasPrefix(name, prefix) {
			names = append(names, name)
		}
	}
	return names, err
}

func present(paths ...string) error {
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil {
			return fmt.Errorf("%s is gone", path)
		}
	}
	return nil
}

func removeFiles(paths ...string) error {
	for _, path := range paths {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
