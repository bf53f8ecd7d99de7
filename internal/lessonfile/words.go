package lessonfile

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// lazy compiles on first use, so that other commands do not pay for it.
func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

const (
	datePattern = `\d{4}[-/.]\d\d[-/.]\d\d(?:[ T]\d\d:\d\d\S*)?`

	// The labels of a record's fields, by how well each states the lesson.
	ruleLabels    = `rules?(?: for myself| going forward| of thumb)?|lessons?(?: learned| learnt)?|learning|(?:key )?takeaway|prevention(?: rule)?|summary|guidance|action|do instead|next time|教训|教訓|规则|規則|结论|ルール|学び|교훈|규칙|règle|leçon|regla|lección|regra|lição|regel|lektion|правило|урок`
	remedyLabels  = `fix|solution|resolution|correction|correct (?:approach|pattern|behaviou?r)|suggested (?:action|fix)|workaround|how to (?:apply|avoid)|what should have (?:been done|happened)|right|correct|解决(?:方案|办法)?|修复|正确做法|対策|解決(?:策)?|修正|해결(?:책)?|solución|solução|correção|lösung|решение`
	contextLabels = `problem|issue|mistake|error|bug|symptoms?|(?:root )?cause|what (?:happened|went wrong|i did(?: wrong)?)|why(?: (?:it|this) (?:matters|happened))?|context|trigger|pattern|situation|incident|impact|details|evidence|examples?|metadata|date|logged|status|priority|severity|area|category|tags|source|wrong|failure(?: mode)?|detection(?: signal)?|when to apply|applies to|问题|問題|原因|现象|背景|错误|场景|症状|증상|원인|문제|problème|erreur|problema|causa|erro|fehler|ursache|проблема|причина|ошибка`
)

var (
	// A file or section that is about lessons.
	aboutLessons = lazy(`(?i)lessons|learnings|learned|learnt|pitfall|gotcha|mistakes|anti-?patterns|footguns|corrections|post-?mortems|教训|教訓|经验|踩坑|学び`)
	// A section about the file itself.
	aboutTheFile = lazy(`(?i)^(?:(?:table of )?contents|toc|index|(?:entry |lesson )?(?:template|format)|usage|purpose|overview|introduction|legend|instructions|references|related|see also|links|changelog|statistics|archived?|目录|格式|模板)$|^(?:how|when) to (?:use|add|update|write|read|maintain)(?:$| (?:this|an? (?:new )?(?:lesson|entry)|lessons|entries))|^(?:template|format) for\b|\bthis (?:file|document|log)\b`)
	// A file of instructions, of which only some sections hold lessons.
	instructionFile = lazy(`(?i)claude|agents|gemini|copilot|cursorrules|readme|contributing`)

	labelled = lazy(`(?i)^[^\pL\pN]*(?:the )?(?:(` + ruleLabels + `)|(` + remedyLabels + `)|(` + contextLabels + `))(?: \([^)]*\))?(?:[*_]*\s*[:：][*_]*|\.[*_]+|[*_]*\s*$|\*\*\s+[—–-])\s*`)
	// "L03", "LRN-20260101-001", "ERR-007", "[ERR-7]", but not "UTF-8".
	leadingID    = lazy(`^[\[*\x60]*(L\d{2,4}|[A-Z]{1,5}-(?:\d{4,}-[\dA-Z-]+|0\d+|\d+\]))[\]*\x60]*(?:$|\s*[·:.|—–-]\s*|\s+)`)
	leadingNoise = lazy(`^(?:[^\pL\pN\x60"'“(./~$@<\[-]+|\[[ x]\] |[\[(]?` + datePattern + `[\])]?\s*[·:|—–-]*\s*|(?i:lesson|rule) #?\d+\s*[:.—–-]*\s*|\d+[.)] )+`)
	trailingDate = lazy(`\s*[(\[]` + datePattern + `[)\]]$`)
	leadingDate  = lazy(`^[*_\[(]*` + datePattern)
	// "It broke. Rule: pin it", in one bullet.
	closingRule = lazy(`[.!)]\s+\**(?:Rule|Lesson)\**:\**\s+(.+)`)
	boldLead    = lazy(`(?s)^\*\*(.+?)\*\*`)
	imperative  = lazy(`(?i)^(?:never|always|don['’]t|do not|avoid|prefer|use|run|check|verify|keep|make sure|stop)\s|\b(?:must|should|never)\b|必须|不要|不能`)
	// A link to somewhere else, or a slot that nobody filled in.
	notALesson  = lazy(`(?i)^(?:\x60?[\w./-]+\.md\x60?(?:$|\s*[:—–-])|\[[^\]]*\]\([^)]*\)(?:$|\s*[:—–-])|https?://\S+$|\[[^\]]*\]$|<[^>]*>$|\{[^}]*\}$|\(.*\)$|(?:none|nothing|no (?:lessons|entries|learnings))\b.*\byet\b|(?:none|n/a|tbd|todo|empty)\.?$|(?:add|append|record) (?:new )?(?:lessons|entries)\b|last updated)|YYYY-MM-DD`)
	sentenceEnd = lazy(`[^.\s]{2}[.!?]["'”)*]?\s+[^\p{Ll}]|[。！？].`)
)

