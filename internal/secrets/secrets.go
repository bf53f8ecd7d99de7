// Package secrets finds credentials in the lines that a commit adds, with the
// rules and filters of betterleaks. Only the library's config package is
// linked: its detector brings archive, git and cloud sources that would triple
// the start-up time of wireback. No rule's validation is ever compiled, so
// nothing is sent anywhere.
package secrets

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	leaks "github.com/betterleaks/betterleaks/config"

	"wireback/internal/staged"
	"wireback/internal/text"
)

// Scan returns where the hunks hold secrets, at most one per line, in order.
func Scan(hunks []staged.Hunk) ([]staged.Spot, error) {
	s, err := newScanner()
	if err != nil {
		return nil, fmt.Errorf("loading the secret rules: %w", err)
	}
	var spots []staged.Spot
	for _, hunk := range hunks {
		found, err := s.scan(hunk)
		if err != nil {
			return nil, fmt.Errorf("scanning %s: %w", hunk.File, err)
		}
		spots = append(spots, found...)
	}
	return spots, nil
}

type scanner struct {
	config *leaks.Config
	rules  []leaks.Rule // the most specific first
	// skips evaluates one of the library's filters. It is a closure because the
	// library does not export the types involved.
	skips func(filter string, finding map[string]any, attributes map[string]string) (bool, error)
}

func newScanner() (*scanner, error) {
	config, err := leaks.Default()
	if err != nil {
		return nil, err
	}
	// Despite its name this only makes an expression runtime.
	runtime, err := config.CompileValidation()
	if err != nil {
		return nil, err
	}
	s := &scanner{config: config, rules: config.GetOrderedRules()}
	slices.SortStableFunc(s.rules, func(a, b leaks.Rule) int { return cmp.Compare(b.Specificity, a.Specificity) })
	s.skips = func(filter string, finding map[string]any, attributes map[string]string) (bool, error) {
		if filter == "" {
			return false, nil
		}
		program, err := runtime.CompileFilter(filter, nil) // cached by the runtime
		if err != nil {
			return false, err
		}
		return runtime.EvalFilter(program, finding, attributes)
	}
	return s, nil
}

func (s *scanner) scan(hunk staged.Hunk) ([]staged.Spot, error) {
	if skip, err := s.skips(s.config.Prefilter, nil, map[string]string{"path": hunk.File}); skip || err != nil {
		return nil, err
	}
	lower := strings.ToLower(hunk.Text)
	var spots []staged.Spot
	for _, rule := range s.rules {
		if rule.SkipReport || !slices.ContainsFunc(rule.Keywords, func(word string) bool { return strings.Contains(lower, word) }) {
			continue
		}
		offsets, err := s.matches(rule, hunk)
		if err != nil {
			return nil, fmt.Errorf("rule %s: %w", rule.RuleID, err)
		}
		if len(offsets) == 0 || !s.hasComponents(rule, hunk) {
			continue
		}
		for _, offset := range offsets {
			spots = append(spots, hunk.Spot(offset, rule.RuleID))
		}
	}
	slices.SortStableFunc(spots, func(a, b staged.Spot) int { return a.Line - b.Line })
	return slices.CompactFunc(spots, func(a, b staged.Spot) bool { return a.Line == b.Line }), nil
}

// hasComponents reports whether the other parts of a credential that comes in
// parts are in the hunk too. An AWS key id is telling enough alone.
func (s *scanner) hasComponents(rule leaks.Rule, hunk staged.Hunk) bool {
	return rule.RuleID == "aws-access-token" || !slices.ContainsFunc(rule.Components, func(part *leaks.Component) bool {
		pattern := s.config.Rules[part.RuleID].Regex
		return !part.Optional && pattern != nil && !pattern.MatchString(hunk.Text)
	})
}

// maxMatches bounds the work on a file that is nothing but keys.
const maxMatches = 1000

// matches returns the offsets in the hunk at which rule finds a secret.
func (s *scanner) matches(rule leaks.Rule, hunk staged.Hunk) ([]int, error) {
	if rule.Regex == nil || rule.Path != nil && !rule.Path.MatchString(hunk.File) {
		return nil, nil
	}
	var offsets []int
	for _, span := range rule.Regex.FindAllStringIndex(hunk.Text, maxMatches) {
		found := newCandidate(rule, hunk, span[0], span[1])
		isSecret, err := s.confirms(rule, found)
		if err != nil {
			return nil, err
		}
		if isSecret {
			offsets = append(offsets, found.start)
		}
	}
	return offsets, nil
}

