//go:build client

package client

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// api is a Messages API on loopback that plays a script.
type api struct {
	t   *testing.T
	url string

	mu       sync.Mutex
	script   []reply
	received []request
	// unscripted holds the news of each turn for which the script had no reply.
	unscripted []string
	// served numbers messages and tool calls, whose ids must differ across sessions.
	served int
}

func newAPI(t *testing.T) *api {
	a := &api{t: t}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/messages", a.serve)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	a.url = server.URL
	return a
}

// play gives the model these replies while do runs, and returns every request that it received.
// The test fails if a reply is left over or a turn had none: the scenario then did not happen.
func (a *api) play(do func(), replies ...reply) []request {
	a.t.Helper()
	a.mu.Lock()
	a.script, a.received, a.unscripted = slices.Clone(replies), nil, nil
	a.mu.Unlock()

	do()

	a.mu.Lock()
	defer a.mu.Unlock()
	for _, news := range a.unscripted {
		a.t.Errorf("the script has no reply to:\n%s", excerpt(news))
	}
	for _, left := range a.script {
		a.t.Errorf("the model was never asked for the reply %q %v", left.text, left.calls)
	}
	if len(a.unscripted)+len(a.script) > 0 {
		a.t.FailNow()
	}
	return a.received
}

// next records the request and takes the first reply that fits it.
func (a *api) next(q request) (answer reply, serial int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.received = append(a.received, q)
	a.served++
	news := q.news()
	i := slices.IndexFunc(a.script, func(p reply) bool {
		if p.cue == nil {
			return q.isTurn()
		}
		return strings.Contains(news, *p.cue)
	})
	if i < 0 {
		if q.isTurn() {
			a.unscripted = append(a.unscripted, news)
		}
		return say("Nothing to add."), a.served
	}
	answer = a.script[i]
	a.script = slices.Delete(a.script, i, i+1)
	return answer, a.served
}

func (a *api) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // The client hung up.
	}
	q := request{t: a.t, header: r.Header, body: gjson.ParseBytes(body)}
	answer, serial := a.next(q)
	time.Sleep(answer.delay)

	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Request-Id", fmt.Sprintf("req_%d", serial))
	switch {
	case answer.status != 0:
		w.WriteHeader(answer.status)
		fmt.Fprint(w, `{"type":"error","error":{"type":"api_error","message":"refused by the script"}}`)
	case q.body.Get("stream").Bool():
		w.Header().Set("Content-Type", "text/event-stream")
		answer.message(serial, q.body.Get("model").Str).stream(w)
	default:
		fmt.Fprint(w, toJSON(answer.message(serial, q.body.Get("model").Str)))
	}
}

type message struct {
	ID         string  `json:"id"`
	Type       string  `json:"type"`
	Role       string  `json:"role"`
	Model      string  `json:"model"`
	Content    []block `json:"content"`
	StopReason string  `json:"stop_reason,omitempty"`
	Usage      usage   `json:"usage"`
}

type block struct {
	Type  string `json:"type"`
	Text  string `json:"text,omitempty"`
	ID    string `json:"id,omitempty"`
	Name  string `json:"name,omitempty"`
	Input any    `json:"input,omitempty"`
}

type usage struct {
	Input  int `json:"input_tokens"`
	Output int `json:"output_tokens"`
}

func (p reply) message(serial int, model string) message {
	m := message{
		ID: fmt.Sprintf("msg_%d", serial), Type: "message", Role: "assistant", Model: model,
		StopReason: "end_turn", Usage: usage{Input: 100, Output: 10},
	}
	if p.text != "" {
		m.Content = append(m.Content, block{Type: "text", Text: p.text})
	}
	for i, call := range p.calls {
		id := fmt.Sprintf("toolu_%d_%d", serial, i)
		m.Content = append(m.Content, block{Type: "tool_use", ID: id, Name: call.name, Input: call.input})
		m.StopReason = "tool_use"
	}
	return m
}

// stream writes the message as server-sent events, each block in a single delta.
func (m message) stream(w io.Writer) {
	event := func(kind, fields string, values ...any) {
		fmt.Fprintf(w, "event: %s\ndata: {\"type\":%q%s}\n\n", kind, kind, fmt.Sprintf(fields, values...))
	}
	opening := m
	opening.Content, opening.StopReason = []block{}, ""
	event("message_start", `,"message":%s`, toJSON(opening))
	for i, b := range m.Content {
		empty, delta := `{"type":"text","text":""}`, `{"type":"text_delta","text":`+toJSON(b.Text)+`}`
		if b.Type == "tool_use" {
			empty = toJSON(block{Type: b.Type, ID: b.ID, Name: b.Name, Input: struct{}{}})
			delta = `{"type":"input_json_delta","partial_json":` + toJSON(toJSON(b.Input)) + `}`
		}
		event("content_block_start", `,"index":%d,"content_block":%s`, i, empty)
		event("content_block_delta", `,"index":%d,"delta":%s`, i, delta)
		event("content_block_stop", `,"index":%d`, i)
	}
	event("message_delta", `,"delta":{"stop_reason":%q},"usage":%s`, m.StopReason, toJSON(m.Usage))
	event("message_stop", "")
}

func toJSON(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // Only a script with an input that is no JSON value gets here.
	}
	return string(data)
}
