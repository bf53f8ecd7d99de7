package dream

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/tidwall/gjson"

	"wireback/internal/journal"
	"wireback/internal/model"
	"wireback/internal/text"
)

// extract takes in turns and questions, and gives out the items of the answers.
func (r *run) extract(ctx context.Context, record *journal.Record) error {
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
		if err != nil {
			return err
		}
		r.answered, dearest = append(r.answered, p), max(dearest, reply.USD)
		record.Out += len(p.answer)
	}
	return nil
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
	if bare := strings.Trim(strings.TrimPrefix(reply, "```json"), "` \r\n"); bare == "{}" {
		return nil, nil
	}
	for object := range model.Objects(reply) {
		if items, ok := itemsOf(gjson.Parse(object)); ok {
			found, err = items, nil
		}
	}
	return found, err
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
