package process

import (
	"strings"
	"testing"
)

func TestRefusedLogin(t *testing.T) {
	for _, c := range []struct {
		output             string
		afterOK, afterFail bool
	}{
		{"Not logged in · Please run /login\n", true, true},
		{"starting\r\nNot logged in\r\ndone\r\n", true, true},
		{"Invalid API key · Fix external API key", true, true},
		{"Failed to authenticate. API Error: 401 Invalid bearer token", true, true},
		{`{"type":"result","subtype":"success","is_error":true,"result":"Not logged in · Please run /login"}`, true, true},
		{"{\n  \"is_error\": true,\n  \"result\": \"Not logged in\"\n}\n", true, true},
		{"wireback: auth-failed: no token", false, true},
		{"git@host: Permission denied (publickey).\nfatal: Could not read from remote repository.", false, true},
		{`{"is_error":false,"result":"Added a test for the not logged in page"}`, false, true},
		{"Not logged in users: 4", false, true},
		{"HTTP 401 from the mirror\n" + strings.Repeat("copied\n", 20) + "disk full", false, false},
		{"cp: Permission denied", false, false},
		{"", false, false},
	} {
		if ok, fail := RefusedLogin(c.output, false) != "", RefusedLogin(c.output, true) != ""; ok != c.afterOK || fail != c.afterFail {
			t.Errorf("%q: a refusal after exit 0: %t, after a failure: %t", c.output, ok, fail)
		}
	}
}
