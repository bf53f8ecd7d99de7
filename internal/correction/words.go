package correction

// Lists of words, separated by spaces. They are constants so that they cost nothing at start-up.
const (
	refusals = "no nope nah nein non não нет"

	// fillers lead into a sentence and change nothing about it.
	fillers = ", hmm hm um uh oh ah ok okay well wait actually but and also so please just sorry hey bro dude man yeah yes yep " +
		"note now then again ugh similarly moreover finally"

	// introducers, before a colon, hand over to pasted text.
	introducers = "following says said wrote writes comment comments feedback review reviewer output error errors log logs " +
		"trace message issue ticket email report findings plan spec hook response"

	logLevels = "error: Error: ERROR ERROR: warning: Warning: WARNING WARNING: WARN INFO DEBUG FAIL FAIL: FAILED PASS " +
		"fatal: panic: hint: remote: Traceback"

	verbs = "add address amend analyse analyze answer apply ask assume avoid branch build bump call change check checkout " +
		"clean close comment commit compare confirm copy cover create debug delegate delete deploy describe disable document " +
		"double-check drop edit enable ensure explain export fetch fix follow force force-push format generate give guess handle " +
		"hardcode ignore implement import include inline install investigate invoke keep launch leave lint list load log look " +
		"make mark mention merge mock modify move name open overwrite pass pin plan post prefer prefix print pull push put read " +
		"rebase rebuild record refactor regenerate release remove rename reply replace report rerun re-run research reset " +
		"resolve respond restart return reuse review rewrite run save say search send set show sign simplify skip sort spawn " +
		"split squash stage start stash stick suggest summarise summarize swallow switch sync tag talk tell test think throw " +
		"touch treat try typecheck update use validate verify wait work wrap write"

	// taskVerbs ask for a piece of work, or just for more of it. They never say how to work.
	taskVerbs = "continue proceed go carry resume try retry do fix address implement apply explain describe look see " +
		"investigate debug show tell give think help remove delete move rename change make start stop wait take find get be " +
		"have list summarise summarize analyse analyze finish"

	// taskNouns are the task itself, as in "commit the changes" or "open a PR".
	taskNouns = "change code work pr pull request commit branch main master plan file issue fix task phase step " +
		"one other rest latest status progress result log error remote origin upstream github comment feedback message"

	connectives = "to for of in on at with from into by as if when before after while so because since until and or but " +
		"that which about where first too instead"

	emptyWords = "a an the this these those it them me us you i we my your our its all any some each every new next last " +
		"is are was were be do does did have has not up out back again there here more very well quick quickly nice good " +
		"proper properly small entry entries tool thing things stuff something everything anything what how why " +
		"yet thanks needed necessary possible"

	// protests object without saying to what.
	protests = "wrong incorrect correct right true stop undo revert mean meant said told asked want wanted like way sense " +
		"make makes doing done work worked will can would should quite exactly really still never wtf no point enough"

	// notInflected end like a verb form and are none.
	notInflected = "need indeed speed seed feed red bed embed proceed succeed exceed thing nothing something anything everything " +
		"string bring during morning"
)

// routines are the verbs of recurring chores. Those on one line mean the same.
var routines = []string{
	"write add create update open raise log file bump include regenerate generate",
	"run rerun re-run execute perform",
	"use invoke prefer follow",
	"reply respond answer",
	"commit", "push", "merge", "pull", "rebase", "squash", "review", "check", "read",
}

// requests turn a clause into an order. Each is matched word for word, without gaps or options.
var requests = []string{
	"can|could|would|will you|we", "let us", "i want|need you to", "i would like you to", "make|be sure to|you|we",
	"ensure to|you|we", "do not forget to", "you|we need|have to", "you should|must", "please",
}

// preambles say that a rule is being given or repeated, and are no part of it. They are matched as requests are.
var preambles = []string{
	"from now on", "going|moving forward", "in|for the future", "in future", "next time", "remember ,", "remember that|to",
	"i told|asked you to|,|before|already", "i already told you to|,", "as|like i said", "i said|meant|mean", "wrong ,", "that is wrong ,",
}

// directives begin a clause that says what to do or to avoid.
var directives = []string{
	"@verb|always|never !is|are|was|were|has|, *", "do not !@harmless *", "stop *ing", "you|we @degree? should|must|need|always|never|use",
	"we do not use|do|allow|commit", "i @degree? told|said|asked you? not? to? @verb", "let us not",
}

// Phrases in scripts that have no spaces between words, separated by spaces.
const (
	lastingPhrases   = "以后都 以後都 以后不要 以後不要 以后请 以後請 从现在开始 從現在開始 今后 今後は 永远不要 永遠不要 请记住 請記住 これからは 앞으로는"
	requestPhrases   = "请 請 记得 記得 ください 주세요"
	carryOnPhrases   = "继续 繼續 続けて 계속"
	directivePhrases = "请 請 用 不要 别 別 应该 應該 必须 必須 ください ないで 使って 마세요"
)

// class returns the words that a name in a pattern stands for.
func class(name string) string {
	switch name {
	case "@verb":
		return verbs
	case "@refusal":
		return refusals
	case "@degree":
		return "just still also really totally completely clearly actually simply quite entirely already explicitly " +
			"specifically literally definitely fundamentally even only so way all obviously accidentally absolutely"
	case "@fault":
		return "forgot forgotten missed broke broken ignored skipped misunderstood misread messed screwed overwrote " +
			"overwritten lied hallucinated failed overcomplicated ignoring overthinking overcomplicating misunderstanding"
	case "@poor":
		return "bad terrible horrible awful ugly stupid silly dumb lazy hack workaround band-aid bandaid lie nonsense cheating " +
			"worse false inaccurate useless pointless irrelevant misleading overkill unreadable sloppy"
	case "@did":
		return "ran wrote put made left did got took went built"
	case "@harmless": // after "do not", these forbid nothing
		return "worry know think forget we you i they care mind bother hesitate understand see have need remember get"
	case "@reporting": // after "no …", these make it a report
		return "is are was were has have shows show appears appear happens found yet still seen there luck change difference " +
			"output error errors response results dice"
	}
	return ""
}
