package claim

import (
	"slices"
	"strings"
)

// subjectBefore walks left from a result over the words that link it to its
// subject. It returns where it stopped and the count that it passed.
func (ts tokens) subjectBefore(result int) (head, n int, ok bool) {
	for i := result - 1; i >= result-maxGap; i-- {
		switch t := ts.at(i); {
		case t.class == number:
			value, short := count(t.text)
			if short || t.text == "0" {
				return 0, 0, false
			}
			n = value
		case t.class == closer:
			for i > 0 && ts[i].text != "(" && ts[i].text != "（" {
				i--
			}
			result = min(result, i+maxGap/2)
		case t.class == filler || t.class == separator || t.class == tick || isUnit(t.text):
		case t.text == "across" && ts.at(i-1).class == subject:
		case t.text == "to" && strings.HasPrefix(ts.at(i-1).text, "continue"):
		case t.class == comma && ts.resumes(i):
			if ts.at(i-1).class == other {
				i-- // "specs rewritten and green"
			}
		case t.class == subject || t.class == edge:
			return i, n, true
		default:
			if head = ts.subjectAcross(i); head < 0 && ts.endsList(i, result) {
				head = ts.previousItem(i + 1)
			}
			return head, n, head >= 0
		}
	}
	return 0, 0, false
}

// resumes reports whether what follows the comma at i speaks of the subject
// before it: "I ran the tests and they pass", "19 tests, all passing".
func (ts tokens) resumes(i int) bool {
	next := ts.at(i + 1)
	if next.text == "faultless" {
		return isUnit(ts.at(i - 1).text) // "9 examples, 0 failures"
	}
	if next.class == passes {
		return next.text == "passing" || next.text == "green" || ts.at(i-1).class == filler
	}
	return (ts.at(i-1).class != other || isUnit(ts.at(i-1).text)) && (next.text == "all" || next.text == "they" || next.text == "it" || next.text == "everything" || next.text == "both")
}

// subjectAcross finds the subject in "the tests in this package" and "lint and
// format" from the phrase's last word, or returns -1.
func (ts tokens) subjectAcross(last int) int {
	for i := last; i > last-5; i-- {
		t := ts.at(i)
		links := t.text == "in" || t.text == "for" || t.text == "on" || t.text == "across" || t.text == "under" ||
			t.class == comma && i == last-1 && (isFormatter(ts[last].text) || ts[last].class == code)
		switch {
		case links && i < last && ts.at(i-1).class == subject:
			return i - 1
		case links && t.class == comma && ts.at(i-1).class == comma && ts.at(i-2).class == subject:
			return i - 2
		case t.class != other && t.class != code && t.class != number && t.class != filler || t.text == "ci":
			return -1
		}
	}
	return -1
}

// endsList reports whether the word at i is the last of several things that share the result.
func (ts tokens) endsList(i, result int) bool {
	plural := i+1 < result || ts[result].text == "pass" || ts[result].class == clean
	return plural && ts.at(i-1).class == comma && (ts[i].class == code || ts[i].class == other)
}

// previousItem finds the subject before the item that starts at from in a list
// such as "tests, `gofmt`, docs and lint", or returns -1.
func (ts tokens) previousItem(from int) int {
	for i := from - 1; i > from-maxList; i-- {
		t := ts.at(i)
		lone := (t.class == code || t.class == other) && ts.at(i-1).class == comma && (i == from-1 || ts.at(i+1).class == comma)
		switch {
		case t.class == subject && ts.at(i+1).class == comma && !ts.isObject(i):
			return i
		case t.class != comma && (!lone || strings.HasSuffix(t.text, "ed") || t.text == "done"):
			return -1
		}
	}
	return -1
}

func isFormatter(word string) bool {
	return strings.HasPrefix(word, "format") || strings.HasSuffix(word, "fmt") || word == "prettier"
}

// isObject reports whether the subject word at i belongs to a verb of its own:
// "added tests, lint is clean".
func (ts tokens) isObject(i int) bool {
	c, _ := ts.nounPhrase(i)
	return slices.ContainsFunc(c.Scope, func(word string) bool { return strings.HasSuffix(word, "ed") || word == "wrote" || word == "for" })
}

// nounPhrase reads the words before the subject at head.
func (ts tokens) nounPhrase(head int) (c Claim, start int) {
	c = Claim{Kind: ts[head].kind, Command: ts[head].command, Vague: ts[head].text == "e2e" && ts[head].extended}
	for start = head; start > head-6; start-- {
		switch t := ts.at(start - 1); {
		case t.class == number:
			n, short := count(t.text)
			if c.Count = n; short || t.text == "0" {
				c.Kind = 0
			}
		case t.class == subject && ts[head].kind == Checks:
			c.Kind = t.kind
		case t.text == "so" || t.text == "after" || t.text == "with":
			return c, start
		case t.class == filler || isDeterminer(t.text):
		case t.class == other || t.class == code || t.class == subject:
			c.Scope = append(c.Scope, strings.TrimPrefix(t.text, "`"))
		default:
			return c, start
		}
	}
	return c, start
}
