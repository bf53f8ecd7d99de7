package match

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
)

// class is what a word does in a rule.
type class uint8

const (
	content      class = iota
	filler             // carries nothing
	negator            // turns what follows into something not to do
	negativeVerb       // the same, and a word that counts: "skip the tests"
	forbidden          // turns what came before: "stashing is forbidden"
	permitted          // the same when negated: "stashing is not allowed"
	without            // a negator for a short phrase
	condition          // starts the circumstances
	before             // circumstances that come later than the action
	after              // circumstances that come earlier
	exception          // "unless"
	reason             // starts the why
	contrast           // ends a negation
	auxiliary          // makes a clause a description
	modal              // makes a clause an instruction
)

// To teach the matcher a language, add its words here.
var classes = [...]string{
	filler: `a an the this that these those it its it's that's there there's here i i'm i've i'd me my we we're our us you your you're you've you'll
		they them their he she of to in into on onto at by for from with via as and or nor than then also too very really almost just
		please always ever even still again now only any all each every some such own other another much so
		be been being do did doing done've get got gets let let's what which who whom how why where whether can could would will may might
		about up out instead rather sure make makes keep remember ok okay yes yeah hey oh well e g eg etc ie s t
		use uses used using usage prefer prefers preferred user user's users wants want thing things something anything way
		el la los las un una de del en y o que por para con al siempre usa usar le les des du et ou une toujours utilise utiliser
		der die das den dem ein eine und oder zu mit immer bitte il lo gli di e sempre os um uma do da em и в на с по всегда используй
		的 了 请 請 要 在 把 和 都 也 就 吧 先 你 我 是 用 使用 一定 必须 必須 总是 總是 务必 務必 应该 應該 需要 记得 記得 所有 全部 一下 每次 一律 始终 永远 永遠 运行 執行 执行 運行 跑 进行 進行 実行 必ず 常に`,
	negator: `no not never don't dont doesn't doesnt didn't didnt isn't aren't wasn't weren't won't wouldn't can't cannot cant couldn't shouldn't mustn't
		haven't hasn't needn't none nothing nobody neither avoid avoids avoiding stop quit refrain forget forgot forgetting forbid forbids prohibit prohibits ban bans
		rejects refuses hesitate afraid missing lack lacks lacking misses dislike dislikes hate hates unable incapable nunca jamás evita evitar não nao jamais pas évite éviter nicht nie niemals kein keine keinen vermeide non mai evitare
		niet nooit geen inte aldrig ikke aldri älä ei nigdy nikdy nu nem soha değil asla jangan tidak không đừng δεν μην не нет никогда нельзя ніколи لا לא אל नहीं मत
		不 不要 不能 不准 不得 不许 不許 不可 不可以 不用 不是 不应该 不應該 别 別 勿 避免 而不是 而非 没有 沒有 没 沒 忘记 忘記 忘 严禁 嚴禁 无需 無需 ไม่ อย่า ห้าม`,
	negativeVerb: `skip skipping skipped omit omitting omitted disable disabling reject rejecting exclude excluding
		ignore ignores ignoring ignored remove removing drop dropping deny refuse bypass bypassing bypassed suppress hide`,
	forbidden: `forbidden banned prohibited disallowed disabled discouraged unnecessary unneeded optional deprecated bad wrong pointless useless
		waste wasted overkill unusable removed obsolete unavailable unsupported redundant harmful dangerous unsafe
		verboten prohibido proibido interdit vietato запрещено 禁止 ない ません ではなく だめ ダメ 不要です 금지 마세요 마라 말고 않 말 것`,
	permitted: `allowed permitted available supported safe better enough sufficient fine acceptable required needed necessary mandatory enabled welcome erlaubt permitido autorisé 允许 允許 可以`,
	without:   `without outside sin sem sans ohne senza без statt anstatt`,
	condition: `when whenever if while during once cuando quando quand wenn если когда 如果 当 當`,
	before:    `before prior precede precedes antes avant bevor vor prima перед 之前 以前 前`,
	after:     `after afterwards después depois après nach nachdem dopo после 之后 之後 以后 以後 后 後`,
	exception: `unless until except`,
	reason:    `because since otherwise porque parce weil perché потому 因为 因為 否则 否則`,
	contrast:  `but however pero sino mas mais aber sondern ma но а 但是 而是 改用`,
	auxiliary: `is are was were has have had does am`,
	modal:     `must should shall need needs ought`,
}

