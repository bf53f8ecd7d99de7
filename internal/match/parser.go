package match

import (
	"slices"
	"strings"

	"wireback/internal/wordlist"
)

// Words that start an instruction, and so end a list of things not to do.
const imperatives = "use|just|always|only|please|prefer|run|ask|make|keep|check|verify|write|add|put|call|do|go|create|read|let|wait|leave|" +
	"commit|push|merge|stage|update|include|open|fix|get|set|give|send|pass|show|tell|say|move|take|try|follow|stick|switch|start|build|test"

// More verbs, which are nouns too often to end a list, but start a sentence as an instruction.
const verbs = "accept|allow|append|apply|assert|audit|avoid|bump|cache|cast|change|close|combine|compute|confirm|convert|copy|define|delete|derive|" +
	"disable|discuss|double|draft|edit|enable|ensure|escape|export|fetch|filter|find|generate|grep|guard|handle|hardcode|hide|import|insert|inspect|" +
	"install|invoke|list|load|look|lower|mark|mock|name|pin|pipe|place|plan|poll|print|query|quote|raise|rebase|rebuild|reformat|rely|remove|rename|" +
	"render|replace|reply|report|request|require|reset|resolve|restore|retry|return|reuse|rewrite|route|save|scan|search|share|single|split|store|" +
	"swap|treat|trim|trust|turn|upgrade|validate|wrap"

const wishes = "want|wanted|prefer|need|like|said|told|asked|meant|think|use|rather"

const prepositions = "in|into|on|at|for|to|from|with|via|by|as|that|during|inside|under|through"

// Words for "never" that come with a second negator, and do not cancel it.
const doubled = "nunca|jamás|jamais|mai|никогда|ніколи|nigdy|nikdy"

// parser walks a sentence and gives each word a stance. It knows no grammar
// beyond a few kinds of small word, each of which opens or closes a scope.
type parser struct {
	ix        *Index
	complaint bool
	asking    bool // the sentence ends in a question mark

	words []token
	terms []term
	now   role // the marks that the next term gets
	// main is where the latest clause that is no circumstance starts in terms.
	main int
	// opening is the order that a leading "before X," gives to the action.
	opening order
	negated bool
	// mistaken is set after a label such as "Mistake:".
	mistaken bool
	// outer is the state to go back to after a parenthesis.
	outer *parser
}

func (p *parser) sentence(words []token) []term {
	p.words, p.terms, p.opening, p.outer = words, nil, 0, nil
	p.open(0)
	if p.mistaken && !p.now.ordered {
		p.now.stance = shunned
	}
	p.mistaken = len(words) == 1 && wordlist.Has("mistake|wrong|bad", words[0].word)
	for i := 0; i < len(p.words); i++ {
		i += p.step(i)
	}
	return p.terms
}

// open starts an independent clause at word i.
func (p *parser) open(i int) {
	rest := p.words[i:]
	if end := slices.IndexFunc(rest, token.isMark); end >= 0 {
		rest = rest[:end]
	}
	has := func(c class) bool { return slices.ContainsFunc(rest, func(t token) bool { return t.class() == c }) }
	first, second := wordAt(rest, 0), wordAt(rest, 1)
	continued := first == "not" && p.now.ordered // "use X, not Y"
	p.now = role{stance: wanted, order: p.opening, clause: p.newClause()}
	p.now.ordered = continued || has(modal) || commands(rest) || wordlist.Has(verbs, first) && second != "" && !has(auxiliary) || wordlist.Has("never|don't|dont|no|stop|avoid", first) ||
		words().class[first] == negativeVerb
	p.main, p.negated = len(p.terms), false
	switch {
	case !p.complaint:
	case first == "did" && second == "you" && wordAt(rest, 2) != "just", wordlist.Has("i|we|i'd", first) && wordlist.Has(wishes, second):
	case first == "you" && isReport(rest[1:]), first == "never" && strings.HasSuffix(second, "ed"), wordlist.Has("why|did|you're|you've", first):
		p.now.stance, p.now.reported = shunned, true
	case !p.now.ordered && !has(permitted) && !has(forbidden) && (describes(rest) || p.asking),
		first == "no" && wordAt(rest, len(rest)-1) == "again":
		p.now.stance, p.now.described = neutral, true
	}
}

