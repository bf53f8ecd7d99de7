package match

import (
	"cmp"
	"iter"
	"math"
	"slices"
)

// What each kind of evidence counts for, beside 1 for the word itself.
const (
	synonymShare = 0.6
	relatedShare = 0.45
	gramShare    = 0.8
)

const (
	gramSize = 4
	k1, b    = 1.6, 0.6 // BM25's saturation and length normalisation
)

// scored is a document and how well it ranks.
type scored struct {
	doc   int
	score float64
}

// rank orders documents by BM25 over the query's words, their synonyms and
// related words, and their runs of four letters, which find what stems miss:
// compounds, misspellings, and the inflections of other languages.
func (ix *Index) rank(query *reading) []scored {
	terms := query.terms()
	for _, t := range terms {
		for _, part := range parts(t.word) {
			terms = append(terms, ix.term(part))
		}
	}
	terms = distinct(terms)
	grams := ix.gramFrequencies(terms)

	scores := make([]float64, len(ix.docs))
	for _, t := range terms {
		// A word earns the best of its ways to match, not their sum.
		best := map[int]float64{}
		credit := func(counts map[int]float64, share float64) {
			for doc, score := range ix.bm25(counts) {
				best[doc] = max(best[doc], share*score)
			}
		}
		credit(ix.frequencies(t.stem), 1)
		credit(ix.frequencies(words().group[t.concept]...), synonymShare)
		credit(ix.frequencies(ix.related(t)...), relatedShare)
		for doc, score := range best {
			scores[doc] += t.prior() * score
		}
		runs := len(t.word) - gramSize + 1
		for i := range runs {
			for doc, score := range ix.bm25(grams[t.word[i:i+gramSize]]) {
				scores[doc] += t.prior() * gramShare * score / float64(runs)
			}
		}
	}
	var ranked []scored
	for doc, score := range scores {
		if score > 0 {
			ranked = append(ranked, scored{doc, score})
		}
	}
	slices.SortStableFunc(ranked, func(x, y scored) int { return cmp.Compare(y.score, x.score) })
	return ranked
}

func (ix *Index) bm25(counts map[int]float64) iter.Seq2[int, float64] {
	n, df := float64(len(ix.docs)), float64(len(counts))
	idf := math.Log(1 + (n-df+0.5)/(df+0.5))
	return func(yield func(int, float64) bool) {
		for doc, tf := range counts {
			if !yield(doc, idf*tf*(k1+1)/(tf+k1*(1-b+b*ix.lengths[doc]*n/ix.total))) {
				return
			}
		}
	}
}

// gramFrequencies counts the terms' runs of letters in each document, by one
// pass over the vocabulary.
func (ix *Index) gramFrequencies(terms []term) map[string]map[int]float64 {
	grams := map[string]map[int]float64{}
	for _, t := range terms {
		for i := range len(t.word) - gramSize + 1 {
			grams[t.word[i:i+gramSize]] = map[int]float64{}
		}
	}
	for _, e := range ix.vocabulary.entries {
		for i := range len(e.word) - gramSize + 1 {
			if counts, ok := grams[e.word[i:i+gramSize]]; ok {
				ix.vocabulary.tally(e, counts)
			}
		}
	}
	return grams
}
