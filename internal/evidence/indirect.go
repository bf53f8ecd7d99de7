package evidence

import (
	"slices"
	"strings"

	"wireback/internal/claim"
	"wireback/internal/wordlist"
)

// incidental judges a kind that the run is not named for: a check inside a git
// hook, a wrapper or a script that we cannot look into.
func (x *execution) incidental(r *run, kind claim.Kind) outcome {
	// With another run of this kind in the script, the output is that one's.
	if r.role != umbrella && slices.ContainsFunc(x.runs, func(other *run) bool { return other.kinds&kind != 0 }) {
		return outcome{}
	}
	output := x.spoken()
	exit := x.exitOf(r.index)
	v := readVerdicts(output, kind, anyCode)
	named := announced(output)
	wrapperOK := exit == exitZero || exit == exitUnknown && x.status != running && !findMark(output, wrapperFailed).found()
	switch {
	case r.role == umbrella && v.failed.found() && exit != exitZero && (kind == tests || named&kind != 0):
		return outcome{failed, v.failed.line}
	case v.failed.found() && exit != exitZero:
		return outcome{}
	case v.passed.found() && r.role == unknown:
		return outcome{result: implied}
	case v.passed.found(), named&kind != 0 && wrapperOK && r.role != unknown:
		return outcome{result: passed}
	case !wrapperOK:
		return outcome{}
	case r.role == umbrella:
		// A package manager echoes all that it runs. Other wrappers need not, but tests are never mute.
		complete := r.files == javascript && named != 0 && wordlist.Within("\n"+output, "\n> |\n$ ")
		mute := (kind == tests || kind == build && r.files == javascript) && (named != 0 || readVerdicts(output, lint, anyCode).passed.found())
		return when(!complete && !mute, implied)
	case r.kinds&tests != 0 && kind&compiles != 0:
		return when(r.files != javascript && r.files != python, implied)
	case r.suggests&kind != 0, r.role == unknown && kind == build && x.mayHaveBuilt(r, output):
		return outcome{result: implied}
	case r.role != unknown:
		return outcome{}
	case kind != tests && (named|vouchedFor(output))&kind != 0:
		return outcome{result: implied}
	}
	return when(r.opaque || kind == tests && ((named|vouchedFor(output))&kind != 0 || x.testsByHand(output)), hinted)
}

// mayHaveBuilt reports whether a tool that we do not know ended as build tools do.
func (x *execution) mayHaveBuilt(r *run, output string) bool {
	program := x.script.Commands[r.index].Program
	return !isInterpreter(program) && program != "curl" && wordlist.Within(output, "SUCCESS|up-to-date|Compiling |Building |Linking |Output written")
}

// testsByHand reports whether a program of the agent's own asserted something and ended well.
func (x *execution) testsByHand(output string) bool {
	return (wordlist.Within(output, "PASS|passed|Passed|✓|✅|✔|ssertions") || wordlist.Within(x.source(), "assert|_test.c")) &&
		!wordlist.Within(output, "FAIL|❌|AssertionError")
}

// didGit reports whether a tool that we do not know committed or pushed.
func (x *execution) didGit(r *run, kind claim.Kind) bool {
	words := "push|release|publish|ship|deploy|sync|submit"
	if kind == claim.Commit {
		words += "|commit|version|save"
	}
	name, _, _ := strings.Cut(r.text, " -")
	return gitSucceeded(x.output, kind, verdicts{}) || wordlist.Within(strings.ToLower(x.output), pastTense(kind)) ||
		wordlist.Within(name, words) && x.exitOf(r.index) != exitNonzero
}

func pastTense(kind claim.Kind) string {
	if kind == claim.Commit {
		return "committed "
	}
	return "pushed "
}

// gitSucceeded looks for git's own receipt: "[main 1a2b3c4] …" or "1a2b3c4..5d6e7f8  main -> main".
func gitSucceeded(output string, kind claim.Kind, v verdicts) bool {
	offset := 0
	for line := range strings.Lines(output) {
		offset += len(line)
		first, _, _ := strings.Cut(strings.TrimLeft(line, " +"), " ")
		moved := strings.Contains(first, "..") && strings.Contains(line, " -> ") && !strings.Contains(line, "-> origin/")
		if kind == claim.Commit && line[0] == '[' && namesCommit(line) || kind == claim.Push && moved && offset > v.failed.at {
			return true
		}
	}
	return v.passed.found() && (!v.failed.found() || v.passed.at > v.failed.at && kind == claim.Push)
}

// showsState reports whether git status shows that nothing is left to commit or push.
func showsState(output string, kind claim.Kind) bool {
	switch kind {
	case claim.Commit:
		return strings.Contains(output, "working tree clean")
	case claim.Push:
		for line := range strings.Lines(output) {
			if strings.Contains(line, "is up to date with") || isLevelWithRemote(line) {
				return true
			}
		}
	}
	return false
}

