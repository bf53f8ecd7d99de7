package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"wireback/internal/install"
	"wireback/internal/installed"
	"wireback/internal/probe"
	"wireback/internal/safefile"
	"wireback/internal/sibling"
	"wireback/internal/workspace"
)

const reinstall = "Run ./install.sh again, from the repository or a release archive."

// checkHooks follows each hook from the settings to its effect. It returns those that should be
// firing, and since when, so that one fault is not reported again as a silence.
func (e *exam) checkHooks(ctx context.Context) (working []installed.Hook, since time.Time) {
	setup, err := e.Installer.Inspect(e.project)
	e.foundEach(Unusable, "install", err, "Do as it says; the file only records where the hooks are registered.")
	enabled := e.checkSwitches(setup)
	readable := true
	for _, file := range setup.Files {
		if file.Err != nil {
			readable = false
			e.found(Settings, "settings", fmt.Sprintf("Claude Code cannot use %s: %v", e.project.Tilde(file.Path), file.Err), "Mend the file, then run `wireback install`.")
		}
	}

	var targets []probe.Target
	var unregistered []string
	for _, hook := range installed.Hooks() {
		paths, registered := e.executables(setup, hook)
		if !registered {
			unregistered = append(unregistered, hook.Program+" on "+hook.Event)
		}
		for _, path := range paths {
			targets = append(targets, probe.Target{Hook: hook, Path: path})
		}
	}
	switch {
	case !readable: // The hooks may well be in that file.
	case len(unregistered) == len(installed.Hooks()):
		e.found(Unregistered, "hooks", "no hook is registered with Claude Code", "Run `wireback install`.")
	case len(unregistered) > 0:
		e.found(Unregistered, "hooks", "not registered: "+strings.Join(unregistered, ", "), "Run `wireback install`.")
	}

	results, err := e.Drive(ctx, e.onDisk(targets))
	e.foundEach(Unusable, "doctor", err, "Make room in the temporary folder, or set TMPDIR.")
	e.Hooks = append(e.Hooks, results...)
	for _, result := range results {
		if !result.Worked {
			e.found(Broken, result.Program, fmt.Sprintf("%s failed at %s on a scratch project: %s", e.project.Tilde(result.Path), result.Event, result.Happened), reinstall)
		} else if enabled {
			working = append(working, installed.Hook{Event: result.Event, Program: result.Program})
		}
	}
	return slices.Compact(working), setup.Since
}

// checkSwitches reports each thing that turns the hooks off, and whether none does.
func (e *exam) checkSwitches(setup install.Setup) (enabled bool) {
	before := len(e.Findings)
	if setup.DisabledIn != "" {
		e.found(Disabled, "hooks", `"disableAllHooks" is set in `+e.project.Tilde(setup.DisabledIn), "Remove that key.")
	}
	if setup.SilencedIn != "" {
		e.found(Disabled, "hooks", `WIREBACK_OFF is set under "env" in `+e.project.Tilde(setup.SilencedIn), "Remove that key.")
	} else if workspace.Silenced() {
		e.found(Disabled, "hooks", "WIREBACK_OFF is set, which silences every session started from here", "Unset it, also in your shell's profile.")
	}
	if e.project.Off() {
		e.found(Disabled, "hooks", "Wireback is turned off in this project", "Run `wireback on`.")
	}
	return len(e.Findings) == before
}

// executables returns what the client would start for a hook, leaving out entries with a fault.
func (e *exam) executables(setup install.Setup, hook installed.Hook) (paths []string, registered bool) {
	if setup.PluginRuns(hook.Program) {
		return []string{cmp.Or(e.Installer.PluginProgram(hook.Program), hook.Program)}, true
	}
	var commands, files []string
	for _, file := range setup.Files {
		for _, entry := range file.Entries {
			if !entry.Ours || entry.Program != hook.Program || entry.Event != hook.Event {
				continue
			}
			registered = true
			where := e.project.Tilde(file.Path)
			if fault := entry.Fault(hook); fault != "" {
				e.found(Miswired, hook.Program, fmt.Sprintf("its %s hook in %s %s", hook.Event, where, fault), e.rewriteFix(file.Path))
				continue
			}
			// The client runs a command once however often it is registered, if it is spelled the same.
			if command := fmt.Sprintf("%q %#v", entry.Command, entry.Args); !slices.Contains(commands, command) {
				commands, files, paths = append(commands, command), append(files, where), append(paths, entry.Argv[0])
			}
		}
	}
	if len(commands) > 1 {
		e.foundOnce(Duplicate, hook.Program, "it runs twice, being registered under different commands in "+strings.Join(slices.Compact(files), " and "),
			"Run `wireback uninstall --project` and `wireback install`, or remove one copy by hand.")
	}
	return slices.Compact(paths), registered
}

func (e *exam) rewriteFix(settings string) string {
	switch settings {
	case installed.UserSettings(e.project.Env):
		return "Run `wireback install`."
	case installed.ProjectSettings(e.project):
		return "Run `wireback install --project`."
	}
	return "Copy the entry from hooks.example.json."
}

// onDisk reports the targets that cannot be started, and returns the rest with their full paths.
func (e *exam) onDisk(targets []probe.Target) (present []probe.Target) {
	for _, target := range targets {
		path, err := exec.LookPath(target.Path)
		switch shown := e.project.Tilde(target.Path); {
		case err == nil && !hasSibling(path):
			e.foundOnce(Missing, "wireback", "it is missing from the folder of "+shown+", which leaves some of its work to it", reinstall)
		case err == nil:
			target.Path = path
			present = append(present, target)
		case errors.Is(err, fs.ErrPermission):
			e.foundOnce(Missing, target.Program, shown+" is not executable", "Run `chmod +x` on it.")
		case errors.Is(err, exec.ErrNotFound):
			e.foundOnce(Missing, target.Program, shown+" is not on PATH", reinstall)
		default:
			e.foundOnce(Missing, target.Program, shown+" is missing on disk", reinstall)
		}
	}
	return present
}

func hasSibling(program string) bool {
	resolved, err := filepath.EvalSymlinks(program)
	return err == nil && safefile.Exists(sibling.Executable(filepath.Dir(resolved), "wireback"))
}

// foundOnce is for a fault that a program shows on each of its events.
func (e *exam) foundOnce(kind Kind, part, problem, fix string) {
	if !slices.ContainsFunc(e.Findings, func(f Finding) bool { return f.Kind == kind && f.Part == part }) {
		e.found(kind, part, problem, fix)
	}
}
