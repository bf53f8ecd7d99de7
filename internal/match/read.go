package match

// Word is a telling word of a rule, with what the rule says about it.
type Word struct {
	Text     string // in lower case
	Wanted   bool
	RuledOut bool
	Earlier  bool // the test of "test before pushing" or "never push without a test"
	Later    bool // the push of those
	Ordered  bool // in an instruction, and not a statement of fact
	Clause   int  // words of one clause share a number
}

// Read returns each sentence of a rule as the matcher understands it, reasons
// left out.
func Read(rule string) [][]Word {
	var sentences [][]Word
	for _, sentence := range New(nil).readRule(rule).sentences {
		var read []Word
		for _, t := range sentence {
			if !t.aside {
				read = append(read, Word{t.word, t.stance == wanted, t.stance == shunned, t.order == earlier, t.order == later, t.ordered, t.clause})
			}
		}
		sentences = append(sentences, read)
	}
	return sentences
}
