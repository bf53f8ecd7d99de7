package evidence

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"wireback/internal/claim"
	"wireback/internal/shell"
)

// sample is how a tool ends when all is well and when it is not.
type sample struct {
	command    string
	kind       claim.Kind
	pass, fail string
}

var samples = []sample{
	{"go test ./...", tests, "ok  \tapp\t0.01s", "--- FAIL: TestA (0.00s)\nFAIL\nFAIL\tapp\t0.01s\nok  \tapp/b\t0.01s\nFAIL"},
	{"go build ./...", build, "", "./a.go:3:2: undefined: x"},
	{"golangci-lint run", lint, "0 issues.", "2 issues:\n* errcheck: 2"},
	{"npx jest", tests, "Tests:       4 passed, 4 total", "Test Suites: 1 failed, 1 passed, 2 total\nTests:       4 passed, 4 total"},
	{"pnpm exec vitest run", tests, " Test Files  1 passed (1)\n      Tests  4 passed (4)", "      Tests  1 failed | 3 passed (4)"},
	{"yarn mocha", tests, "  4 passing (9ms)", "  3 passing (9ms)\n  1 failing"},
	{"npx playwright test", tests, "  4 passed (3.1s)", "  1 failed\n    [chromium] › a.spec.ts:3:1 › opens\n  3 passed (3.1s)"},
	{"bun test", tests, " 4 pass\n 0 fail", " 3 pass\n 1 fail"},
	{"node --test", tests, "ℹ tests 4\nℹ pass 4\nℹ fail 0", "# tests 4\n# pass 3\n# fail 1"},
	{"deno test -A", tests, "ok | 4 passed | 0 failed (9ms)", "FAILED | 3 passed | 1 failed (9ms)"},
	{"npx tsc --noEmit", types, "", "a.ts(1,7): error TS2322: Type 'string' is not assignable to type 'number'."},
	{"npx eslint .", lint, "✖ 1 problem (0 errors, 1 warning)", "✖ 3 problems (2 errors, 1 warning)"},
	{"bunx biome check .", lint, "Checked 9 files in 4ms. No fixes applied.", "Checked 9 files in 4ms. No fixes applied.\nFound 2 errors."},
	{"npx next build", build, " ✓ Compiled successfully", " ✓ Compiled successfully\nFailed to compile."},
	{"uv run --with pytest pytest -q", tests, "4 passed, 1 xfailed, 2 warnings in 0.12s", "3 passed, 1 error in 0.12s"},
	{"python3 -m unittest", tests, "Ran 4 tests in 0.001s\n\nOK", "Ran 4 tests in 0.001s\n\nFAILED (failures=1)"},
	{"python manage.py test", tests, "Ran 4 tests in 0.001s\n\nOK (skipped=1)", "FAILED (errors=1)"},
	{"poetry run ruff check --fix .", lint, "Found 2 errors (2 fixed, 0 remaining).", "Found 2 errors."},
	{"flake8", lint, "", "./a.py:1:1: F401 'os' imported but unused"},
	{".venv/bin/mypy .", types, "Success: no issues found in 3 source files", "Found 1 error in 1 file (checked 3 source files)"},
	{"pyright", types, "0 errors, 0 warnings, 0 informations", "1 error, 0 warnings, 0 informations"},
	{"python -m compileall -q .", build, "", "SyntaxError: invalid syntax"},
	{"cargo +nightly test", tests, "test result: ok. 4 passed; 0 failed; 0 ignored\ntest result: ok. 0 passed; 0 failed; 0 ignored", "test result: FAILED. 3 passed; 1 failed; 0 ignored"},
	{"cargo nextest run", tests, "     Summary [   0.021s] 4 tests run: 4 passed, 0 skipped", "     Summary [   0.021s] 4 tests run: 3 passed, 1 failed, 0 skipped"},
	{"cargo check", build, "    Finished `dev` profile [unoptimized] target(s) in 0.2s", "error: could not compile `app` (lib) due to 1 previous error"},
	{"cargo clippy -- -D warnings", lint, "    Finished `dev` profile [unoptimized] target(s) in 0.2s", "error: could not compile `app` (lib) due to 2 previous errors; 1 warning emitted"},
	{"javac A.java", build, "", "A.java:3: error: ';' expected"},
	{"ktlint", lint, "", "Summary error count (descending) by rule:"},
	{"junit execute", tests, "[         4 tests successful      ]\n[         0 tests failed          ]", "[         3 tests successful      ]\n[         1 tests failed          ]"},
	{"./mvnw clean verify", tests, "[INFO] Tests run: 4, Failures: 0, Errors: 0, Skipped: 0\n[INFO] BUILD SUCCESS", "[ERROR] Tests run: 4, Failures: 0, Errors: 1, Skipped: 0"},
	{"mvn compile", build, "[INFO] BUILD SUCCESS", "[INFO] BUILD FAILURE"},
	{"./gradlew :app:testDebugUnitTest", tests, "BUILD SUCCESSFUL in 4s", "4 tests completed, 1 failed\nBUILD FAILED in 4s"},
	{"sbt test", tests, "[info] Tests: succeeded 4, failed 0, canceled 0, ignored 0, pending 0", "[info] Tests: succeeded 3, failed 1, canceled 0, ignored 0, pending 0"},
	{"dotnet test", tests, "Test summary: total: 4, failed: 0, succeeded: 4, skipped: 0, duration: 1.0s", "Failed!  - Failed:     1, Passed:     3, Skipped:     0, Total:     4"},
	{"dotnet build -c Release", build, "Build succeeded.\n    0 Error(s)", "    2 Error(s)"},
	{"dotnet format --verify-no-changes", lint, "", "A.cs(3,1): error WHITESPACE: Fix whitespace formatting."},
	{"bundle exec rspec", tests, "4 examples, 0 failures, 1 pending", "4 examples, 1 failure"},
	{"bin/rails test", tests, "4 runs, 9 assertions, 0 failures, 0 errors, 0 skips", "4 runs, 9 assertions, 0 failures, 1 errors, 0 skips"},
	{"rubocop -a", lint, "3 files inspected, 2 offenses detected, 2 offenses corrected", "3 files inspected, 2 offenses detected"},
	{"srb tc", types, "No errors! Great job.", "Errors: 2"},
	{"vendor/bin/phpunit", tests, "OK (4 tests, 9 assertions)", "FAILURES!\nTests: 4, Assertions: 9, Failures: 1."},
	{"php artisan test", tests, "  Tests:    4 passed (9 assertions)", "  Tests:    1 failed, 3 passed (9 assertions)"},
	{"php vendor/bin/phpstan analyse", types, " [OK] No errors", " [ERROR] Found 2 errors"},
	{"phpcs src", lint, "", "FOUND 2 ERRORS AFFECTING 2 LINES"},
	{"swift test", tests, "\t Executed 4 tests, with 0 failures (0 unexpected) in 0.003 (0.004) seconds", "\t Executed 4 tests, with 1 failure (0 unexpected) in 0.003 (0.004) seconds"},
	{"swift test --parallel", tests, "✔ Test run with 4 tests passed after 0.001 seconds.", "✘ Test run with 4 tests failed after 0.001 seconds with 1 issue."},
	{"xcodebuild -scheme App test", tests, "** TEST SUCCEEDED **", "** TEST FAILED **"},
	{"xcodebuild -scheme App", build, "** BUILD SUCCEEDED **", "** BUILD FAILED **"},
	{"swiftlint", lint, "Done linting! Found 2 violations, 0 serious in 3 files.", "Done linting! Found 2 violations, 1 serious in 3 files."},
	{"ctest --test-dir build", tests, "100% tests passed, 0 tests failed out of 4", "75% tests passed, 1 tests failed out of 4"},
	{"./build/unit_tests", tests, "[  PASSED  ] 4 tests.", "[  PASSED  ] 3 tests.\n[  FAILED  ] 1 test, listed below:"},
	{"cmake --build build", build, "[100%] Built target app", "a.cpp:3:5: error: expected ';'"},
	{"make -j8", build, "", "make: *** [Makefile:4: all] Error 1"},
	{"clang-tidy a.cpp", lint, "", "1 warning treated as error"},
	{"mix test", tests, "1 doctest, 4 tests, 0 failures", "4 tests, 1 failure"},
	{"mix compile", build, "Generated app app", "== Compilation error in file lib/a.ex =="},
	{"mix credo", lint, "9 mods/funs, found no issues.", "9 mods/funs, found 2 warnings."},
	{"flutter test", tests, "00:02 +4: All tests passed!", "00:02 +3 -1: Some tests failed."},
	{"dart analyze", lint, "No issues found!", "  error - a.dart:1:1 - Undefined name 'x'. - undefined_identifier"},
	{"zig build test", tests, "", "error: the following test command failed with exit code 1:"},
	{"bats test", tests, "1..1\nok 1 starts", "1..2\nnot ok 1 starts\nok 2 stops"},
	{"shellcheck a.sh", lint, "", "     ^-- SC2086 (info): Double quote to prevent globbing."},
	{"docker build .", build, "#9 DONE 0.1s", "ERROR: failed to solve: exit code: 1"},
	{"git commit -m x", claim.Commit, "[main 1a2b3c4] x", "no changes added to commit"},
	{"git push", claim.Push, "   1a2b3c4..5d6e7f8  main -> main", "fatal: The current branch x has no upstream branch."},

	{"pnpm --filter web run test:unit", tests, "web:test:  Tests  4 passed (4)", " ELIFECYCLE  Command failed with exit code 1."},
	{"npx turbo run lint", lint, " Tasks:    2 successful, 2 total", " ERROR  run failed: command  exited (1)"},
	{"just typecheck", types, "", "error: Recipe `typecheck` failed on line 2 with exit code 1"},
	{"bundle exec rake", tests, "4 runs, 9 assertions, 0 failures, 0 errors, 0 skips", "rake aborted!"},
	{"composer lint", lint, "", "Script phpcs handling the lint event returned with error code 2"},
	{"ctest --test-dir build", tests, "100% tests passed out of 1\n\nTotal Test time (real) =   0.01 sec", "The following tests FAILED:\n\t  1 - a (Failed)"},
	{"meson test -C build", tests, "Ok:                 1\nExpected Fail:      1\nFail:               0\nUnexpected Pass:    0", "Ok:                 0\nFail:               1"},
	{"ruby -Itest test/a_test.rb", tests, "1 runs, 1 assertions, 0 failures, 0 errors, 0 skips", "1 runs, 1 assertions, 1 failures, 0 errors, 0 skips"},
	{"npx tsc --noEmit --pretty", types, "", "Found 1 error in a.ts:1"},
	{"ruff check", lint, "All checks passed!", "[*] 1 fixable with the `--fix` option."},
	{"javac A.java", build, "", "  location: class A\n1 error"},
	{"dotnet build", build, "Build succeeded in 1.0s", "Build failed with 1 error(s) in 1.0s"},
	{"hatch run test", tests, "4 passed in 0.1s", "1 failed in 0.1s"},
}

