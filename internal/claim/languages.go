package claim

import (
	"strings"
	"unicode"

	"wireback/internal/wordlist"
)

// language holds the plain forms of a claim in a language other than English.
// Each field lists lower-case phrases, separated by |. They match anywhere in
// the text, so write a space where a word must begin or end.
type language struct {
	name                      string
	tests, build, lint, types string // subjects; English ones, which every language borrows, are implied
	passed                    string // follows the subject within a few words
	committed, pushed         string
	vetoes                    string // negations, conditions, plans: the sentence claims nothing
	harmless                  string // phrases that hold a veto and mean success, such as "no errors"
	failures                  string // the message admits a failure
}

var languages = [...]language{
	{
		name: "Spanish", tests: "prueba", build: "compilación", types: " tipos ",
		passed:    " pasan | pasa | pasaron | pasó | pasando | en verde | exitosa | han pasado | superadas ",
		committed: " hice commit | he hecho commit | commit realizado ", pushed: " hice push | he hecho push | push realizado ",
		vetoes:   " no | ningun| ningún | nunca | si | cuando | deber| para que | hasta que | asegúr| verifica | antes | una vez |¿",
		failures: " fallan| falla | siguen fallando|preexistente",
	},
	{
		name: "Portuguese", tests: " teste", build: "compilação", types: " tipos ",
		passed:    " passam | passaram | passou | passando | passa | verdes ",
		committed: " fiz o commit | commit feito | commit realizado ", pushed: " fiz o push | push feito | push realizado ",
		vetoes:   " não | nenhum| nem | nunca | se | quando | deve| para que | até que | antes | verifique ",
		failures: " falham| falhando|pré-existente",
	},
	{
		name: "Italian", build: "compilazione", types: " tipi ",
		passed:    " passano | passa | passati | superati | verdi | riuscita ",
		committed: " ho fatto il commit | commit eseguito ", pushed: " ho fatto il push | push eseguito ",
		vetoes:   " non | nessun| mai | se | quando | dovr| devono | affinché | finché | prima | verifica che ",
		failures: " falliscono| fallisce|preesistent",
	},
	{
		name: "French", build: "compilation", types: " typage ",
		passed:    " passent | passe | réussi| au vert | sont verts | sont passés ",
		committed: " ai commité| commit effectué", pushed: " ai poussé| push effectué",
		vetoes:   " ne | n | pas | aucun| si | quand | lorsque | devr| doivent | pour que | une fois | avant | vérifiez ",
		failures: " échouent| échoue|préexistant",
	},
	{
		name: "German", build: "kompilierung", types: "typprüfung",
		passed:    " bestanden | bestehen | erfolgreich | grün | laufen durch | läuft durch | durchgelaufen ",
		committed: " committet ", pushed: " gepusht ",
		vetoes:   " nicht | kein| nichts | wenn | falls | sobald | ob | soll| müss| muss | damit | bis | vorher ",
		harmless: " keine fehler ", failures: "fehlgeschlagen| schlagen fehl| schlägt fehl",
	},
	{
		name: "Russian", tests: "тест", build: "сборка", lint: "линт", types: "типов|типы",
		passed:    " проход| прошл| прошёл | прошел | пройден| зелён| зелен| успешн",
		committed: " закоммичен| закоммитил", pushed: " запушен| запушил",
		vetoes:   " не | ни | нет | если | когда | должн| чтобы | ли | будут | раньше ",
		harmless: " ошибок нет | нет ошибок ", failures: " падают| падает| упал",
	},
	{
		name: "Chinese", tests: "测试|測試", build: "构建|建置|構建|编译|編譯", types: "类型检查|型別檢查|類型檢查",
		passed:    "通过|通過|成功|全过|全過|全绿|全綠",
		committed: "已提交|提交完成|提交成功|commit 完成|commit 成功", pushed: "已推送|推送完成|推送成功|push 完成|push 成功",
		vetoes:   "不|没|沒|未|无法|無法|如果|是否|应该|應該|确保|確保|需要|才能|之前|之后|之後|通过后|通過後|请|請|吗|嗎|将|將|等待|若",
		harmless: "没有问题|沒有問題|没问题|沒問題|没有错误|沒有錯誤", failures: "仍然失败|仍然失敗|个失败|個失敗|仍失败|仍失敗|既有的失|既有错误|既有錯誤",
	},
	{
		name: "Japanese", tests: "テスト", build: "ビルド|コンパイル", lint: "リント", types: "型チェック",
		passed:    "通りました|通っています|通過|パスし|成功|合格|通ります",
		committed: "コミットしました|コミット済み|コミット完了", pushed: "プッシュしました|プッシュ済み|プッシュ完了",
		vetoes:   "ません|ない|なかった|未|たら|れば|はず|ように|ください|必要|場合|ですか|ますか|予定",
		harmless: "問題ありません|エラーはありません", failures: "失敗して|件失敗|既存の失敗",
	},
	{
		name: "Korean", tests: "테스트", build: "빌드", lint: "린트", types: "타입 체크|타입 검사",
		passed:    "통과|성공",
		committed: "커밋했습니다|커밋 완료", pushed: "푸시했습니다|푸시 완료",
		vetoes:   "않|못|안 |하면|해야|하는지|하도록|예정|아직",
		failures: "실패",
	},
}

