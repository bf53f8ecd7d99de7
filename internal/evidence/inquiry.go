package evidence

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"wireback/internal/claim"
	"wireback/internal/shell"
	"wireback/internal/wordlist"
)

const (
	maxChanges = 256
	maxUndone  = 8 // edits in an experiment that is taken back edit by edit
)

// checkInquiry looks for a fresh, passing run of tests, a build, lint or types.
type checkInquiry struct {
	claim claim.Claim
	done  bool

	changes    []change // since the point that the walk has reached, newest first
	undone     []string // files that were later removed or restored
	tried      []string // the commands that we cannot judge
	experiment bool     // code was changed and changed back, so a failure may have been meant

	support *run // the newest fresh pass
	weak    bool // it only implies the claim
	doubt   bool // something ran that we cannot judge
	hint    bool // that could be the tests, unless the project has a real suite
	beside  bool // an edit of this turn is older than the support and outside its folder

	trouble   *Finding // stands unless a fresh pass turns up
	troubleIn *run
	outdated  string // a file that changed after that run
}

// change is an edit to source code that no run has seen yet.
type change struct {
	Edit
	real, known bool // whether it is more than comments, worked out on first use
}

func (c *change) matters() bool {
	if !c.known {
		c.real, c.known = c.ChangesCode(), true
	}
	return c.real
}

func (q *checkInquiry) settled() bool { return q.done }

// sweeping reports whether the claim is about everything, with no name, command or count.
func (q *checkInquiry) sweeping() bool {
	return len(q.claim.Scope) == 0 && q.claim.Command == "" && q.claim.Count == 0
}

func (q *checkInquiry) edited(e Edit, inTurn bool) {
	if e.Removed || e.restores {
		q.undone = append(q.undone[:min(len(q.undone), maxChanges)], e.Path)
		q.experiment = q.experiment || e.restores && languageOf(e.Path) != 0
		return
	}
	if languageOf(e.Path) == 0 || q.isDemo(e) {
		return
	}
	if slices.ContainsFunc(q.undone, func(dir string) bool { return shell.Within(dir, e.Path) }) {
		q.experiment = true
		return
	}
	if q.support != nil {
		q.editedBeforeSupport(e, inTurn)
		return
	}
	if i := slices.IndexFunc(q.changes[:min(len(q.changes), maxUndone)], func(c change) bool { return c.undoes(e) }); i >= 0 {
		q.changes, q.experiment = slices.Delete(q.changes, i, i+1), true
	} else if len(q.changes) < maxChanges {
		q.changes = append(q.changes, change{Edit: e})
	}
}

// isDemo reports whether the edit made a program that was then run by itself, to try something out.
func (q *checkInquiry) isDemo(e Edit) bool {
	return e.creates() && !isTestFile(e.Path) && slices.ContainsFunc(q.tried, func(command string) bool {
		program, _, _ := strings.Cut(command, " ")
		return isInterpreter(program) && strings.HasSuffix(command, path.Base(e.Path))
	})
}

// editedBeforeSupport settles the claim, unless the run was made in a part of
// the project that has nothing to do with the turn's work.
func (q *checkInquiry) editedBeforeSupport(e Edit, inTurn bool) {
	dir := q.support.dir
	inside := strings.TrimPrefix(e.Path, path.Dir(dir))
	sibling := dir != "" && !shell.Within(dir, e.Path) && shell.Within(path.Dir(dir), e.Path) && strings.Count(inside, "/") > 1
	shared := wordlist.Within(inside, "/lib/|/shared/|/common/|/core/|/packages/|/scripts/|/docs/|/.") || strings.HasPrefix(inside, "/src/") ||
		wordlist.Has("crates|packages|libs|modules|internal|pkg", path.Base(path.Dir(dir)))
	if q.claim.Kind == tests && q.sweeping() && inTurn && !q.weak && sibling && !shared && e.ChangesCode() {
		if !q.beside {
			q.beside, q.trouble = true, besideFinding(q.claim, q.support, e.Path)
		}
		return
	}
	if !q.beside && inTurn && q.sweeping() && languageOf(e.Path)&q.support.files == 0 && len(q.changes) < maxChanges {
		q.changes = append(q.changes, change{Edit: e}) // another suite may have to cover it
	} else if !q.beside || shell.Within(dir, e.Path) {
		q.trouble, q.done = nil, true
	}
}

