package correction

// Lists of words, separated by spaces. They are constants so that they cost nothing at start-up.
const (
	refusals = "no nope nop nah nein non não нет"

	auxiliaries = "am is are was were do does did have has had can could will would should must"

	irregularPasts = "ran run wrote written put made left did done got took taken went gone built gave given kept sent set chose threw " +
		"broke broken forgot said told read"

	// fillers lead into a sentence and change nothing about it.
	fillers = ", hmm hm um uh oh ah ok okay well wait actually but and also so please just sorry hey bro mate dude man yeah yes yep " +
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
	", @verb|always|never !is|are|was|were|has|, *", ", do not !@mental|@subject|forget *", ", stop *ing", ", you|we @adverb? should|must|need|always|never|use",
	", we do not use|do|allow|commit", ", i @adverb? told|said|asked you? not? to? @verb", ", let us not",
}

// Phrases in scripts that have no spaces between words, separated by spaces.
const (
	refusingPhrases  = "不对 不對 不是 不， 错了 錯了 不要 别 別用 请不要 請不要 違う 違います いや、 いいえ 아니, 아니야 아니요 그게"
	objectingPhrases = "我说过 我說過 我说的是 我的意思是 我是说 我是說 你忘了 你漏 你没 你沒 你并没 你搞错 你搞錯 你为什么 你為什麼 不要再 改回 撤销 回滚 " +
		"そうじゃな 使わないで 言ったよ 元に戻して 間違って 勝手に 하지마 말했잖 롤백 되돌려 원복"
	contrastingPhrases = "而不是 不应该 不應該 ではなく じゃなくて ないで 말고 아니라"
	lastingPhrases     = "以后都 以後都 以后不要 以後不要 以后请 以後請 从现在开始 從現在開始 今后 今後は 永远不要 永遠不要 请记住 請記住 これからは 앞으로는"
	requestPhrases     = "请 請 记得 記得 ください 주세요"
	carryOnPhrases     = "继续 繼續 続けて 계속"
	directivePhrases   = "请 請 用 不要 别 別 应该 應該 必须 必須 ください ないで 使って 마세요"
)

// class returns the words that a name in a pattern stands for.
func class(name string) string {
	switch name {
	case "@verb":
		return verbs
	case "@refusal":
		return refusals
	case "@aux":
		return auxiliaries
	case "@be":
		return "is are was were"
	case "@seem":
		return "is are was were looks look seems seem sounds feels reads"
	case "@subject":
		return "i you we it they this that these those there the my our your"
	case "@adverb":
		return "just still also really totally completely clearly actually simply quite entirely already explicitly specifically literally " +
			"definitely even only so way all obviously accidentally absolutely very now probably basically kinda originally"
	case "@tell":
		return "said told asked meant mentioned explained specified requested intended stated"
	case "@mental": // verbs of thinking, and of talk, which do nothing to the project
		return "know think see understand remember recall care mind worry bother need needed want wanted have get able sure " +
			"say said saying mentioned suggest suggested suggesting recommend recommended asked thinking"
	case "@fail":
		return "forgot forgotten forgetting missed broke ignored ignoring skipped misunderstood misunderstanding misread misinterpreted messed " +
			"screwed overwrote lied lying hallucinated hallucinating overcomplicated overcomplicating overthinking overengineering overdid overdone ruined"
	case "@undo":
		return "undo revert rollback unstage redo"
	case "@wrong":
		return "wrong wrongly incorrect incorrectly mistaken backwards inaccurate unacceptable untrue"
	case "@poor":
		return "bad terrible horrible awful ugly stupid silly dumb hack hacky workaround band-aid lie nonsense cheating worse useless " +
			"pointless irrelevant unrelated misleading overkill unreadable sloppy unnecessary unneeded redundant overengineered over-engineered overcomplicated"
	case "@right":
		return "right correct true accurate acceptable ok okay good helpful useful point solution fix answer way goal issue problem case"
	case "@approval":
		return "good great fine nice perfect awesome cool excellent amazing thanks thank"
	case "@curse":
		return "the tf hell fuck heck on earth exactly"
	case "@reporting": // after "no …", these make it a report
		return "is are was were has have shows show appears appear happens found yet still seen there luck change difference " +
			"output error errors response results dice"
	}
	return ""
}
