package match

import (
	"math"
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
	weights  map[string]float64
	rules    map[int]*rule
	clauses  int // how many have been numbered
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
)

// New indexes docs.
func New(docs []Doc) *Index {
	ix := &Index{
		entries: make(map[string]*entry, min(len(docs)*64, 1<<13)), byPrefix: map[string][]*entry{},
		stems: map[string]string{}, weights: map[string]float64{}, rules: map[int]*rule{},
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
	clear(ix.weights)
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
		ix.post(t.word, posting{int32(doc), weight})
		for _, part := range parts(t.word) {
			ix.post(part, posting{int32(doc), weight})
		}
		length += float64(weight)
	}
	return length
}

// parts splits a snake_case name, which is indexed both whole and in pieces.
func parts(word string) []string {
	if strings.IndexByte(word, '_') < 0 {
		return nil
	}
	return strings.Split(word, "_")
}

func (ix *Index) post(word string, p posting) {
	e := ix.entries[word]
	if e == nil {
		e = &entry{word: word}
		ix.entries[word] = e
		ix.byPrefix[prefix(word)] = append(ix.byPrefix[prefix(word)], e)
	}
	if last := len(e.postings) - 1; last >= 0 && e.postings[last].doc == p.doc {
		e.postings[last].count += p.count
	} else {
		e.postings = append(e.postings, p)
	}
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

func (ix *Index) term(word string) term {
	s := ix.stem(word)
	return term{word: word, stem: s, concept: words().concept(s)}
}

// frequencies counts in each document the words that have one of the stems.
func (ix *Index) frequencies(stems ...string) map[int]float64 {
	counts := map[int]float64{}
	for _, s := range stems {
		for _, e := range ix.byPrefix[prefix(s)] {
			// A stem differs from its word in the last letter at most.
			if strings.HasPrefix(e.word, s[:len(s)-1]) && ix.stem(e.word) == s {
				e.addTo(counts)
			}
		}
	}
	return counts
}

func (e *entry) addTo(counts map[int]float64) {
	for _, p := range e.postings {
		counts[int(p.doc)] += float64(p.count)
	}
}

// weight is how much sharing a term says, from 0 to 1. It is smoothed so that
// it means the same among three documents as among a thousand.
func (ix *Index) weight(t term) float64 {
	if w, ok := ix.weights[t.stem]; ok {
		return w
	}
	const imagined = 20
	n := float64(len(ix.docs)) + imagined
	df := max(1, float64(len(ix.frequencies(t.stem))))
	ix.weights[t.stem] = t.prior() * max(0.2, math.Log(n/df)/math.Log(n))
	return ix.weights[t.stem]
}
