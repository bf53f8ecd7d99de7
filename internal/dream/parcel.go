package dream

import (
	_ "embed"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"wireback/internal/queue"
	"wireback/internal/text"
)

// instructions is the system prompt.
//
//go:embed instructions.txt
var instructions string

// A small model reads a short prompt better than a long one, so a batch goes in several calls.
const (
	maxCalls      = 8
	parcelBytes   = 40 << 10 // of turns
	maxQuestions  = 20
	maxLessons    = 80
	maxSkills     = 60
	maxKnownRules = 40
	maxSentence   = 240
	// suspectsPerCall is halved for each level of suspicion.
	suspectsPerCall = 32
)

// A parcel is one call: what is sent, by the names under which the answer may refer to it.
type parcel struct {
	turns     []*turn
	questions []*question
	lessons   []*lesson
	skills    []*skill
	prompt    string
	answer    answer
}

// A question is an entry of the queue that the matcher was unsure about.
type question struct {
	entry      *queue.Entry
	words      string
	candidates []*lesson
}

// key changes when the entry is said again, which makes an unanswered question worth asking anew.
func (q *question) key() string { return text.Key(q.entry.ID, strconv.Itoa(len(q.entry.Sightings))) }

func (r *run) questions() (questions []*question) {
	for _, e := range r.known.queue.Pending() {
		q := &question{entry: e, words: e.Text}
		if e.Relation != queue.Unsure || e.Judged || r.state.Seen[q.key()] != "" {
			continue
		}
		if i := slices.IndexFunc(e.Sightings, func(s queue.Sighting) bool { return s.Quote != "" }); i >= 0 {
			q.words = e.Sightings[i].Quote
		}
		q.words = text.Line(q.words, maxUser)
		for _, path := range e.Shortlist {
			if l := r.known.lessonAt(path); l != nil {
				q.candidates = append(q.candidates, l)
			}
		}
		if len(q.candidates) > 0 {
			questions = append(questions, q)
		}
	}
	return questions
}

// pack divides the work among calls, oldest turns first. Turns that keep failing
// go last, apart from the rest and in ever smaller calls, so that one which the
// model cannot answer ends up alone and holds nothing back.
func (r *run) pack(questions []*question) (parcels []*parcel) {
	turns := slices.Clone(r.state.Batch)
	slices.SortStableFunc(turns, func(a, b *turn) int { return a.suspicion() - b.suspicion() })
	for len(turns)+len(questions) > 0 && len(parcels) < maxCalls {
		count, asked := len(turns), min(len(questions), maxQuestions)
		if count > 0 {
			level := turns[0].suspicion()
			if next := slices.IndexFunc(turns, func(t *turn) bool { return t.suspicion() > level }); next >= 0 {
				count = next
			}
			if level > 0 {
				count, asked = min(count, max(1, suspectsPerCall>>level)), 0
			}
		}
		p := &parcel{questions: questions[:asked]}
		var body, head lines
		for ; len(p.turns) < count && body.Len() < parcelBytes; turns = turns[1:] {
			p.addTurn(&body, turns[0])
		}
		p.addQuestions(&body)
		p.addLessons(&head, r.known)
		if len(parcels) == 0 {
			p.addSkills(&head, r.known.skills)
		}
		if len(p.turns) > 0 {
			addKnownRules(&head, r.known.queue)
		}
		p.prompt = head.String() + body.String()
		parcels, questions = append(parcels, p), questions[asked:]
	}
	return parcels
}

// A line is one of the objects that the instructions describe.
type line struct {
	Lesson   string `json:"lesson,omitempty"`
	Says     string `json:"says,omitempty"`
	HasCheck bool   `json:"has_check,omitempty"`
	Unused   bool   `json:"unused,omitempty"`

	Skill     string `json:"skill,omitempty"`
	About     string `json:"about,omitempty"`
	KnownRule string `json:"known_rule,omitempty"`

	Question   string   `json:"question,omitempty"`
	Turn       string   `json:"turn,omitempty"`
	Session    int      `json:"session,omitempty"`
	Before     string   `json:"before,omitempty"`
	Stopped    bool     `json:"stopped,omitempty"`
	User       string   `json:"user,omitempty"`
	Did        []string `json:"did,omitempty"`
	Said       string   `json:"said,omitempty"`
	Candidates []string `json:"candidates,omitempty"`
}

