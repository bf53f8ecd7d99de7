// Package correction reads one typed prompt and finds the sentences in which the user corrects the
// agent, states a lasting rule, or gives an instruction that may turn out to be a repeat.
//
// It works in three steps: drop what was pasted rather than typed (typed.go), cut the rest into
// sentences of plain words (sentence.go), and add up the weights of their grammatical features
// (features.go). It keeps no state, calls no model and compiles nothing, because it runs on every turn.
package correction

import "slices"

// Kind says why a sentence matters.
type Kind string

// The kinds of finding.
const (
	// Correction objects to something that the agent did or said.
	Correction Kind = "correction"
	// Rule is meant to last, and objects to nothing.
	Rule Kind = "rule"
	// Instruction says how to work. It means nothing until other sessions repeat it.
	Instruction Kind = "instruction"
)

// Prompt is what a person typed, and what led up to it.
type Prompt struct {
	Text string
	// Previous is the end of the agent's last message.
	Previous string
	// First marks the prompt that sets a session's task, where limits are not yet objections.
	First bool
	// Stopped says that the user had just rejected a tool call or interrupted the agent.
	Stopped bool
}

// Finding is one sentence that carries a signal.
type Finding struct {
	Kind Kind
	// Sentence is the user's own words.
	Sentence string
	// Gist is Sentence without its lead-in ("no, ", "can you "), which a matcher would read as part
	// of the rule. It is empty when the sentence is a bare protest, such as "no, that is wrong".
	Gist string
	// Lasting says that the user wants this to hold beyond the current task.
	Lasting bool
	// Directive says that the sentence tells the agent what to do or to avoid, and so could be a lesson as it stands.
	Directive bool
	// Topic is the same for instructions that ask for the same thing in other words.
	Topic string
	// Core is the part of an instruction that its Topic stands for: "add a test" of "add a test for the parser".
	Core string
}

const (
	// threshold is the score from which a prompt is a correction.
	threshold = 10
	// fair is the weight of a sentence that is a correction given any second sign.
	fair = 6
	// maxSignals bounds the corrections and rules taken from one prompt. More than this is a specification.
	maxSignals = 3
)

// Find returns the findings of a prompt in the order in which they were typed.
func Find(p Prompt) []Finding {
	sentences := split(Typed(p.Text))
	if len(sentences) == 0 {
		return nil
	}
	var carriers []int
	if total, weights := score(p, sentences); total >= threshold {
		carriers = carriersOf(sentences, weights)
	}

	var found []Finding
	signals := 0
	for i, s := range sentences {
		corrects, lasting := slices.Contains(carriers, i), s.statesRule()
		if signals == maxSignals || !corrects && !lasting {
			for _, in := range s.instructions() {
				found = append(found, Finding{Kind: Instruction, Sentence: s.text, Gist: in.text, Directive: true, Topic: in.topic, Core: in.core})
			}
			continue
		}
		f := Finding{Kind: Rule, Sentence: s.text, Lasting: lasting, Directive: lasting || s.directs()}
		if corrects {
			f.Kind = Correction
		}
		if s.substantial() {
			f.Gist = s.gist()
		}
		found = append(found, f)
		signals++
	}
	return found
}

// Corrects reports whether the prompt objects to something that the agent did or said.
func Corrects(p Prompt) bool {
	sentences := split(Typed(p.Text))
	if len(sentences) == 0 {
		return false
	}
	total, _ := score(p, sentences)
	return total >= threshold
}

// carriersOf picks the sentences that hold what a correction has to teach: those that object and
// direct at once, else the first directive next to the objection, else the objection itself.
func carriersOf(sentences []sentence, weights []int) []int {
	var carriers []int
	for i, s := range sentences {
		if weights[i] >= fair && s.directs() || s.statesRule() {
			carriers = append(carriers, i)
		}
	}
	if len(carriers) > 0 {
		return carriers
	}
	top := slices.Index(weights, slices.Max(weights))
	next := min(top+1, len(sentences)-1)
	if sentences[next].directs() || !sentences[top].substantial() && sentences[next].substantial() {
		return []int{next}
	}
	return []int{top}
}
