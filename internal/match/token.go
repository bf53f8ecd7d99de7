package match

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"wireback/internal/wordlist"
)

// Punctuation is reduced to these tokens.
const (
	fullStop  = "."
	comma     = ","
	question  = "?"
	exclaimed = "!!" // also "??" and "?!"
	opening   = "("
	closing   = ")"
)

// token is a lower-case word or a punctuation mark.
type token struct {
	word string
	// bound marks part of a name, such as the "no" of --no-verify,
	// which has no grammatical meaning.
	bound bool
}

func (t token) isStop() bool { return t.word == fullStop || t.word == question || t.word == exclaimed }
func (t token) isMark() bool {
	return t.isStop() || t.word == comma || t.word == opening || t.word == closing
}

// tokens splits text. Scripts that have no spaces give a token per Chinese
// character, and otherwise one per pair of characters.
func tokens(text string) iter.Seq[token] {
	return func(yield func(token) bool) {
		text := strings.ReplaceAll(strings.ToLower(text), "’", "'")
		for i := 0; i < len(text); {
			t, size := nextToken(text, i)
			if t.word != "" && !yield(t) {
				return
			}
			i += size
		}
	}
}

// nextToken reads at text[i]. The token is empty for what carries no meaning.
func nextToken(text string, i int) (token, int) {
	r, size := utf8.DecodeRuneInString(text[i:])
	switch {
	case r == ' ':
		return token{}, 1
	case isUnspaced(r):
		return unspacedToken(text[i:], r, size)
	case r == 'p' && strings.HasPrefix(text[i:], "pull request"):
		return token{word: "pr"}, wordEnd(text, i+len("pull ")) - i
	case isWordRune(r):
		end := wordEnd(text, i)
		before := i > 0 && (isJoiner(text[i-1]) || text[i-1] == ':') && (i > 1 && (isASCIIWord(text[i-2]) || text[i-2] == '-'))
		after := end+1 < len(text) && isJoiner(text[end]) && isASCIIWord(text[end+1])
		return token{word: text[i:end], bound: before || after}, end - i
	case r == '-' && (i == 0 || text[i-1] == ' ') && i+1 < len(text) && isASCIIWord(text[i+1]):
		end := wordEnd(text, i+1)
		return token{word: text[i:end], bound: true}, end - i // a short flag
	case r == '=':
		if end := wordEnd(text, i+1); wordlist.Has("none|false|off", text[i+1:end]) {
			return token{word: "disabled"}, end - i
		}
	}
	return token{word: mark(text, i, r)}, size
}

func mark(text string, i int, r rune) string {
	spaceBefore := i == 0 || text[i-1] == ' '
	spaceAfter := i+1 >= len(text) || strings.IndexByte(" \r\n*", text[i+1]) >= 0
	if (r == '!' || r == '?') && !spaceBefore && i+1 < len(text) && (text[i+1] == '!' || text[i+1] == '?') {
		return exclaimed
	}
	switch r {
	case '.', ':', '!':
		if spaceAfter && !spaceBefore { // not the dot of "git add ."
			return fullStop
		}
	case '-':
		if spaceAfter && (spaceBefore || text[i-1] == '-') {
			return fullStop
		}
	case ';':
		if spaceAfter { // not one that is quoted
			return fullStop
		}
	case '\n', '—', '–', '。', '；', '！', '：':
		return fullStop
	case '?', '？':
		return question
	case ',', '，', '、':
		return comma
	case '(':
		if spaceBefore {
			return opening
		}
	case ')':
		if i > 0 && text[i-1] != '(' {
			return closing
		}
	}
	return ""
}

func wordEnd(text string, i int) int {
	for i < len(text) {
		if c := text[i]; c < utf8.RuneSelf {
			inside := (c == '\'' || c == '_') && i+1 < len(text) && isASCIIWord(text[i+1])
			if !isASCIIWord(c) && !inside {
				break
			}
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if !isWordRune(r) || isUnspaced(r) {
			break
		}
		i += size
	}
	return i
}

func unspacedToken(text string, r rune, size int) (token, int) {
	if word := unspacedKeyword(text); word != "" {
		return token{word: word}, len(word)
	}
	if unicode.Is(unicode.Han, r) {
		return token{word: text[:size]}, size
	}
	next, nextSize := utf8.DecodeRuneInString(text[size:])
	if unicode.Is(unicode.Hiragana, r) || !isUnspaced(next) || unicode.In(next, unicode.Han, unicode.Hiragana) {
		return token{}, size // hiragana is nearly all grammar
	}
	return token{word: text[:size+nextSize]}, size
}

func isUnspaced(r rune) bool {
	const firstThai = 0x0E00
	return r >= firstThai && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana,
		unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return isASCIIWord(byte(r))
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func isASCIIWord(c byte) bool { return 'a' <= c && c <= 'z' || '0' <= c && c <= '9' }
func isJoiner(c byte) bool    { return c == '-' || c == '.' || c == '/' }
