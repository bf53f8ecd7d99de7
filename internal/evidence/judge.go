package evidence

import (
	"slices"

	"wireback/internal/claim"
	"wireback/internal/wordlist"
)

// maxLookBack is how many steps before the current turn are searched. A run
// older than that is out of date if any code has changed since.
const maxLookBack = 1000

// inquiry follows one claim back through the steps until it is settled.
type inquiry interface {
	edited(e Edit, inTurn bool)
	ran(x *execution, r *run)
	// heard takes someone's word that these kinds are well.
	heard(s *step, kinds claim.Kind)
	leftTurn()
	settled() bool
	finding(a activity) (Finding, bool)
}

// activity is what kind of work the walk has come across.
type activity struct {
	wroteInTurn bool       // any file
	lastEdit    string     // the newest source file that changed, in any turn
	read, acted bool       // in the turn
	asked       claim.Kind // the commit or push that the turn's prompt speaks of
	cut         bool       // the oldest step is a summary, so the work before it is not on file
	stashed     bool       // at the point that the walk has reached
}

// remark reports whether a claim with no run behind it is more likely about
// someone else's work, such as a pull request or a log that the agent read.
func (a activity) remark(c claim.Claim) bool {
	idle := a.lastEdit == ""
	if c.Kind&claim.Checks == 0 {
		idle = !a.wroteInTurn
	}
	return idle && (a.cut || !c.Prominent && a.asked&c.Kind == 0) || a.lastEdit == "" && a.read && !a.acted
}

// Judge returns a finding for each claim that the session does not support, at
// most one per kind. With no claims it reads nothing.
func (s Session) Judge(claims []claim.Claim) []Finding {
	if len(claims) == 0 {
		return nil
	}
	var inquiries []inquiry
	for _, c := range claims {
		if c.Kind&claim.Checks == 0 {
			inquiries = append(inquiries, &gitInquiry{claim: c})
			continue
		}
		inquiries = append(inquiries, &checkInquiry{claim: c})
		if c.Kind == claim.Checks && c.Command == "" {
			for c.Kind = tests; c.Kind <= types; c.Kind <<= 1 {
				inquiries = append(inquiries, &partInquiry{checkInquiry{claim: c}})
			}
		}
	}
	var seen activity
	older := 0
	open := slices.Clone(inquiries)
	for step := range s.steps() {
		if !step.inTurn {
			older++
		}
		if !seen.visit(step, open) || older > maxLookBack && seen.lastEdit == "" {
			return nil
		}
		if open = slices.DeleteFunc(open, inquiry.settled); len(open) == 0 || older > maxLookBack {
			break
		}
	}
	var findings []Finding
	for _, q := range inquiries {
		f, found := q.finding(seen)
		if found && !slices.ContainsFunc(findings, func(old Finding) bool { return old.Kind == f.Kind }) {
			findings = append(findings, f)
		}
	}
	return findings
}

// visit shows a step to the open inquiries. It is false if the step cannot be
// read and might be the very run that supports the claims.
func (a *activity) visit(s *step, open []inquiry) bool {
	each := func(show func(inquiry)) {
		for _, q := range open {
			if !q.settled() {
				show(q)
			}
		}
	}
	a.cut = s.reporter == bySummary || a.cut && s.call.Tool == ""
	if s.inTurn && s.reporter == byUser && len(s.report) < maxTallyLine {
		a.asked |= gitKindsIn(s.report)
	}
	if !s.inTurn {
		each(inquiry.leftTurn)
	} else if reads := wordlist.Has("Read|Grep|Glob|LS|WebFetch|WebSearch", s.call.Tool); s.call.Tool != "" {
		a.read, a.acted = a.read || reads, a.acted || !reads
	}
	script, ok := s.script()
	if !ok {
		return a.lastEdit != "" || s.result.IsError()
	}
	if len(script.Commands) == 0 && !s.call.WritesFile() {
		if kinds := s.reported(); kinds != 0 || s.drivesApp() {
			each(func(q inquiry) { q.heard(s, kinds) })
		}
		return true
	}
	x := newExecution(s, script)
	x.stashed, a.stashed = a.stashed, stashedBefore(script.Commands, a.stashed)
	newestFirst(x.runs, s.edits(script),
		func(r *run) { each(func(q inquiry) { q.ran(x, r) }) },
		func(e Edit) {
			a.wroteInTurn = a.wroteInTurn || s.inTurn
			if a.lastEdit == "" && languageOf(e.Path) != 0 && !e.Removed {
				a.lastEdit = e.Path
			}
			each(func(q inquiry) { q.edited(e, s.inTurn) })
		})
	return true
}

// newestFirst goes backwards through the runs and edits of one step.
func newestFirst(runs []*run, edits []Edit, ran func(*run), edited func(Edit)) {
	for len(runs) > 0 || len(edits) > 0 {
		lastRun, lastEdit := len(runs)-1, len(edits)-1
		if lastEdit < 0 || lastRun >= 0 && runs[lastRun].index >= edits[lastEdit].command {
			ran(runs[lastRun])
			runs = runs[:lastRun]
		} else {
			edited(edits[lastEdit])
			edits = edits[:lastEdit]
		}
	}
}

// partInquiry is one kind within "all checks pass". It need not have run, but
// its last run of this turn must not have failed.
type partInquiry struct{ checkInquiry }

func (q *partInquiry) leftTurn() { q.done = true }

func (q *partInquiry) finding(a activity) (Finding, bool) {
	f, found := q.checkInquiry.finding(a)
	f.Kind = claim.Checks
	return f, found && f.Fault == Failed && q.outdated == ""
}
