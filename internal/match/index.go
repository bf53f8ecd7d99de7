package match

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Index holds documents for matching. It is not safe for concurrent use.
//
// Stemming every word of every document would cost more than all the rest, so
// words are indexed as written, by their first letters, and only those that
// could share a stem with a query are stemmed.
type Index struct {
	docs    []Doc
	lengths []float64
	total   float64

	entries  map[string]*entry
	byPrefix map[string][]*entry
	stems    map[string]string
	readings map[int]*reading
}

// entry is one word and the documents that have it.
type entry struct {
	word     string
	postings []posting
}

type posting struct{ doc, count int32 }

const (
	headWeight = 3 // a word of the title or summary counts this many times
	prefixSize = 3

	// BM25's saturation and length normalisation.
	k1, b = 1.6, 0.6

	synonymShare = 0.6 // what a synonym earns of the word's own score
	kinShare     = 0.5 // the same for a word with the same long beginning
)

// New indexes docs.
func New(docs []Doc) *Index {
	ix := &Index{
		entries: make(map[string]*entry, min(len(docs)*64, 1<<13)), byPrefix: map[string][]*entry{},
		stems: map[string]string{}, readings: map[int]*reading{},
	}
	for _, doc := range docs {
		ix.Add(doc)
	}
	return ix
}

// Add indexes one more document and returns its position.
func (ix *Index) Add(doc Doc) int {
	if doc.Summary == "" {
		doc.Title, doc.Summary = "", doc.Title
	}
	id := len(ix.docs)
	length := ix.count(id, doc.Title, headWeight) + ix.count(id, doc.Summary, headWeight) + ix.count(id, doc.Body, 1)
	ix.docs, ix.lengths, ix.total = append(ix.docs, doc), append(ix.lengths, length), ix.total+length
	return id
}

func (ix *Index) count(doc int, text string, weight int32) (length float64) {
	for t := range tokens(text) {
		if t.isMark() {
			continue
		}
		e := ix.entries[t.word]
		if e == nil {
			e = &entry{word: t.word}
			ix.entries[t.word] = e
			ix.byPrefix[prefix(t.word)] = append(ix.byPrefix[prefix(t.word)], e)
		}
		if last := len(e.postings) - 1; last >= 0 && e.postings[last].doc == int32(doc) {
			e.postings[last].count += weight
		} else {
			e.postings = append(e.postings, posting{int32(doc), weight})
		}
		length += float64(weight)
	}
	return length
}

func prefix(word string) string { return word[:min(len(word), prefixSize)] }

func (ix *Index) stem(word string) string {
	s, ok := ix.stems[word]
	if !ok {
		s = stem(word)
		ix.stems[word] = s
	}
	return s
}

// frequencies counts a stem in each document. Other forms of the word count in
// full; with related set, synonyms and kindred words count in part.
func (ix *Index) frequencies(stem string, related bool) map[int]float64 {
	counts := map[int]float64{}
	add := func(e *entry, share float64) {
		for _, p := range e.postings {
			counts[int(p.doc)] += share * float64(p.count)
		}
	}
	stems := []string{stem}
	if group := words().group[words().concept(stem)]; related && group != nil {
		stems = group
	}
	for _, s := range stems {
		for _, e := range ix.byPrefix[prefix(s)] {
			// A stem differs from its word in the last letter at most.
			same := strings.HasPrefix(e.word, s[:len(s)-1]) && ix.stem(e.word) == s
			switch {
			case same && s == stem:
				add(e, 1)
			case same:
				add(e, synonymShare)
			case related && s == stem && kindred(s, e.word):
				add(e, kinShare)
			}
		}
	}
	return counts
}

// kindred reports whether two words begin alike for long enough to be related.
func kindred(a, b string) bool {
	const enough = 5
	n := min(len(a), len(b), enough)
	return n >= enough-1 && a[:n] == b[:n]
}

// scored is a document and how well it ranks.
type scored struct {
	doc   int
	score float64
}

// rank orders the documents that share a word with the query, by BM25.
func (ix *Index) rank(query *reading) []scored {
	scores := map[int]float64{}
	n := float64(len(ix.docs))
	for _, t := range query.distinct() {
		counts := ix.frequencies(t.stem, true)
		df := float64(len(counts))
		idf := math.Log(1 + (n-df+0.5)/(df+0.5))
		for doc, tf := range counts {
			scores[doc] += t.prior() * idf * tf * (k1 + 1) / (tf + k1*(1-b+b*ix.lengths[doc]*n/ix.total))
		}
	}
	ranked := make([]scored, 0, len(scores))
	for doc, score := range scores {
		ranked = append(ranked, scored{doc, score})
	}
	slices.SortFunc(ranked, func(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), a.doc-b.doc) })
	return ranked
}

// weight is how much sharing a term says, from 0 to 1. It is smoothed so that
// it means the same among three documents as among a thousand.
func (ix *Index) weight(t term) float64 {
	const imagined = 20
	n := float64(len(ix.docs)) + imagined
	df := max(1, float64(len(ix.frequencies(t.stem, false))))
	return t.prior() * max(0.2, math.Log(n/df)/math.Log(n))
}
