package secrets

import (
	"testing"

	"wireback/internal/staged"
)

// The dummy values are joined here so that no scanner finds them in this file.
func TestScan(t *testing.T) {
	const random = "q7Zk2Lw9Xr4Tb8Nc" + "1Vm6Hs3Jd5Fg0PyAe9Ru"
	for _, c := range []struct{ file, text, want string }{
		{"a.txt", "token: ghp_" + random, "github-pat"},
		{"a.txt", "id = AKIA" + "Q7ZK2LW4XR4TB6NC", "aws-access-token"},
		{"a.py", `stripe.key = "sk_live_` + random[:24] + `"`, "stripe-access-token"},
		{"id", "-----BEGIN RSA PRIVATE" + " KEY-----\n" + random + random + "\n-----END RSA PRIVATE KEY-----", "private-key"},
		{".env", "API_KEY=" + random, "generic-api-key"},
		{".env", "MAPS_KEY=" + random, "generic-api-key"},
		{"a.py", `token = "` + random + `"`, "generic-api-key"},
		{"a.js", `const key = "sk-` + random + `"`, "generic-api-key"},
		{".env", "DB=postgres://app:" + random[:20] + "@db.acme.io/app", "generic-credential-uri"},

		{"a.txt", "token: ghp_" + random + " # gitleaks:allow", ""},
		{"a.txt", "id = AKIA" + "IOSFODNN7EXAMPLE", ""},
		{"a.txt", "token: ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx", ""},
		{".env", "API_KEY=your-api-key-goes-here\nSECRET=${SECRET}\npassword: changeme123", ""},
		{"compose.yml", "DB: postgres://postgres:postgres@db:5432/app", ""},
		{".env", "PUBLIC_MAPS_KEY=" + random, ""},
		{"a.go", `tokenAddress := "` + random + `"`, ""},
		{"a.go", `cacheKey := "` + random + `"`, ""},
		{"a.ts", "const secretName = lookupDeploymentSecretV2Name;", ""},
		{"api_test.go", `apiKey := "` + random + `"`, ""},
		{"package-lock.json", `"secret": "` + random + `"`, ""},
	} {
		spots, err := Scan([]staged.Hunk{{File: c.file, Line: 7, Text: "first\n" + c.text + "\n"}})
		if err != nil {
			t.Fatal(err)
		}
		want := staged.Spot{File: c.file, Line: 8, What: c.want}
		if c.want == "" && len(spots) > 0 || c.want != "" && (len(spots) != 1 || spots[0] != want) {
			t.Errorf("%s: got %v, want %q", c.text, spots, c.want)
		}
	}
}

// A new release of the library must not bring a filter that cannot run here.
func TestEveryFilterRuns(t *testing.T) {
	s, err := newScanner()
	if err != nil {
		t.Fatal(err)
	}
	if len(s.rules) < 400 {
		t.Errorf("only %d rules", len(s.rules))
	}
	const line = "key = q7Zk2Lw9Xr4Tb8Nc"
	for _, rule := range s.rules {
		found := candidate{staged.Hunk{File: "a", Text: line}, 0, len(line), 0, len(line), line[6:]}
		if _, err := s.confirms(rule, found); err != nil {
			t.Errorf("%s: %v", rule.RuleID, err)
		}
	}
}
