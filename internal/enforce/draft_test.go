package enforce

import (
	"strings"
	"testing"

	"wireback/internal/check"
	"wireback/internal/memory"
)

func TestDraft(t *testing.T) {
	for rule, want := range map[string]string{
		"Never `git stash`":                                   `command = ["git stash"]; except = ["git stash list", "git stash show"]`,
		"Do not use git stash; commit instead.":               `command = ["git stash"]; except = ["git stash list", "git stash show"]`,
		"Don't stash":                                         `command = ["git stash"]; except = ["git stash list", "git stash show"]`,
		"Use pnpm, not npm":                                   `command = ["npm"]`,
		"Prefer uv over pip":                                  `command = ["pip", "pip3"]`,
		"Use rg instead of grep":                              `command = ["grep"]`,
		"no, use pnpm":                                        `command = ["npm", "yarn"]`,
		"Never force-push":                                    `command = ["git push --force", "git push -f"]`,
		"Never push directly to main":                         `command = ["git push * *:main", "git push * main"]`,
		"Never commit with --no-verify":                       `command = ["git --no-verify"]`,
		"Use `git push --force-with-lease`, never `--force`":  `command = ["git push --force", "git push -f"]`,
		"Never run `terraform destroy` or `kubectl delete`":   `command = ["kubectl delete", "terraform destroy"]`,
		"Never use `acme wipe` because it drops the data":     `command = ["acme wipe"]`,
		"Never commit unless asked":                           `command = ["git commit"]; mode = "ask"`,
		"Ask before pushing":                                  `command = ["git push"]; mode = "ask"`,
		"Never run `npm publish` unless the build is tagged":  `command = ["npm publish"]; mode = "ask"`,
		"Run `make lint` before committing":                   `command = ["git commit"]; needs_run = ["make lint"]`,
		"Never push without running `cargo test`":             `command = ["git push"]; needs_run = ["cargo test"]`,
		"Before opening a PR, run npm test":                   `command = ["gh pr create"]; needs_run = ["npm test"]`,
		"Run gofmt before finishing":                          `path = ["**/*.go"]; needs_run = ["gofmt"]`,
		"Don't forget to run `go vet ./...`":                  `path = ["**/*.go"]; needs_run = ["go vet"]`,
		"After changing db/schema.sql, run `make generate`":   `path = ["db/schema.sql"]; needs_run = ["make generate"]`,
		"Always add a changelog entry":                        `path = ["**", "!**/*.md"]; needs_edit = ["**/CHANGELOG*"]`,
		"Update docs/api.md when you change `api/**/*.proto`": `path = ["api/**/*.proto"]; needs_edit = ["docs/api.md"]`,
		"Never edit go.sum by hand":                           `path = ["**/go.sum"]`,
		"Don't touch anything in `vendor/`":                   `path = ["**/vendor/**"]`,
		"No `console.log` in src/":                            `path = ["**/src/**"]; text = ["\\bconsole\\.log\\b"]`,
		`Never say "You're absolutely right!"`:                `reply = ["(?i)\\bYou['’]re absolutely right\\b"]`,

		"**Never use git rebase.**":                `command = ["git rebase"]`,
		"Run pytest or `make test` before pushing": `command = ["git push"]; needs_run = ["pytest || make test"]`,

		"Never run `git branch -D <name>`":              `command = ["git branch -D"]`,
		"Scratch files go in tmp/, never in ~/Desktop/": `path = ["~/Desktop/**"]`,
		"Never write reports into `config/`":            `path = ["**/config/**"]; mode = "ask"`,

		"Never force-push a release branch":                   `command = ["git push --force", "git push -f"]; mode = "ask"`,
		"Use `make lint`, not npx eslint":                     `command = ["npx eslint"]`,
		"`git fetch` then a bare `git merge` made a mess":     "",
		"cat has no -A here":                                  `command = ["cat -A"]`,
		"docker is not installed here":                        `command = ["docker"]`,
		"When speed matters, use `strconv`, not `fmt.Sprint`": `text = ["\\bfmt\\.Sprint\\b"]; mode = "ask"`,
		"Never edit C:/My Projects/":                          "",
		"After a redesign of the API, update docs/api.md":     "",
		"After touching the login flow, run `make e2e`":       "",
		"Run `make scaffold` before creating api/routes.go":   "",
		"Don't use `panic` to report bad input":               "",
		"Never add `Signed-off-by:` to commits":               "",
		"The parser returns `nil`, not `EOF`":                 "",
		"Move the card to Review, not \"Closed\"":             "",
		"Never commit secrets":                                "",
		"Keep functions small":                                "",
		"Make sure the names are clear":                       "",
		"Don't go overboard with comments":                    "",
		"`git stash` is fine here":                            "",
		"Never push broken code":                              "",
		"Never use the git history as a changelog":            "",
		"Review the diff before committing":                   "",
	} {
		table, ok := Draft(memory.Lesson{ID: "x", Description: rule})
		formatted, err := Format(table)
		if err != nil {
			t.Fatal(err)
		}
		got := strings.Join(strings.Split(strings.TrimSpace(formatted), "\n")[3:], "; ")
		if got != want || ok != (want != "") {
			t.Errorf("%s\n got: %s\nwant: %s", rule, got, want)
		}
	}
}

func TestAStoryIsNoRule(t *testing.T) {
	l := memory.Lesson{ID: "x", Description: "The importer is slow", Body: "We found this in March. Never once had `git gc` been run."}
	if table, ok := Draft(l); ok {
		t.Errorf("drafted %+v", table)
	}
}

func FuzzDraft(f *testing.F) {
	f.Add("Never `git stash` or \"x\" before pushing src/ --force zzmention7")
	f.Add("never ` ` “” `-` say \".\"")
	f.Fuzz(func(t *testing.T, rule string) {
		if table, ok := Draft(memory.Lesson{ID: "x", Description: rule}); ok && check.Validate(table) != nil {
			t.Errorf("an invalid draft: %+v", table)
		}
	})
}
