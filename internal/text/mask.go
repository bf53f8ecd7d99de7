package text

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Masked stands where a secret was.
const Masked = "[masked]"

// A secretShape is one way in which secrets appear. Its pattern is compiled
// only once a text holds one of its cues; the last group is the secret.
type secretShape struct {
	cues    []string
	pattern string
	// inProse marks a shape that ordinary sentences have too ("token: see
	// below"), so that the value must also look like no word.
	inProse bool

	once     sync.Once
	compiled *regexp.Regexp
}

const (
	secretWord  = `(?:password|passwd|passphrase|secret|token|credentials?|(?:api|access|private|auth|license|signing|encryption)[ _-]?key|[_-]key|[_-]pass|[_-]pwd)`
	secretName  = `(?i)` + secretWord + `(?:[_-][a-z0-9_]*)?["'*\x60]*`
	secretValue = `("[^"\n]+"|'[^'\n]+'|\x60[^\x60\n]+\x60|["'\x60]?[^\s"'\x60]+)`
)

var secretCues = []string{"pass", "pwd", "secret", "token", "credential", "key"}

var secretShapes = []*secretShape{
	{cues: []string{"private key"}, pattern: `(?s)(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|$))`},
	{cues: []string{"://"}, pattern: `://[^\s:/@]*:([^\s/]+)@`},
	{cues: []string{"bearer ", "basic "}, pattern: `(?i)\b(?:bearer|basic) +([\w.~+/=-]{8,})`, inProse: true},
	{cues: []string{"://"}, pattern: `://([\w-]{20,})@`},
	{cues: []string{"key=", "sig=", "signature=", "auth="}, pattern: `(?i)[?&](?:key|sig|auth|[a-z-]*signature)=([^\s&"']{8,})`},
	{cues: []string{"auth", "cookie"}, pattern: `(?i)(?:authorization|x-auth[\w-]*|cookie)["']?: *["']?([^\s"']+)`, inProse: true},
	{cues: []string{`password"`, `password'`, `secret"`, `secret'`}, pattern: `(?i)(?:password|secret)["']: *["']([^\s"']+)["']`},
	{cues: []string{" login "}, pattern: ` login\b[^|;&\n]*? -p +` + secretValue},
	{cues: []string{"hooks.slack.com", "/api/webhooks/"}, pattern: `(?:hooks\.slack\.com/services|/api/webhooks)/([\w/-]+)`},
	{cues: []string{"curl "}, pattern: `\s(?:-u|--user) *["']?[^\s:]+:([^\s"']+)`},
	{cues: []string{"mysql", "sshpass"}, pattern: `(?:mysql\w*\b[^|;&\n]*? -p|sshpass -p *)` + secretValue},
	{cues: []string{"--pass", "--token", "--secret", "-key "}, pattern: `--(?:password|token|secret|api-key) +` + secretValue},
	{cues: secretCues, pattern: secretName + `=` + secretValue},
	{cues: secretCues, pattern: secretName + `(?:\s*(?::=|=>|[:=])\s*|\s+(?:(?:is|was|to|should be):?\s+)?)` + secretValue, inProse: true},
}

// issuerPrefixes begin the tokens of services that mark theirs.
var issuerPrefixes = []string{
	"sk-", "sk_live_", "sk_test_", "rk_live_", "whsec_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-",
	"xoxb-", "xoxp-", "xoxa-", "xoxs-", "xapp-", "AKIA", "ASIA", "AIza", "ya29", "npm_", "pypi-", "hf_", "dop_v1_", "shpat_", "eyJ",
}

// Mask replaces what looks like a secret with Masked. It errs towards hiding,
// and is meant for sentences and commands, not for bulk output.
func Mask(s string) string {
	lower := strings.ToLower(s)
	for _, shape := range secretShapes {
		if slices.ContainsFunc(shape.cues, func(cue string) bool { return strings.Contains(lower, cue) }) {
			s = shape.mask(s)
		}
	}
	return maskTokens(s)
}

func (shape *secretShape) mask(s string) string {
	shape.once.Do(func() { shape.compiled = regexp.MustCompile(shape.pattern) })
	var out strings.Builder
	for {
		match := shape.compiled.FindStringSubmatchIndex(s)
		if match == nil {
			return out.String() + s
		}
		start, end := match[len(match)-2], match[len(match)-1]
		value := strings.Trim(s[start:end], "\"'`")
		out.WriteString(s[:start])
		if isPlaceholder(value) || shape.inProse && isWordy(value) {
			s = s[start:] // The harmless value may be the name of the next secret.
			continue
		}
		out.WriteString(Masked)
		s = s[end:]
	}
}

// isPlaceholder reports whether a value only says where the secret is.
func isPlaceholder(value string) bool {
	return strings.HasPrefix(value, Masked[:2]) || strings.HasPrefix(value, "${") || strings.HasPrefix(value, "$(") ||
		strings.HasPrefix(value, "$") && value == strings.ToUpper(value)
}

// isWordy reports whether a value reads as a word, a name in code, a path or a number.
func isWordy(value string) bool {
	value = strings.TrimRight(value, ".,;:!?)")
	if len(value) < 6 || strings.Contains(value, " ") && !strings.ContainsAny(value, "0123456789") {
		return true
	}
	return !strings.ContainsAny(value, "0123456789!@#%^&+") && !isRandom(value)
}

// maskTokens hides words that are secrets whatever stands before them.
func maskTokens(s string) string {
	const shortestToken = 16
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-+", r)
	}) {
		if len(word) >= shortestToken && (HasIssuerPrefix(word) || len(word) >= 2*shortestToken && isRandom(word)) {
			s = strings.Replace(s, word, Masked, 1)
		}
	}
	return s
}

// HasIssuerPrefix reports whether a word begins as the tokens of a known service do.
func HasIssuerPrefix(word string) bool {
	return slices.ContainsFunc(issuerPrefixes, func(prefix string) bool { return strings.HasPrefix(word, prefix) }) &&
		!strings.HasPrefix(word, "npm_config_")
}

// isRandom reports whether case and digits alternate more often than in any
// camel-case name. Commit hashes and UUIDs, having one case, are not random.
func isRandom(word string) bool {
	changes, previous := 0, 'a'
	for _, r := range word {
		class := 'a'
		if unicode.IsUpper(r) {
			class = 'A'
		} else if unicode.IsDigit(r) {
			class = '0'
		}
		if class != previous {
			changes++
		}
		previous = class
	}
	return changes*20 > len(word)*9 && word != strings.ToLower(word) && word != strings.ToUpper(word)
}
