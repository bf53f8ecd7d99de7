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

var objections = []cue{
	// The user says that it is wrong.
	{weight: strong, at: head, pattern: "wrong|incorrect"},
	{weight: strong, pattern: "that|this|it|you|which is|are|was|were @degree? wrong|incorrect|mistaken|backwards|unacceptable", statement: true},
	{weight: strong, pattern: "is|are|was|were @degree? not @degree? correct|right|true|accurate|acceptable|ok|okay !now", statement: true},
	{weight: strong, pattern: "not what|how|where i|we|was|it"},
	{weight: strong, pattern: "not the point|issue|problem|one|way|ask|goal|idea", statement: true},
	{weight: strong, pattern: "that|this|it does|did not make any|much? sense"},
	{weight: strong, pattern: "that|this|it makes no|zero sense"},
	{weight: strong, at: opening, pattern: "not that|this|like|as|there|here|in|on|the|quite|exactly|those|these|what|a|an|to|for|with|from", statement: true},
	{weight: strong, at: opening, pattern: "that|this|it|those|these|they is|are|was|were @degree? not !*ing|loaded|visible", statement: true},
	{weight: strong, pattern: "is|was no good"},
	{weight: strong, pattern: "not good|detailed|specific|clear|thorough? enough", statement: true},
	{weight: strong, pattern: "not good|helpful|useful|acceptable|allowed|permitted $", statement: true},
	{weight: strong, pattern: "the inverse|opposite|reverse $"},
	{weight: strong, pattern: "other way a? round|around"},
	{weight: strong, at: early, pattern: "is|are never", statement: true},
	{weight: strong, at: early, pattern: "nothing to do with", statement: true},
	{weight: fair, at: early, pattern: "is|are different from|than|to", statement: true},
	{weight: fair, at: early, pattern: "is|are|was @degree? useless|pointless|redundant|irrelevant|misleading|outdated|deprecated|ugly|worse|unrelated", statement: true},
	{weight: fair, at: opening, pattern: "there is|are no", statement: true},
	{weight: strong, pattern: "i disagree"},
	{weight: strong, pattern: "the|a wrong *", statement: true},
	{weight: strong, pattern: "wrongly|incorrectly", statement: true},
	{weight: strong, pattern: "on purpose"},
	{weight: fair, at: early, pattern: "is|was|were|are intentional|deliberate|overkill|overengineered|over-engineered|unnecessary|hacky", statement: true},
	{weight: strong, pattern: "that|this|it is|looks|seems|feels @degree? too *", statement: true},
	{weight: weak, pattern: "too much|many|complex|complicated|verbose|long"},
	{weight: strong, pattern: "will|would|can not work", statement: true, limit: true},
	{weight: strong, pattern: "does|did not work since|because|as", statement: true},
	{weight: strong, pattern: "not going|gonna to? work|fly|help", statement: true},
	{weight: strong, pattern: "no point|sense in? *ing", statement: true},
	{weight: strong, pattern: "defeats|misses|missing the whole|entire? point|purpose"},
	{weight: strong, pattern: "that|this is @degree? a|an? bad|terrible|horrible|awful|stupid|silly|dumb|lazy|hack|lie|nonsense|cheating|worse|false", statement: true},
	{weight: strong, pattern: "does not make ... sense"},
	{weight: strong, pattern: "has|have already been"},
	{weight: fair, at: opening, pattern: "i|we|it|that|this|there have|has|is|are|was? already", statement: true},
	{weight: fair, at: opening, pattern: "that|this|those is|was|are|were the|a|an? old|other|different|opposite|outdated"},
	{weight: fair, at: opening, pattern: "it is just|called|actually", statement: true},

	// The user has to say it again.
	{weight: strong, pattern: "i @degree? have? @degree? said|told|meant", statement: true},
	{weight: strong, pattern: "i @degree? have? asked you|for|to"},
	{weight: strong, pattern: "i did|have not ask|asked|say|said|tell|told|mean|want|request|approve"},
	{weight: strong, pattern: "i never asked|said|told|wanted"},
	{weight: strong, pattern: "i was|am talking|referring|asking about|to|for|you"},
	{weight: strong, pattern: "what i mean|wanted is|was"},
	{weight: strong, at: opening, pattern: "i mean !,|we|this|that|if|it|i|you|yes|yeah|sure"},
	{weight: weak, at: head, pattern: "i mean"},
	{weight: strong, pattern: "how many times"},
	{weight: strong, pattern: "i am not asking|talking|saying"},
	{weight: strong, pattern: "i @degree? asked|wanted ... not", statement: true},
	{weight: strong, pattern: "never|not ever? happen|happens|repeat|repeats|do that|this|it? again", statement: true},
	{weight: fair, pattern: "i expected|wanted !to"},
	{weight: fair, pattern: "i was expecting|hoping"},
	{weight: strong, pattern: "who told|asked you"},
	{weight: strong, at: head, pattern: "i thought we|you|i"},
	{weight: strong, pattern: "did not i|we say|tell|ask|agree"},
	{weight: strong, pattern: "we @degree? have? agreed|decided|discussed|said", statement: true},
	{weight: strong, at: opening, pattern: "again ,"},
	{weight: strong, pattern: "it|that|this|they is|are|was|were not? supposed|meant to", statement: true},

	// The user says what the agent did or left undone.
	{weight: strong, pattern: "you @degree? did|have|are|were|had @degree? not !have|need|able|sure", statement: true},
	{weight: strong, pattern: "you ... wrong", statement: true},
	{weight: strong, at: clause, pattern: "you just|still|accidentally|literally *ed|@did", statement: true},
	{weight: strong, pattern: "without asking|my me|permission|approval|first", statement: true},
	{weight: strong, pattern: "you do not need|have to", statement: true},
	{weight: strong, at: head, pattern: "should|were|are not you"},
	{weight: strong, pattern: "you have|are? @degree? @degree? @fault"},
	{weight: strong, pattern: "you keep|kept *ing"},
	{weight: strong, pattern: "you never *ed|ran|read|did|wrote"},
	{weight: strong, pattern: "you should|could have *ed|done|run|read|kept|left|made|told|put|written"},
	{weight: strong, pattern: "you @degree? should|must|can|may not|never", statement: true},
	{weight: strong, pattern: "you are|were not? supposed|meant to"},
	{weight: strong, pattern: "you are still *"},
	{weight: strong, pattern: "you have? @degree? *ed|@did ... again|instead", statement: true},
	{weight: strong, pattern: "why ... did|are|would|do|have|were not? you !think|say|recommend|suggest|need"},
	{weight: strong, at: opening, pattern: "but you"},
	{weight: strong, at: clause, pattern: "you have? @degree? !said|mentioned|suggested|asked|wrote *ed|@did", statement: true},
	{weight: strong, at: head, pattern: "what the? hell|fuck|heck? are|have you doing|done $"},
	{weight: strong, pattern: "did you even|actually|not|forget"},
	{weight: strong, pattern: "do you even|actually|understand"},
	{weight: strong, at: opening, pattern: "why @verb"},
	{weight: fair, pattern: "was|were|has|have not been? *ed", statement: true},
	{weight: strong, pattern: "your change|changes|fix|edit|edits|commit ... broke|broken|breaks|not|wrong"},
	{weight: strong, pattern: "did you just"},
	{weight: strong, at: opening, pattern: "you @degree? did|have|are|were|had @degree? not"},
	{weight: strong, at: opening, pattern: "why did|are|do|have|is|was|were not"},
	{weight: strong, pattern: "are you still|seriously|kidding"},
	{weight: fair, at: opening, pattern: "why is|are there|it|this|that|we ... still"},
	{weight: fair, at: head, pattern: "is|was|did|should not this|that|it|we"},
	{weight: fair, at: opening, pattern: "should|do|did we really|actually"},
	{weight: fair, pattern: "as|per|in|follow|read|check|see ... claude.md|agents.md|instructions|conventions|guidelines", statement: true},
	{weight: strong, pattern: "like|think|seems|believe|that|now you have|are? @degree? !need|said|mentioned|suggested *ed|@did", statement: true},
	{weight: fair, pattern: "where|how did you"},
	{weight: fair, at: clause, pattern: "you are @degree? *ing", statement: true},
	{weight: fair, at: opening, pattern: "why did|are|would we"},
	{weight: fair, pattern: "has broken"},
	{weight: strong, pattern: "that|this broke"},
	{weight: strong, at: opening, pattern: "that|this did|does|will not work|fix|help", statement: true},
	{weight: strong, at: opening, pattern: "you @degree? should|must|need|have to? @verb"},
	{weight: weak, pattern: "you @degree? should|must|need to? *", statement: true},

	// The user wants it taken back.
	{weight: strong, at: clause, pattern: "undo|revert|rollback|unstage", limit: true},
	{weight: strong, pattern: "you|us|please|just undo|revert that|this|those|these|it|your|the|all"},
	{weight: strong, pattern: "reverted|undid|discarded|rejected your|that|those"},
	{weight: strong, pattern: "put|change|roll|bring|move|switch it|that|this|them|those back"},
	{weight: fair, pattern: "roll back", statement: true},
	{weight: weak, pattern: "remove|delete it|that|this|them|those again"},

	// The user forbids it.
	{weight: strong, at: head, pattern: "do not !@harmless *", statement: true, limit: true},
	{weight: strong, at: clause, pattern: "stop|quit *ing", limit: true},
	{weight: fair, at: opening, pattern: "stop $"},
	{weight: strong, pattern: "i @degree? do not want|like", statement: true, limit: true},
	{weight: fair, pattern: "we do not use|do|allow|commit", statement: true},
	{weight: fair, pattern: "should|must not|never", statement: true},
	{weight: strong, pattern: "should have been", statement: true},
	{weight: strong, at: head, pattern: "let us not", statement: true},
	{weight: strong, pattern: "would rather not|you"},
	{weight: weak, pattern: "not|never ... ever", statement: true},
	{weight: weak, at: head, pattern: "that|this|it should|must not|never", statement: true},
	{weight: weak, at: opening, pattern: "i|we @degree? do|should not want|like|need|be", statement: true},
	{weight: strong, pattern: "we should be *ing", statement: true},
	{weight: weak, pattern: ",|and|but do not !@harmless *", statement: true},
	{weight: weak, at: clause, pattern: "never @verb"},
	{weight: weak, pattern: "i do not think we|that|this|it|you", statement: true},

	// The user sets one thing against another.
	{weight: strong, at: head, pattern: "use|run ... , not !sure|yet|now *", statement: true},
	{weight: strong, at: head, pattern: "use|run * not !sure|yet|now *", statement: true},
	{weight: strong, at: head, pattern: "we use ... not *", statement: true},
	{weight: strong, pattern: "it|that|this is not ... ,|but it|that is", statement: true},
	{weight: strong, at: opening, pattern: "i|we want|wanted|need ... ... , not *", statement: true},
	{weight: fair, at: early, pattern: "should|must be|have|go|use|stay|live|only", statement: true},
	{weight: fair, pattern: "* , not !sure|yet|now|only|just|a|bad|really *", statement: true},
	{weight: weak, at: head, pattern: "not !sure|yet|now|bad *", statement: true},
	{weight: weak, pattern: "instead|rather"},
	{weight: weak, at: head, pattern: "it is", statement: true},
	{weight: weak, at: head, pattern: "i want|wanted", statement: true},
	{weight: weak, at: clause, pattern: "use|try|keep|leave *", statement: true},

	// A reply that opens with a denial, or by speaking of the agent, leans towards an objection.
	{weight: weak, at: early, pattern: "not|never !sure|know|yet|bad|need|worry", statement: true},
	{weight: weak, at: early, pattern: "is|are|was|were not !sure|*ing", statement: true},
	{weight: weak, at: early, pattern: "you !can|could|think|know|want|like|to|please|@verb", statement: true},

	// The user is taken aback.
	{weight: weak, at: opening, pattern: "um|uh|err|erm|huh|but|whoa|woah"},
	{weight: strong, at: opening, pattern: "wait ,? what|no|why"},
	{weight: weak, at: opening, pattern: "wait|hold|hang"},
	{weight: weak, at: opening, pattern: "hmm ,? !can|could|maybe|what|i|let|also|but *", statement: true},
	{weight: weak, pattern: "wtf|tf|ffs|ugh|argh|dammit|fuck|fucking|bruh"},
	{weight: weak, pattern: "still not|wrong|broken|fails|failing|does|the", statement: true},

	// The plainest forms in German, Spanish, Portuguese, French, Italian and Russian.
	{weight: strong, pattern: "ist|está|esta|es|cest|est|è|это falsch|mal|incorrecto|errado|faux|sbagliato|неправильно|неверно"},
	{weight: strong, pattern: "te|ti dije|pedí|disse|pedi"},
	{weight: strong, pattern: "habe|hab|tai|ho|я ... gesagt|dit|detto|сказал|сказала|просил|просила|говорил"},
	{weight: strong, at: head, pattern: "no|não|non|не uses|hagas|toques|faça|usare|fare|используй|делай|надо|трогай", limit: true},
	{weight: strong, at: head, pattern: "nutilise|nutilisez pas|plus", limit: true},
}

// ownFaults take the blame off the agent.
var ownFaults = []string{
	"my bad|mistake|fault", "i was wrong|mistaken", "i messed|screwed up", "never mind", "nevermind|nvm",
	"changed my mind", "i should have", "i forgot", "you are|were right",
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
const afterBareNo = "i|we|you|it|that|this|the|they|just|not|do|please|let|but|wait|actually|use|revert|undo|remove|keep|put|try|run|make|add|go|stop|leave|write|delete"

// rules mark a sentence as meant to last.
var rules = []cue{
	{pattern: "from now|here on"},
	{pattern: "going|moving forward ,? always|never|please|do|use|you|we|i|make|@verb"},
	{at: head, pattern: "in|for the? future ,? always|never|please|do|you|@verb"},
	{at: head, pattern: "next time ,? please|do|you|@verb"},
	{at: head, pattern: "as a general? rule"},
	{at: head, pattern: "new|general? rule ,"},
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
