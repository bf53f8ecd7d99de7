package match

import (
	"slices"
	"strings"
	"unicode/utf8"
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

	aside     bool // in a reason, which restatements often leave out
	despite   bool // after "even if"
	described bool // how a complaint says things are
	reported  bool // what the agent is said to have done
	ordered   bool // in a clause that gives an instruction
}

const (
	piecePrior  = 0.5 // a character or two of a script without spaces
	commonPrior = 0.45
)

// prior is how much a term says before any document is seen.
func (t term) prior() float64 {
	switch r, _ := utf8.DecodeRuneInString(t.word); {
	case isUnspaced(r):
		return piecePrior
	case words().common[t.concept]:
		return commonPrior
	}
	return 1
}

// reading is a text as a list of sentences.
type reading struct {
	sentences [][]term
	// complaint is set when the text tells of what the agent did, and
	// does not just state a rule.
	complaint bool
	// inquiry is set when it only asks for information.
	inquiry bool
}

func (r *reading) terms() []term { return slices.Concat(r.sentences...) }

func (r *reading) distinct() []term { return distinct(r.terms()) }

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
		!oneOf(wordAt(all, 0), "can could would will please")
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
	r := &reading{complaint: complaint}
	p := parser{ix: ix, complaint: r.complaint}
	for len(all) > 0 {
		end := slices.IndexFunc(all, token.isStop)
		if end < 0 {
			end = len(all)
		}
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

func oneOf(word, list string) bool {
	for option := range strings.FieldsSeq(list) {
		if option == word {
			return true
		}
	}
	return false
}