// commands reports whether words open with an instruction. An unknown verb
// shows by its bare form and its object: "widen the type".
func commands(words []token) bool {
	first := wordAt(words, 0)
	return wordlist.Has(imperatives, first) || wordlist.Has("the|a|an|it|them|every|each", wordAt(words, 1)) && words[0].class() == content &&
		!strings.HasSuffix(first, "ed") && !strings.HasSuffix(first, "ing") && !strings.HasSuffix(first, "s")
}

func (p *parser) newClause() int {
	p.ix.clauses++
	return p.ix.clauses
}

// scope starts a dependent clause.
func (p *parser) scope(s stance) {
	p.now = role{stance: s, clause: p.newClause(), reported: p.now.reported && s != neutral, ordered: p.now.ordered}
}

func (p *parser) flip() {
	p.now.stance, p.negated = -p.now.stance, !p.negated
	p.now.clause, p.now.negated, p.now.remote = p.newClause(), !p.now.negated, false
}

// restate gives a new stance to the main clause so far.
func (p *parser) restate(s stance) {
	for i := p.main; i < len(p.terms); i++ {
		if p.terms[i].stance != neutral {
			p.terms[i].stance, p.terms[i].ordered, p.terms[i].negated = s, true, false
		}
	}
}

// step handles word i and returns how many more words it used.
func (p *parser) step(i int) int {
	t := p.words[i]
	if t.isMark() {
		p.mark(i)
		return 0
	}
	if used, ok := p.phrase(i); ok {
		return used
	}
	switch c := t.class(); c {
	case content:
		p.add(t)
	case filler:
		if n := len(p.terms); n > 0 && p.terms[n-1].clause == p.now.clause && p.terms[n-1].prior() > commonPrior && wordlist.Has(prepositions, t.word) {
			p.now.remote = true
		}
	case modal: // ends the subject's circumstances: "hooks for tests must be fast"
		if p.now.stance == neutral && !p.now.aside && !p.now.described && wordlist.Has("must|should", t.word) {
			p.scope(wanted)
		}
	case negativeVerb:
		// "Never skip X" is just "X", but "it does not skip X" denies the skipping.
		denied := p.now.stance == shunned && !p.now.ordered && !p.now.reported
		if p.now.stance != shunned || denied {
			p.add(t)
		}
		if !denied {
			p.flip()
		}
	case negator:
		p.negate(i)
	case forbidden, permitted:
		if !p.attributive(i) {
			p.predicate(c)
		}
	case without:
		return p.lacking(i)
	case exception:
		p.precondition(max(neutral, -p.now.stance))
	case condition:
		p.scope(neutral)
	case before, after:
		p.sequence(t, c)
	case reason:
		if p.complaint && wordAt(p.words, i+1) == "you" { // the cause is what the complaint is about
			p.open(i + 1)
		} else {
			p.explain()
		}
	case contrast:
		p.open(i + 1)
	}
	return 0
}

func (p *parser) mark(i int) {
	switch word, next := p.words[i].word, wordAt(p.words, i+1); {
	case word == opening:
		outer := *p
		if p.outer = &outer; wordlist.Has(imperatives, next) || words().class[next] == negator {
			p.open(i + 1)
		} else {
			p.explain()
		}
	case word == closing && p.outer != nil:
		p.now, p.main, p.negated, p.outer = p.outer.now, p.outer.main, p.outer.negated, nil
	case word == comma && next == "or" && p.now.stance != shunned && !wordlist.Has(imperatives, wordAt(p.words, i+2)): // "or else"
		p.explain()
	case word == comma && next == "before" && p.now.ordered:
	case word == comma && !p.listGoesOn(i) && !p.now.aside:
		p.open(i + 1)
	}
}

// lacking handles "without", whose scope is a short phrase.
func (p *parser) lacking(i int) (used int) {
	const longest = 2
	p.precondition(-p.now.stance)
	for added := 0; added < longest && i+used+1 < len(p.words); used++ {
		next := p.words[i+used+1]
		if next.isMark() || next.class() > filler {
			break
		}
		if next.class() == content {
			p.add(next)
			added++
		}
	}
	p.scope(neutral)
	return used
}

