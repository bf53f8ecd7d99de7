package correction

// A feature is one thing that a reply does when it objects, or when it only seems to. It counts once
// in a prompt, in whichever of its forms. See pattern.go for their notation.
type feature struct {
	name string
	// early is its weight among a prompt's first words, where people object. Further on, at the weight
	// late, the same words tend to explain or to bound a new request.
	early, late int
	// inQuestions lets it count in a clause that asks. Other features have to be asserted.
	inQuestions bool
	forms       []string
	// test stands in for forms where the words are not enough.
	test func(s sentence, p Prompt) bool
}

// features add up to a prompt's score. A weight of threshold makes a correction by itself.
var features = []feature{
	// The agent is the subject.
	{name: "agent failed", early: 12, late: 10, forms: []string{
		"you @adverb? @aux @adverb? not !@mental", "you @aux? @adverb? @adverb? @fail", "you never @past", "you keep|kept *ing",
		"you should|could have @past", "you did|do not have|need to", "you have? @past me? *? @aux @adverb? not|@wrong|@poor",
		"you @aux? @adverb? @past|*ing ... again|instead|without|@wrong", "you are still", "your * *? @aux? @adverb? not|@wrong|@fail",
		"without asking|permission|approval",
	}},
	{name: "agent acted", early: 8, late: 5, forms: []string{
		", you have? @adverb? !@mental @past", ", you are|were @adverb? !@mental *ing", "^ you said|told|claimed|promised",
	}},
	{name: "agent's duty", early: 7, late: 5, forms: []string{
		"you @adverb? should|must|shall !be|have|see", "you @adverb? need|have to", "you should be *ing",
	}},
	{name: "agent's work", early: 3, late: 2, forms: []string{"you have|are? @adverb? @past|*ing", "your"}},
	{name: "called to account", early: 12, late: 10, inQuestions: true, forms: []string{
		"why @curse? @curse? @aux not? you !@mental", "why you !think|suggest|recommend",
		"did|do|have|are you not? even|seriously|kidding|forget|still", "did|are|were|have not you", "did|are you not|just !get|see",
		"what @curse? @curse? are|have|did you doing|done|do|saying|talking here|about? $", "who told|asked|said",
		", did|have not? i|we not? ever? @tell|ask|tell|say|agree", "how many times", "can|could|would you please? not", "you please? stop *ing",
	}},
	{name: "challenge", early: 8, late: 6, inQuestions: true, forms: []string{
		", is|are|was|were|did|should|does not @subject", ", why @be there still|a|an", ", why was|were ... @past",
		"is|are|do it|that|this|we really", ", why did|are|would|have not? we", ", why @verb", "but why",
		"do|did you actually|really|understand", "where did|are|is my|you", ", is|are that|this|it not",
	}},
	{name: "doubts", early: 6, late: 4, inQuestions: true, forms: []string{"are you ... sure"}},

	// The user refers to what was said before.
	{name: "said already", early: 12, late: 10, forms: []string{
		"i @aux? @adverb? @adverb? @tell !the|a|them|him|her", "i @adverb? meant|said",
		"i did|have|do|never not? ask|asked|say|said|tell|told|mean|request|wanted", "i did not want",
		"i am|was @adverb? not? talking|referring|asking", "not i want|need|@tell", "not exactly|@adverb? what|how|where",
		"what i am? mean|wanted|asking|saying is|was", "^ i mean !,|@subject|if|yes|yeah|sure", "we have? @adverb? agreed|said|discussed",
		"^ again ,",
	}},
	{name: "expected otherwise", early: 7, late: 5, forms: []string{
		"i @aux? have? @adverb? thought|expected|expecting|wanted|hoping !about|of", "we should be *ing", "supposed|meant <i|we to",
		"should not? have been|@past",
	}},
	{name: "written rule", early: 6, late: 3, forms: []string{
		"follow|per|read|reread|check|see|against|violates ... claude.md|agents.md|instructions|conventions|guidelines|rules",
		"claude.md|agents.md|conventions|guidelines|rules @adverb? say|says",
	}},
	{name: "already so", early: 5, late: 5, forms: []string{"already"}},
	{name: "with more care", early: 8, late: 4, forms: []string{
		", @verb|do|reread ... properly|carefully|correctly|harder", ", actually read|run|test|check|look|verify", "this|next time",
		", @verb ... before you", ", read|reread|look|think ... again", ", ask|answer|show ... ... first|before",
	}},
	{name: "quotes the agent", early: 3, late: 3, test: func(s sentence, p Prompt) bool { return s.echoes(p.Previous) }},

	// The user judges the work.
	{name: "verdict", early: 11, late: 5, forms: []string{
		"is the wrong", "that|this|it|which|these|those|they @seem @adverb? a|an|the? @wrong|@poor|too", "^ @wrong|@poor|too !case|request|gateway",
		"^ way|far|much too", "not @adverb? a|an|the? @right !now", "not make ... sense", "no|zero sense|point",
		"other way a? round|around", "the opposite $", "i disagree|hate|dislike|refuse", "i do not @adverb? like|love|agree",
		"not think that|this|it is @right", "not allowed|permitted", "that|this @adverb? broke|defeats", "^ not really|quite|exactly",
	}},
	{name: "fault named", early: 8, late: 1, forms: []string{
		"@wrong|@poor <something|anything|is !compatibility|compatible|compat", "is <what @wrong|@poor",
		"too much|many|long|big|small|complex|complicated|verbose|slow", "will|would|can not work", "will|would|going to? break", "not going|gonna to? work",
		"does|do not exist", "is|are <that|which not @adverb? relevant|related",
	}},
	{name: "denial", early: 7, late: 3, forms: []string{
		", that|this|those|these @adverb? @aux @adverb? not", ", it|they @be not !*ing", "^ the * *? was|were|has|have not been? @past",
		"^ not !sure|yet|now|bad|*ing", "is|are never",
	}},
	{name: "negation", early: 4, late: 1, forms: []string{"not|never !@mental|yet|bad|forget", "should|must not"}},
	{name: "states a fact", early: 4, forms: []string{
		"^ it|that|this|those|they @be !@approval|what", "^ we have? already", "^ that|this|those|these * @be !@approval",
		"^ it|that|this|those *? @be just|only", "^ there @be no|only", "^ we use",
		"^ that|this !works|seems|looks|sounds|makes|means *s",
	}},

	// The user takes it back, or rules it out.
	{name: "undo", early: 11, late: 6, inQuestions: true, forms: []string{
		", @undo", "you|us|please|just|and @undo", "put|change|bring|move|switch|add|set|turn it|that|this|them|those back",
		", put|bring|add the|my|our * *? back", "roll|bring|put back", "back to the|how|what|using old|original|previous|earlier|it|way",
		", scrap|scratch|discard|ditch|cancel that|this|those|these|it|all|your", ", start over",
		", remove|delete|drop|get ... you have? @adverb? added|wrote|made|created|introduced",
		"restore|keep|preferred|liked the|my|our old|original|previous", "old|original|previous * *? was|looked|worked much? better",
		"as|how|way it|they was|were before? $",
	}},
	{name: "forbids", early: 11, late: 4, forms: []string{
		"^ do not !@mental|@subject|forget|hesitate *", ", stop|quit *ing", "^ stop $", ", leave ... alone", "^ avoid *", "^ no more",
	}},
	{name: "rules out", early: 6, late: 5, forms: []string{
		"should|must|shall @adverb? not|never", "do|never not? want", ", we do|can|would not !@mental @verb|do", ", we never @verb|do",
		"let us not", "and|but|, please? do not !@mental|@subject|forget *", "would rather not|you",
		"i do not think that|this|it|we|you",
	}},

	// The user sets one thing against another.
	{name: "this, not that", early: 9, late: 3, forms: []string{
		",|and <@refusal not !sure|yet|now|bad|really|*ing *",
		"not <@aux|@subject|@adverb|but|or|to|why|us|maybe|, the|a|an|in|on|at|to|from|just|for|with",
		"use|using|is|are !@adverb * not !sure|yet|now|*ing|*ed *", "not ... but the|a|an|in|on|as|to|for|rather|instead",
		"not ... , it|that|they @be",
	}},
	{name: "instead", early: 3, late: 1, forms: []string{"instead|rather"}},
	{name: "how it should be", early: 4, late: 3, forms: []string{
		"should|must|shall @adverb? be|have|go|use|stay|live|only|@verb", "needs|has to be",
	}},
	{name: "redirects", early: 3, late: 2, forms: []string{
		", use|keep|leave|try *", "just|only @verb|do", ", i want|need !you|to",
	}},

	// Tone.
	{name: "taken aback", early: 4, inQuestions: true, forms: []string{
		"^ wait|but|um|uh|err|huh|whoa|woah|hold|hang|actually|dude|bro|bruh|mate|hey", "^ what|really|seriously $", "^ i mean",
	}},
	{name: "swears", early: 6, late: 4, inQuestions: true, forms: []string{
		"wtf|tf|ffs|ugh|argh|damn|dammit|fuck|fucking|shit|hell|stupid|idiot",
	}},
	{name: "shouts", early: 4, late: 2, test: func(s sentence, _ Prompt) bool { return s.shouts() }},

	// The plainest forms in other languages.
	{name: "objects, in another language", early: 10, late: 10, inQuestions: true, forms: []string{
		"ist|está|esta|es|cest|est|è|это falsch|mal|incorrecto|errado|faux|sbagliato|неправильно|неверно", "te|ti dije|pedí|disse|pedi",
		"habe|hab|tai|ho|я ... gesagt|dit|detto|сказал|сказала|просил|просила|говорил", "warum|wieso hast du", "pourquoi tu|as-tu",
		"зачем|почему ты", "não|no está|esta|es|é nada|bien|certo|correcto|así|assim|isso|eso",
		"^ no|não|non|не uses|hagas|toques|faça|usare|fare|используй|делай|надо|трогай", "^ nutilise|nutilisez pas|plus",
	}},
	{name: "objects, without spaces", early: 10, late: 10, test: func(s sentence, _ Prompt) bool {
		return s.unspaced() && (s.beginsWithAny(refusingPhrases) || s.containsAny(objectingPhrases))
	}},
	{name: "contrasts, without spaces", early: 8, late: 6, test: func(s sentence, _ Prompt) bool {
		return s.unspaced() && s.containsAny(contrastingPhrases)
	}},

	// Signs that the user has no quarrel with the agent. These have to come last.
	{name: "own fault", early: -12, late: -12, forms: []string{
		"my bad|mistake|fault", "i was|am wrong|mistaken", "i @adverb? @fail", "never mind", "nevermind|nvm", "change|changed my mind",
		"i should have", "you are|were @adverb? right|correct",
	}},
	{name: "approves", early: -4, late: -3, forms: []string{
		"^ yes|yeah|yep|sure|@approval", "is|are|looks|sounds|seems|all @adverb? @approval", "^ done|ok|okay done? $",
		"good|great|nice job|work",
	}},
	{name: "proposes", early: -3, inQuestions: true, forms: []string{
		"maybe|perhaps|wonder|wondering|curious|guess", "can|could|should|shall we", "what|how about", "do you think",
		"^ now|next|also !time",
	}},
	{name: "seeks confirmation", early: -8, test: func(s sentence, _ Prompt) bool {
		return s.question && s.words[len(s.words)-1].mood&asked == 0 && !s.shouts()
	}},
	{name: "reports a symptom", early: -4, late: -2, forms: []string{
		"not see|seeing|work|working|show|showing|load|loading|respond !because|why", "error|errors|fails|failing|failed|bug|crashes",
		"^ when",
	}},
}

