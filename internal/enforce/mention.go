package enforce

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"wireback/internal/wordlist"
)

type kind int

const (
	command kind = iota + 1
	path
	code   // a piece of source text
	phrase // words in quotation marks
)

// mention is something in a lesson that a check can look for.
type mention struct {
	kind kind
	text string
	// alternative is set when "or" joins it to the one before.
	alternative bool
}

// placeholder stands for a mention while the sentence is read as English, so
// that the "no" of --no-verify negates nothing.
const placeholder = "zzmention"

var spans = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("`[^`\n]+`" + `|"[^"\n]+"|“[^”\n]+”|[^\s` + "`" + `"“]+|\s+`)
})

// mentions replaces each mention in a rule with a numbered placeholder.
func mentions(rule string) (string, []mention) {
	var out strings.Builder
	var found []mention
	pieces := spans().FindAllString(rule, -1)
	drive := false // after C:/My, "Projects/" is the rest of that path
	for i := 0; i < len(pieces); i++ {
		m, used, tail := readMention(pieces[i:])
		drive = drive || strings.IndexAny(pieces[i], `/\`) == 2 && pieces[i][1] == ':'
		if m.kind == 0 || drive && m.kind == path {
			out.WriteString(pieces[i])
			continue
		}
		m.alternative = len(found) > 0 && strings.HasSuffix(out.String(), placeholder+strconv.Itoa(len(found)-1)+" or ")
		out.WriteString(" " + placeholder + strconv.Itoa(len(found)) + tail)
		found, i = append(found, m), i+used-1
	}
	return out.String(), found
}

// readMention reads at the first piece. It returns how many pieces it used,
// and the punctuation that followed.
func readMention(pieces []string) (m mention, used int, tail string) {
	switch first := pieces[0]; {
	case first[0] == '`':
		return classify(strings.TrimSpace(strings.Trim(first, "`"))), 1, ""
	case first[0] == '"' || strings.HasPrefix(first, "“"):
		quoted := strings.Trim(first, `"“”`)
		if program, _, _ := strings.Cut(quoted, " "); isProgram(program) {
			return mention{kind: command, text: quoted}, 1, ""
		}
		return mention{kind: phrase, text: quoted}, 1, ""
	}
	word, tail := splitPunctuation(strings.TrimPrefix(pieces[0], "**"))
	switch {
	case isFlag(word) && strings.HasPrefix(word, "--"), isCall(word), isPath(word):
		return classify(word), 1, tail
	case !isProgram(strings.ToLower(word)):
		return mention{}, 0, ""
	}
	words := []string{strings.ToLower(word)}
	for used = 1; tail == "" && used+1 < len(pieces) && pieces[used] == " "; used += 2 {
		next, nextTail := splitPunctuation(pieces[used+1])
		if !continues(words, next) {
			break
		}
		words, tail = append(words, next), nextTail
	}
	if len(words) == 1 && wordlist.HasWord(needArguments, words[0]) {
		return mention{}, 0, ""
	}
	return mention{kind: command, text: strings.Join(words, " ")}, used, tail
}

func splitPunctuation(piece string) (word, tail string) {
	if word = strings.TrimRight(piece, ",;:!?)*"); !strings.HasSuffix(word, "/...") && word != "." {
		word = strings.TrimRight(word, ".*")
	}
	return word, piece[len(word):]
}

// continues reports whether a word of plain text is part of the command so far.
func continues(words []string, next string) bool {
	return isFlag(next) || next == "." || next == "./..." ||
		len(words) == 1 && wordlist.HasWord("npx bunx", words[0]) && isProgram(next) ||
		len(words) <= 2 && wordlist.HasWord(subcommands, next) && (len(words) == 1 || wordlist.HasWord("run pr compose stash mod pip", words[1]))
}

func classify(text string) mention {
	program, _, hasArguments := strings.Cut(text, " ")
	if isProgram(program) { // without the slots of an example: `git branch -D <name>`
		text, _, _ = strings.Cut(text, " <")
	}
	switch {
	case len(text) < 2:
		return mention{}
	case text == "--no-verify":
		return mention{kind: command, text: "git --no-verify"}
	case isFlag(program):
		return mention{kind: command, text: "* " + text}
	case isProgram(program), strings.HasPrefix(program, "./") && (hasArguments || !strings.Contains(program[2:], ".") || strings.HasSuffix(program, ".sh")):
		return mention{kind: command, text: text}
	case !hasArguments && isPath(text):
		return mention{kind: path, text: text}
	case hasArguments && isWord(program) && !strings.ContainsAny(text, "(){};") && !wordlist.HasWord(keywords, program):
		return mention{kind: command, text: text}
	}
	return mention{kind: code, text: text}
}

func isProgram(word string) bool {
	return wordlist.HasWord(programs, word) || wordlist.HasWord(needArguments, word)
}

func isFlag(word string) bool {
	return strings.HasPrefix(word, "-") && strings.Trim(word, "-") != ""
}

func isWord(word string) bool {
	return word != "" && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789-_") == ""
}

// isCall recognises source text outside backticks, such as console.log.
func isCall(word string) bool {
	return wordlist.HasWord("console.log console.debug fmt.Println System.out.println @ts-ignore @ts-nocheck eslint-disable", strings.TrimSuffix(word, "("))
}

func isPath(word string) bool {
	if strings.ContainsAny(word, "()=:<>") || strings.HasPrefix(word, "{") || strings.HasPrefix(word, "~") && !strings.HasPrefix(word, "~/") || strings.HasPrefix(word, "/") || word == "" {
		return false
	}
	extension := word[strings.LastIndexByte(word, '.')+1:]
	return strings.HasSuffix(word, "/") || strings.Contains(word, "/*") || strings.Count(word, "/") > 1 ||
		wordlist.HasWord("Makefile Dockerfile .env .gitignore", word) ||
		strings.Contains(word, ".") && wordlist.HasWord(extensions, extension) && !wordlist.HasWord("node.js next.js vue.js", strings.ToLower(word))
}

// glob turns a path as people write it into a glob from the repository's root.
func glob(name string) string {
	name = strings.TrimPrefix(name, "./")
	if !strings.Contains(strings.TrimSuffix(name, "/"), "/") {
		name = "**/" + name
	}
	if strings.HasSuffix(name, "/") {
		name += "**"
	}
	return name
}
