package install

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"wireback/internal/hook"
	"wireback/internal/installed"
	"wireback/internal/sibling"
)

// An Entry is a handler in a settings file that runs a program with the name of one of ours.
type Entry struct {
	installed.Hook
	// Command and Args are as written. Args is nil when a shell runs the command.
	Command string
	Args    []string
	// Argv is the program and its arguments, with quotes, `~` and `$HOME` resolved.
	Argv []string
	// Async and If are keys with which a user can keep a hook from working.
	Async bool
	If    string
	// Ours is false for someone else's program of the same name, which we leave alone.
	Ours bool

	place struct{ hooks, event, group, list, handler node }
}

// Fault says why the entry cannot do the work of the hook want, or is "".
func (e Entry) Fault(want installed.Hook) string {
	switch args := installed.Args(want.Program); {
	case !slices.Equal(e.Argv[1:], args):
		return fmt.Sprintf("is given the arguments %q, not %q", e.Argv[1:], args)
	case e.Async:
		return `is "async", so nobody waits for its answer`
	case e.If != "":
		return `has an "if", which hides calls from it`
	case want.Event == hook.SessionEnd && e.Timeout == 0:
		return `has no "timeout", so it is ended after 1.5 seconds`
	}
	if want.Event == hook.SessionStart && !e.matches("startup") {
		return "has a matcher that leaves out new sessions"
	}
	for tool := range strings.SplitSeq(want.Matcher, "|") {
		if tool != "" && !e.matches(tool) {
			return "has a matcher that leaves out the " + tool + " tool"
		}
	}
	return ""
}

// matches reads the matcher as the client does: a list of exact names, or else a regexp.
func (e Entry) matches(name string) bool {
	if e.Matcher == "" || e.Matcher == "*" {
		return true
	}
	if !strings.ContainsAny(e.Matcher, `.*+?^$()[]{}\`) {
		return slices.Contains(strings.FieldsFunc(e.Matcher, func(r rune) bool { return strings.ContainsRune("|, ", r) }), name)
	}
	matched, _ := regexp.MatchString(e.Matcher, name) // A bad pattern matches nothing.
	return matched
}

// An owner tells our entries from other people's. The entries carry no mark, since people also
// copy them by hand, so the folder of the program decides.
type owner struct {
	userHome string
	// bins are folders that are, or once were, ours.
	bins []string
	// wary is set for a repository's file, which anyone may have written. Doctor runs what is
	// ours, so a `wireback` beside the program proves nothing there.
	wary bool
}

func (o owner) owns(program string) bool {
	if filepath.Base(program) == program {
		return true // Found on PATH, as in hooks.example.json.
	}
	bin := filepath.Dir(program)
	if slices.Contains(o.bins, bin) {
		return true
	}
	_, err := os.Stat(sibling.Executable(bin, "wireback"))
	return err == nil && filepath.IsAbs(bin) && !o.wary
}

func (o owner) entries(doc string) []Entry {
	var found []Entry
	hooks := rootOf(doc).member("hooks")
	for _, event := range hooks.children() {
		for _, group := range event.children() {
			list := group.member("hooks")
			for _, handler := range list.children() {
				entry, ok := o.entry(handler)
				if !ok || !event.IsArray() || !list.IsArray() {
					continue
				}
				entry.Event, entry.Matcher = event.key, group.Get("matcher").Str
				at := &entry.place
				at.hooks, at.event, at.group, at.list, at.handler = hooks, event, group, list, handler
				found = append(found, entry)
			}
		}
	}
	return found
}

func (o owner) entry(handler node) (Entry, bool) {
	entry := Entry{Command: handler.Get("command").Str}
	if !slices.ContainsFunc(installed.Programs(), func(program string) bool { return strings.Contains(entry.Command, program) }) {
		return entry, false
	}
	if args := handler.Get("args"); args.IsArray() {
		entry.Args = []string{}
		for _, arg := range args.Array() {
			entry.Args = append(entry.Args, arg.Str)
		}
		entry.Argv = append([]string{entry.Command}, entry.Args...)
	} else {
		var err error
		// A pipeline or a list fails here: that is the user's own script.
		if entry.Argv, err = shell.Fields(entry.Command, o.variable); err != nil || len(entry.Argv) == 0 {
			return entry, false
		}
	}
	entry.Program = strings.TrimSuffix(path.Base(filepath.ToSlash(entry.Argv[0])), ".exe")
	if !slices.Contains(installed.Programs(), entry.Program) {
		return entry, false
	}
	entry.Timeout = int(handler.Get("timeout").Int())
	entry.Async, entry.If = handler.Get("async").Bool(), handler.Get("if").Str
	entry.Ours = o.owns(entry.Argv[0])
	return entry, true
}

func (o owner) variable(name string) string {
	if name == "HOME" || name == "USERPROFILE" {
		return o.userHome
	}
	return ""
}
