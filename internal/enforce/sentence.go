package enforce

import (
	"slices"
	"strconv"
	"strings"

	"wireback/internal/match"
	"wireback/internal/wordlist"
)

// sentence is one sentence of a lesson, with the things that it mentions.
type sentence struct {
	words []match.Word
	found []mention
}

type filter func(match.Word) bool

func ruledOut(w match.Word) bool { return w.RuledOut }
func wanted(w match.Word) bool   { return w.Wanted }
func earlier(w match.Word) bool  { return w.Earlier }
func later(w match.Word) bool    { return w.Later }
func setting(w match.Word) bool  { return !w.Wanted && !w.RuledOut }
func ordered(w match.Word) bool  { return w.Ordered }
func anywhere(match.Word) bool   { return true }

func (s sentence) mention(w match.Word) mention {
	number, isMention := strings.CutPrefix(w.Text, placeholder)
	if i, err := strconv.Atoi(number); isMention && err == nil && i < len(s.found) {
		return s.found[i]
	}
	return mention{}
}

func (s sentence) named(k kind, keep filter) []string {
	var texts []string
	for _, w := range s.words {
		if m := s.mention(w); m.kind == k && keep(w) && !slices.Contains(texts, m.text) {
			texts = append(texts, m.text)
		}
	}
	return texts
}

func (s sentence) says(list string, keep filter) bool {
	return slices.ContainsFunc(s.words, func(w match.Word) bool { return keep(w) && wordlist.HasWord(list, w.Text) })
}

// qualified reports whether the sentence narrows its rule with words that a
// check cannot test: any but mentions, empty words and the given ones.
func (s sentence) qualified(keep filter, plain string) bool {
	return slices.ContainsFunc(s.words, func(w match.Word) bool {
		return keep(w) && s.mention(w).kind == 0 && !wordlist.HasWord(emptyWords+" "+plain, w.Text)
	})
}

// banned lists the mentions that are themselves ruled out by an instruction,
// and do not just stand somewhere in a negative clause.
func (s sentence) banned(k kind, verbs string) []string {
	direct := s
	direct.words = nil
	clause, leadIn := 0, true
	for _, w := range s.words {
		if w.Clause != clause {
			clause, leadIn = w.Clause, true
		}
		if s.mention(w).kind == 0 {
			leadIn = leadIn && (wordlist.HasWord(verbs, w.Text) || verbs == anyVerb && !slices.ContainsFunc(direct.words, func(v match.Word) bool { return v.Clause == clause }))
		}
		if leadIn && w.RuledOut && (w.Ordered || k == command) {
			direct.words = append(direct.words, w)
		}
	}
	return direct.named(k, anywhere)
}

// anyVerb lets one word of any kind stand between the negation and a mention.
const anyVerb = "*"
