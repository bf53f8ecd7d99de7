package claim

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// class is the part that a token plays in the grammar.
type class uint8

const (
	other     class = iota
	edge            // the start or end of the sentence, or a semicolon
	comma           // , and also "and", + and &
	separator       // what stands between a label and its value: : | — → (
	closer          // )
	code            // a span in backticks that names no check
	number
	subject
	passes // pass, green, succeeded
	clean  // clean, ok, "no errors": says less than passes
	tick
	filler
	negation
	hedge     // makes its clause no statement of fact
	condition // does that to the rest of the sentence
)

type token struct {
	text     string // lower case
	class    class
	kind     Kind
	command  string // a subject in backticks, as written
	extended bool   // a subject of two words, such as "test cases"
}

type tokens []token

// at is the token at i, or an edge outside the sentence.
func (ts tokens) at(i int) token {
	if i < 0 || i >= len(ts) {
		return token{class: edge}
	}
	return ts[i]
}

func (t token) endsClause() bool {
	return t.class == edge || t.class == comma || t.class == separator || t.class == closer || t.class == tick
}

func tokenize(text string) tokens {
	ts := make(tokens, 0, len(text)/4)
	for text != "" {
		var t token
		if t, text = nextToken(text); t.text != "" {
			ts = merge(append(ts, t))
		}
	}
	return ts
}

func nextToken(text string) (t token, rest string) {
	r, size := utf8.DecodeRuneInString(text)
	rest = text[size:]
	switch r {
	case '`':
		span, rest, _ := strings.Cut(rest, "`")
		return codeToken(span), rest
	case '"', '“':
		if end := strings.IndexAny(rest, "\"”"); end >= 0 {
			_, size = utf8.DecodeRuneInString(rest[end:])
			return token{text: `"`}, rest[end+size:]
		}
	case '\'', '‘':
		if end := strings.IndexAny(rest, "'’"); end > 0 && rest[0] != ' ' {
			_, size = utf8.DecodeRuneInString(rest[end:])
			return token{text: `"`}, rest[end+size:]
		}
	case '✅', '✓', '✔', '☑', '🟢':
		return token{text: "✓", class: tick}, rest
	case '❌', '✗', '✘', '🔴', '⏳':
		return token{text: "✗", class: negation}, rest
	case ',', '+', '&', '/', '，', '、', '·':
		return token{text: string(r), class: comma}, rest
	case ':', '|', '—', '–', '→', '(', '（', '：', '=':
		return token{text: string(r), class: separator}, rest
	case ')', '）':
		return token{text: ")", class: closer}, rest
	case ';':
		return token{text: ";", class: edge}, rest
	case '-':
		if strings.HasPrefix(rest, " ") {
			return token{text: "-", class: separator}, rest
		}
	}
	if !isWordRune(r) {
		return token{}, rest
	}
	end := wordEnd(text)
	return wordToken(strings.ToLower(text[:end])), text[end:]
}

// wordEnd keeps names such as test:unit, a_test.go and 12/12 in one piece.
func wordEnd(text string) int {
	for i, r := range text {
		if isWordRune(r) {
			continue
		}
		_, size := utf8.DecodeRuneInString(text[i:])
		next, _ := utf8.DecodeRuneInString(text[i+size:])
		betweenDigits := unicode.IsDigit(next) && unicode.IsDigit(rune(text[i-1]))
		joins := strings.ContainsRune(":._'’", r) && isWordRune(next) || (r == '/' || r == ',') && betweenDigits
		if !joins {
			return i
		}
	}
	return len(text)
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.IsLetter(r)
}

func wordToken(word string) token {
	word = strings.ReplaceAll(word, "’", "'")
	head, _, script := strings.Cut(word, ":")
	switch kind := subjectKind(head); {
	case kind != 0 && script:
		return token{text: word, class: subject, kind: kind, command: word}
	case kind != 0:
		return token{text: word, class: subject, kind: kind}
	case isLinter(word):
		return token{text: word, class: subject, kind: Lint, command: word}
	case '0' <= word[0] && word[0] <= '9' && !isHash(word):
		return token{text: word, class: number}
	case strings.HasSuffix(word, "n't"):
		return token{text: word, class: negation}
	case strings.HasSuffix(word, "'ll") || strings.HasSuffix(word, "'d"):
		return token{text: word, class: condition}
	}
	return token{text: word, class: classOf(word)}
}

