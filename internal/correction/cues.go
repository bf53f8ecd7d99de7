package correction

import "strings"

// The weights of cues.
const (
	weak   = 1 // common in corrections, and in other prompts too
	fair   = 2 // a correction, given any second sign
	strong = 3 // a correction by itself
)

// A cue is one way of objecting. See pattern.go for the notation.
type cue struct {
	weight  int
	at      place
	pattern string
	// statement cues do not count in a question.
	statement bool
	// limit cues weigh less after the first sentence, where they usually just bound a new request.
	limit bool
}

// fits reports whether the cue is in s, which is the prompt's sentence with this index.
func (c cue) fits(s sentence, index int) bool {
	if index > 0 && (c.at == opening || c.at == early) || c.statement && s.question {
		return false
	}
	return s.has(c.at, c.pattern)
}

// ownFaults take the blame off the agent.
var ownFaults = []string{
	"my bad|mistake|fault", "i was wrong|mistaken", "i messed|screwed up", "never mind", "nevermind|nvm",
	"changed my mind", "i should have", "i forgot", "you are|were @degree? right|correct",
}

// acceptances after a "no" decline an offer and object to nothing.
var acceptances = []string{
	"all? good|fine|thanks|thank|worries|problem|problems|rush|idea|clue|matter|ok|okay|perfect|great",
	"need", "not yet|now|needed|necessary", "looks|sounds|seems good|fine|great",
	"i? think? it|that|this|we|i|everything|all is|are|am|looks|works all? @degree? good|fine|ok|okay|enough|done|great|perfect",
	"that is all|it", "it|that|this works|worked", "leave|keep it|that|them as", "i will", "nothing",
	"gracias|danke|merci|grazie|obrigado|спасибо",
}

// unmarkedQuestions begin a question, with or without its mark.
var unmarkedQuestions = []string{
	"can|could|would|should|shall you|we|i", "what|how|where|which|when do|does|did|is|are|should|would|can", "question|q ,",
}

// afterBareNo shows that a "no" without a comma stands alone, and does not belong to a noun.
const afterBareNo = "i|we|you|it|that|this|the|they|just|not|do|please|let|but|wait|actually|use|revert|undo|remove|keep|put|try|run|make|add|go|stop|leave|write|delete !of|catch|to"

// rules mark a sentence as meant to last.
var rules = []cue{
	{pattern: "from now|here on"},
	{pattern: "going|moving forward ,? always|never|please|do|use|you|we|i|make|@verb"},
	{at: head, pattern: "in|for the? future ,? always|never|please|do|you|@verb"},
	{at: head, pattern: "next time ,? please|do|you|@verb"},
	{at: head, pattern: "as a general? rule"},
	{at: head, pattern: "new|general rule ,"},
	{at: clause, pattern: "always|never ever? @verb|do|be"},
	{at: clause, pattern: "do not ever"},
	{at: clause, pattern: "you|we should|must|need|have to? always|never @verb|do"},
	{at: clause, pattern: "you|we always|never should|must|need|have|want|use"},
	{pattern: "sure|remember|you to|you always|never @verb"},
	{at: head, pattern: "remember to|that|,"},
	{at: head, pattern: "whenever|anytime you"},
	{at: head, pattern: "every|each|any time you"},
	{at: head, pattern: "in this repo|repository|project|codebase ,? we? always|never|only|use|prefer|do"},
	{at: head, pattern: "@verb|we|you ... ... wherever|whenever|where possible|we|you can|possible? $"},
	{pattern: "should|must not ... ever"},
	{at: head, pattern: "do not ... ever|anymore"},
	{pattern: "ab jetzt|sofort"},
	{pattern: "partir|ahora de|en ahora|agora|maintenant|adelante"},
	{at: head, pattern: "désormais|dorénavant|dora|siempre|nunca|всегда|никогда|отныне *"},
}

// A phrase is a cue in a script that has no spaces between words.
type phrase struct {
	weight int
	text   string
	// opens says that the prompt must begin with it.
	opens bool
}

var phrases = []phrase{
	{strong, "不对", true}, {strong, "不對", true}, {strong, "不是", true}, {strong, "不，", true},
	{strong, "错了", true}, {strong, "錯了", true}, {strong, "不要", true}, {strong, "别用", true},
	{strong, "別用", true}, {strong, "请不要", true}, {strong, "請不要", true},
	{strong, "我说过", false}, {strong, "我說過", false}, {strong, "我的意思是", false}, {strong, "我是说", false},
	{strong, "我是說", false}, {strong, "你忘了", false}, {strong, "你漏", false}, {strong, "你搞错", false},
	{strong, "你搞錯", false}, {strong, "不要再", false}, {fair, "你没有", false}, {fair, "你沒有", false},
	{fair, "而不是", false}, {fair, "改回", false}, {weak, "应该", false}, {weak, "應該", false},
	{strong, "違う", true}, {strong, "違います", true}, {strong, "いや、", true}, {strong, "そうじゃな", false},
	{strong, "使わないで", false}, {strong, "言ったよ", false}, {strong, "元に戻して", false},
	{fair, "ではなく", false}, {fair, "じゃなくて", false}, {fair, "ないで", false},
	{strong, "아니", true}, {strong, "하지 마", false}, {strong, "하지마", false}, {fair, "말고", false},
}

func unspacedWeight(s sentence, first bool) int {
	weight := 0
	if s.unspaced() {
		for _, p := range phrases {
			if p.opens && first && strings.HasPrefix(s.text, p.text) || !p.opens && strings.Contains(s.text, p.text) {
				weight += p.weight
			}
		}
	}
	return weight
}
