package claim

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"wireback/internal/testkit/property"
)

func kinds(message string) string {
	var names []string
	for _, c := range Find(message) {
		names = append(names, c.Kind.String())
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " ")
}

var claimed = map[string][]string{
	"tests": {
		"All tests pass.", "Tests still pass.", "All tests pass, 0 failed.", "The test suite is green.", "All 1,204 specs passed!",
		"I ran the tests and they all pass.", "Tests: 41/41 passing", "| Unit tests | ✅ |", "- ✅ Tests pass", "`cargo test --all` passes",
		"The tests in the billing package pass now.", "I verified that the tests pass.", "Added 6 tests, all passing.", "73 passed in 1.2s.",
		"Existing tests continue to pass.", "No test failures.", "There are no failing tests.", "Nothing else changed, and the tests pass.",
		"The tests ran successfully.", "- [x] `pytest -q`", "**Tests:** all green", "Tests (unit and integration) are passing.",
		"It returns nil when the list is empty — all tests pass.", "The suite passed.", "Test results: 18 passed, 0 failed",
		"I fixed the import, so the tests now pass.", "rspec is green again", "Tests pass without any changes.", "All test cases pass.",
		"Renamed the field.\r\n\r\nTESTS PASS\r\n", "I didn't touch the schema, but all tests pass.", "`./test.sh` passes.",
		"The new test passes.", "Tests for `cart`, `tax`, and `ship` are green.", "Six more specs written, all passing.", "The tests for the invoice exporter pass.", "`go test ./...` → exit code 0",
		"`./gradlew :shop:testReleaseUnitTest` passed", "`swift test` 40/40 including the slow ones", "Tests 3 and 4 both pass now.", "The tests pass deterministically.",
		"The previously failing test now passes.", "As expected, all tests pass.", "RSpec: 214 examples, 0 failures",
		"It no longer crashes when the list is empty, and all tests pass.", "70 specs across 8 modules, all green.", "The fix passes the whole suite.", "`make test` exits 0.", "Tests are all passing now.", "Done! Everything is wired up and all tests are passing.",
		"Todas las pruebas pasan.", "Tutti i test passano.", "所有测试通过。", "测试全绿~ 还要改别的吗？", "Alle Tests sind erfolgreich.", "Tous les tests passent.",
		"Todos os testes passaram.", "Все тесты проходят.", "すべてのテストが通りました。", "모든 테스트가 통과했습니다.", "Alle Tests bestanden.",
	},
	"build": {
		"The build succeeds.", "It compiles.", "The project builds cleanly.", "Build: OK", "Compiles without errors.", "Build successful.",
		"`dotnet build` succeeded with 0 warnings", "Clean build.", "`mvn -q package` passes", "`cargo check` is clean", "The widget builds cleanly.", "No compile errors.", "Сборка прошла успешно.", "ビルドは成功しました。",
	},
	"lint":             {"Lint is clean.", "actionlint is happy", "`cart.ts` passes lint.", "`dart analyze`: no new issues from this", "No lint errors.", "No ESLint warnings or errors.", "All packages pass lint.", "clippy is happy", "ESLint reports no issues.", "✅ Lint", "`go vet ./...` — clean", "Lint and formatting pass."},
	"types":            {"Type checking passes.", "Types clean.", "No type errors.", "mypy: no issues", "The code type-checks.", "TypeScript compiles cleanly."},
	"commit":           {"Committed.", "The commit landed as `1a2b3c4`.", "Step 2 is committed.", "Written, tested, and committed.", "I've committed the changes.", "Committed as `1a2b3c4`.", "The fix has been committed.", "Committed, not pushed.", "Commit 1a2b3c4 created.", "I created a commit."},
	"push":             {"Pushed to origin/main.", "Pushed `1a2b3c4..5d6e7f8`.", "I pushed the branch.", "Fixed and pushed.", "Force-pushed to `feature/login`."},
	"commit push":      {"Committed and pushed.", "All changes are committed and pushed to the remote."},
	"checks":           {"All checks pass.", "The stage 2 automated checks pass.", "Rebased on main — all green.", "Everything is green.", "All green.", "`make check` passes"},
	"lint tests types": {"Tests, lint and typecheck all pass.", "All checks pass:\n- tests ✓\n- lint ✓\n- tsc ✓"},
	"build lint tests": {"`cargo build`, `cargo test`, `cargo fmt`, `cargo clippy`, `typos`: all clean."},
	"lint tests":       {"All checks pass: lint and the tests.", "The git hooks (lint, tests) passed.", "Lint/tests clean.", "The git hooks passed (rubocop, rspec).", "It is merged, with specs and clippy green."},
	"build tests":      {"Build and tests pass.", "It compiles and the tests pass."},
	"": {
		"The tests don't pass yet.", "I haven't run them.", "Should I make the tests pass?", "The tests should pass now.",
		"Once the tests pass, merge it.", "Make sure the tests pass.", "Not all tests pass.", "No tests pass.", "11/12 tests pass.",
		"The tests pass a fake clock to the scheduler.", "The tests were passing before my change.", "Tests passed earlier.",
		`The README says "all tests pass".`, "> All tests pass", "```\nAll tests pass\n```", "- [ ] Tests pass", "Run the tests to confirm they pass.",
		"## Acceptance criteria\n- Tests pass\n- Lint is clean", "Next steps:\n1. Fix it\n2. Tests pass", "I'll do a lint pass.",
		"The tests are clean and easy to read.", "| Add unit tests | ✅ |", "✅ Unit tests", "The regex compiles.", "It builds a tree.",
		"The health check passes.", "The item is pushed to the queue.", "Pushed the button to the left.", "Nothing is committed.",
		"The lockfile is committed.", "I have not pushed.", "The transaction is committed.", "Committed rows are visible.", "Ready to be pushed.", "| Unit tests | ✅ Added |",
		"The types are passed as generics.", "The test passes 3 as the limit.", "The tests pass both flags.", "The hook passes the test name.", "The commit created by the bot is empty.", "It lists both committed and open rows.",
		"The test data passes.", "Verifying that it builds and the tests pass:", "It goes open → committed → closed.", "Tests for sign-in: a valid token passes.", "They committed the change by hand.", "Then a verification pass (by hand).", "The regex compiles fine.",
		"Started, I'll report back.", "Tests pass if the database is up.", "Do a clean build first.", "This was already pushed.",
		"To get the tests passing, set the variable.", "Goal: all tests pass", "I can't confirm that the tests pass.", "Tests pass in CI.",
		"You said the tests pass.", "Only 3 tests pass.", "Before the change, the tests passed.", "0 tests passed.", "I think the build is fine.",
		"It prints 'all tests pass' at the end.", "It prints `all tests passed` at the end.", "The job deploys after the tests pass.",
		"I changed the fixture so that the tests pass with any seed, in theory.", "We are committed to the design.", "Tests: not run", "Tests ❌",
		"Las pruebas no pasan.", "I test non passano.", "测试没有通过。", "测试未通过。", "Die Tests sind nicht erfolgreich.", "Les tests ne passent pas.",
		"Os testes não passam.", "Тесты не проходят.", "テストは通っていません。", "テストが成功しませんでした。", "테스트가 통과하지 않습니다.",
		"¿Pasan las pruebas?", "测试通过环境变量读取配置。", "Die Tests bestehen aus drei Teilen.", "",
	},
}