// isLinter recognises the likes of markdownlint and actionlint. Commitlint runs unseen, in a hook.
func isLinter(word string) bool {
	return len(word) > len("splint") && strings.HasSuffix(word, "lint") && word != "commitlint"
}

// codeToken makes a subject of a span that reads as a checking command.
func codeToken(span string) token {
	t := token{text: "`" + strings.ToLower(span), class: code}
	words := strings.Fields(span)
	if len(words) == 0 || strings.ContainsAny(words[0], "({[") || words[0] == "git" {
		return t
	}
	for _, word := range words {
		path := strings.ContainsAny(word, "/.") && !strings.HasSuffix(word, ".sh")
		identifier := len(words) == 1 && strings.Contains(word, "_") && !strings.HasSuffix(word, ".sh")
		if !path && !identifier && word[0] != '-' && !strings.Contains(word, "=") {
			t.kind |= KindOf(word)
		}
	}
	if name, _, _ := strings.Cut(words[0], "-"); isLinter(name) {
		t.kind |= Lint
	}
	if t.kind == 0 && (len(words) > 1 || strings.HasSuffix(span, ":check")) {
		t.kind = subcommandKind(words)
	}
	if t.kind != 0 {
		t.class, t.command = subject, span
	}
	return t
}

// subcommandKind reads the commands whose check is named by a word that means something else in prose.
func subcommandKind(words []string) Kind {
	for _, word := range words[min(1, len(words)-1):] {
		switch name := word[strings.LastIndexByte(word, ':')+1:]; {
		case name == "check" && words[0] == "cargo", strings.Contains(words[0], "mvn") && (name == "install" || name == "package"),
			strings.HasPrefix(name, "compile"), strings.HasPrefix(name, "assemble"):
			return Build
		case name == "analyze" && (words[0] == "flutter" || words[0] == "dart"):
			return Lint
		case strings.HasSuffix(name, "Test") || name == "spec":
			return Tests
		case subjectKind(name) == Checks || name == "verify" || name == "precommit":
			return Checks
		}
	}
	return 0
}

// merge joins the phrases that act as one word, as the last token completes them.
func merge(ts tokens) tokens {
	n := len(ts)
	last, before := ts.at(n-1), ts.at(n-2)
	switch {
	case (before.text == "type" || before.text == "types") && strings.HasPrefix(last.text, "check"):
		return append(ts[:n-2], token{text: "type" + last.text, class: subject, kind: Types})
	case before.text == "as" && last.text == "expected":
		ts[n-1].class = filler
	case before.text == "previously" && (last.text == "failing" || last.text == "broken"):
		return append(ts[:n-2], last)
	case before.class == subject && before.kind != Checks && before.command == "" && extendsSubject(last.text):
		ts[n-2].extended = true
		return ts[:n-1]
	case isFault(last.text) && saysNone(before.text), last.text == "0" && strings.HasPrefix(before.text, "exit"):
		return append(ts[:n-2], token{text: "faultless", class: clean})
	case last.text == "code" && strings.HasPrefix(before.text, "exit"), last.text == "new" && saysNone(before.text):
		return ts[:n-1]
	case isFault(last.text) && saysNone(ts.at(n-3).text) && (before.class == subject || before.text == "type" || before.text == "compile"):
		before.class, before.kind = subject, faultKind(before)
		return append(ts[:n-3], token{text: ",", class: comma}, before, token{text: "faultless", class: clean})
	case last.text == "tests" && before.text == "failing" && saysNone(ts.at(n-3).text):
		return append(ts[:n-3], token{text: ",", class: comma}, last, token{text: "faultless", class: clean})
	}
	return ts
}

func faultKind(t token) Kind {
	switch t.text {
	case "type":
		return Types
	case "compile":
		return Build
	}
	return t.kind
}

// count reads 12, 1,204 and 12/12. short is true for a part of a whole, such as 11/12.
func count(text string) (n int, short bool) {
	part, whole, ratio := strings.Cut(strings.ReplaceAll(text, ",", ""), "/")
	n, _ = strconv.Atoi(part)
	return n, ratio && part != whole
}

func isNumber(word string) bool { return word != "" && strings.Trim(word, "0123456789") == "" }

// isHash reports whether a word, in backticks or not, looks like a commit id.
func isHash(word string) bool {
	word = strings.TrimPrefix(word, "`")
	word = word[strings.LastIndexByte(word, '.')+1:] // the end of a range
	return len(word) >= 7 && len(word) <= 40 && strings.Trim(word, "0123456789abcdef") == "" && strings.ContainsAny(word, "0123456789")
}
