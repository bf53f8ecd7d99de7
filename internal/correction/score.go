package correction

import (
	"strings"

	"wireback/internal/wordlist"
)

const (
	// earlyWords is how far into its opening sentence a prompt's first words reach.
	earlyWords = 16
	// interjection is the most words of a sentence such as "Hold on.", after which the prompt opens anew.
	interjection = 3
	// plainAnswer is the most words of a "no, …" that only answers the agent's question.
	plainAnswer = 6
	// A reply of at most terse bytes is about what just happened. One of more than wordy bytes has
	// room for stray features, and usually sets out new work.
	terse, wordy = 80, 260
	lengthWeight = 2
	// stoppedWeight is added when the user had just stopped the agent.
	stoppedWeight = 4
)

// score adds up the features of a prompt, and says how much of that each sentence holds.
func score(p Prompt, sentences []sentence) (total int, weights []int) {
	weights = make([]int, len(sentences))
	weights[0] = refusal(p, sentences)
	total = weights[0]
	most, least := total, 0
	if p.Stopped {
		total += stoppedWeight
	}
	if len(p.Text) <= terse {
		total += lengthWeight
	} else if len(p.Text) > wordy {
		total -= lengthWeight
	}
	// Before the agent has said or done anything, only an outright objection can be one.
	unprovoked := p.First || p.Previous == "" && !p.Stopped
	for _, f := range features {
		if f.early < 0 && total < threshold && most < threshold {
			break // The features that count against come last, and there is nothing left for them to change.
		}
		counted := 0
		for i, s := range sentences {
			weight := f.weightIn(s, p, i == 0 || i == 1 && len(sentences[0].words) <= interjection)
			if unprovoked && weight > 0 && weight < threshold {
				continue
			}
			weights[i] += max(weight, 0)
			if counted == 0 {
				counted = weight
			}
		}
		total, most, least = total+counted, max(most, counted), min(least, counted)
	}
	// An outright objection is not outweighed by what follows it, short of the user taking the blame.
	if least > -threshold {
		total = max(total, most)
	}
	return total, weights
}

// weightIn returns what the feature weighs in a sentence, which may be the one that opens the prompt.
func (f feature) weightIn(s sentence, p Prompt, opens bool) int {
	if !opens && f.late == 0 {
		return 0
	}
	at, except := -1, asked|supposed
	if f.inQuestions {
		except = supposed
	}
	if f.test != nil && f.test(s, p) {
		at = 0
	}
	for _, form := range f.forms {
		if i := s.find(form, except); i >= 0 && (at < 0 || i < at) {
			at = i
		}
	}
	switch {
	case at < 0:
		return 0
	case opens && at < earlyWords:
		return f.early
	}
	return f.late
}

// refusal weighs an opening "no", which may as well be an answer or begin a bug report.
func refusal(p Prompt, sentences []sentence) int {
	s := sentences[0]
	at := s.skip(0, fillers)
	if at == len(s.words) || !wordlist.HasWord(refusals, s.words[at].text) {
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
		if s.question || s.startsWith(from, "... @reporting|@past") {
			return 0
		}
		return fair + lengthWeight
	case len(sentences) == 1 && len(s.words) <= plainAnswer && asksSomething(p.Previous):
		return fair
	}
	return threshold
}

// asksSomething reports whether the last line of the agent's message holds a question.
func asksSomething(previous string) bool {
	previous = strings.TrimSpace(previous)
	return strings.ContainsAny(previous[strings.LastIndexByte(previous, '\n')+1:], "?？")
}
