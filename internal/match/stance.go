package match

import (
	"slices"
	"strings"
	"unicode/utf8"

	"wireback/internal/wordlist"
)

// stance is what a sentence says about one of its words.
type stance int8

const (
	shunned stance = -1 // part of what not to do
	neutral stance = 0  // circumstances, reasons, description
	wanted  stance = 1  // part of what to do
)

// order places a word in a rule about sequence.
type order int8

const (
	earlier order = -1
	later   order = 1
)

// term is a word that counts, with what its sentence says about it.
type term struct {
	word, stem, concept string
	role
}

// role is a term's part in its sentence.
type role struct {
	stance stance
	order  order
	clause int // terms of one clause share a number

	negated   bool // also set where the stance is neutral
	remote    bool // after a preposition: the "in tests" of "no mocks in tests"
	blamed    bool // said to do harm
	aside     bool // in a reason, which restatements often leave out
	described bool // how a complaint says things are
	reported  bool // what the agent is said to have done
	ordered   bool // in a clause that gives an instruction
}

const (
	piecePrior  = 0.5 // a character or two of a script without spaces
	commonPrior = 0.45
	namePrior   = 1.5 // a snake_case name is several words
)

// prior is how much a term says before any document is seen.
func (t term) prior() float64 {
	switch r, _ := utf8.DecodeRuneInString(t.word); {
	case isUnspaced(r):
		return piecePrior
	case words().common[t.concept]:
		return commonPrior
	case strings.Contains(t.word, "_"):
		return namePrior
	}
	return 1
}

// reading is a text as a list of sentences.
type reading struct {
	sentences [][]term
	// complaint is set when the text tells of what the agent did, and
	// does not just state a rule.
	complaint bool
	// narrow and broad are set when it says "only", and "all" or "too".
	narrow, broad bool
	// waives is set when it lets the agent off something.
	waives bool
	// inquiry is set when it only asks for information.
	inquiry bool
}

func (r *reading) terms() []term { return slices.Concat(r.sentences...) }

func distinct(terms []term) []term {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(terms), func(t term) bool {
		dup := seen[t.concept]
		seen[t.concept] = true
		return dup
	})
}

// maxTokens bounds the work on one text. No rule is this long.
const maxTokens = 400

// read reads what a person said.
func (ix *Index) read(text string) *reading {
	all := firstTokens(text)
	r := ix.parse(all, isComplaint(all))
	r.inquiry = !r.complaint && slices.IndexFunc(all, token.isStop) == len(all)-1 && wordAt(all, len(all)-1) == question &&
		!wordlist.Has("can|could|would|will|please", wordAt(all, 0))
	return r
}

// readRule reads a document, which is never a complaint.
func (ix *Index) readRule(text string) *reading { return ix.parse(firstTokens(text), false) }

func firstTokens(text string) []token {
	var all []token
	for t := range tokens(text) {
		if all = append(all, t); len(all) == maxTokens {
			break
		}
	}
	return all
}

func (ix *Index) parse(all []token, complaint bool) *reading {
	r := &reading{complaint: complaint, waives: isWaiver(all)}
	for i, t := range all {
		limits := t.word == "only" && wordAt(all, i-1) != "not"
		r.narrow = r.narrow || limits
		r.broad = r.broad || wordlist.Has("all|every|both|too|only", t.word) && !limits
	}
	p := parser{ix: ix, complaint: r.complaint}
	for len(all) > 0 {
		end := slices.IndexFunc(all, token.isStop)
		if end < 0 {
			end = len(all)
		}
		p.asking = wordAt(all, end) == question || wordAt(all, end) == exclaimed
		if terms := p.sentence(all[:end]); len(terms) > 0 {
			r.sentences = append(r.sentences, terms)
		}
		all = all[min(end+1, len(all)):]
	}
	return r
}

func wordAt(all []token, i int) string {
	if i < 0 || i >= len(all) {
		return ""
	}
	return all[i].word
}
