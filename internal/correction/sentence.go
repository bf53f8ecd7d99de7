package correction

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"wireback/internal/wordlist"
)

// maxSentences bounds the work on one prompt.
const maxSentences = 24

// Stand-ins among the words of a sentence.
const (
	pause  = "," // any mark between clauses
	quoted = `"` // text in quotation marks or backticks, which no pattern may look into
)

// A word is in lower case, with contractions spelt out: "Don't" is "do" and "not", at one offset.
type word struct {
	text       string
	start, end int
	// leads says that only fillers stand between the word and the start of its clause.
	leads bool
	mood  mood
}

type sentence struct {
	text     string
	words    []word
	question bool
	// headLength counts the leading fillers and the word after them.
	headLength int
	// sieve has the sieveBit of each word set, which rules most patterns out without a search.
	sieve uint64
}

// shouts reports a negation in capitals, or an exclamation.
func (s sentence) shouts() bool {
	for _, w := range s.words {
		if wordlist.HasWord("NO NOT NEVER STOP DON'T DONT", s.text[w.start:w.end]) {
			return true
		}
	}
	return strings.HasSuffix(s.text, "!") && len(s.words) > interjection || strings.HasSuffix(s.text, "??")
}

// echoes reports whether the sentence quotes a few of the agent's words back at it.
func (s sentence) echoes(previous string) bool {
	for _, w := range s.words {
		if w.text != quoted || s.text[w.start] == '`' {
			continue
		}
		if quote := strings.Trim(s.text[w.start:w.end], `"“”`); strings.Contains(quote, " ") && strings.Contains(previous, quote) {
			return true
		}
	}
	return false
}

// unspaced reports whether the sentence is in Chinese, Japanese or Korean, where phrases are matched as substrings.
func (s sentence) unspaced() bool {
	const firstKana = 0x3040
	return strings.ContainsFunc(s.text, func(r rune) bool { return r >= firstKana && unicode.IsLetter(r) })
}

func (s sentence) containsAny(phrases string) bool {
	for phrase := range strings.FieldsSeq(phrases) {
		if strings.Contains(s.text, phrase) {
			return true
		}
	}
	return false
}

func (s sentence) beginsWithAny(phrases string) bool {
	for phrase := range strings.FieldsSeq(phrases) {
		if strings.HasPrefix(s.text, phrase) {
			return true
		}
	}
	return false
}

// split cuts lines into sentences.
func split(lines []string) []sentence {
	var sentences []sentence
	for _, line := range lines {
		for line = trimMarker(line); line != "" && len(sentences) < maxSentences; {
			s, rest := scan(line)
			if len(s.words) > 0 && s.text[0] != '(' {
				s.markClauses()
				sentences = append(sentences, s)
			}
			line = strings.TrimLeft(rest, " \t")
		}
	}
	return sentences
}

// trimMarker drops a bullet or the placeholder of an attached image. A number stays, as a word:
// "2. no, the other one" answers a question and does not open the prompt.
func trimMarker(line string) string {
	if strings.HasPrefix(line, "[Image") {
		_, line, _ = strings.Cut(line, "]")
	}
	return strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(line, "- "), "* "))
}

// scan reads the first sentence of a line.
func scan(line string) (s sentence, rest string) {
	i := 0
	for i < len(line) {
		r, size := utf8.DecodeRuneInString(line[i:])
		end := i + size
		switch {
		case isStop(r):
			end = len(line) - len(strings.TrimLeftFunc(line[i:], isStop))
			if r >= utf8.RuneSelf || end == len(line) || line[end] == ' ' {
				s.text, s.question = line[:end], strings.ContainsAny(line[i:end], "?？")
				return s, line[end:]
			}
		case closing(r) != "" && strings.Contains(line[end:], closing(r)):
			end += strings.Index(line[end:], closing(r)) + len(closing(r))
			s.words = append(s.words, word{text: quoted, start: i, end: end})
		case strings.ContainsRune(",;:(—–，；：、", r) || r == '-' && strings.HasPrefix(line[end:], " "):
			s.words = append(s.words, word{text: pause, start: i, end: end})
		case isWordRune(r):
			end = wordEnd(line, i)
			for part := range strings.SplitSeq(spellOut(line[i:end]), " ") {
				s.words = append(s.words, word{text: part, start: i, end: end})
			}
		}
		i = end
	}
	s.text = line
	return s, ""
}

func isStop(r rune) bool { return strings.ContainsRune(".!?…。！？", r) }

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

func closing(opening rune) string {
	switch opening {
	case '"':
		return `"`
	case '`':
		return "`"
	case '“':
		return "”"
	case '「':
		return "」"
	}
	return ""
}

// wordEnd keeps paths, flags and names such as "go.mod" or "no-verify" in one piece.
func wordEnd(line string, start int) int {
	end := start
	for i, r := range line[start:] {
		if isWordRune(r) {
			end = start + i + utf8.RuneLen(r)
		} else if !strings.ContainsRune("'’-_./:=@", r) || start+i > end+1 || r == '.' && start+i > end {
			break
		}
	}
	return end
}

// spellOut gives one spelling to the many ways in which people type the small words that patterns are made of.
func spellOut(typed string) string {
	w := strings.ToLower(typed)
	if strings.ContainsAny(w, "'’") {
		w = strings.ReplaceAll(w, "’", "'")
		switch w {
		case "we're":
			return "we are"
		case "we'll":
			return "we will"
		case "i'll":
			return "i will"
		case "i'd":
			return "i would"
		}
		if verb, ok := strings.CutSuffix(w, "n't"); ok && !wordlist.HasWord(auxiliaries+" ca wo", verb) {
			return "does not" // Whatever was mistyped, it is negated.
		}
		w = strings.ReplaceAll(w, "'", "")
	}
	if verb, ok := strings.CutSuffix(w, "nt"); ok && wordlist.HasWord(auxiliaries, verb) {
		return verb + " not"
	}
	switch w {
	case "cant", "cannot":
		return "can not"
	case "wont":
		return "will not"
	case "its", "thats", "theres", "whats":
		return w[:len(w)-1] + " is"
	case "ive", "youve", "weve", "shouldve", "couldve":
		return w[:len(w)-2] + " have"
	case "youre", "theyre":
		return w[:len(w)-2] + " are"
	case "im":
		return "i am"
	case "lets":
		return "let us"
	case "u":
		return "you"
	case "r":
		return "are"
	case "ur":
		return "your"
	case "pls", "plz":
		return "please"
	}
	switch {
	case strings.HasPrefix(w, "h") && strings.HasSuffix(w, "m") && strings.Trim(w, "hum") == "":
		return "hmm"
	case strings.HasPrefix(w, "u") && strings.HasSuffix(w, "m") && strings.Trim(w, "uhm") == "":
		return "um"
	case strings.HasPrefix(w, "no") && strings.Trim(w, "no") == "" && !strings.HasSuffix(w, "n"):
		return "no"
	}
	return w
}