// rank is how well a field states the lesson; zero is no field.
type rank int

const (
	contextField rank = iota + 1
	remedyField
	ruleField
)

// field is a labelled part of a record, such as "**Fix:** pin the version".
type field struct {
	rank         rank
	label, value string
}

func readField(line string) field {
	m := labelled().FindStringSubmatch(line)
	for group, r := range []rank{ruleField, remedyField, contextField} {
		if m != nil && m[group+1] != "" {
			return field{r, strings.ToLower(m[group+1]), line[len(m[0]):]}
		}
	}
	return field{}
}

// clean reduces a heading or a bullet to its words, and returns its id if any.
func clean(markdown string) (id, words string) {
	words = strings.Join(strings.Fields(markdown), " ")
	if m := leadingID().FindStringSubmatch(words); m != nil {
		id, words = strings.TrimSuffix(m[1], "]"), words[len(m[0]):]
	}
	// Stars inside code are part of a glob.
	parts := strings.Split(words, "`")
	for i := 0; i < len(parts); i += 2 {
		parts[i] = strings.ReplaceAll(parts[i], "**", "")
	}
	words = strings.Join(parts, "`")
	if strings.HasPrefix(words, "_") && strings.HasSuffix(words, "_") || strings.HasPrefix(words, "*") && strings.HasSuffix(words, "*") {
		words = strings.Trim(words, "_*")
	}
	// The cross is all that tells a mistake from advice.
	mistake := strings.HasPrefix(words, "❌")
	words = trailingDate().ReplaceAllString(leadingNoise().ReplaceAllString(words, ""), "")
	if mistake && words != "" && !imperative().MatchString(words) {
		words = "Mistake: " + words
	}
	return id, words
}

// wordCount takes two Chinese or Japanese characters for a word.
func wordCount(s string) int {
	dense := 0
	for _, r := range s {
		if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) {
			dense++
		}
	}
	return len(strings.Fields(s)) + dense/2
}

// statesSomething tells a heading that is a lesson from one that is a topic.
func statesSomething(title string) bool {
	const longestTopic = 5
	title, _, _ = strings.Cut(title, " (")
	return imperative().MatchString(title) && wordCount(title) > 2 || wordCount(title) > longestTopic
}

// opening is as many whole sentences as fit on the line that the agent sees.
func opening(s string) string {
	const limit = 240
	if utf8.RuneCountInString(s) <= limit {
		return s
	}
	end := len(s)
	for i, m := range sentenceEnd().FindAllStringIndex(s, limit) {
		_, size := utf8.DecodeLastRuneInString(s[:m[1]])
		if i > 0 && utf8.RuneCountInString(s[:m[1]]) > limit {
			break
		}
		end = m[1] - size
	}
	return strings.TrimSpace(s[:end])
}