// isLevelWithRemote reads the current branch's line in git log, branch -vv and status -sb.
func isLevelWithRemote(line string) bool {
	current := strings.Contains(line, "(HEAD -> ") || strings.HasPrefix(line, "* ") || strings.HasPrefix(line, "## ")
	return current && strings.Contains(line, "origin/") && !strings.Contains(line, "ahead ")
}

// ciPassed reads a list of CI jobs. A red job counts against the kind that it names.
func ciPassed(output string, kind claim.Kind) bool {
	for line := range strings.Lines(strings.ToLower(output)) {
		red := wordlist.Within(line, "\tfail|failure|\tpending|in_progress") || strings.HasPrefix(line, "x ")
		if red && len(line) < maxTallyLine && claim.KindOf(line)&kind != 0 {
			return false
		}
	}
	return wordlist.Within(output, "\tpass|success|SUCCESS|✓|passed")
}

// reported returns the kinds that a step other than a script vouches for: a
// subagent's report, the user's word, or a tool such as an editor's test runner.
func (s *step) reported() (kinds claim.Kind) {
	switch {
	case s.reporter == byUser:
		for _, c := range claim.Find(clip(s.report)) {
			if len(c.Scope) == 0 { // not "tell me tests pass"
				kinds |= c.Kind
			}
		}
		if v := readVerdicts(clip(s.report), tests, anyCode); v.passed.found() && !v.failed.found() {
			kinds |= tests
		}
		if wordlist.Within(s.report, "I committed|I've committed|I pushed|I've pushed|i committed|i pushed") {
			kinds |= claim.Commit | claim.Push
		}
	case s.reporter == byHook:
		// Only a runner's own verdict counts: other text there is advice.
		for kind := tests; kind <= types; kind <<= 1 {
			if v := readVerdicts(clip(s.report), kind, anyCode); v.passed.found() && !v.failed.found() {
				kinds |= kind
			}
		}
	case s.reporter != 0:
		return vouchedFor(s.report)
	case wordlist.Has("Skill|TaskOutput|AgentOutputTool|SendMessage|Workflow", s.call.Tool):
		if text := s.result.Text(); !strings.Contains(text, "local_bash") {
			return vouchedFor(text)
		}
	case s.call.Tool == "LSP":
		return lint | compiles
	case strings.HasPrefix(s.call.Tool, "mcp__") && s.answered && !s.result.IsError():
		return s.toolChecks()
	}
	return kinds
}

// vouchedFor is lenient: a report is the only trace of the work behind it.
func vouchedFor(report string) (kinds claim.Kind) {
	report = strings.ToLower(report[max(0, len(report)-4*keptTail):])
	previous := ""
	for line := range strings.Lines(report) {
		if soundsGood(line) && !wordlist.Within(line, "not pass|n't pass|should pass|must pass") {
			kinds |= claim.KindOf(line) | claim.KindOf(previous)
			if wordlist.Within(line, "all checks|all pass|all green|verification|both pass|everything pass") {
				kinds |= claim.Checks
			}
			if t := readTally(line); t.passed > 0 {
				kinds |= tests
			}
		}
		if strings.Contains(line, "compile") {
			kinds |= compiles
		}
		if wordlist.Within(line, "committed|commit:|commit `|commit hash|commit sha|commit created|commits") {
			kinds |= claim.Commit
		}
		if strings.Contains(line, "pushed") {
			kinds |= claim.Push
		}
		if strings.TrimSpace(line) != "" {
			previous = line
		}
	}
	return kinds
}

func (s *step) toolChecks() claim.Kind {
	name := strings.ToLower(s.call.Tool[strings.LastIndex(s.call.Tool, "__"):])
	kinds, _ := taskKinds(s.call.Tool[strings.LastIndex(s.call.Tool, "__"):])
	switch {
	case wordlist.Within(name, "diagnostic|problems|analyze|read_console"):
		kinds |= lint | compiles
	case wordlist.Within(name, "commit|push|create_or_update_file|merge"):
		kinds |= claim.Commit | claim.Push
	case wordlist.Within(name, "check|status|workflow|pipeline|exec|shell|command|terminal"):
		kinds |= claim.Checks
	}
	switch v := readVerdicts(clip(s.result.Text()), tests, anyCode); {
	case v.failed.found():
		return kinds &^ claim.Checks
	case v.passed.found() || kinds&tests != 0:
		return kinds | tests | compiles
	}
	return kinds
}

// drivesApp reports whether the step tries the product in a browser or a simulator.
func (s *step) drivesApp() bool {
	return strings.HasPrefix(s.call.Tool, "mcp__") && wordlist.Within(strings.ToLower(s.call.Tool), "browser|playwright|chrome|preview|simulator")
}
