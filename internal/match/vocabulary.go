package match

import "iter"

// vocabulary knows which documents have each word.
//
// Stemming every word of every document would cost more than all the rest, so
// words are kept as written and chained by their first letters, and only those
// that could share a stem with a query are stemmed. The chains are positions
// in two slices, since a process builds this once and allocation is most of
// its cost. Position 0 ends a chain.
type vocabulary struct {
	position map[string]int32
	entries  []entry
	postings []posting
	chains   [1024]int32
}

type entry struct {
	word   string
	latest int32 // its newest posting
	next   int32 // an entry that may start alike
}

type posting struct{ doc, count, previous int32 }

// newVocabulary makes room for documents of this many bytes in all.
func newVocabulary(size int) vocabulary {
	distinct := min(size/40, 1<<13)
	return vocabulary{
		position: make(map[string]int32, distinct),
		entries:  make([]entry, 1, 1+distinct),
		postings: make([]posting, 1, 1+size/10),
	}
}

func (v *vocabulary) add(word string, doc, count int32) {
	at := v.position[word]
	if at == 0 {
		chain := v.chain(word)
		at = int32(len(v.entries))
		v.entries = append(v.entries, entry{word: word, next: *chain})
		v.position[word], *chain = at, at
	}
	e := &v.entries[at]
	if e.latest != 0 && v.postings[e.latest].doc == doc {
		v.postings[e.latest].count += count
		return
	}
	v.postings = append(v.postings, posting{doc, count, e.latest})
	e.latest = int32(len(v.postings) - 1)
}

func (v *vocabulary) chain(word string) *int32 {
	const prefixSize = 3
	hash := 0
	for i := range min(len(word), prefixSize) {
		hash = hash*31 + int(word[i])
	}
	return &v.chains[hash%len(v.chains)]
}

// startingLike yields every word with the same first three bytes, and some others.
func (v *vocabulary) startingLike(word string) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for at := *v.chain(word); at != 0; at = v.entries[at].next {
			if !yield(v.entries[at]) {
				return
			}
		}
	}
}

// tally adds the word's occurrences to counts, by document.
func (v *vocabulary) tally(e entry, counts map[int]float64) {
	for at := e.latest; at != 0; at = v.postings[at].previous {
		counts[int(v.postings[at].doc)] += float64(v.postings[at].count)
	}
}
