package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"wireback/internal/process"
	"wireback/internal/safefile"
	"wireback/internal/text"
)

const maxCause = 300

// A Reply is what the model said. Nothing in Text can be trusted.
type Reply struct {
	Text string
	Spent
}

// Spent is what calls cost, as the client reports it.
type Spent struct {
	Calls        int     `json:"calls"`
	USD          float64 `json:"usd"`
	InputTokens  int     `json:"input_tokens"`
	OutputTokens int     `json:"output_tokens"`
}

// Add counts further calls.
func (s *Spent) Add(more Spent) {
	s.Calls, s.USD = s.Calls+more.Calls, s.USD+more.USD
	s.InputTokens, s.OutputTokens = s.InputTokens+more.InputTokens, s.OutputTokens+more.OutputTokens
}

func (s Spent) String() string {
	return fmt.Sprintf("$%.4f for %s, %d tokens in and %d out", s.USD, text.Count(s.Calls, "call"), s.InputTokens, s.OutputTokens)
}

// Objects yields the outermost JSON objects in a text, whatever prose or fences
// stand around them. Nothing comes from inside one that is cut off.
func Objects(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := s; strings.Contains(rest, "{"); {
			rest = rest[strings.IndexByte(rest, '{'):]
			var object json.RawMessage
			err := json.NewDecoder(strings.NewReader(rest)).Decode(&object)
			if syntax, broken := errors.AsType[*json.SyntaxError](err); broken {
				rest = rest[min(len(rest), max(1, int(syntax.Offset)-1)):]
				continue
			}
			if err != nil || !yield(string(object)) {
				return
			}
			rest = rest[len(object):]
		}
	}
}

// readReply believes neither the exit status nor the result's subtype alone:
// the client has reported a refused login as a success in both.
func readReply(output string, ended process.Result) (Reply, error) {
	var result gjson.Result
	for object := range Objects(output) {
		if candidate := gjson.Parse(object); candidate.Get("type").Str == "result" || candidate.Get("is_error").IsBool() {
			result = candidate
		}
	}
	reply := Reply{Text: output, Spent: spent(result)}
	if result.Exists() {
		reply.Text = cmp.Or(result.Get("result").Str, result.Get("errors.0").Str)
	}
	reply.Text = strings.TrimSpace(reply.Text)
	failed := ended.ExitCode != 0 || result.Get("is_error").Bool() || strings.HasPrefix(result.Get("subtype").Str, "error")

	// A real answer may be about a session in which somebody was not logged in.
	var refusal string
	if failed || !hasObject(reply.Text) {
		refusal = process.RefusedLogin(reply.Text, failed || !result.Exists())
	}
	status := result.Get("api_error_status").Int()
	cause := text.Line(cmp.Or(refusal, reply.Text, result.Get("subtype").Str, ended.Signal, "nothing"), maxCause)
	switch {
	case refusal != "" || status == http.StatusUnauthorized || status == http.StatusForbidden:
		return reply, fmt.Errorf("%w: claude says %q; get a token with `claude setup-token` and store it with `wireback auth`", ErrAuth, cause)
	case result.Get("subtype").Str == "error_max_budget_usd":
		return reply, fmt.Errorf("claude stopped at the spending cap (%s); raise budget under [dream]", cause)
	case failed && strings.Contains(cause, "unknown option"):
		return reply, fmt.Errorf("this claude is too old to be called safely (%s); run `claude update`", cause)
	case failed:
		return reply, fmt.Errorf("claude reported a failure (exit status %d): %s", ended.ExitCode, cause)
	case reply.Text == "":
		return reply, errors.New("claude gave no answer")
	}
	return reply, nil
}

func hasObject(s string) bool {
	for range Objects(s) {
		return true
	}
	return false
}

// spent reads modelUsage, since usage is left at zero when the cap ends a call.
func spent(result gjson.Result) Spent {
	total := Spent{Calls: 1, USD: max(0, result.Get("total_cost_usd").Num)}
	for _, usage := range result.Get("modelUsage").Map() {
		total.InputTokens += int(usage.Get("inputTokens").Int() + usage.Get("cacheReadInputTokens").Int() + usage.Get("cacheCreationInputTokens").Int())
		total.OutputTokens += int(usage.Get("outputTokens").Int())
	}
	return total
}

// redact takes the token out of output, in case a gateway's error repeats it.
func (l login) redact(output string) string {
	const shortestSecret = 8 // Anything shorter would be found in ordinary words.
	if len(l.Token) < shortestSecret {
		return output
	}
	return strings.ReplaceAll(output, l.Token, text.Masked)
}

// bounded keeps output up to a limit, and drains the rest so that the writer can end.
type bounded struct {
	data       []byte
	overflowed bool
}

func (b *bounded) Write(p []byte) (int, error) {
	if b.overflowed = b.overflowed || len(b.data)+len(p) > safefile.MaxSize; !b.overflowed {
		b.data = append(b.data, p...)
	}
	return len(p), nil
}
