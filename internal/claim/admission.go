package claim

import "strings"

// admissions returns the kinds for which the message itself reports a failure,
// and those for which it says that something was left undone. An author who
// says so is not hiding it.
func admissions(all []sentence) (failures, gaps Kind) {
	for _, s := range all {
		lower := strings.ToLower(s.text)
		if containsAny(lower, "uncommitted|not committed|not yet committed|unstaged|n't committed") {
			gaps |= Commit | Push
		}
		if containsAny(lower, "unpushed|not pushed|not yet pushed|n't pushed|n't been pushed") {
			gaps |= Push
		}
		if containsAny(lower, "push") && containsAny(lower, "rejected|failed") && !containsAny(lower, repaired) {
			failures |= Push
		}
		if containsAny(lower, "n't|not |untested|unverified") && containsAny(lower, notRun) {
			gaps |= kindsOrAll(lower)
		}
		if reportsFailure(s.text, lower) {
			failures |= kindsOrAll(lower)
		}
	}
	return failures, gaps
}

const (
	notRun   = "n't run|not run|n't re-run|not re-run|n't rerun|not rerun|n't been run|not been run|been re-run|been rerun|not yet run|untested|unverified|n't tested|not tested"
	repaired = "fixed|resolved|was |were |previously|no longer|used to|before|caused|causing|would|initially|first"
	excused  = "pre-existing|preexisting|pre existing|unrelated|not related|flak|known |already |out of scope|not mine|not from|not caused|n't touch|not touch|on main|on master|expected|intentional|remain|except|apart from|aside from|other than|existed|existing "
	ownFiles = "files i |files we |changed file|touched|modified file|my change|our file|our change|my file|new file|these files|no new "
	failure  = "fail|error|broken|issue|warning|flak|timeout|timed out|timing out|violation|problem"
)

func reportsFailure(text, lower string) bool {
	if containsAny(lower, "❌|✗|✘|🔴|except|apart from|aside from") && KindOf(lower) != 0 || containsAny(text, " RED |(RED") {
		return true
	}
	if containsAny(lower, ownFiles) && KindOf(lower)&(Lint|Types) != 0 || strings.Contains(lower, "pass") && containsAny(lower, "; the other |, the other |; the rest|; the remaining|, the remaining") {
		return true
	}
	for _, l := range &languages {
		if containsAny(lower, l.failures) {
			return true
		}
	}
	if !containsAny(lower, failure) && !strings.Contains(lower, "pass") {
		return false
	}
	ts := tokenize(text)
	for i, t := range ts {
		_, short := count(t.text)
		denied := saysNone(ts.at(i-1).text) || saysNone(ts.at(i-2).text) || ts.at(i+1).text == ":" && ts.at(i+2).text == "0"
		switch {
		case t.class == number && short && strings.Contains(lower, "pass"):
			return true
		case t.class == passes && ts.at(i-1).class == negation:
			return true
		case denied || t.class != other || !containsAny(t.text, failure):
		case containsAny(lower, excused) && !containsAny(lower, "fixed|resolved"):
			return true
		case strings.HasPrefix(t.text, "fail") && !containsAny(lower, repaired+"|when |if |instead|now ") &&
			(KindOf(lower) != 0 || ts.at(i-1).class == number || ts.at(i-1).text == "still"):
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

// containsAny reports whether text has one of the phrases, which are separated by |.
func containsAny(text, phrases string) bool {
	for phrase := range strings.SplitSeq(phrases, "|") {
		if phrase != "" && strings.Contains(text, phrase) {
			return true
		}
	}
	return false
}
