package match

import (
	"math"
	"strings"
)

// Index holds documents for matching. It is not safe for concurrent use.
type Index struct {
	docs    []Doc
	lengths []float64
	total   float64

	vocabulary vocabulary
	stems      map[string]string
	weights    map[string]float64
	rules      map[int]*rule
	clauses    int // how many have been numbered
}

const (
	headWeight = 3 // a word of the title or summary counts this many times

	// A memory says what it is about early on; the rest is its history.
	maxBody = 3000
)

// New indexes docs.
func New(docs []Doc) *Index {
	size := 0
	for _, doc := range docs {
		size += len(doc.Title) + len(doc.Summary) + min(len(doc.Body), maxBody)
	}
	ix := &Index{vocabulary: newVocabulary(size), stems: map[string]string{}, weights: map[string]float64{}, rules: map[int]*rule{}}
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
	doc.Body = doc.Body[:min(len(doc.Body), maxBody)]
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
		ix.vocabulary.add(t.word, int32(doc), weight)
		for _, part := range parts(t.word) {
			ix.vocabulary.add(part, int32(doc), weight)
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
		// A stem differs from its word in the last letter at most.
		for e := range ix.vocabulary.startingLike(s) {
			if strings.HasPrefix(e.word, s[:len(s)-1]) && ix.stem(e.word) == s {
				ix.vocabulary.tally(e, counts)
			}
		}
	}
	return counts
}

func (ix *Index) weigh(terms []term) (sum float64) {
	for _, t := range terms {
		sum += ix.weight(t)
	}
	return sum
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
