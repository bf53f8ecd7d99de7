package claim

import (
	"cmp"
	"slices"
	"strings"

	"wireback/internal/wordlist"
)

// admissions returns the kinds for which the message itself reports a failure,
// and those for which it says that something was left undone. An author who
// says so is not hiding it.
func admissions(all []sentence, foreign []*language) (failures, gaps Kind) {
	for _, s := range all {
		gaps |= gapsIn(s.lower)
		if strings.Contains(s.lower, "push") && wordlist.Within(s.lower, "rejected|failed") && !wordlist.Within(s.lower, repaired) {
			failures |= Push
		}
		if !s.hypothetical {
			failures |= s.failures(foreign)
		}
	}
	return failures, gaps
}

func gapsIn(lower string) (gaps Kind) {
	if !wordlist.Within(lower, "un|not |n't ") { // Each phrase below has one of these.
		return 0
	}
	if wordlist.Within(lower, "uncommitted|not committed|not yet committed|unstaged|n't committed") {
		gaps |= Commit | Push
	}
	if wordlist.Within(lower, "unpushed|not pushed|not yet pushed|n't pushed|n't been pushed") {
		gaps |= Push
	}
	if wordlist.Within(lower, notRerun) || wordlist.Within(lower, notRun) && wordlist.Within(lower, "since|after|again|last|final|this change|that change") {
		gaps |= cmp.Or(kindsIn(lower), Checks)
	}
	return gaps
}

const (
	notRun   = "n't run|not run|n't been run|not been run|not yet run|untested|unverified|n't tested|not tested"
	notRerun = "n't re-run|not re-run|n't rerun|not rerun|been re-run|been rerun|after that run|since that run|after the last run|since the last run"
	repaired = "fixed|resolved|was |were |previously|no longer|used to|before|caused|causing|would|initially|first"
	supposed = "when |if |instead|now |without the |without it|without this|without my|the old |revert"
	// inherited disowns any fault; setAside does so only for an outright failure.
	inherited = "pre-existing|preexisting|pre existing|unrelated|not related|out of scope|not mine|not from|not caused|n't touch|not touch|existed"
	setAside  = "flak|known |already |on main|on master|expected|intentional|remain|except|apart from|aside from|other than|existing "
	ownFiles  = "files i |files we |changed file|touched file|modified file|my change|our file|our change|my file|new file|these files|no new "
	// Any check can break, but only a compiler or a linter complains.
	breaks     = "fail|broken|flak|timeout"
	complaints = "error|issue|warning|violation|problem"
)

// failures returns the kinds that the sentence says are not well.
func (s sentence) failures(foreign []*language) Kind {
	lower, named := s.lower, kindsIn(s.lower)
	about := func(unnamed Kind) Kind {
		if s.claimed == Checks {
			return cmp.Or(named, Lint) // a "check" task with leftovers
		}
		return cmp.Or(named, unnamed)
	}
	mentionsPass := strings.Contains(lower, "pass")
	switch {
	case named != 0 && wordlist.Within(lower, "❌|✗|✘|🔴|except |apart from|aside from"),
		mentionsPass && wordlist.Within(s.text, " RED |(RED|; the other |, the other |; the rest|; the remaining|, the remaining"),
		slices.ContainsFunc(foreign, func(l *language) bool { return wordlist.Within(lower, l.failures) }):
		return about(Checks)
	case (named&(Lint|Types) != 0 || s.claimed == Checks) && wordlist.Within(lower, ownFiles):
		return about(0) &^ Tests
	case !mentionsPass && !wordlist.Within(lower, breaks+"|"+complaints):
		return 0
	}
	if kinds := tokenize(s.text).faults(lower, named != 0); kinds != 0 {
		return about(kinds)
	}
	return 0
}

// faults returns the kinds of check that could have the fault which the sentence reports as still there.
func (ts tokens) faults(lower string, namesCheck bool) Kind {
	open := !wordlist.Within(lower, "fixed|resolved")
	disowned := open && wordlist.Within(lower, inherited)
	excused := open && wordlist.Within(lower, setAside) && !wordlist.Within(lower, supposed)
	present := !wordlist.Within(lower, repaired+"|"+supposed)
	for i, t := range ts {
		_, short := count(t.text)
		denied := saysNone(ts.at(i-1).text) || saysNone(ts.at(i-2).text) || ts.at(i-1).class == negation || ts.at(i+1).text == ":" && ts.at(i+2).text == "0"
		counted := ts.at(i-1).class == number || ts.at(i-2).class == number && !ts.at(i-1).endsClause() || ts.at(i-1).text == "still"
		switch {
		case t.class == number && short && strings.Contains(lower, "pass"), t.class == passes && ts.at(i-1).class == negation:
			return Checks
		case denied || t.class != other:
		case t.text == "timeout":
			if disowned || excused && counted {
				return Checks
			}
		case ts.saysBroken(i) && (disowned || excused || present && (counted || namesCheck && ts.saidOfCheck(i))):
			return Checks
		case wordlist.Within(t.text, complaints) && (disowned || excused && counted):
			return Build | Lint | Types
		}
	}
	return 0
}

func (ts tokens) saysBroken(i int) bool {
	if strings.HasPrefix(ts[i].text, "flak") {
		return ts[i].text == "flake" || ts.at(i+1).class == subject || ts.at(i-1).text == "is" || ts.at(i-1).text == "are"
	}
	return wordlist.Within(ts[i].text, breaks) || ts[i].text == "error" && ts.at(i+1).text == "out"
}

// saidOfCheck tells "the upload test fails" from "a test for failed uploads".
func (ts tokens) saidOfCheck(fails int) bool {
	if ts[fails].text == "failing" && ts.at(fails+1).class == subject || ts.at(fails-1).class == separator && ts.at(fails+1).class != subject && ts[fails].text == "failed" {
		return true
	}
	_, _, linked := ts.subjectBefore(fails)
	describes := wordlist.Has("for|of|on|the|a", ts.at(fails-1).text)
	return linked && !describes || ts.at(fails-1).class == code || ts.at(fails-1).class == filler
}

// kindsIn returns the kinds that a sentence names.
func kindsIn(lower string) Kind {
	kinds := KindOf(lower)
	if kinds&(Build|Types) != 0 {
		kinds |= Build | Types // a type error breaks both
	}
	return kinds
}
