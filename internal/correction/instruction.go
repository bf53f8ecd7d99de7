package correction

import (
	"strings"
	"unicode"

	"wireback/internal/wordlist"
)

const (
	// objectWords is how many words name the object of an instruction: "a draft PR", "the release notes".
	objectWords = 2
	// longClause is more words than an instruction that gets repeated has.
	longClause = 20
)

// An instruction is a clause that tells the agent how to work.
type instruction struct {
	text, core, topic string
}

// instructions finds the imperative clauses of a sentence, such as the second one of "commit and
// update the release notes". Those that only move the task along are left out.
func (s sentence) instructions() []instruction {
	if s.unspaced() {
		return s.unspacedInstructions()
	}
	var found []instruction
	for from := 0; from < len(s.words); {
		at, requested := s.afterLeadIn(from)
		if from == 0 && !requested && s.question {
			return nil
		}
		end := s.clauseEnd(at)
		if at < end && end-at <= longClause {
			if topic := s.topic(at, end, requested); topic != "" {
				found = append(found, instruction{s.span(at, end), s.span(at, s.coreEnd(at, end)), topic})
			}
		}
		from = max(end, from+1)
	}
	return found
}

func (s sentence) span(from, to int) string { return s.text[s.words[from].start:s.words[to-1].end] }

// coreEnd finds the connective after the object of a routine, where the details of one task begin.
func (s sentence) coreEnd(at, end int) int {
	if routineOf(s.words[at].text) == "" {
		return end
	}
	named := false
	for i := at + 1; i < end; i++ {
		if named && wordlist.HasWord(connectives, s.words[i].text) {
			return i
		}
		named = named || s.nameOf(s.words[i]) != ""
	}
	return end
}

// afterLeadIn skips fillers and courtesies, and reports whether they made the clause a request.
func (s sentence) afterLeadIn(from int) (at int, requested bool) {
	for at = from; at < len(s.words); {
		length := s.lengthOfAny(at, requests)
		requested = requested || length > 0
		if length == 0 && !wordlist.HasWord(fillers, s.words[at].text) {
			break
		}
		at += max(length, 1)
	}
	return at, requested
}

// clauseEnd finds the pause, or the conjunction before another imperative, that ends a clause.
func (s sentence) clauseEnd(from int) int {
	for i := from + 1; i < len(s.words); i++ {
		if s.words[i].text == pause {
			return i
		}
		if wordlist.HasWord("and then but", s.words[i].text) {
			if next, requested := s.afterLeadIn(i); requested || s.startsWith(next, "@verb") || s.startsWith(next, "do not") {
				return i
			}
		}
	}
	return len(s.words)
}

// topic names what the clause from at to end asks for, or is empty if that is not a way of working.
// A routine is named by its verb and object alone, as people word the rest differently each time;
// anything else has to come back in all its words.
func (s sentence) topic(at, end int, requested bool) string {
	var prefix string
	if s.startsWith(at, "do not") {
		at, prefix = at+2, "not "
	}
	if at >= end {
		return ""
	}
	verb := s.words[at].text
	group := routineOf(verb)
	if wordlist.HasWord(taskVerbs, verb) && prefix == "" || group == "" && !requested && !wordlist.HasWord(verbs, verb) {
		return ""
	}
	var object []string
	for _, w := range s.words[at+1 : end] {
		if group != "" && len(object) > 0 && (len(object) == objectWords || wordlist.HasWord(connectives, w.text)) {
			break
		}
		name := s.nameOf(w)
		if name == "" {
			continue
		}
		if unicode.IsDigit(rune(name[0])) || strings.Contains(name, "://") || strings.HasSuffix(s.text[:w.start], " /") {
			return "" // A number, an address or a slash command points at one task.
		}
		object = append(object, name)
	}
	switch {
	case group == "" && len(object) < 2 && (prefix == "" || len(object) == 0):
		return ""
	case group == "":
		group = verb
	case len(object) == 0, prefix == "" && wordlist.HasWord(taskNouns, object[0]) && (len(object) == 1 || wordlist.HasWord(taskNouns, object[1])):
		return ""
	}
	return prefix + group + " " + strings.Join(object, " ")
}

// nameOf reduces a word to what it names, so that "CHANGELOG.md" and "changelogs" agree. It is empty for a word that names nothing.
func (s sentence) nameOf(w word) string {
	name := w.text
	if name == quoted {
		name = strings.ToLower(strings.Trim(s.text[w.start:w.end], "\"`“”「」"))
	}
	if wordlist.HasWord(connectives, name) || wordlist.HasWord(emptyWords, name) || wordlist.HasWord(fillers, name) {
		return ""
	}
	if name = strings.TrimSuffix(name, ".md"); strings.HasSuffix(name, "us") || strings.HasSuffix(name, "ss") {
		return name
	}
	return strings.TrimSuffix(name, "s")
}

func routineOf(verb string) string {
	for _, group := range routines {
		if wordlist.HasWord(group, verb) {
			first, _, _ := strings.Cut(group, " ")
			return first
		}
	}
	return ""
}

// unspacedInstructions takes a polite request as a whole, for want of word boundaries.
func (s sentence) unspacedInstructions() []instruction {
	const shortest = 6 // letters; "please go on" has fewer
	topic := strings.Map(func(r rune) rune {
		if isWordRune(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s.text)
	if s.question || !s.containsAny(requestPhrases) || len([]rune(topic)) < shortest || s.containsAny(carryOnPhrases) {
		return nil
	}
	return []instruction{{s.text, s.text, topic}}
}

func (s sentence) statesRule() bool {
	return !s.question && (s.asserts(rules...) || s.unspaced() && s.containsAny(lastingPhrases))
}

// directs reports whether the sentence says what to do or to avoid.
func (s sentence) directs() bool {
	if s.unspaced() {
		return s.containsAny(directivePhrases)
	}
	return !s.question && s.asserts(directives...)
}

// substantial reports whether the sentence is about something, unlike "no, that is wrong" or "keep it".
// A verb alone will do when it is forbidden: "do not amend".
func (s sentence) substantial() bool {
	forbids := s.find("not|never|stop", 0) >= 0
	for _, w := range s.words {
		name := s.nameOf(w)
		if name == "" || wordlist.HasWord(refusals, w.text) || wordlist.HasWord(protests, w.text) || wordlist.HasWord(taskVerbs, w.text) {
			continue
		}
		if forbids || !wordlist.HasWord(taskNouns, name) && !wordlist.HasWord("keep leave use run put", w.text) {
			return true
		}
	}
	return false
}

// gist is the sentence without the words that only introduce it.
func (s sentence) gist() string {
	at := 0
	for {
		next := s.skip(at, fillers)
		if s.startsWith(next, "@refusal $") || s.startsWith(next, "@refusal "+afterBareNo) {
			next++
		}
		for _, lead := range preambles {
			if s.startsWith(next, lead) {
				next += strings.Count(lead, " ") + 1
			}
		}
		if next == len(s.words) {
			return s.text
		}
		if next == at {
			return s.text[s.words[at].start:]
		}
		at = next
	}
}
