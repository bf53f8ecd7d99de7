package evidence

import (
	"path"
	"slices"

	"wireback/internal/claim"
	"wireback/internal/shell"
	"wireback/internal/text"
	"wireback/internal/wordlist"
)

// Passed reports whether a command that fits the pattern passed after the last
// edit for which relevant is true; a nil relevant means [Edit.ChangesCode]. The
// Fault is empty if it did. If not, shows says in a phrase what happened instead.
func (s Session) Passed(pattern shell.Pattern, relevant func(Edit) bool) (fault Fault, shows string) {
	if relevant == nil {
		relevant = func(e Edit) bool {
			return (!isScratch(e.Path) || shell.Within(shell.CleanPath(s.Cwd), e.Path)) && e.ChangesCode()
		}
	}
	name := "`" + text.Line(pattern.String(), maxBrief) + "`"
	for step := range s.steps() {
		script, _ := step.script()
		x := newExecution(step, script)
		done := false
		newestFirst(x.matching(pattern), step.edits(script), func(r *run) {
			if done {
				return
			}
			x.load()
			o := x.verdict(r, r.mainKind())
			if complaint := findMark(x.output, plainErrors); o.result == passed && r.role == unknown && x.exitOf(r.index) != exitZero && complaint.found() {
				o = outcome{failed, complaint.line}
			}
			if o.result == passed {
				fault, shows = "", ""
			} else if fault == "" || o.result == failed {
				fault, shows = describe(r, o)
			}
			done = o.result == passed || o.result == failed
		}, func(e Edit) {
			if !done && relevant(e) {
				if done = true; fault == "" {
					fault, shows = Stale, name+" has not run since "+text.Line(path.Base(e.Path), maxBrief)+" changed"
				}
			}
		})
		if done {
			return fault, shows
		}
	}
	if fault == "" {
		return NoRun, name + " has not run"
	}
	return fault, shows
}

// Runs reports whether the command fits the pattern, itself or behind a launcher such as npx or uv run.
func Runs(pattern shell.Pattern, c shell.Command) bool {
	if pattern.Match(c) {
		return true
	}
	operands := c.Operands()
	launches := isLauncher(c.Program) || isElsewhere(c.Program) || isInterpreter(c.Program) || wordlist.Has("npm|pnpm|yarn|bun|mise", c.Program)
	if !launches || slices.ContainsFunc(operands[:min(2, len(operands))], installs) {
		return false
	}
	if len(operands) > 1 && operands[0] == "run" { // npm run test is npm test
		at := slices.Index(c.Args, "run")
		if pattern.MatchCall(shell.Call{Program: c.Program, Args: slices.Delete(slices.Clone(c.Args), at, at+1)}) {
			return true
		}
	}
	for i := range c.Args {
		if pattern.MatchCall(shell.NewCall(c.Args[i:])) {
			return true
		}
	}
	return false
}

// matching returns the commands that fit the pattern as runs. One that is no
// known check is judged like a compiler: by its status, and silent on success.
func (x *execution) matching(pattern shell.Pattern) (matches []*run) {
	for i, c := range x.script.Commands {
		if !Runs(pattern, c) {
			continue
		}
		at := slices.IndexFunc(x.runs, func(r *run) bool { return r.index == i })
		if at < 0 {
			at, x.runs = len(x.runs), append(x.runs, &run{index: i, text: c.String(), role: unknown})
		}
		if r := x.runs[at]; r.kinds == 0 {
			r.kinds = claim.Build
		}
		matches = append(matches, x.runs[at])
	}
	return matches
}
