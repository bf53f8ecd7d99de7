package match

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

const (
	swapped   = 0.6 // the doubt when one word stands for another
	shortRule = 7   // words; in so few, the place of a difference does not matter
)

// swap finds a word that stands where the rule has another: tabs for spaces, or
// 80 for 120. Nothing is negated, yet it is another rule. Except for numbers,
// it must be about the only difference, or else it is likely a rewording.
func swap(said, rule []term, complaint bool) doubt {
	ours, theirs := unshared(said, rule), unshared(rule, said)
	lone := len(ours) <= 2 && len(theirs) <= 2 && (!complaint || len(said) <= terseQuery)
	for _, i := range ours {
		for _, j := range theirs {
			t, u := said[i], rule[j]
			left, right := conceptAt(said, i-1) == conceptAt(rule, j-1), conceptAt(said, i+1) == conceptAt(rule, j+1)
			placed := left && right || len(said) <= shortRule && (left || right || len(rule) <= shortRule)
			if t.isNumber() && u.isNumber() && (left || right) || lone && placed && t.stance == u.stance && (t.stance != neutral || !complaint) {
				return doubt{swapped, fmt.Sprintf("it has %q where the lesson has %q", t.word, u.word)}
			}
		}
	}
	return doubt{}
}

// unshared returns the positions of the values that other lacks, reasons aside.
func unshared(terms, other []term) (at []int) {
	for i, t := range terms {
		if t.couldBeValue() && !t.aside && !has(other, t) {
			at = append(at, i)
		}
	}
	return at
}

func conceptAt(terms []term, i int) string {
	if i < 0 || i >= len(terms) {
		return ""
	}
	return terms[i].concept
}

// couldBeValue reports whether a term could name a tool, a place or an amount.
func (t term) couldBeValue() bool { return t.prior() >= piecePrior && !strings.HasSuffix(t.word, "ly") }

func (t term) isNumber() bool { return unicode.IsDigit(rune(t.concept[0])) }

// substitutes reports whether said leaves out something that a rule asks for,
// and has a word new to the whole document where a value would stand: after a
// preposition, or at the end of a clause.
func substitutes(said, rule, document []term) bool {
	return slices.ContainsFunc(unshared(rule, said), func(i int) bool { return rule[i].stance == wanted }) &&
		slices.ContainsFunc(unshared(said, document), func(i int) bool {
			return said[i].stance == wanted && (said[i].remote || i+1 == len(said) || said[i+1].clause != said[i].clause)
		})
}

// exchanged finds two words that have traded places, as in "A reads, B writes"
// and "B reads, A writes": each has the neighbours that the rule gives the other.
func exchanged(said, rule []term) doubt {
	const reach, convincing = 2, 3
	near := map[[2]string]bool{}
	for i, t := range rule {
		for _, u := range rule[i+1 : min(i+1+reach, len(rule))] {
			near[[2]string{t.concept, u.concept}] = true
		}
	}
	fit := func(t term, at int) (neighbours int) {
		for i := max(0, at-reach); i <= min(at+reach, len(said)-1); i++ {
			if i < at && near[[2]string{said[i].concept, t.concept}] || i > at && near[[2]string{t.concept, said[i].concept}] {
				neighbours++
			}
		}
		return neighbours
	}
	for i, t := range said {
		for j := i + reach + 1; j < len(said) && has(rule, t); j++ {
			u := said[j]
			if a, b := fit(t, j)-fit(t, i), fit(u, i)-fit(u, j); t.stance == u.stance && a > 0 && b > 0 && a+b >= convincing {
				return doubt{swapped, fmt.Sprintf("it has %q and %q the other way round", t.word, u.word)}
			}
		}
	}
	return doubt{}
}
