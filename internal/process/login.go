package process

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// clientRefusals start what Claude Code prints when it cannot log in. It can
// exit 0 afterwards, so these count whatever the exit status.
var clientRefusals = []string{
	"not logged in", "please run /login", "invalid api key", "failed to authenticate",
	"oauth token has expired", "oauth token revoked", "api error: 401",
}

// otherRefusals explain a failure when they are in its last lines. In a run
// that succeeded they are just words, as in a digest of a server's log.
var otherRefusals = []string{
	"auth-failed", "authentication failed", "authentication_error", "authentication required",
	"401 unauthorized", "http 401", "returned error: 401", "bad credentials", "permission denied (publickey",
	"could not read username", "access denied for user", "unable to locate credentials",
	"expiredtoken", "token has expired", "invalid_grant", "gh auth login",
}

const failureLines = 10

// RefusedLogin returns the line of output that shows a refused login, or "".
func RefusedLogin(output string, failed bool) string {
	if result := gjson.Parse(output); result.IsObject() && result.Get("is_error").Bool() {
		output += "\n" + result.Get("result").String() // indented JSON, which no one line holds
	}
	lines := strings.Split(strings.TrimSpace(output), "\n")
	for i, line := range slices.Backward(lines) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "{") && gjson.Get(line, "is_error").Bool() {
			line = gjson.Get(line, "result").String()
		}
		lower := strings.ToLower(line)
		contains := func(phrase string) bool { return strings.Contains(lower, phrase) }
		starts := func(phrase string) bool { return opensWith(strings.TrimPrefix(lower, "error: "), phrase) }

		if slices.ContainsFunc(clientRefusals, starts) || contains("· please run /login") {
			return line
		}
		if failed && i >= len(lines)-failureLines && slices.ContainsFunc(slices.Concat(clientRefusals, otherRefusals), contains) {
			return line
		}
	}
	return ""
}

// opensWith reports whether phrase is the line's whole first clause, which it is
// not in "Not logged in users: 4".
func opensWith(line, phrase string) bool {
	rest, found := strings.CutPrefix(line, phrase)
	rest = strings.TrimSpace(rest)
	return found && (rest == "" || strings.IndexAny(rest, ".,!·-–—({") == 0)
}
