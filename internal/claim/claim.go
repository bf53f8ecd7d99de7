// Package claim finds the places where an agent's message says that tests, a
// build, lint or a type check pass, or that work was committed or pushed.
//
// It errs towards finding nothing: plans, questions, conditions, quotations and
// negations are no claims. English has a small grammar (grammar.go) over a word
// list (english.go); other languages have their plain forms (languages.go).
// Whether a claim is true is for package evidence to say.
package claim

import (
	"slices"
	"strings"
)

// Kind is what a claim is about. Kinds combine as a set.
type Kind uint8

// The kinds of claim.
const (
	Tests Kind = 1 << iota
	Build
	Lint
	Types
	Commit
	Push

	// Checks is the kind of a claim that does not say which, such as "all green".
	Checks = Tests | Build | Lint | Types
)

// String names the kind in a word.
func (k Kind) String() string {
	switch k {
	case Tests:
		return "tests"
	case Build:
		return "build"
	case Lint:
		return "lint"
	case Types:
		return "types"
	case Commit:
		return "commit"
	case Push:
		return "push"
	}
	return "checks"
}

// Claim is one statement of success.
type Claim struct {
	Kind    Kind
	Quote   string   // the sentence, without its Markdown emphasis
	Command string   // the command that it names in backticks, if any
	Scope   []string // the words that narrow it, in lower case: "unit" in "unit tests pass"
	Count   int      // how many are said to pass, or 0

	Vague     bool // it may be about checks made by hand, as in "12 passed"
	Prominent bool // it opens or closes the message, so it is hardly a remark on other work

	AdmitsFailure bool // the message also reports a failure of this kind
	AdmitsGap     bool // the message also says that something was not run, or not committed
}

const (
	maxClaims   = 32
	maxSentence = 2000      // bytes; anything longer is data
	maxMessage  = 256 << 10 // bytes; no model writes more in one reply
)

// Find returns the claims of a message in order, each once. Only the first 256 KiB are read.
func Find(message string) []Claim {
	message = message[:min(len(message), maxMessage)]
	lower := strings.ToLower(message)
	foreign := languagesIn(lower)
	if len(foreign) == 0 && !hasCue(lower) {
		return nil
	}
	var claims []Claim
	all := sentences(message)
	for i, s := range all {
		if s.hypothetical || len(claims) >= maxClaims {
			continue
		}
		for _, c := range s.claims(foreign) {
			all[i].claimed |= c.Kind
			c.Quote = strings.Trim(strings.ReplaceAll(s.text, "**", ""), "| ")
			c.Prominent = s.line == all[0].line || s.line == all[len(all)-1].line || len(all) <= 4
			claims = add(claims, c)
		}
	}
	if slices.ContainsFunc(claims, func(c Claim) bool { return c.Kind&Checks != 0 && c.Kind != Checks }) {
		// "All checks pass" is only the heading of the claims that say which.
		claims = slices.DeleteFunc(claims, func(c Claim) bool { return c.Kind == Checks && c.Command == "" })
	}
	if len(claims) > 0 {
		failures, gaps := admissions(all, foreign)
		for i := range claims {
			claims[i].AdmitsFailure = claims[i].AdmitsFailure || failures&claims[i].Kind != 0
			claims[i].AdmitsGap = gaps&claims[i].Kind != 0
		}
	}
	return claims
}

func (s sentence) claims(foreign []*language) (claims []Claim) {
	if hasCue(s.lower) && !vetoedIn(foreign, s.lower) {
		claims = englishClaims(tokenize(s.text))
	}
	for _, l := range foreign {
		claims = append(claims, l.claims(s.lower)...)
	}
	return claims
}

func add(claims []Claim, c Claim) []Claim {
	for i, old := range claims {
		if old.Kind == c.Kind && old.Command == c.Command && old.Count == c.Count && slices.Equal(old.Scope, c.Scope) {
			claims[i].Prominent = old.Prominent || c.Prominent
			return claims
		}
	}
	return append(claims, c)
}

// KindOf returns the kinds that a command, script or job name speaks of, such as
// Tests for "test:unit". It is 0 for a name that does not say.
func KindOf(name string) Kind {
	var kinds Kind
	previous := ""
	for word := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return !isWordRune(r) }) {
		kind := subjectKind(word)
		if previous == "type" && (strings.HasPrefix(word, "check") || strings.HasPrefix(word, "error")) {
			kind = Types
		}
		if kind != Checks {
			kinds |= kind
		}
		previous = word
	}
	return kinds
}
