// Package match finds the document that says the same as a sentence.
//
// Ranking and deciding are separate. Ranking is generous: it only has to put
// the right document on a shortlist. Deciding is strict, because its verdict
// changes a file: the two texts must be about the same thing, and must agree
// on what to do and what not to do. "Use npm" shares every word with "never
// use npm" and is its opposite.
package match

import "wireback/internal/memory"

// ShortlistSize is the most documents that a [Result] names.
const ShortlistSize = 5

// Doc is something to match against. A lone sentence goes in Summary.
type Doc struct {
	Title   string // a name or a slug
	Summary string // the rule, in a sentence or two
	Body    string // the longer story
}

// Lessons returns one document per lesson, in the same order.
func Lessons(lessons []memory.Lesson) []Doc {
	docs := make([]Doc, len(lessons))
	for i, l := range lessons {
		docs[i] = Doc{Title: l.Name, Summary: l.Summary(), Body: l.Body}
		if l.Name == "" {
			docs[i].Title = l.ID
		}
	}
	return docs
}

// Verdict is how a sentence relates to the closest document.
type Verdict string

// The verdicts. Unsure and Opposite are for a person to review.
const (
	Same      Verdict = "same"
	Unsure    Verdict = "unsure"
	Opposite  Verdict = "opposite"
	Unrelated Verdict = "unrelated"
)

// Result is the answer to one [Index.Match]. Documents are given by position.
type Result struct {
	Verdict   Verdict
	Best      int    // the document that the verdict is about; -1 when Unrelated
	Shortlist []int  // best first; only documents that share a word
	Reason    string // why, in a few words for a person
}

// Match compares text with every document.
func (ix *Index) Match(text string) Result {
	query := ix.read(text)
	ranked := ix.rank(query)
	result := ix.decide(query, ranked)
	if result.Best >= 0 {
		result.Shortlist = append(result.Shortlist, result.Best)
	}
	for _, r := range ranked {
		if r.doc != result.Best && len(result.Shortlist) < ShortlistSize {
			result.Shortlist = append(result.Shortlist, r.doc)
		}
	}
	return result
}
