//go:build client

package client

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// A request is one call that the model received.
type request struct {
	t      *testing.T
	header http.Header
	body   gjson.Result
}

// text is all that the model can read: the system prompt and every message, unescaped.
func (q request) text() string {
	return stringsIn(q.body.Get("system"), q.body.Get("messages"))
}

// news is what was added since the model last spoke: a prompt, tool results, hook output.
func (q request) news() string {
	messages := q.body.Get("messages").Array()
	start := len(messages)
	for start > 0 && messages[start-1].Get("role").Str != "assistant" {
		start--
	}
	return stringsIn(messages[start:]...)
}

// isTurn tells a step of the conversation from the client's side requests, which offer no tools.
func (q request) isTurn() bool { return q.body.Get("tools.0").Exists() }

// want fails the test unless the model could read each of the texts.
func (q request) want(texts ...string) {
	q.t.Helper()
	q.wantIn(q.text(), texts)
}

// wantNews is want for the news alone, so that the model's own earlier words cannot satisfy it.
func (q request) wantNews(texts ...string) {
	q.t.Helper()
	q.wantIn(q.news(), texts)
}

func (q request) wantIn(received string, texts []string) {
	q.t.Helper()
	for _, text := range texts {
		if !strings.Contains(received, text) {
			q.t.Errorf("the model did not receive %q; the request's news:\n%s", text, excerpt(q.news()))
		}
	}
}

// wantCount fails the test unless the model could read the text exactly n times.
func (q request) wantCount(text string, n int) {
	q.t.Helper()
	if got := strings.Count(q.text(), text); got != n {
		q.t.Errorf("the model received %q %d times, want %d; the request's news:\n%s", text, got, n, excerpt(q.news()))
	}
}

// wantNot fails the test if the model could read the text.
func (q request) wantNot(text string) {
	q.t.Helper()
	q.wantCount(text, 0)
}

// stringsIn joins every string in the values, one a line.
func stringsIn(values ...gjson.Result) string {
	var all strings.Builder
	var walk func(_, value gjson.Result) bool
	walk = func(_, value gjson.Result) bool {
		switch value.Type {
		case gjson.String:
			all.WriteString(value.Str + "\n")
		case gjson.JSON:
			value.ForEach(walk)
		default:
		}
		return true
	}
	for _, value := range values {
		walk(gjson.Result{}, value)
	}
	return all.String()
}

// excerpt keeps a failure readable: the client's own instructions run to many long lines.
func excerpt(received string) string {
	var lines strings.Builder
	for line := range strings.Lines(received) {
		fmt.Fprintf(&lines, "%.140s\n", strings.TrimSpace(line))
	}
	return lines.String()
}