// Each line is a group of words that rules use for the same thing.
const synonyms = `verify check confirm validate ensure inspect
run execute invoke launch rerun ran
delete erase wipe
ask asking prompt
approve approval permission consent
change modify modification edit alter
create add added introduce
generate produce
write wrote written
fail failure broke broken break
error exception
doc docs documentation document
repo repository
directory folder dir
config configuration settings
dependency dependencies deps
environment env
database db
behavior behaviour behavioral
pr prs
ci pipeline
lint linter linting
format formatter formatting
test testing spec
done finish finished complete completed
say said tell told claim declare
short shorter brief concise terse
long lengthy longer
big bigger large larger huge
small smaller tiny
quick fast
guess speculate speculation fabricate invent hallucinate
proof evidence prove
secret credential password
parallel concurrent concurrently simultaneously
automatic automatically auto
reply response answer
old stale outdated
whole entire full
issue ticket
argument arg param parameter
variable var
mac macos
leave left
build built
operation op ops
minute min
caller consumer
paper literature
message msg
application app
function func
authentication auth
identical unchanged
separate separately individually apart
2 two
3 three
4 four
5 five
8 eight
10 ten`

// Pairs of which a rule wants one or the other, with no negation to show it.
const antonyms = `short long, short verbose, few many, less more, fewer more, under over, below above, least most, minimum maximum,
	first last, small big, top bottom, start end, left right, old new, public private, local remote, local global, sync async, upper lower,
	uppercase lowercase, increase decrease, increase reduce, absolute relative, single double, singular plural, true false, ascending descending,
	explicit implicit, manual automatic, foreground background, parallel sequential, high low, early late, same different,
	same separate, same later, combine separate, shared separate, reuse fresh, accept reject, open close, allow deny, include exclude, include omit, fail succeed,
	manual generated, raw escaped, wide narrow, broad narrow, eager lazy, mutable immutable, strict loose, static dynamic`

// Each line is a group of words from one subject. They help a document onto
// the shortlist, and have no say in the verdict.
const subjects = `agent subagent worker delegate teammate helper
bot copilot reviewer automated
review comment thread feedback conversation discussion
merge land ship squash
deploy release publish ship rollout production
branch worktree checkout
stage index staged
sequential serial parallel concurrent
status progress report notify ping
wait poll sleep watch
timeout hang slow stall
context token window budget
generate generator codegen scaffold
signature interface api contract
caller consumer usage dependent
signal interrupt sigint kill terminate
shell bash zsh terminal console command
log logging output print trace
secret token key credential password auth login
cache cached memoize remember persist store
emoji icon symbol emoticon
ui view screen frontend interface widget
style css layout theme color colour
schema migration table column database sql
container docker image pod
cluster kubernetes node k8s
version upgrade bump release pin
package library module dependency plugin
server service daemon backend process
network http request connection socket dns
memory ram swap leak oom
disk storage volume filesystem
rename replace substitute refactor
remove delete drop prune clean
close resolve finish
bug defect regression crash
diagnose debug investigate cause hypothesis
experiment probe trial reproduce repro
mock stub fake fixture
flaky intermittent race unreliable
quote escape backslash
cite citation reference source paper
plan proposal design approach
scope unrelated extra unrequested
language english translate locale
local laptop machine device
rest break sleep bed meal
size limit cap maximum quota threshold
heap memory allocation oom
count number total tally sum
list array collection set sequence
string text literal character byte
variable setting option flag parameter switch
default fallback preset
path location directory address url
temporary temp tmp scratch
copy duplicate clone mirror sync
upload push send publish
download fetch pull retrieve
save store write record keep
note memory log journal doc guide readme
design architecture structure layout
warning error stderr alert message
crash panic fail die abort exit
install setup configure provision init
compile build bundle transpile
type annotation typing typecheck
parse decode deserialize read load
encode serialize marshal json yaml
check assertion expectation assert
test suite case coverage e2e acceptance
permission access allow deny policy allowlist privilege
safe secure unsafe vulnerability injection sanitize
user human person customer owner
function method routine handler callback hook
class object struct instance entity model
field property attribute member key
async await promise thread goroutine
lock mutex deadlock transaction atomic
retry repeat loop backoff
start boot launch startup begin
stop shutdown halt end teardown cleanup
import include require export
name identifier id label title
time date duration clock minute hour
fast speed performance latency efficient slow
cost price budget expensive cheap billing subscription
image picture screenshot figure plot chart diagram
browser web page site html dom
button click input form keyboard keypress
email mail notification slack
null nil undefined empty missing absent unset
revert undo rollback restore reset backup
history commit git log
explain describe summary summarize
assume guess claim fact truth`

