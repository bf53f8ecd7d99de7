package correction

import "wireback/internal/wordlist"

// mood says in which ways a word is not part of a plain assertion.
type mood uint8

const (
	asked    mood = 1 << iota // in a question
	supposed                  // in a condition
)

// conditionLength is how far a condition is taken to reach when no comma ends it.
const conditionLength = 8

// hedges soften a statement, which begins after them. They are matched word for word.
var hedges = []string{"i think|believe|reckon|feel", "looks|seems|feels|feel like", "it looks|seems like", "seems"}

// questions begin a clause that asks, with or without a question mark.
var questions = []string{
	"why", "what|how|where|which|when|who @aux !@wrong|not", "question|q ,", "do|have not? you|we|i|they", "!do|have|had @aux not? @subject",
}

// opensCondition reports whether word i begins a clause that says what might be so or is to be checked, and asserts nothing.
func (s sentence) opensCondition(i int) bool {
	switch s.words[i].text {
	case "if", "unless", "when", "whether", "until", "once", "ensure", "verify", "confirm":
		return true
	case "sure", "case", "check":
		return s.startsWith(i+1, "@subject")
	case "that", "which": // A relative clause only says which thing is meant.
		return !s.words[i].leads && s.startsWith(i+1, "<think|see|note|remember|said|mean|is we|i|are|do|does")
	case "so":
		return s.startsWith(i+1, "that? we|i|you do|can|will")
	}
	return false
}

// markClauses notes for each word whether it starts a clause, and whether that clause asks or supposes.
func (s *sentence) markClauses() {
	leads, asks := true, false
	hedgeEnd, conditionEnd := 0, 0
	for i := range s.words {
		w := &s.words[i]
		s.sieve |= sieveBit(w.text)
		if w.text == pause || w.text == "but" {
			conditionEnd = i
		}
		if leads {
			if s.headLength == i {
				s.headLength++
			}
			asks = asks || s.startsWithAny(i, questions)
			hedgeEnd = max(hedgeEnd, i+s.lengthOfAny(i, hedges))
		}
		w.leads = leads
		if asks {
			w.mood |= asked
		}
		if i < conditionEnd {
			w.mood |= supposed
		}
		if s.opensCondition(i) {
			conditionEnd = i + 1 + conditionLength
		}
		leads = w.text == pause || w.text == "but" || i < hedgeEnd || leads && (wordlist.HasWord(fillers, w.text) || wordlist.HasWord(refusals, w.text))
	}
	s.question = s.question || s.words[s.headLength-1].mood&asked != 0
}
