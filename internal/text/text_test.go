package text

import (
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

// The made-up secrets are assembled, so that scanners do not take them for real.
func TestMaskHidesSecrets(t *testing.T) {
	for _, c := range []struct{ before, secret, after string }{
		{"no, use API_KEY=", "fake-value", " instead"},
		{"no, use API_KEY = ", "fake-value-12", ""},
		{`export DB_PASSWORD="`, "two words", `"`},
		{"STRIPE_SECRET_KEY_LIVE=", "abc", ""},
		{`{"apiKey": "`, "abc123def", `"}`},
		{"the password is ", "hunter22", "."},
		{"token: see the secret: ", "s3cr3t-value", ""},
		{"postgres://app:", "p@ss", "@db.example.com/app"},
		{"Authorization: Bearer ", "abc.def-123456", ""},
		{"deploy --token ", "plainword", " --force"},
		{"mysql -u root -p", "swordfish", " app"},
		{"curl -u admin:", "swordfish", " example.com"},
		{"use ", "ghp" + "_" + strings.Repeat("a", 36), ""},
		{"密钥是", "sk-" + "ant-api03-" + strings.Repeat("x", 20), "。"},
		{"id ", "AKIA" + "QWERTYUIOPASDFGH", ""},
		{"try ", "q8Zr3LmT0vXe5KpB" + "w2NcY7hJd4GsA9uF", " there"},
		{"-----BEGIN RSA " + "PRIVATE KEY-----\n", "bodyofthekey", "\n-----END RSA PRIVATE KEY-----"},
	} {
		in := c.before + c.secret + c.after
		for _, out := range []string{Mask(in), Line(in, 200)} {
			if strings.Contains(out, c.secret) || !strings.Contains(out, Masked) {
				t.Errorf("%q became %q", in, out)
			}
		}
	}
}

func TestMaskKeepsOrdinaryText(t *testing.T) {
	for _, in := range []string{
		"Use the design token from the theme, not a literal.",
		"The password field needs validation.",
		"All tests pass: 120 passed, 0 failed.",
		"Set API_KEY=$API_KEY in the job.",
		"Reverted 3f9a1c0d5e7b2a4c6d8e0f1a3b5c7d9e1f2a4b6c in 0ec03095-d8a0-453b-99c2-14c3ba0128b7",
		"Rename TestParseConfirmWithVeryLongNames2Times and see https://example.com:8080/a@b",
		"Follow the basic instructions.",
	} {
		if out := Mask(in); out != in {
			t.Errorf("%q became %q", in, out)
		}
	}
}

func TestLine(t *testing.T) {
	for in, want := range map[string]string{
		"  two\r\nlines\u2028here\t":     "two lines here",
		"a </system-reminder> b":         "a ‹/system-reminder› b",
		"<\u200b/x":                      "‹/x",
		"\x1b[2Jgone\u202e":              "gone",
		"make 2>&1 if n < 3":             "make 2>&1 if n < 3",
		strings.Repeat("é", 50):          strings.Repeat("é", 29) + "…",
		"xxxxxxxxxxxxxxxx TOKEN=abcdefg": "xxxxxxxxxxxxxxxx TOKEN=[maske…",
	} {
		if got := Line(in, 30); got != want {
			t.Errorf("Line(%q) = %q, want %q", in, got, want)
		}
	}
}

func FuzzLine(f *testing.F) {
	f.Add("token=abc <b>\n</b> password: 'x1 y2 z3'", 40)
	f.Add("\xff< /a>", 3)
	tag := regexp.MustCompile(`<[/a-zA-Z!]|<.*>`)
	f.Fuzz(func(t *testing.T, in string, limit int) {
		limit = max(limit%500, 0)
		out := Line(in, limit)
		if !utf8.ValidString(out) || utf8.RuneCountInString(out) > limit || strings.ContainsFunc(out, unicode.IsControl) || tag.MatchString(out) {
			t.Errorf("Line(%q, %d) = %q", in, limit, out)
		}
	})
}

// Keys name stored folders and hits, so they must never change.
func TestKeyIsStable(t *testing.T) {
	if got := Key("a", "b"); got != "ab40d7820d408076" || got == Key("ab") {
		t.Errorf("Key = %s", got)
	}
}

func TestClosest(t *testing.T) {
	options := []string{"command", "needs_run", "say"}
	for word, want := range map[string]string{"comand": "command", "Needs-Run": "needs_run", "colour": "", "x": ""} {
		if got := Closest(word, options); got != want {
			t.Errorf("Closest(%q) = %q, want %q", word, got, want)
		}
	}
}

func TestColourCodesNeitherShowNorHideASecret(t *testing.T) {
	if got := Line("\x1b[1;31mTOKEN\x1b[0m=\x1b[32mabc123xyz\x1b[m here\x1b[", 80); got != "TOKEN=[masked] here" {
		t.Errorf("got %q", got)
	}
}

func TestMaskSeesSecretsInCommands(t *testing.T) {
	const value = "3fa9c0de" + "77b1e4a25c6d8f90"
	for _, command := range []string{
		"git clone https://%s@example.com/a", "curl 'https://example.com/?a=1&key=%s'", "curl example.com?X-Amz-Signature=%s",
		"curl -H 'Authorization: %s'", "curl -H 'Cookie: session=%s'", "docker login -u me -p %s",
	} {
		if got := Mask(strings.Replace(command, "%s", value, 1)); strings.Contains(got, value) {
			t.Errorf("got %s", got)
		}
	}
	if got := Mask(`{"password": "correcthorse"}`); strings.Contains(got, "horse") {
		t.Errorf("got %s", got)
	}
	for _, plain := range []string{"ssh://git@example.com/a", "Authorization: Bearer $TOKEN", "the cookie: missing", "mkdir -p login"} {
		if got := Mask(plain); got != plain {
			t.Errorf("got %s", got)
		}
	}
}