// Words so usual in talk about code that sharing one says little.
const commonWords = `run check change create write file code work done say new old first last next time same good right one go going
	set put take give look see read show call try start end fix update find know think come back part case point place
	tend seem suppose appear over under through more most off several multiple single separate various proper actual simple plain usual hold carry drive contain include turn happen mean stay bring like actually already yet just need line name list value result problem step task project current existing real
	directly explicit explicitly properly correct correctly manual able enough many few less long short whole leave ask made`

type lexicon struct {
	class    map[string]class
	synonym  map[string]string   // a stem to its group's first stem
	group    map[string][]string // that first stem to all of them
	opposite map[string][]string // a concept to its antonyms
	common   map[string]bool
	unspaced map[rune][]string // keywords by first character, longest first
}

var words = sync.OnceValue(func() *lexicon {
	l := &lexicon{
		class: make(map[string]class, 600), synonym: map[string]string{}, group: map[string][]string{},
		opposite: map[string][]string{}, common: map[string]bool{}, unspaced: map[rune][]string{},
	}
	for c, list := range classes {
		for word := range strings.FieldsSeq(list) {
			l.class[word] = class(c)
			if r, _ := utf8.DecodeRuneInString(word); isUnspaced(r) {
				l.unspaced[r] = append(l.unspaced[r], word)
			}
		}
	}
	for line := range strings.Lines(synonyms) {
		first := ""
		for word := range strings.FieldsSeq(line) {
			s := stem(word)
			if first == "" {
				first = s
			}
			if _, seen := l.synonym[s]; !seen {
				l.synonym[s], l.group[first] = first, append(l.group[first], s)
			}
		}
	}
	for pair := range strings.SplitSeq(antonyms, ",") {
		a, b, _ := strings.Cut(strings.TrimSpace(pair), " ")
		a, b = l.concept(stem(a)), l.concept(stem(b))
		l.opposite[a], l.opposite[b] = append(l.opposite[a], b), append(l.opposite[b], a)
	}
	for word := range strings.FieldsSeq(commonWords) {
		l.common[l.concept(stem(word))] = true
	}
	return l
})

// related returns the stems of the subjects that a term belongs to. It stems
// only the lines that could have it.
func (ix *Index) related(t term) (stems []string) {
	for line := range strings.Lines(subjects) {
		if !strings.Contains(line, t.stem[:len(t.stem)-1]) || len(t.stem) < 2 {
			continue
		}
		subject := strings.Fields(line)
		for i, word := range subject {
			subject[i] = ix.stem(word)
		}
		if slices.Contains(subject, t.stem) {
			stems = append(stems, subject...)
		}
	}
	return stems
}

// concept is the name shared by a stem and its synonyms.
func (l *lexicon) concept(stem string) string {
	if first, ok := l.synonym[stem]; ok {
		return first
	}
	return stem
}

func (t token) class() class {
	c := words().class[t.word]
	if t.bound && c != filler {
		return content
	}
	return c
}

// unspacedKeyword is the longest keyword that text starts with.
func unspacedKeyword(text string) string {
	r, _ := utf8.DecodeRuneInString(text)
	longest := ""
	for _, word := range words().unspaced[r] {
		if len(word) > len(longest) && strings.HasPrefix(text, word) {
			longest = word
		}
	}
	return longest
}

func stem(word string) string {
	if len(word) <= 3 || word[0] < 'a' || word[0] > 'z' || strings.IndexByte(word, '_') >= 0 {
		return word
	}
	return english.Stem(word, true)
}
