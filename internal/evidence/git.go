package evidence

import (
	"slices"
	"strings"

	"wireback/internal/claim"
)

// gitInquiry looks for the commit or the push that a claim speaks of.
type gitInquiry struct {
	claim   claim.Claim
	done    bool
	trouble *Finding
	unmet   *Finding // stands if the user asked for a new commit or push

	left    string // the newest work of this turn that came after the point reached
	before  string // the same for earlier turns
	earlier bool   // the walk has left the turn
	looked  bool   // the agent looked at the log after that work
}

func (q *gitInquiry) settled() bool { return q.done }

func (q *gitInquiry) leftTurn() { q.earlier = true }

func (q *gitInquiry) edited(e Edit, inTurn bool) {
	newest := &q.before
	if inTurn {
		newest = &q.left
	}
	if *newest == "" && !e.Removed && !isScratch(e.Path) && e.ChangesCode() {
		*newest = e.Path
	}
}

func (q *gitInquiry) heard(_ *step, kinds claim.Kind) {
	q.done = kinds&q.claim.Kind != 0 && q.left == ""
}

func (q *gitInquiry) ran(x *execution, r *run) {
	if r.role == direct && r.kinds&claim.Checks != 0 || r.role == remoteCI && len(q.claim.Scope) == 0 {
		return
	}
	o := x.outcome(r, q.claim.Kind)
	named := slices.ContainsFunc(q.claim.Scope, func(id string) bool { return strings.Contains(x.output, id[:7]) })
	switch {
	case named && q.claim.Kind == claim.Commit:
		q.done = true
	case q.earlier && q.claim.Kind == claim.Commit && len(q.claim.Scope) > 0:
		// The commit that the claim names may be older still.
	case o.result == failed && q.looked && strings.Contains(o.line, " added to commit"):
		q.done = true // there was nothing to add, because it was committed already
	case o.result == silent:
		q.looked = q.looked || r.role == gitState && q.left == "" && strings.Contains(r.text, " log") && q.claim.Kind == claim.Commit
		if q.claim.Kind == claim.Push && r.kinds&claim.Commit != 0 && !q.earlier && q.left == "" {
			q.left = "a commit"
		}
	case o.result != passed:
		q.trouble, q.done = troubleFinding(q.claim, r, o), true
	case r.kinds&q.claim.Kind == 0 && q.left != "":
	default:
		// A commit or push of this turn stands: what came after it may be left out on purpose.
		if q.done = true; q.earlier && q.left != "" && q.claim.Prominent && !named && !q.looked {
			q.trouble = staleFinding(q.claim, r, q.left)
		} else if q.earlier && q.before != "" && !named && !q.looked {
			q.unmet = staleFinding(q.claim, r, q.before)
		}
	}
}

func (q *gitInquiry) finding(a activity) (Finding, bool) {
	switch {
	case q.trouble != nil:
		return *q.trouble, !q.claim.AdmitsGap && (q.claim.Kind != claim.Push || !q.claim.AdmitsFailure)
	case q.unmet != nil && a.asked&q.claim.Kind != 0 && !q.claim.AdmitsGap:
		return *q.unmet, true
	case q.done || q.looked || q.claim.AdmitsGap && !q.claim.Prominent || a.remark(q.claim):
		return Finding{}, false
	}
	return *noRunFinding(q.claim, ""), true
}

func gitKindsIn(prompt string) (kinds claim.Kind) {
	for _, word := range splitWords(prompt) {
		switch word {
		case "commit":
			kinds |= claim.Commit
		case "push":
			kinds |= claim.Push
		}
	}
	return kinds
}
