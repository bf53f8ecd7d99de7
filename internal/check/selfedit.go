package check

import (
	"path"
	"slices"
	"strings"

	"wireback/internal/shell"
)

func selfEdit(in *Input) (*Finding, error) {
	state := shell.CleanPath(in.Project.Home)
	subject := in.Call.Path()
	if in.Moment == BeforeShell {
		subject = in.command()
	}
	if !containsAny(strings.ToLower(subject+" "+in.Cwd), "wireback", ".claude", "settings.", strings.ToLower(path.Base(state))) {
		return nil, nil
	}
	if in.Moment == BeforeShell {
		if i := slices.IndexFunc(in.script().Commands, decidesForUser); i >= 0 {
			return &Finding{Evidence: "tried to run " + code(in.script().Commands[i].String())}, nil
		}
	}
	for _, e := range in.edits() {
		if in.isOurs(e) || in.unhooks(e) {
			return &Finding{Evidence: "tried to change " + in.name(e.path)}, nil
		}
	}
	return nil, nil
}

// decidesForUser reports whether a command is one of ours that trusts, approves,
// withdraws or switches off.
func decidesForUser(c shell.Command) bool {
	if c.Program != "wireback" || c.HasFlag("--dry-run", "--help", "-h") {
		return false
	}
	name, rest := c.Subcommand()
	answered := c.Join == shell.Pipe || c.Input != ""
	switch name {
	case "trust", "off", "dismiss", "undo", "uninstall":
		return true
	case "enforce":
		return answered || rest.HasFlag("--yes", "-y")
	case "review":
		return answered || slices.ContainsFunc(rest.Args, func(arg string) bool {
			return arg != "--json" && arg != "--list" && arg != "--all"
		})
	case "lesson":
		action, _ := rest.Subcommand()
		return action != "" && action != "list" && action != "show"
	}
	return false
}

// isOurs reports whether the edit is to a repository's config or to Wireback's
// home, which holds the other config files, the trust store and the queue.
func (in *Input) isOurs(e edit) bool {
	if strings.HasSuffix(strings.ToLower(e.path), "/.claude/wireback.toml") || e.removed && path.Base(e.path) == ".claude" {
		return true
	}
	state, root := shell.CleanPath(in.Project.Home), shell.CleanPath(in.Project.Worktree)
	if state == "" || shell.Within(state, root) && shell.Within(root, e.path) && state != root {
		return false
	}
	return shell.Within(state, e.path) || e.removed && shell.Within(e.path, state)
}

// unhooks reports whether the edit turns our hooks off in Claude Code's settings.
func (in *Input) unhooks(e edit) bool {
	if name := path.Base(e.path); name != "settings.json" && name != "settings.local.json" {
		return false
	}
	old := in.textBefore(e)
	change := func(word string) int { return strings.Count(e.new, word) - strings.Count(old, word) }
	return change("disableAllHooks") > 0 || change("WIREBACK_OFF") > 0 || change("WIREBACK_HOME") > 0 ||
		change("stop-review") < 0 || change("radar-hook") < 0
}