// acceptances after a "no" decline an offer and object to nothing.
var acceptances = []string{
	"all? @approval|worries|problem|problems|rush|idea|clue|matter|preference|ok|okay|nothing|need", "not yet|now|needed|necessary",
	"i? think? @subject|everything|all? @seem|am all? @adverb? @approval|ok|okay|enough|done", "that is all|it", "it|that|this works|worked",
	"leave|keep it|that|them as", "i will", "gracias|danke|merci|grazie|obrigado|спасибо",
}

// afterBareNo shows that a "no" without a comma stands alone, and does not belong to a noun.
const afterBareNo = "@subject|just|not|do|please|let|but|wait|actually|use|revert|undo|remove|keep|put|try|run|make|add|go|stop|leave|write|delete !of|catch|to"

// rules mark a sentence as meant to last.
var rules = []string{
	"from now|here on",
	"going|moving forward ,? always|never|please|do|you|we|i|@verb",
	"^ in|for the? future ,? always|never|please|do|you|@verb",
	"^ next time ,? please|do|you|@verb",
	"^ as a general? rule", "^ new|general rule ,",
	"^ always|never ever? @verb|do|be", ", always|never <but ever? @verb|do|be", ", do not ever",
	", you|we should|must|need|have to? always|never @verb|do",
	", you|we always|never should|must|need|have|want|use",
	"sure|remember|you to|you always|never @verb",
	"^ remember to|that|,",
	"^ whenever|anytime you", "^ every|each|any time you",
	"^ in this repo|repository|project|codebase ,? we? always|never|only|use|prefer|do",
	"^ @verb|we|you ... ... wherever|whenever|where possible|we|you can|possible? $",
	"should|must not ... ever", "^ do not ... ever|anymore",
	"ab jetzt|sofort", "partir|ahora de|en ahora|agora|maintenant|adelante",
	"^ désormais|dorénavant|dora|siempre|nunca|всегда|никогда|отныне *",
}
