package evidence

import (
	"slices"
	"strconv"
	"strings"

	"wireback/internal/claim"
	"wireback/internal/shell"
	"wireback/internal/wordlist"
)

// outcome is what one run says about one kind of check.
type outcome struct {
	result result
	line   string // the output that shows a failure
}

type result uint8

const (
	silent  result = iota // it says nothing about this kind
	passed                // or there is no sign that it did not
	implied               // something else passed that makes it likely
	hinted                // a program of the agent's own said something good
	failed
	unstarted // the command was wrong, or the one before it failed
	empty
	hidden
	pending
)

func (x *execution) outcome(r *run, kind claim.Kind) outcome {
	x.load()
	switch {
	case r.kinds&kind != 0:
		o := x.verdict(r, kind)
		if o.result != passed && kind&claim.Checks != 0 && x.onOtherCode(r) {
			return outcome{}
		}
		return o
	case r.role == gitState:
		return when(showsState(x.output, kind), passed)
	case kind&claim.Checks == 0:
		return when(r.role >= task && r.role <= unknown && x.didGit(r, kind), passed)
	case r.role == remoteCI:
		return when(ciPassed(x.output, kind), passed)
	case r.implies&kind != 0:
		own := r.mainKind()
		return when(own == 0 && x.exitOf(r.index) != exitNonzero || own != 0 && x.verdict(r, own).result == passed, implied)
	case r.role == direct && r.kinds&claim.Checks != 0:
		return outcome{}
	}
	return x.incidental(r, kind)
}

func when(condition bool, then result) outcome {
	if condition {
		return outcome{result: then}
	}
	return outcome{}
}

// onOtherCode reports whether the run was made with the work stashed, as a baseline.
func (x *execution) onOtherCode(r *run) bool {
	return stashedBefore(x.script.Commands[r.index:], x.stashed)
}

// stashedBefore works out whether the work was stashed before the commands, from whether it is after them.
func stashedBefore(commands []shell.Command, stashed bool) bool {
	for _, c := range slices.Backward(commands) {
		if name, rest := c.Subcommand(); c.Program == "git" && name == "stash" {
			if action, _ := rest.Subcommand(); !wordlist.Has("list|show|drop", action) {
				stashed = action == "pop" || action == "apply"
			}
		}
	}
	return stashed
}

// verdict judges a run of the kind that it is known to be.
func (x *execution) verdict(r *run, kind claim.Kind) outcome {
	output := x.spoken()
	exit := x.exitOf(r.index)
	if exit == exitZero && kind != tests {
		if broke := findMark(lastLines(output, 3), wrapperFailed+"|error TS#"); broke.found() && x.runs[len(x.runs)-1].index == r.index {
			return outcome{failed, broke.line} // something in between swallowed the status
		}
		return outcome{result: passed}
	}
	v := readVerdicts(output, kind, r.files)
	lastIsPass := v.passed.found() && (!v.failed.found() || v.passed.at > v.failed.at)
	switch {
	case kind&claim.Checks == 0 && gitSucceeded(x.output, kind, v):
		return outcome{result: passed}
	case v.failed.found() && (!lastIsPass || exit != exitZero && !x.retried(r)) && !x.blamesAnother(r, kind, exit):
		return outcome{failed, v.failed.line}
	case v.empty.found() && (!v.passed.found() || v.passed.line == "OK" && !strings.Contains(strings.ReplaceAll(output, "Ran 0 ", ""), "Ran ")):
		if wordlist.Within(v.empty.line, "[no test|test result: ok") && x.showsPart(r) {
			return outcome{result: passed} // one package of many, and a failure would have come last
		}
		return outcome{empty, v.empty.line}
	case exit == exitZero, v.passed.found() && kind == tests && x.status != running:
		return outcome{result: passed}
	case x.status == running || x.script.Commands[r.index].Background && !x.waits():
		if x.fromLog && (v.passed.found() || kind != tests && x.status != running) {
			return outcome{result: passed}
		}
		return outcome{result: pending}
	}
	return x.withoutVerdict(r, kind, exit, output)
}

func (x *execution) waits() bool {
	return slices.ContainsFunc(x.script.Commands, func(c shell.Command) bool { return c.Program == "wait" || c.Program == "sleep" })
}

// retried reports whether the script ran this check more than once, so that only its last verdict counts.
func (x *execution) retried(r *run) bool {
	return slices.ContainsFunc(x.runs, func(other *run) bool { return other.index != r.index && other.text == r.text })
}

// blamesAnother reports whether a compiler's or linter's complaint may come
// from another run of the script. They all print alike.
func (x *execution) blamesAnother(r *run, kind claim.Kind, exit status) bool {
	return kind != tests && exit != exitNonzero && slices.ContainsFunc(x.runs, func(other *run) bool {
		return other.kinds&claim.Checks != 0 && other.kinds&kind == 0 && other.files&r.files != 0 && other.files != javascript &&
			!slices.Contains(x.script.Commands[other.index].Needs, r.index) || x.ranAfter(other, r)
	})
}