var claimOf = map[claim.Kind]string{
	tests: "Tests pass.", build: "The build succeeds.", lint: "Lint passes.", types: "Typecheck passes.", claim.Commit: "Committed.", claim.Push: "Pushed.",
}

// The pipe hides the exit status, so the output alone decides.
func TestRunners(t *testing.T) {
	for _, s := range samples {
		for want, output := range map[string]string{"allow": s.pass, "failed": s.fail} {
			lines := fmt.Sprintf("$ %s 2>&1 | tail -9\n| %s\nsay %s", s.command, strings.ReplaceAll(output, "\n", "⏎"), claimOf[s.kind])
			if got, findings := faultOf(t, lines); got != want {
				t.Errorf("%s printing %q: got %s %+v, want %s", s.command, output, got, findings, want)
			}
		}
	}
}

func TestEveryTableEntryHasASample(t *testing.T) {
	sampled := func(commands string) bool {
		return slices.ContainsFunc(samples, func(s sample) bool {
			words := strings.Fields(s.command)
			for i := range words {
				c := shell.NewCall(words[i:])
				for command := range strings.SplitSeq(commands, "|") {
					if _, ok := matchCommand(command, c.Program, c, c.Operands()); ok {
						return true
					}
				}
			}
			return false
		})
	}
	for _, r := range runners {
		if !sampled(r.commands) {
			t.Errorf("no sample for %s", r.commands)
		}
	}
	for _, r := range taskRunners {
		if !sampled(r.programs) {
			t.Errorf("no sample for %s", r.programs)
		}
	}
}
