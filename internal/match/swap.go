package match

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	swapped   = 0.55 // the doubt when nothing else differs
	shortRule = 7    // words; in so few, the place of a difference does not matter
)

// swap finds a word of the query that stands where the rule has another: tabs
// for spaces, or 80 for 120. Nothing is negated, yet it is another rule. The
// fewer other differences there are, the less likely it is a mere rewording.
func swap(query *reading, r *rule) (found doubt) {
	asked, stated := query.terms(), slices.Concat(r.head...)
	var ours []gap
	for _, sentence := range query.sentences {
		ours = append(ours, gaps(sentence, stated)...)
	}
	for _, sentence := range r.head {
		theirs := gaps(sentence, asked)
		for _, a := range ours {
			for _, b := range theirs {
				strength := 0.0
				switch others := len(ours) + len(theirs) - 2; {
				case a.renumbers(b) && others <= 2:
					strength = swapped
				case query.complaint && (len(asked) > terseQuery || a.terms[0].stance == neutral) || !a.replaces(b):
				case others == 0 && (len(asked) <= shortRule || a.left == b.left && a.right == b.right && a.left != "" && a.right != "" && a.terms[0].stance != neutral):
					strength = swapped
				case a.touches(b):
					strength = swapped / float64(2+others)
				}
				if strength > found.strength {
					found = doubt{strength, fmt.Sprintf("it has %q where the lesson has %q", a.text(), b.text())}
				}
			}
		}
	}
	return found
}

// gap is a run of terms that the other text lacks, and its neighbours, which
// are empty at the ends of a clause.
type gap struct {
	terms       []term
	left, right string
}

func gaps(sentence, other []term) []gap {
	var all []gap
	for start := 0; start < len(sentence); start++ {
		end := start
		for end < len(sentence) && !has(other, sentence[end]) && !sentence[end].aside && sentence[end].stance == sentence[start].stance {
			end++
		}
		if end == start {
			continue
		}
		g := gap{terms: sentence[start:end]}
		if start > 0 && has(other, sentence[start-1]) {
			g.left = sentence[start-1].concept
		}
		if end < len(sentence) && has(other, sentence[end]) {
			g.right = sentence[end].concept
		}
		all, start = append(all, g), end-1
	}
	return all
}

func (g gap) touches(other gap) bool {
	return g.left != "" && (g.left == other.left || g.left == other.right) || g.right != "" && (g.right == other.left || g.right == other.right)
}

func (g gap) replaces(other gap) bool {
	return g.terms[0].stance == other.terms[0].stance && g.telling() && other.telling() &&
		!g.abbreviates(other) && !other.abbreviates(g)
}

func (g gap) renumbers(other gap) bool {
	beside := g.left != "" && g.left == other.left || g.right != "" && g.right == other.right
	return beside && g.number() && other.number()
}

// abbreviates reports whether the gap starts with a short form of the other,
// as "cfg" is of "config". One letter less is another word: "npm" and "pnpm".
func (g gap) abbreviates(other gap) bool {
	short, long := g.terms[0].word, other.text()
	if len(short)*3 > len(long)*2 || short[0] != long[0] {
		return false
	}
	for _, r := range long {
		short = strings.TrimPrefix(short, string(r))
	}
	return short == ""
}

// telling reports whether the gap could be a value: a word or so, and not a usual one.
func (g gap) telling() bool {
	const longestValue = 3
	var sum float64
	for _, t := range g.terms {
		if t.prior() >= piecePrior && len(t.word) > 1 && !strings.HasSuffix(t.word, "ly") {
			sum += t.prior()
		}
	}
	return 1 <= sum && sum <= longestValue
}

func (g gap) number() bool {
	return slices.ContainsFunc(g.terms, func(t term) bool { return unicode.IsDigit(rune(t.concept[0])) })
}

func (g gap) text() string {
	var text string
	for _, t := range g.terms {
		if r, _ := utf8.DecodeRuneInString(t.word); text != "" && !isUnspaced(r) {
			text += " "
		}
		text += t.word
	}
	return text
}
