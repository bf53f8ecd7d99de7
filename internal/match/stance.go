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

	stance stance
	order  order
	clause int // terms of one clause share a number

	aside    bool // in a reason, which restatements often leave out
	despite  bool // after "even if"
	reported bool // what the agent is said to have done
	ordered  bool // in a clause that gives an instruction
}

// prior is how much a term says before any document is seen.
func (t term) prior() float64 {
	switch r, _ := utf8.DecodeRuneInString(t.word); {
	case isUnspaced(r):
		return 0.5 // a piece of a word
	case words().common[t.concept]:
		return 0.45
	}
	return 1
}

// reading is a text as a list of sentences.
type reading struct {
	sentences [][]term
	// complaint is set when the text tells of what the agent did, and
	// does not just state a rule.
	complaint bool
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

func (ix *Index) read(text string) *reading {
	var all []token
	for t := range tokens(text) {
		if all = append(all, t); len(all) == maxTokens {
			break
		}
	}
	r := &reading{complaint: isComplaint(all)}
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

// isComplaint looks for the marks of a person talking to the agent about
// something that just happened.
func isComplaint(all []token) bool {
	for i, t := range all {
		next := wordAt(all, i+1)
		opens := i == 0 || all[i-1].isMark()
		switch {
		case t.bound:
		case t.word == "why" && oneOf(next, "did didn't do don't is isn't are aren't was were would does have haven't"),
			t.word == "did" && next == "you",
			t.word == "i" && oneOf(next, "told said asked gave already"),
			t.word == "again" && (next == "" || all[i+1].isMark()),
			opens && t.word == "stop" && strings.HasSuffix(next, "ing"),
			opens && t.word == "you" && isReport(all[i+1:]),
			opens && oneOf(t.word, "you're you've there's"),
			i == 0 && oneOf(t.word, "no nope wrong") && next == comma:
			return true
		}
	}
	return false
}

// isReport tells "you stashed" and "you keep stashing" from "you should stash".
func isReport(rest []token) bool {
	verb := wordAt(rest, 0)
	if oneOf(verb, "just still already also again always never have") {
		verb = wordAt(rest, 1)
	}
	return verb != "need" && strings.HasSuffix(verb, "ed") ||
		oneOf(verb, "did didn't didnt haven't keep kept forgot ran made wrote said left broke put took went are were got told sent set built")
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
