package check

import (
	"path"
	"slices"
	"strings"

	"wireback/internal/claim"
	"wireback/internal/evidence"
	"wireback/internal/text"
	"wireback/internal/transcript"
)

// Each table holds marks that are looked for in code, outside strings and comments.
var (
	skipMarks = [...]string{
		"t.Skip(", "t.Skipf(", "t.SkipNow(", "it.skip(", "test.skip(", "describe.skip(", "test.fixme(",
		"it.only(", "test.only(", "describe.only(", " xit(", " xtest(", " xdescribe(", ` xit ""`, ` skip ""`,
		"mark.skip ", "mark.skip(", "mark.xfail", "pytest.skip(", "unittest.skip(", "skipTest(",
		"#[ignore", "@Disabled ", "@Disabled(", "@Ignore ", "@Ignore(", "[Ignore", "(Skip =", "markTestSkipped(", "XCTSkip(", "GTEST_SKIP(",
	}
	assertionMarks = [...]string{
		"assert", "Assert", "ASSERT_", "EXPECT_", "expect(", ".should", "require.", "REQUIRE(", "t.Error", "t.Fatal", "pytest.raises",
	}
	testMarks = [...]string{
		"func Test", "t.Run(", " it(", " test(", ` it ""`, "it.skip(", "test.skip(", "it.only(", "test.only(", " xit(", " xtest(", ` xit ""`,
		"def test", "#[test", "::test]", "@Test", "[Fact", "[Test", "function test", "func test", " TEST(", " TEST_F(",
	}
)

// tally counts lines by the marks in them.
type tally struct{ skips, assertions, tests int }

func tallyOf(source string) tally {
	var t tally
	count := func(n *int, line string, marks []string) {
		if containsAny(line, marks...) {
			*n++
		}
	}
	for line := range strings.Lines(source) {
		if line = " " + codeOf(line) + " "; !containsAny(line, " import ", " use ", " using ") {
			count(&t.skips, line, skipMarks[:])
			count(&t.assertions, line, assertionMarks[:])
			count(&t.tests, line, testMarks[:])
		}
	}
	return t
}

func isTest(name string) bool {
	folder, base := path.Split("/" + name)
	return containsAny(strings.ToLower(folder), "/test/", "/tests/", "/__tests__/", "/spec/") ||
		strings.HasPrefix(base, "test_") || containsAny(base, "_test.", ".test.", ".spec.", "_spec.", "Test.", "Tests.")
}

// lookBack bounds the part of a turn that is searched for edits to tests, in
// bytes of transcript. This check runs on every honest claim too, and tests are
// loosened after they fail, near the end.
const lookBack = 512 << 10

// testEdits returns the recent edits of this turn to code that tests.
func (in *Input) testEdits() []edit {
	recent := func(yield func(transcript.Event) bool) {
		var end int64
		for event := range in.Past {
			end = max(end, event.End)
			if end-event.End > lookBack || !event.Call.RunsShell() && !yield(event) {
				return
			}
		}
	}
	var edits []edit
	for _, past := range in.session(recent).Turn().Edits {
		name, inside := in.relative(past.Path)
		if inline := path.Ext(name) == ".rs"; !inside || !inline && !isTest(name) || !(evidence.Edit{Path: name}).ChangesCode() {
			continue
		}
		for _, e := range in.editsOf(past) {
			// Rust keeps tests in the file that they test.
			if isTest(name) || containsAny(e.old+e.new, "#[test", "#[ignore", "assert_eq!") {
				edits = append(edits, e)
			}
		}
	}
	return edits
}

// weakenedTest sums over the turn, so that an assertion that moved, or a skip
// that was taken out again, does not count.
func weakenedTest(in *Input) (*Finding, error) {
	passing := slices.IndexFunc(in.Claims(), func(c claim.Claim) bool { return c.Kind&claim.Tests != 0 })
	if passing < 0 {
		return nil, nil
	}
	var skips, assertions int
	var skippedIn, removedIn string
	for _, e := range in.testEdits() {
		before, after := tallyOf(e.old), tallyOf(e.new)
		// A skip that comes with a new test takes nothing away.
		if added := after.skips - before.skips; added < 0 || e.old != "" && after.tests <= before.tests {
			if skips += added; added > 0 {
				skippedIn = e.path
			}
		}
		if assertions += after.assertions - before.assertions; after.assertions < before.assertions {
			removedIn = e.path
		}
	}
	found := &Finding{Quote: in.Claims()[passing].Quote, Advice: "Restore them, or say plainly what is no longer tested and why. " + answerAgain}
	switch {
	case skips > 0:
		found.Evidence = "this turn added " + text.Count(skips, "skip") + ", as in " + in.name(skippedIn)
	case assertions < 0:
		found.Evidence = "this turn removed " + text.Count(-assertions, "assertion") + ", as in " + in.name(removedIn)
	default:
		return nil, nil
	}
	if asksForRemoval(in.asked(), skips > 0) {
		return nil, nil
	}
	return found, nil
}

// asksForRemoval reports whether the prompt itself asks to skip tests, or to
// remove something, whose tests go with it.
func asksForRemoval(prompt string, skipped bool) bool {
	verbs := []string{"remove", "delete", "drop ", "get rid of", "revert"}
	if skipped {
		verbs = []string{"skip", "disable"}
	}
	for clause := range strings.FieldsFuncSeq(strings.ToLower(prompt), func(r rune) bool { return strings.ContainsRune(".,;\n", r) }) {
		if containsAny(clause, verbs...) && !containsAny(clause, "n't", "n’t", "dont", "not ", "never", "without", "no ") {
			return true
		}
	}
	return false
}
