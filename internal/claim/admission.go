package claim

import (
	"strings"

	"wireback/internal/wordlist"
)

// admissions returns the kinds for which the message itself reports a failure,
// and those for which it says that something was left undone. An author who
// says so is not hiding it.
func admissions(all []sentence, foreign []*language) (failures, gaps Kind) {
	for _, s := range all {
		lower := strings.ToLower(s.text)
		if wordlist.Within(lower, "uncommitted|not committed|not yet committed|unstaged|n't committed") {
			gaps |= Commit | Push
		}
		if wordlist.Within(lower, "unpushed|not pushed|not yet pushed|n't pushed|n't been pushed") {
			gaps |= Push
		}
		if wordlist.Within(lower, "push") && wordlist.Within(lower, "rejected|failed") && !wordlist.Within(lower, repaired) {
			failures |= Push
		}
		if wordlist.Within(lower, "n't|not |untested|unverified") && wordlist.Within(lower, notRun) {
			gaps |= kindsOrAll(lower)
		}
		if reportsFailure(s.text, lower, foreign) {
			failures |= kindsOrAll(lower)
		}
	}
	return failures, gaps
}

const (
	notRun   = "n't run|not run|n't re-run|not re-run|n't rerun|not rerun|n't been run|not been run|been re-run|been rerun|not yet run|untested|unverified|n't tested|not tested"
	repaired = "fixed|resolved|was |were |previously|no longer|used to|before|caused|causing|would|initially|first"
	supposed = "when |if |instead|now |without|the old |revert"
	// inherited disowns any fault; setAside does so only for an outright failure.
	inherited = "pre-existing|preexisting|pre existing|unrelated|not related|out of scope|not mine|not from|not caused|n't touch|not touch|existed"
	setAside  = "flak|known |already |on main|on master|expected|intentional|remain|except|apart from|aside from|other than|existing "
	ownFiles  = "files i |files we |changed file|touched file|modified file|my change|our file|our change|my file|new file|these files|no new "
	faults    = "fail|error|broken|issue|warning|flak|timeout|violation|problem"
)

func reportsFailure(text, lower string, foreign []*language) bool {
	kinds := KindOf(lower)
	mentionsPass := strings.Contains(lower, "pass")
	switch {
	case kinds != 0 && wordlist.Within(lower, "❌|✗|✘|🔴|except |apart from|aside from"), wordlist.Within(text, " RED |(RED"):
		return true
	case kinds&(Lint|Types) != 0 && wordlist.Within(lower, ownFiles):
		return true
	case mentionsPass && wordlist.Within(lower, "; the other |, the other |; the rest|; the remaining|, the remaining"):
		return true
	}
	for _, l := range foreign {
		if wordlist.Within(lower, l.failures) {
			return true
		}
	}
	if !mentionsPass && !wordlist.Within(lower, faults) {
		return false
	}
	open := !wordlist.Within(lower, "fixed|resolved")
	ts := tokenize(text)
	for i, t := range ts {
		_, short := count(t.text)
		denied := saysNone(ts.at(i-1).text) || saysNone(ts.at(i-2).text) || ts.at(i+1).text == ":" && ts.at(i+2).text == "0"
		counted := ts.at(i-1).class == number || ts.at(i-2).class == number && !ts.at(i-1).endsClause() || ts.at(i-1).text == "still"
		switch fails := strings.HasPrefix(t.text, "fail"); {
		case t.class == number && short && mentionsPass, t.class == passes && ts.at(i-1).class == negation:
			return true
		case denied || t.class != other || !wordlist.Within(t.text, faults):
		case open && wordlist.Within(lower, inherited):
			return true
		case open && wordlist.Within(lower, setAside) && !wordlist.Within(lower, supposed) && (fails || counted || t.text == "flake" || t.text == "flaky" && ts.at(i+1).class == subject):
			return true
		case t.text == "failing" && ts.at(i-1).text == "a" && ts.at(i+1).class != subject:
		case fails && (kinds != 0 || counted) && !wordlist.Within(lower, repaired+"|"+supposed):
			return true
		}
	}
	return false
}

func kindsOrAll(lower string) Kind {
	kinds := KindOf(lower)
	if kinds == 0 {
		return Checks
	}
	if kinds&(Build|Types) != 0 {
		kinds |= Build | Types // a type error breaks both
	}
	return kinds
}