type lines struct {
	strings.Builder
	session int
}

func (l *lines) add(item line) {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(item) // Strings and numbers always encode.
	// The client takes "@path" for a file to upload. Package model tells it not to; this holds even if it does not listen.
	l.WriteString(strings.ReplaceAll(encoded.String(), "@", `\u0040`))
}

func turnName(i int) string     { return "t" + strconv.Itoa(i+1) }
func questionName(i int) string { return "q" + strconv.Itoa(i+1) }

// named returns the item whose position has this name, or nil.
func named[T any](items []*T, nameOf func(int) string, name string) *T {
	for i, item := range items {
		if strings.EqualFold(nameOf(i), name) {
			return item
		}
	}
	return nil
}

func (p *parcel) addTurn(body *lines, t *turn) {
	item := line{Turn: turnName(len(p.turns)), Before: t.Before, Stopped: t.Stopped, User: t.User, Did: t.Did, Said: t.Said}
	if n := len(p.turns); n == 0 || p.turns[n-1].Session != t.Session {
		body.session++
	} else if p.turns[n-1].Said == t.Before {
		item.Before = ""
	}
	item.Session = body.session
	body.add(item)
	p.turns = append(p.turns, t)
}

func (p *parcel) addQuestions(body *lines) {
	for i, q := range p.questions {
		item := line{Question: questionName(i), User: q.words}
		for _, l := range q.candidates {
			item.Candidates = append(item.Candidates, l.name())
		}
		body.add(item)
	}
}

// addLessons sends the questions' candidates and then, while there is room, the
// lessons closest to the turns and the strongest. A note, such as a fact about
// the user, is no rule to score against, and goes only as a candidate.
func (p *parcel) addLessons(head *lines, k *knowledge) {
	add := func(l *lesson) {
		if !slices.Contains(p.lessons, l) {
			p.lessons = append(p.lessons, l)
			head.add(line{Lesson: l.name(), Says: l.Gloss(), HasCheck: l.hasCheck, Unused: l.unused})
		}
	}
	for _, q := range p.questions {
		for _, l := range q.candidates {
			add(l)
		}
	}
	if len(p.turns) == 0 {
		return
	}
	var closest []*lesson
	if len(k.lessons) > maxLessons {
		for _, t := range p.turns {
			shortlist := k.index.Match(t.User).Shortlist
			for _, i := range shortlist[:min(len(shortlist), 2)] {
				closest = append(closest, k.lessons[i])
			}
		}
	}
	for _, l := range slices.Concat(closest, k.lessons) {
		if !l.IsNote() && len(p.lessons) < maxLessons {
			add(l)
		}
	}
}

// addSkills sends them only for duplicates to be spotted, which takes two.
func (p *parcel) addSkills(head *lines, skills []*skill) {
	if len(skills) < 2 {
		return
	}
	p.skills = skills[:min(len(skills), maxSkills)]
	for _, s := range p.skills {
		head.add(line{Skill: s.label(), About: text.Line(s.about, maxSentence)})
	}
}

// addKnownRules lets a recurrence gather on its entry, and keeps what a person
// has rejected from coming back in other words.
func addKnownRules(head *lines, q *queue.Queue) {
	rejected := slices.DeleteFunc(slices.Clone(q.Entries), func(e *queue.Entry) bool { return e.State != queue.Rejected })
	pending := slices.DeleteFunc(q.Pending(), func(e *queue.Entry) bool { return !e.Directive })
	known := slices.Concat(rejected[max(0, len(rejected)-maxKnownRules/2):], pending)
	for _, e := range known[:min(len(known), maxKnownRules)] {
		head.add(line{KnownRule: text.Line(e.Text, maxSentence)})
	}
}
