// Package correction reads one typed prompt and finds the sentences in which the user corrects the
// agent, states a lasting rule, or gives an instruction that may turn out to be a repeat.
//
// It works in three steps: drop what was pasted rather than typed (typed.go), cut the rest into
// sentences of plain words (sentence.go), and add up the weights of the cues that those contain
// (objections.go). It keeps no state, calls no model and compiles nothing, because it runs on every turn.
package correction

import (
	"slices"
	"strings"
)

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
	// threshold is the weight of cues from which a prompt is a correction: one strong cue, or a fair one and a weak one.
	threshold = strong
	// maxSignals bounds the corrections and rules taken from one prompt. More than this is a specification.
	maxSignals = 3
	// plainAnswer is the most words of a "no, …" that only answers the agent's question.
	plainAnswer = 6
)

// Find returns the findings of a prompt in the order in which they were typed.
func Find(p Prompt) []Finding {
	sentences := split(Typed(p.Text))
	if len(sentences) == 0 {
		return nil
	}
	weights := weigh(p, sentences)
	var carriers []int
	if total(p, sentences, weights) >= threshold {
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
	return len(sentences) > 0 && total(p, sentences, weigh(p, sentences)) >= threshold
}

// weigh returns the weight of the cues in each sentence.
func weigh(p Prompt, sentences []sentence) []int {
	weights := make([]int, len(sentences))
	weights[0] = refusal(p, sentences)
	// Before the agent has said or done anything, only an outright objection can be one.
	unprovoked := p.First || p.Previous == "" && !p.Stopped
	for i, s := range sentences {
		for _, c := range objections {
			if unprovoked && c.weight < strong || !c.fits(s, i) {
				continue
			}
			weight := c.weight
			if c.limit && i > 0 {
				weight--
			}
			weights[i] += weight
		}
		weights[i] += unspacedWeight(s, i == 0)
		if s.shouts() {
			weights[i] += weak
		}
		if s.echoes(p.Previous) {
			weights[i] += weak
		}
	}
	return weights
}

// total judges the prompt as a whole. Only its two weightiest sentences count, or any long prompt
// would gather enough weak cues to pass.
func total(p Prompt, sentences []sentence, weights []int) int {
	sorted := slices.Sorted(slices.Values(weights))
	sum := sorted[len(sorted)-1]
	if len(sorted) > 1 && !p.First {
		sum += sorted[len(sorted)-2]
	}
	if p.Stopped && sum > 0 {
		sum += weak
	}
	for _, s := range sentences {
		if sum >= threshold && s.hasAny(anywhere, ownFaults) {
			return sum - strong
		}
	}
	return sum
}

// refusal weighs an opening "no", which may as well be an answer or begin a bug report.
func refusal(p Prompt, sentences []sentence) int {
	s := sentences[0]
	at := s.skip(0, fillers)
	if at == len(s.words) || !listed(refusals, s.words[at].text) {
		return 0
	}
	rest, from := s, s.skip(at, refusals+" ,")
	bare := from > at+1 || from == len(s.words)
	if from == len(s.words) {
		if len(sentences) == 1 {
			return 0
		}
		rest, from = sentences[1], 0
	}
	switch {
	case rest.startsWithAny(rest.skip(from, fillers), acceptances):
		return 0
	case !bare && s.words[at].text == "no" && !s.startsWith(from, afterBareNo):
		// "No mocks." forbids something; "no popup showed up" reports something.
		if s.question || s.has(anywhere, "@reporting") || s.has(anywhere, "*ed") {
			return 0
		}
		return fair
	case len(sentences) == 1 && len(s.words) <= plainAnswer && asksSomething(p.Previous):
		return fair
	}
	return strong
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

// asksSomething reports whether the last line of the agent's message holds a question.
func asksSomething(previous string) bool {
	previous = strings.TrimSpace(previous)
	return strings.ContainsAny(previous[strings.LastIndexByte(previous, '\n')+1:], "?？")
}