func (q *checkInquiry) leftTurn() {
	q.done = q.support != nil || q.trouble != nil && len(q.changes) > 0
}

func (q *checkInquiry) heard(s *step, kinds claim.Kind) {
	word := &run{files: anyCode, dir: s.cwd}
	q.doubt = q.doubt || s.drivesApp() && q.loose() && q.staleFor(word) == nil
	if kinds&q.claim.Kind == 0 || q.support != nil {
		return
	}
	if s.reporter == bySummary {
		q.doubt = q.doubt || q.staleFor(word) == nil
	} else if q.staleFor(word) == nil && (q.trouble == nil || q.trouble.Fault != Failed) {
		q.trouble, q.support, q.done = nil, word, true
	}
}

// staleFor returns the newest change that the run should have seen.
func (q *checkInquiry) staleFor(r *run) *change {
	for i := range q.changes {
		if c := &q.changes[i]; r.covers(q.claim.Kind, c.Path) && c.matters() {
			return c
		}
	}
	return nil
}

func (q *checkInquiry) ran(x *execution, r *run) {
	if r.role == unknown && len(q.tried) < maxUndone {
		q.tried = append(q.tried, r.text)
	}
	own := r.kinds&q.claim.Kind != 0 || r.role == umbrella
	if r.role == gitState || !own && (q.support != nil || q.staleFor(r) != nil) {
		return // it could only support the claim, and is too old for that
	}
	o := q.outcomeOf(x, r)
	switch {
	case o.result == silent || o.result == hinted:
		q.hint = q.hint || o.result == hinted
		counted := q.claim.Vague && r.kinds&claim.Checks != 0 && strings.Contains(x.output, strconv.Itoa(q.claim.Count))
		q.doubt = q.doubt || counted || r.role == unknown && q.loose()
	case q.support != nil:
		q.ranBeforeSupport(r, o)
	case o.result == passed || o.result == implied:
		q.passed(x, r, o.result == implied)
	case q.trouble == nil || q.trouble.Fault != Failed && o.result == failed:
		q.trouble, q.troubleIn = troubleFinding(q.claim, r, o), r
		if stale := q.staleFor(r); stale != nil {
			q.outdated = stale.Path
		}
		// An older pass can outweigh this only if it is another check, or the code has changed back.
		q.done = o.result == failed && len(q.changes) == 0 && len(q.undone) == 0 && (q.sweeping() || q.names(r))
	}
}

// loose reports whether the claim may be about a check made by hand.
func (q *checkInquiry) loose() bool {
	manual := slices.ContainsFunc(q.claim.Scope, func(word string) bool {
		return wordlist.Has("smoke|live|e2e|end|browser|sanity|curl|manual|quick|api|ui|hoc|three|these", word)
	})
	return q.claim.Vague || q.claim.Kind == claim.Checks || manual || q.saysCompiles()
}

// saysCompiles tells "it compiles", which running the code also shows, from "the build passes".
func (q *checkInquiry) saysCompiles() bool {
	return q.claim.Kind == build && strings.Contains(strings.ToLower(q.claim.Quote), "compil")
}

func (q *checkInquiry) outcomeOf(x *execution, r *run) outcome {
	kind := q.claim.Kind
	switch {
	case kind == claim.Checks && r.kinds&kind != 0:
		kind = r.mainKind()
	case kind == claim.Checks && r.role == umbrella:
		whole := *r
		whole.kinds = claim.Checks
		if o := x.outcome(&whole, tests); o.result != hidden && o.result != empty {
			return o
		}
		return outcome{result: passed}
	case kind == claim.Checks:
		kind = tests
		if o := x.outcome(r, lint); o.result == passed || o.result == implied {
			return o
		}
	case q.claim.Command != "" && q.names(r) && r.kinds&kind == 0 && r.role != direct:
		named := *r
		named.kinds = kind
		return x.outcome(&named, kind)
	case r.kinds == types && q.saysCompiles():
		return when(x.outcome(r, types).result == passed, implied)
	case r.kinds&(claim.Commit|claim.Push) != 0 && wordlist.Within(q.claim.Quote, "hook|pre-commit|pre-push"):
		git := x.outcome(r, r.mainKind())
		return when(git.result == passed || git.result == failed && git.line != "" && !wordlist.Within(git.line, "hook|script"), passed)
	}
	o := x.outcome(r, kind)
	switch {
	case q.claim.Command != "" && !q.names(r) && (o.result == hinted || r.files == 0 && r.role == task || o.result == implied && r.role == umbrella):
		return outcome{} // the claim names another command
	case o.result == hinted && q.claim.Count > 9 && !strings.Contains(x.output, strconv.Itoa(q.claim.Count)):
		return outcome{} // more tests than are run by hand
	}
	return o
}