// precondition opens the Y of "never X without Y", which has to come first.
func (p *parser) precondition(s stance) {
	p.turnToOmission()
	p.scope(s)
	if s != wanted {
		return
	}
	for i := p.main; i < len(p.terms); i++ {
		p.terms[i].order = later
	}
	p.now.order = earlier
}

// turnToOmission marks that a complaint is about what was left undone: "you
// added a route and forgot its test" is not against adding routes.
func (p *parser) turnToOmission() {
	if p.now.reported && p.now.stance == shunned {
		p.restate(neutral)
	}
}

func (p *parser) negate(i int) {
	if p.now.described && wordlist.Has("no|missing", p.words[i].word) { // "it has no tests"
		p.scope(wanted)
		return
	}
	if next := p.words[i+1:]; i > 0 && wordlist.Has("must|should|may|does|do", p.words[i-1].word) &&
		!slices.ContainsFunc(next, func(t token) bool { return t.class() == content }) { // "the bot must not"
		p.restate(shunned)
		return
	}
	p.turnToOmission()
	// "When merging never squash" has no comma to end the circumstances.
	if p.now.stance == neutral && !p.now.aside && wordlist.Has("never|don't|dont|不要|别|別", p.words[i].word) &&
		!slices.ContainsFunc(p.words[i:], token.isMark) && !wordlist.Has("you|i|they|we", wordAt(p.words, i-1)) {
		p.open(i)
	}
	if i > 0 && p.words[i-1].class() == modal { // what "must not" is the subject, and no wish
		p.restate(neutral)
	}
	p.flip()
}

// attributive tells "unnecessary quotes" from "quotes are unnecessary".
func (p *parser) attributive(i int) bool {
	if i+1 == len(p.words) || p.words[i+1].isMark() || p.words[i+1].class() != content || isUnspaced([]rune(p.words[i].word)[0]) {
		return false
	}
	return !slices.ContainsFunc(p.words[max(0, i-2):i], func(t token) bool { return t.class() == auxiliary || wordlist.Has("be|isn't|aren't", t.word) })
}

// predicate handles a word that judges what came before it.
func (p *parser) predicate(c class) {
	if p.now.stance == neutral && p.now.order == 0 { // but "X before Y is forbidden" is about X
		return
	}
	if len(p.terms) == p.main { // "禁止X", "not allowed to X"
		if c == forbidden {
			p.flip()
		}
		return
	}
	s := wanted
	if (c == forbidden) != p.negated {
		s = shunned
	}
	for i := p.main; i < len(p.terms) && s == shunned && p.now.order != 0; i++ {
		p.terms[i].order *= -1 // as in "never X before Y"
	}
	p.restate(s)
	p.scope(s)
	p.main = len(p.terms)
}

// sequence handles "before" and "after".
func (p *parser) sequence(t token, c class) {
	action := earlier
	if c == after {
		action = later
	}
	if p.now.stance == shunned { // "never push before testing" is "test, then push"
		action = -action
	}
	if r := []rune(t.word)[0]; isUnspaced(r) { // these languages put the word after the circumstances
		for i := p.main; i < len(p.terms); i++ {
			p.terms[i].stance, p.terms[i].order = neutral, -action
		}
		p.now.order, p.main = action, len(p.terms)
		return
	}
	if len(p.terms) == 0 {
		p.opening = action
	}
	for i := p.main; i < len(p.terms); i++ {
		p.terms[i].order = action
	}
	p.scope(neutral)
	p.now.order = -action
}

func (p *parser) explain() {
	p.scope(neutral)
	p.now.aside = true
}

// listGoesOn reports whether the comma at i only separates the items of
// "never A, B or C".
func (p *parser) listGoesOn(i int) bool {
	next := p.words[i+1:]
	if len(next) == 0 || p.now.stance == wanted || wordlist.Has(imperatives, next[0].word) || next[0].class() > filler {
		return false
	}
	const longestItem = 4
	size := 0
	for _, t := range next {
		if size++; t.word == comma {
			size = 0
		}
		if wordlist.Has("or|nor", t.word) || size > longestItem {
			return size <= longestItem
		}
	}
	return false
}

func (p *parser) add(t token) {
	next := p.ix.term(t.word)
	next.role = p.now
	p.terms = append(p.terms, next)
}
