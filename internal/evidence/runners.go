package evidence

import "wireback/internal/claim"

// runner is a tool that checks code. Lists are separated by |.
//
// Summaries that count, such as "3 passed, 1 failed" or "Failures: 0", are read
// for every tool (tally.go), so passed and failed hold only its other verdicts.
// In those, ^ is the start of a line, $ its end and # a number above zero.
// Since a wrapper can hide any tool, they are looked for in all output of their kind.
type runner struct {
	commands string // each a program and its leading arguments
	kinds    claim.Kind
	implies  claim.Kind // what must also be well if it passes
	files    language
	passed   string
	failed   string
	empty    string // it found nothing to run
}

const (
	tests    = claim.Tests
	build    = claim.Build
	lint     = claim.Lint
	types    = claim.Types
	compiles = claim.Build | claim.Types
)

// The first entry of a kind for a language is the one suggested when nothing ran.
var runners = [...]runner{
	// Go
	{commands: "go test|gotestsum|ginkgo", kinds: tests, implies: compiles, files: golang,
		passed: "^ok  |^ok \t|^ok\t|^PASS$|^DONE # tests|Test Suite Passed", failed: "^FAIL$|^FAIL\t|^--- FAIL:|^=== FAIL:|[build failed]|[setup failed]|^panic: test timed out",
		empty: "[no test files]|[no tests to run]|matched no packages"},
	{commands: "go build|go install", kinds: compiles, files: golang, failed: ".go:#:#: "},
	{commands: "go vet|golangci-lint run|staticcheck|revive", kinds: lint, implies: compiles, files: golang,
		passed: "^0 issues.", failed: "^# issues:|.go:#:#: "},

	// JavaScript and TypeScript
	{commands: "jest|vitest|mocha|ava|tap|jasmine|karma start|react-scripts test|ng test", kinds: tests, files: javascript,
		passed: "TOTAL: # SUCCESS", failed: "^FAIL |Test suite failed to run|⎯ Failed Tests|⎯ Failed Suites|(# FAILED)",
		empty: "No tests found|No test files found|find any files to test"},
	{commands: "playwright test|cypress run", kinds: tests, files: javascript, passed: "All specs passed!", failed: "^✖  # of"},
	{commands: "bun test|deno test|node --test|tsx --test", kinds: tests, files: javascript, failed: "^(fail) |error: Test failed"},
	{commands: "tsc|tsgo|vue-tsc|svelte-check|astro check|deno check|flow check", kinds: types, files: javascript,
		passed: "found 0 errors|Found 0 errors", failed: "error TS#|Found # error in |Found # errors in |' is not assignable to |svelte-check found # error"},
	{commands: "eslint|next lint|oxlint|xo|standard|stylelint|deno lint|ng lint", kinds: lint, files: javascript,
		passed: "No ESLint warnings or errors|(0 errors,|and 0 errors", failed: "problem (# error|problems (# error|warnings and # error|ESLint found too many warnings"},
	{commands: "biome check|biome lint|biome ci|ultracite", kinds: lint, files: javascript,
		passed: "No fixes applied|. Fixed # file", failed: "^Found # error|Some errors were emitted"},
	{commands: "vite build|next build|nuxt build|astro build|ng build|webpack|rollup|esbuild|tsup|bun build|react-scripts build", kinds: build, implies: types, files: javascript,
		passed: "✓ built in|Compiled successfully|compiled successfully|Build success", failed: "error during build|Failed to compile|Build failed|Build error occurred|compiled with # error"},

	// Python
	{commands: "pytest|py.test|tox|nox", kinds: tests, implies: build, files: python,
		passed: "congratulations :)", failed: "^FAILED |error during collection|errors during collection|= FAILURES =", empty: "no tests ran|collected 0 items"},
	{commands: "unittest|doctest|nose2|manage.py test|django-admin test", kinds: tests, implies: build, files: python,
		passed: "^OK$|^OK (", failed: "^FAILED (", empty: "^Ran 0 tests|NO TESTS RAN"},
	{commands: "ruff|flake8|pylint", kinds: lint, files: python,
		passed: "All checks passed!|fixed, 0 remaining)|rated at 10.00/10", failed: "^Found # error|fixed, # remaining)|^[*] # fixable|.py:#:#: "},
	{commands: "mypy|pyright|basedpyright|ty check|pyrefly check", kinds: types, files: python,
		passed: "Success: no issues found|^0 errors, ", failed: ": error: | - error: |^Found # error|^# error, |^# errors, |^Found # diagnostic"},
	{commands: "py_compile|compileall|build", kinds: build, files: python, passed: "Successfully built", failed: "^SyntaxError: "},

	// Rust
	{commands: "cargo test|cargo nextest|cargo t|cargo llvm-cov|cargo tarpaulin", kinds: tests, implies: compiles, files: rust,
		failed: "test result: FAILED|error: test failed|error: could not compile|error: test run failed", empty: "error: no tests to run"},
	{commands: "cargo build|cargo check|cargo b|rustc", kinds: compiles, files: rust, passed: "^Finished `", failed: "^error[E|error: could not compile"},
	{commands: "cargo clippy", kinds: lint, implies: compiles, files: rust, failed: "error: could not compile"},

	// JVM. Goals and tasks are in tasks.go.
	{commands: "javac|kotlinc|scalac", kinds: compiles, files: jvm, passed: "BUILD SUCCESS", failed: "COMPILATION ERROR|Compilation failed|: error: |^# error$|^# errors$"},
	{commands: "ktlint|detekt|checkstyle|pmd", kinds: lint, files: jvm, failed: "Summary error count|Analysis failed with|Checkstyle ends with"},
	{commands: "junit|testng|scalatest", kinds: tests, implies: compiles, files: jvm,
		passed: "All tests passed|# tests successful", failed: "There were failing tests|There are test failures|TEST FAILED ***|TESTS FAILED ***", empty: "No tests to run|Tests are skipped"},

	// .NET
	{commands: "dotnet test|dotnet vstest|vstest.console", kinds: tests, implies: compiles, files: dotnet,
		passed: "^Passed!|Test Run Successful", failed: "^Failed!|Test Run Failed|: error CS", empty: "No test is available|No test matches"},
	{commands: "dotnet build|dotnet publish|dotnet msbuild|msbuild", kinds: compiles, implies: lint, files: dotnet,
		passed: "Build succeeded", failed: "Build FAILED|Build failed with # error(s)|: error CS|: error MSB|^# Error(s)"},
	{commands: "dotnet format", kinds: lint, files: dotnet, failed: ": error WHITESPACE|: error IDE"},

	// Ruby
	{commands: "rspec|rails test|rails t|cucumber|parallel_rspec", kinds: tests, files: ruby,
		failed: "^Failed examples:|occurred outside of examples", empty: "No examples found"},
	{commands: "rubocop|standardrb", kinds: lint, files: ruby, passed: "no offenses detected", failed: "# offenses detected$|# offense detected$|autocorrectable$"},
	{commands: "srb tc|steep check", kinds: types, files: ruby, passed: "No errors! Great job|No type error detected", failed: "^Errors: #$"},

	// PHP
	{commands: "phpunit|pest|paratest|artisan test|codecept run|behat", kinds: tests, files: php,
		passed: "^OK (# test|^OK, but", failed: "^FAILURES!|^ERRORS!", empty: "No tests executed"},
	{commands: "phpstan|psalm", kinds: types, implies: lint, files: php, passed: "[OK] No errors|No errors found!", failed: "[ERROR] Found #|^# errors found"},
	{commands: "phpcs|pint|php-cs-fixer|php -l", kinds: lint, files: php, passed: "No syntax errors detected", failed: "^FOUND # ERROR|^PHPCBF CAN FIX|Errors parsing"},

	// Swift
	{commands: "swift test|xcodebuild test|xcodebuild test-without-building|fastlane scan", kinds: tests, implies: compiles, files: swift,
		passed: "** TEST SUCCEEDED **|** TEST EXECUTE SUCCEEDED **|Test run with # test",
		failed: "** TEST FAILED **|** TEST EXECUTE FAILED **|✘ Test run with|' failed at ", empty: "Test run with 0 tests|No matching test cases were run"},
	{commands: "swift build|xcodebuild|swiftc", kinds: compiles, files: swift, passed: "Build complete!|** BUILD SUCCEEDED **", failed: "** BUILD FAILED **|: error: "},
	{commands: "swiftlint", kinds: lint, files: swift, passed: ", 0 serious", failed: ", # serious"},

	// C and C++
	{commands: "ctest|meson test|bazel test|bazelisk test", kinds: tests, implies: compiles, files: anyCode,
		passed: "^100% tests passed|[  PASSED  ] #|Status: SUCCESS!", failed: "[  FAILED  ]|The following tests FAILED|Status: FAILURE!|tests: # fails locally|tests: # fail locally|and # fails locally|and # fail locally|test: # fails locally", empty: "No tests were found|^No tests defined"},
	{commands: "cmake --build|ninja|meson compile|gcc|g++|cc|c++|clang|clang++", kinds: compiles, files: clang,
		passed: "Built target ", failed: ": error: |: fatal error: |ninja: build stopped|[CMakeFiles/Makefile2:#: |undefined reference to"},
	{commands: "clang-tidy|cppcheck|cpplint", kinds: lint, files: clang, failed: ": error: |treated as error"},

	// Others
	{commands: "mix test|rebar3 eunit", kinds: tests, implies: compiles, files: beam, failed: "== Compilation error", empty: "There are no tests to run"},
	{commands: "mix compile", kinds: compiles, files: beam, failed: "== Compilation error"},
	{commands: "mix credo|mix dialyzer", kinds: lint, implies: compiles, files: beam, passed: "found no issues", failed: "mods/funs, found #"},
	{commands: "flutter test|dart test", kinds: tests, implies: compiles, files: dart, passed: "All tests passed!", failed: "Some tests failed"},
	{commands: "flutter analyze|dart analyze", kinds: lint | types, implies: build, files: dart, passed: "No issues found!", failed: "^error •|^error - "},
	{commands: "zig test|zig build test|cabal test|stack test|dune test|forge test|busted", kinds: tests, implies: compiles, files: otherCode, failed: "test command failed|: FAIL$"},
	{commands: "bats|Invoke-Pester", kinds: tests, files: anyCode | shellScript, passed: "^ok # ", failed: "^not ok #", empty: "^1..0$"},
	{commands: "shellcheck", kinds: lint, files: shellScript, failed: "^-- SC|-- SC#|shellcheck.net/wiki/SC"},
	{commands: "docker build|docker buildx build|docker compose build|bazel build|bazelisk build|nix build|zig build|flutter build|cabal build|stack build|dune build|hugo|mkdocs build|sphinx-build|uv build|poetry build",
		kinds: build, implies: types, files: anyCode, passed: "Build completed successfully", failed: "ERROR: failed to solve|ERROR: failed to build|Build did NOT complete"},

	// Version control
	{commands: "git commit|git merge|git cherry-pick|git revert|git rebase|git am|jj commit|jj describe|jj desc|jj ci|jj squash|jj new|gt create|gt modify|hg commit|svn commit|cz|gh pr merge", kinds: claim.Commit,
		passed: " file changed| files changed|Successfully rebased|working tree clean",
		failed: "no changes added to commit|nothing added to commit|script failed (code|hook exited with code|hook failed|- hook id:|Aborting commit|Please tell me who you are|failed to write commit|did not match any file|index.lock'|CONFLICT ("},
	{commands: "git push|jj git push|gt submit|gt ss|hg push|gh pr create|gh repo create|gh repo sync|gh pr merge|glab mr create", kinds: claim.Push,
		passed: "Everything up-to-date|[new branch]|[new tag]|(forced update)|set up to track",
		failed: "failed to push|[rejected]|[remote rejected]|has no upstream branch|Could not read from remote|unable to access|Authentication failed|could not read Username|No configured push destination|must first push"},
}

// afterVerdict is what test runners print below their verdict. A tail that has only this was too short.
const afterVerdict = "Ran all test suites|duration_ms "

// What wrappers and shells print when the command under them failed, or could not start.
const (
	wrapperFailed = "ELIFECYCLE|npm ERR!|^npm error|error Command failed|exited with code #|make: ***|make[#]: ***|ERROR task failed|run failed: command|" +
		"Failed to run task|error: Recipe `|BUILD FAILED|BUILD FAILURE|^rake aborted!|returned with error code|Failed tasks:|ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL"
	plainErrors   = "^Error: |^error: |^ERROR: |^fatal: |^Traceback (most"
	wrapperPassed = "BUILD SUCCESS|Successfully ran target|^[success] "
	cannotStart   = "command not found|: not found$|Missing script|No rule to make target|\" not found|No module named pytest|is not recognized as|" +
		"Script not found|no task named|unrecognized arguments|Unknown option|unknown flag|flag provided but not defined|file or directory not found|Failed to spawn|could not determine executable"
)