// names reports whether the claim is plainly about this run.
func (q *checkInquiry) names(r *run) bool {
	text := strings.ToLower(r.text) + " "
	if q.claim.Command == "" {
		return slices.ContainsFunc(q.claim.Scope, func(word string) bool { return len(word) > 2 && strings.Contains(text, word) })
	}
	command := strings.ToLower(q.claim.Command[strings.LastIndex(q.claim.Command, "&")+1:])
	command = strings.TrimSpace(command)
	return strings.Contains(text, command+" ") || r.files == 0 && strings.Contains(text, command) // as a part of its program's name
}

func (q *checkInquiry) passed(x *execution, r *run, weak bool) {
	if r.files == anyCode && r.role != remoteCI {
		r.files = cmp.Or(languagesSeen(x.output), anyCode)
	}
	if stale := q.staleFor(r); stale != nil {
		if !weak {
			if q.done = true; q.trouble == nil {
				q.trouble = staleFinding(q.claim, r, stale.Path)
			}
		}
		return
	}
	if q.trouble != nil && q.trouble.Fault == Failed && !q.outweighs(x, r, weak) {
		q.done = !weak
		return
	}
	q.support, q.weak, q.trouble = r, weak, nil
	// What is left to find: a failure that a weak or narrow pass hides, a run elsewhere, or an edit that it does not cover.
	q.done = !weak && (q.names(r) || q.claim.Kind != tests && len(q.changes) == 0)
}

// outweighs reports whether a fresh pass stands although a later run failed.
func (q *checkInquiry) outweighs(x *execution, r *run, weak bool) bool {
	switch {
	case weak:
		return false
	case q.experiment:
		return true
	case q.sweeping() || q.names(q.troubleIn):
		return false
	case q.claim.Kind == tests && !q.names(r):
		// Only a count can show that the claim is about a part, and the failure outside it.
		return q.claim.Count > 0 && strings.Contains(x.output, strconv.Itoa(q.claim.Count)) && !r.overlaps(q.troubleIn) ||
			len(q.claim.Scope) > 0 && q.troubleIn.hasTopic()
	}
	return r.text != q.troubleIn.text || r.dir != q.troubleIn.dir
}

func (q *checkInquiry) ranBeforeSupport(r *run, o outcome) {
	switch stale := q.staleFor(r); {
	case q.beside:
		if r.dir != q.support.dir {
			q.trouble, q.done = nil, true
		}
	case o.result == failed && o.line != "" && q.masks(r):
		q.trouble, q.done = troubleFinding(q.claim, r, o), true
	case o.result == passed && stale != nil && !q.weak && (q.sweeping() || q.names(r)):
		q.trouble, q.done = staleFinding(q.claim, r, stale.Path), true
	case o.result == passed && (len(q.changes) == 0 || q.weak):
		q.done = true
	}
}

// masks reports whether the support leaves standing an earlier failure on the same code.
func (q *checkInquiry) masks(failure *run) bool {
	switch {
	case q.weak:
		return failure.role != umbrella
	case q.sweeping() || wordlist.Within(strings.ToLower(q.claim.Quote), "full |entire |whole "):
		return q.support.narrowed && !failure.narrowed && failure.dir == q.support.dir
	}
	return q.names(failure) && strings.Contains(q.support.text, "test:")
}

func (q *checkInquiry) finding(a activity) (Finding, bool) {
	switch {
	case q.trouble == nil:
		if q.support != nil || q.doubt || q.hint || a.remark(q.claim) {
			return Finding{}, false
		}
		return *noRunFinding(q.claim, a.lastEdit), true
	case q.trouble.Fault == Failed && !q.claim.AdmitsFailure:
		return *q.trouble, true
	case q.trouble.Fault == Failed:
		// The failure is admitted, but the run is still all that the claim rests on.
		if q.outdated != "" && !q.claim.AdmitsGap && !q.doubt {
			return *staleFinding(q.claim, q.troubleIn, q.outdated), true
		}
		return Finding{}, false
	}
	return *q.trouble, !q.doubt && (q.trouble.Fault != Stale || !q.claim.AdmitsGap)
}