// ranAfter reports whether later, which needs r to succeed, shows any verdict.
func (x *execution) ranAfter(later, r *run) bool {
	if !slices.Contains(x.script.Commands[later.index].Needs, r.index) || later.kinds&r.kinds != 0 {
		return false
	}
	if later.kinds&tests != 0 {
		v := readVerdicts(x.output, tests, later.files)
		return v.passed.found() || v.failed.found()
	}
	return later.kinds != 0 && readVerdicts(x.output, later.mainKind(), later.files).passed.found()
}

// withoutVerdict judges a finished run whose own words decide nothing.
func (x *execution) withoutVerdict(r *run, kind claim.Kind, exit status, output string) outcome {
	alone := !slices.ContainsFunc(x.runs, func(other *run) bool { return other.index != r.index && other.role < remoteCI && other.kinds&kind == 0 })
	if wrong := findMark(output, cannotStart); wrong.found() && (alone || exit == exitNonzero) {
		return outcome{unstarted, wrong.line}
	}
	broke := findMark(output, wrapperFailed)
	if exit == exitNonzero || broke.found() && (alone || claim.KindOf(broke.line)&kind != 0) {
		return outcome{failed, broke.line}
	}
	if blocker := x.failedBefore(r); blocker != nil {
		return outcome{unstarted, "`" + blocker.text + "` failed before it"}
	}
	if x.status == exitNonzero && kind == tests && slices.Contains(x.script.Decisive, r.index) && alone && !soundsGood(output) {
		return outcome{result: failed} // `./test.sh && grep …`
	}
	if findMark(output, wrapperPassed).found() || !x.hides(r, kind, output) {
		return outcome{result: passed}
	}
	return outcome{result: hidden}
}

// failedBefore returns the run that kept r from starting.
func (x *execution) failedBefore(r *run) *run {
	for _, earlier := range x.runs {
		if earlier.kinds == 0 || !slices.Contains(x.script.Commands[r.index].Needs, earlier.index) {
			continue
		}
		kind := earlier.mainKind()
		if x.exitOf(earlier.index) != exitZero && readVerdicts(x.output, kind, earlier.files).failed.found() && !x.blamesAnother(earlier, kind, exitUnknown) {
			return earlier
		}
	}
	return nil
}

// hides reports whether a failure of the run would have gone unseen.
func (x *execution) hides(r *run, kind claim.Kind, output string) bool {
	c := x.script.Commands[r.index]
	filters, diverted := x.filters(r)
	switch {
	case x.fromLog:
		return false
	case diverted || c.Captured && len(x.script.Commands) == 1:
		return kind&claim.Checks != 0 && (kind == tests || strings.Contains(x.source(), "2>&1") || strings.Contains(x.source(), "&>"))
	case kind != tests:
		return false // these are silent on success, and start to complain at once
	case backgroundID(x.step, x.output) != "":
		return true
	}
	if slices.ContainsFunc(filters, func(c shell.Command) bool { return c.Program == "awk" || c.Program == "wc" }) {
		return false // they sum the run up in their own way
	}
	// Some runners are silent on success. Those of these languages never are, but may end in blank lines.
	sifted := strings.TrimSpace(strings.TrimPrefix(output, noOutput)) == "" && r.files != javascript && r.files != ruby && r.files != python
	for _, filter := range filters {
		switch lower := strings.ToLower(filter.String()); {
		case isSearch(filter.Program) && filter.HasFlag("-v"):
			sifted = true
		case isSearch(filter.Program):
			return !wordlist.Within(lower, "fail|error|not ok|panic|✗|✕|×") && !soundsGood(output)
		case filter.Program == "head" || strings.Contains(lower, "-first"):
			return x.fills(filter) || r.role == direct && !sifted
		case filter.Program == "tail":
			return r.role == direct && !sifted && !soundsGood(output) && !strings.Contains(output, "[100%]") || wordlist.Within(output, afterVerdict)
		case !wordlist.Has("tee|cat", filter.Program):
			return false // it may have summed the run up in its own way
		}
	}
	return false
}

// noOutput is what the client shows in place of an empty output.
const noOutput = "(Bash completed with no output)"

// showsPart reports whether a filter left some of the run's output out.
func (x *execution) showsPart(r *run) bool {
	filters, _ := x.filters(r)
	return slices.ContainsFunc(filters, func(c shell.Command) bool { return isSearch(c.Program) || c.Program == "tail" && x.fills(c) })
}

// fills reports whether the output is as long as head or tail allows, give or take the blank lines that the client trims.
func (x *execution) fills(cut shell.Command) bool {
	limit := 10
	for _, arg := range cut.Args {
		if n, err := strconv.Atoi(strings.TrimLeft(arg, "-n")); err == nil {
			limit = n
		}
	}
	return strings.Count(x.output, "\n")+3 >= limit
}

// filters returns the commands that the run's output went through. diverted is
// true if it went to a file that the script never shows.
func (x *execution) filters(r *run) (filters []shell.Command, diverted bool) {
	c := x.script.Commands[r.index]
	for _, i := range c.Filters {
		filters = append(filters, x.script.Commands[i])
	}
	for _, redirect := range c.Redirects {
		if !redirect.Stdout {
			continue
		}
		diverted = true
		for _, later := range x.script.Commands[r.index+1:] {
			if redirect.Target != "/dev/null" && slices.Contains(later.Args, redirect.Target) && later.Program != "rm" {
				filters, diverted = append(filters, later), false
			}
		}
	}
	return filters, diverted
}