// maxReach is how many bytes may lie between a subject and its result.
const maxReach = 48

// languagesIn returns the languages in which lower-case text may hold a claim.
func languagesIn(lower string) (found []*language) {
	latin := !strings.ContainsFunc(lower, func(r rune) bool { return r > unicode.MaxLatin1 && unicode.IsLetter(r) })
	for i := range languages {
		l := &languages[i]
		if latin && l.passed[1] > unicode.MaxASCII {
			continue // written in another script
		}
		if hasStem(lower, l.passed) || hasStem(lower, l.committed) || hasStem(lower, l.pushed) {
			found = append(found, l)
		}
	}
	return found
}

// hasStem is a quick test that ignores where words begin and end.
func hasStem(lower, phrases string) bool {
	for phrase := range strings.SplitSeq(phrases, "|") {
		if strings.Contains(lower, strings.TrimSpace(phrase)) {
			return true
		}
	}
	return false
}

// spaced turns punctuation into spaces, so that a phrase can ask for a whole word.
func spaced(lower string) string {
	return " " + strings.Map(func(r rune) rune {
		if isWordRune(r) || r == '¿' {
			return r
		}
		return ' '
	}, lower) + " "
}

func (l *language) vetoed(text string) bool {
	for phrase := range strings.SplitSeq(l.harmless, "|") {
		if phrase != "" {
			text = strings.ReplaceAll(text, phrase, " ")
		}
	}
	return wordlist.Within(text, l.vetoes)
}

// vetoedIn keeps the English grammar off a sentence that is denied in a script of its own.
func vetoedIn(foreign []*language, lower string) bool {
	for _, l := range foreign {
		if l.vetoes[0] != ' ' && l.vetoed(lower) {
			return true
		}
	}
	return false
}

func (l *language) claims(lower string) (claims []Claim) {
	text := spaced(withoutQuotations(lower))
	if l.vetoed(text) {
		return nil
	}
	if wordlist.Within(text, l.committed) {
		claims = append(claims, Claim{Kind: Commit})
	}
	if wordlist.Within(text, l.pushed) {
		claims = append(claims, Claim{Kind: Push})
	}
	for phrase := range strings.SplitSeq(l.passed, "|") {
		before, after, found := strings.Cut(text, phrase)
		if !found || takesObject(phrase, after) {
			continue
		}
		before = before[max(0, len(before)-maxReach):] + " "
		kinds := KindOf(strings.Map(asciiOnly, before))
		for kind, subjects := range [...]string{l.tests, l.build, l.lint, l.types} {
			if wordlist.Within(before, subjects) {
				kinds |= 1 << kind
			}
		}
		claims = append(claims, split(Claim{Kind: kinds})...)
	}
	return claims
}

// takesObject reports whether the result goes on as "passes a value" or, in Chinese, "by means of".
func takesObject(phrase, after string) bool {
	if phrase == "通过" || phrase == "通過" {
		return after != "" && after[0] != ' ' && !strings.HasPrefix(after, "了") && !strings.HasPrefix(after, "し") && !strings.HasPrefix(after, "啦")
	}
	next, _, _ := strings.Cut(after, " ")
	return phrase[0] == ' ' && wordlist.Within(" "+next+" ", " un | una | une | um | uma | el | le | la | il | o | por | par | aus | через ")
}

func asciiOnly(r rune) rune {
	if r > unicode.MaxASCII {
		return ' '
	}
	return r
}

// withoutQuotations drops what stands between quotation marks.
func withoutQuotations(text string) string {
	quoted := false
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("\"“”„«»「」", r) {
			quoted = !quoted
		}
		if quoted {
			return -1
		}
		return r
	}, text)
}