type candidate struct {
	staged.Hunk
	start, end         int
	lineStart, lineEnd int
	secret             string
}

func newCandidate(rule leaks.Rule, hunk staged.Hunk, start, end int) candidate {
	match := strings.TrimLeft(hunk.Text[start:end], "\n")
	start = end - len(match)
	match = strings.TrimRight(match, "\n")
	end = start + len(match)
	restOfLine, _, _ := strings.Cut(hunk.Text[end:], "\n")
	c := candidate{hunk, start, end, strings.LastIndexByte(hunk.Text[:start], '\n') + 1, end + len(restOfLine), match}
	if groups := rule.Regex.FindStringSubmatch(match); len(groups) > 1 {
		c.secret = cmp.Or(cmp.Or(groups[max(rule.SecretGroup, 1):]...), match)
	}
	return c
}

func (s *scanner) confirms(rule leaks.Rule, c candidate) (bool, error) {
	line := c.Text[c.lineStart:c.lineEnd]
	if strings.Contains(line, "gitleaks:allow") || strings.Contains(line, "betterleaks:allow") || strings.Contains(line, "allowlist secret") {
		return false, nil
	}
	finding := map[string]any{
		"secret": c.secret, "match": c.Text[c.start:c.end], "line": line, "fragment_raw": c.Text,
		"match_start_idx": c.start, "match_end_idx": c.end,
		"match_line_start_idx": c.lineStart, "match_line_end_idx": c.lineEnd,
	}
	// A filter may revise the confidence.
	attributes := map[string]string{"path": c.File, "confidence": rule.Confidence}
	for _, filter := range []string{s.config.Filter, rule.Filter} {
		if skip, err := s.skips(filter, finding, attributes); skip || err != nil {
			return false, err
		}
	}
	switch {
	case strings.HasPrefix(rule.RuleID, "generic-"):
		// Nothing but its name says that such a value is a credential.
		named := attributes["confidence"] != "low" || rule.RuleID != "generic-credential-uri" && namesCredential(line, c.secret) && !isExample(c.File)
		return named && looksRandom(c.secret), nil
	case strings.Contains(rule.Filter, "tokenRatio"):
		// The library tells words from keys with a tokenizer that is not linked.
		return looksRandom(c.secret), nil
	}
	return true, nil
}

// namesCredential reports whether a line calls the value a credential. A plain
// "key" is too common for that, unless it is a constant or a variable of the
// environment, or the value has an issuer's prefix.
func namesCredential(line, value string) bool {
	name, _, _ := strings.Cut(line, value)
	name = strings.TrimRightFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
	if !strings.Contains(strings.ToLower(name), "pub") && (text.HasIssuerPrefix(value) ||
		strings.HasSuffix(strings.ToLower(name), "token") || strings.HasSuffix(name, "_KEY")) {
		return true
	}
	line = strings.NewReplacer("_", "", "-", "").Replace(strings.ToLower(line))
	return slices.ContainsFunc([]string{"apikey", "accesskey", "privatekey", "secret", "apitoken", "accesstoken", "authtoken", "password"},
		func(name string) bool { return strings.Contains(line, name) })
}

func isExample(file string) bool {
	words := strings.FieldsFunc(strings.ToLower(file), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool {
		switch strings.TrimSuffix(word, "s") {
		case "test", "testdata", "spec", "fixture", "example", "sample", "mock":
			return true
		}
		return false
	})
}

// looksRandom tells generated keys from words: keys keep switching between
// digits, small letters and capitals.
func looksRandom(secret string) bool {
	switches, previous := 0, 0
	for _, r := range secret {
		class := slices.IndexFunc([]func(rune) bool{unicode.IsLower, unicode.IsUpper, unicode.IsDigit}, func(is func(rune) bool) bool { return is(r) })
		// A capital followed by small letters is how words are written.
		if class >= 0 && class != previous && (previous != 1 || class != 0) {
			switches++
		}
		previous = max(class, 0)
	}
	return len(secret) >= 12 && switches*5 > len(secret) && strings.ContainsAny(secret, "0123456789")
}
