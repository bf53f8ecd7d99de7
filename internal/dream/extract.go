package dream

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"wireback/internal/journal"
	"wireback/internal/model"
	"wireback/internal/text"
)

// extract takes in turns and questions, and gives out the items of the answers.
func (r *run) extract(ctx context.Context, record *journal.Record) (failure error) {
	spent := &r.report.Spent
	defer func() {
		if spent.Calls > 0 {
			record.Counts = map[string]int{
				"calls": spent.Calls, "microdollars": int(math.Round(spent.USD * 1e6)),
				"input_tokens": spent.InputTokens, "output_tokens": spent.OutputTokens,
			}
		}
	}()
	dearest := 0.0
	for _, p := range r.parcels {
		// A call that passes the cap is paid for and gives nothing, so leave a margin.
		left := r.settings.Budget - spent.USD
		if left < dearest*1.5 {
			r.note(fmt.Errorf("the budget of $%g is nearly spent, so the rest waits for the next run", r.settings.Budget))
			break
		}
		record.In += len(p.turns) + len(p.questions)
		reply, err := r.Ask(ctx, model.Request{Model: r.settings.Model, System: instructions, Prompt: p.prompt, Budget: left, Timeout: r.settings.Timeout})
		spent.Add(reply.Spent)
		if err == nil {
			p.answer, err = readAnswer(reply.Text)
		}
		dearest = max(dearest, reply.USD)
		if err == nil {
			r.answered = append(r.answered, p)
			record.Out += len(p.answer)
			continue
		}
		// What was sent is not to blame for these.
		if errors.Is(err, model.ErrAuth) || errors.Is(err, model.ErrNoClient) || ctx.Err() != nil {
			return err
		}
		if err := r.blame(p); err != nil {
			return err
		}
		// One failure may be that call's own. A second is more likely the model's.
		if failure != nil {
			break
		}
		failure = err
	}
	return failure
}

// maxFailures is enough for a turn to have failed twice in a call of its own.
const maxFailures = 8

// blame counts a failed call against its turns. One is given up only when it
// keeps failing alone while the model answers others.
func (r *run) blame(p *parcel) error {
	for _, t := range p.turns {
		if t.Failures++; t.Failures >= maxFailures && len(p.turns) == 1 && len(r.answered) > 0 {
			r.dropFromBatch(p.turns)
			r.note(fmt.Errorf("a turn of %s is left out, as %d calls about it failed", t.At.Format(time.DateOnly), t.Failures))
		}
	}
	return r.saveState()
}

// An answer is the items of the model's lists, unexamined.
type answer []item

type item struct {
	kind Kind
	gjson.Result
}

type answerList struct {
	key  string
	kind Kind
}

// answerLists are in the order in which they are applied.
var answerLists = []answerList{{"verdicts", Verdict}, {"corrections", Correction}, {"broken", Broken}, {"checks", Check}, {"retire", Retirement}}

// readAnswer takes the last object that has one of the lists, since a model that
// thinks aloud ends with what it means.
func readAnswer(reply string) (found answer, err error) {
	err = fmt.Errorf("the answer holds no JSON of the form that was asked for: %q", text.Line(reply, 120))
	if saysNothing(reply) {
		return nil, nil
	}
	for object := range model.Objects(reply) {
		if items, ok := itemsOf(gjson.Parse(object)); ok {
			found, err = items, nil
		}
	}
	return found, err
}

// saysNothing knows an empty answer in another form than the one asked for: {},
// [] or any empty lists, standing apart from the prose and with no other object.
func saysNothing(reply string) bool {
	const empty = `\[\]|\{(\s*"[^"]*"\s*:\s*\[\s*\]\s*,?)*\s*\}`
	found := regexp.MustCompile("(^|[\n:.!`]|```json)\\s*(" + empty + ")").FindString(reply)
	return found != "" && strings.Count(found, "{") == strings.Count(reply, "{")
}

func itemsOf(object gjson.Result) (items answer, ok bool) {
	for _, list := range answerLists {
		value := object.Get(list.key)
		ok = ok || value.Exists()
		for _, entry := range value.Array() {
			if !entry.IsObject() {
				return nil, false
			}
			items = append(items, item{list.kind, entry})
		}
	}
	return items, ok
}

// word is a member's text, made safe to print and store.
func (i item) word(key string, limit int) string {
	return text.Line(i.Get(key).Str, limit)
}
