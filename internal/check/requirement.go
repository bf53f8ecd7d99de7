package check

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"wireback/internal/evidence"
	"wireback/internal/shell"
	"wireback/internal/transcript"
)

// unmet returns the first requirement that is not met. Before a script, command
// is the index of the one that set the rule off.
func (r *rule) unmet(in *Input, command int) (*Finding, error) {
	if r.watchesFiles() && !anyEdit(r.editsInScope(in, command), func(e edit) bool { return r.watches(in, e) }) {
		return nil, nil
	}
	for _, wanted := range r.NeedsRun {
		if shows := r.lacksRun(in, command, wanted); shows != "" {
			return &Finding{Evidence: shows, Advice: "Run " + code(wanted) + " with no pipe after it, and fix what it reports."}, nil
		}
	}
	for _, glob := range r.NeedsEdit {
		if !anyEdit(r.editsInScope(in, command), func(e edit) bool { return in.glob(glob, e.path) }) {
			return &Finding{Evidence: "nothing matching " + code(glob) + " changed", Advice: "Update it first."}, nil
		}
	}
	return r.verify(in)
}

func anyEdit(edits iter.Seq[edit], fits func(edit) bool) bool {
	for e := range edits {
		if fits(e) {
			return true
		}
	}
	return false
}

// editsInScope yields the edits of the turn at a stop. Before a command they are
// those since it last succeeded, which for a commit are what it commits.
func (r *rule) editsInScope(in *Input, command int) iter.Seq[edit] {
	if in.Moment == AtStop {
		return slices.Values(in.editsOfTurn())
	}
	return func(yield func(edit) bool) {
		for _, e := range in.edits() {
			if e.command < command && !yield(e) {
				return
			}
		}
		for past := range in.wholeSession().EditsSince(r.runs) {
			for _, e := range in.editsOf(past) {
				if !yield(e) {
					return
				}
			}
		}
	}
}

// alternatives splits a needs_run value such as "make test || go test".
func alternatives(wanted string) []string { return strings.Split(wanted, " || ") }

// lacksRun says what happened in place of a passing run, or is "" if there was one.
func (r *rule) lacksRun(in *Input, command int, wanted string) string {
	var relevant func(evidence.Edit) bool
	if r.watchesFiles() {
		relevant = func(past evidence.Edit) bool {
			return slices.ContainsFunc(in.editsOf(past), func(e edit) bool { return r.watches(in, e) })
		}
	}
	var lack string
	for _, source := range alternatives(wanted) {
		pattern, _ := shell.ParsePattern(source) // Validate has parsed it before
		fault, shows, settled := r.inScript(in, command, pattern)
		if !settled {
			fault, shows = in.wholeSession().Passed(pattern, relevant)
		}
		if fault == "" {
			return ""
		}
		if lack == "" || fault != evidence.NoRun && fault != evidence.Stale {
			lack = shows // a run that went wrong says more than one that is absent
		}
	}
	return lack
}

// inScript looks at what the script at hand does before the given command. A
// run counts if that command depends on its success, as in `go test && git commit`.
func (r *rule) inScript(in *Input, command int, pattern shell.Pattern) (fault evidence.Fault, shows string, settled bool) {
	for i := command - 1; i >= 0; i-- {
		commands := in.script().Commands
		if slices.Contains(commands[command].Needs, i) && evidence.Runs(pattern, commands[i]) {
			return "", "", true
		}
		for _, e := range in.edits() {
			if e.command == i && r.stales(in, e) {
				return evidence.Stale, code(pattern.String()) + " has not run since " + in.name(e.path) + " changed", true
			}
		}
	}
	return "", "", false
}

func (r *rule) stales(in *Input, e edit) bool {
	return r.watches(in, e) && (r.watchesFiles() || evidence.Edit{Path: e.path}.ChangesCode())
}

func (r *rule) verify(in *Input) (*Finding, error) {
	for _, command := range r.Verify {
		verdict, err := in.verdict(command, r.Timeout)
		if err != nil {
			return nil, err
		}
		if verdict.ExitCode != 0 {
			advice := "Fix what it reports."
			if verdict.Output != "" {
				advice = "Fix what it reports: " + sentence(verdict.Output)
			}
			return &Finding{Evidence: code(command) + " exits " + strconv.Itoa(verdict.ExitCode), Advice: advice}, nil
		}
	}
	return nil, nil
}

// verdict runs a command once, however often the moment is judged.
func (in *Input) verdict(command, timeout string) (Verdict, error) {
	if verdict, ran := in.verdicts[command]; ran {
		return verdict, nil
	}
	verdict, err := in.Machine.Verify(Verification{Command: command, Timeout: timeout, After: in.lastCommand()})
	if err == nil {
		if in.verdicts == nil {
			in.verdicts = map[string]Verdict{}
		}
		in.verdicts[command] = verdict
	}
	return verdict, err
}

// lastCommand returns the id of the last script that ran in this turn, or "".
func (in *Input) lastCommand() string {
	ran := map[string]bool{}
	for event := range in.Past {
		switch {
		case event.OpensTurn():
			return ""
		case event.Kind == transcript.ToolResult:
			ran[event.Result.CallID] = !event.Result.Denied()
		case event.Call.RunsShell() && ran[event.Call.ID]:
			return event.Call.ID
		}
	}
	return ""
}