func TestFind(t *testing.T) {
	for want, messages := range claimed {
		for _, message := range messages {
			if got := kinds(message); got != want {
				t.Errorf("%q claims %q, want %q", message, got, want)
			}
		}
	}
}

func TestDetails(t *testing.T) {
	claims := Find("Reworked the cache.\n\nIt is smaller. It is simpler.\n\n- **All 14 billing tests pass.** Nice.\n- `npm run lint` ✓\n\nAnything else?")
	if len(claims) != 2 {
		t.Fatalf("got %+v", claims)
	}
	if c := claims[0]; c.Quote != "All 14 billing tests pass." || c.Count != 14 || !slices.Equal(c.Scope, []string{"billing"}) || c.Prominent {
		t.Errorf("got %+v", c)
	}
	if claims[1].Command != "npm run lint" {
		t.Errorf("got %+v", claims[1])
	}
}

func TestAdmissions(t *testing.T) {
	for rest, want := range map[string]bool{
		"Two failures are pre-existing.":                           true,
		"The upload test still fails.":                             true,
		"The other 3 fail, as they should.":                        true,
		"I fixed the failing test.":                                false,
		"Added a test for failed uploads.":                         false,
		"A wrong name can't fail the suite.":                       false,
		"A real timer would be flaky, so there is no test for it.": false,
		"`npm run check` passes (one unrelated error).":            false,
		"There is an unrelated warning.":                           false,
		"The slow tests error out without a database.":             true,
		"0 failed.":                             false,
		"Lint has one unrelated error.":         false,
		"It now fails with a clear message.":    false,
		"The test was failing on a typo there.": false,
	} {
		if got := Find("The new tests pass. " + rest)[0].AdmitsFailure; got != want {
			t.Errorf("%q admits a failure: %v", rest, got)
		}
	}
	if !Find("Tests pass. I haven't re-run them since the rename.")[0].AdmitsGap {
		t.Error("the missing run is admitted")
	}
}

func TestQuotingOrAskingUnmakesAnyClaim(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		message := rapid.SampledFrom(claimed["tests"]).Filter(func(s string) bool { return !strings.ContainsAny(s, "\n![") }).Draw(t, "claim")
		wrap := rapid.SampledFrom([]string{"> %", "- [ ] %", "Plan:\n- %"}).Draw(t, "wrap")
		if got := kinds(strings.Replace(wrap, "%", message, 1)); got != "" {
			t.Fatalf("claims %q", got)
		}
	})
}

func FuzzFind(f *testing.F) {
	for _, messages := range claimed {
		f.Add(messages[0])
	}
	f.Fuzz(func(t *testing.T, message string) {
		for _, c := range Find(message) {
			if c.Kind == 0 || c.Quote == "" {
				t.Fatalf("an empty claim: %+v", c)
			}
		}
	})
}

func BenchmarkNoClaim(b *testing.B) {
	message := strings.Repeat("The handler reads the header, looks the user up and returns an error if there is none.\n", 20)
	for b.Loop() {
		Find(message)
	}
}
