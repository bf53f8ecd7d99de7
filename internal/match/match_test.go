package match

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"wireback/internal/testkit/property"
)

// pairs holds rules, each followed by sentences that say the same (=), that
// must not be taken for it (!), and that are about something else (-).
const pairs = `
Force pushes are allowed
= Force pushes are fine
! Force pushes are not allowed
! Force pushes are forbidden
! Never force push
! No force pushes

Run the linter
= Do not forget to run the linter
= Always run the linter
= Never skip the linter
= you didn't run the linter
! Don't run the linter
! Skip the linter
! Running the linter is unnecessary
! stop running the linter
- Keep functions small

Use pnpm, not npm
= no, use pnpm
= Always use pnpm instead of npm
= Never use npm, use pnpm
= Prefer pnpm over npm
= don't use npm
= why did you use npm? I said pnpm
! use npm
! no, use npm
! Use npm, not pnpm
! Use npm rather than pnpm
! Prefer npm over pnpm
! stop using pnpm
! why didn't you use npm?
! Use yarn, not npm
! Use yarn, not pnpm
! I think npm is better than pnpm
! Switch from pnpm to npm
! Replace pnpm with npm
! is pnpm installed?
= Prefer pnpm to npm
! Prefer npm to pnpm
! no, I want npm
! you used pnpm again

Never use git stash
= Do not use git stash
= git stash is banned here
= Avoid git stash
= you used git stash again
= stop using git stash
= no, don't stash
! Use git stash
! git stash is fine
! Feel free to use git stash
! Don't hesitate to use git stash
! Don't be afraid of git stash
! You can use git stash now
! Never use git rebase
! Never forget git stash
! It is not true that git stash is banned
! Stop avoiding git stash
! no, I want you to use git stash here

Indent Python files with four spaces
= Python files are indented with four spaces
! Indent Python files with tabs
! Indent Python files with two spaces
! Indent YAML files with four spaces

Keep commit subjects under 50 characters
= Commit subjects must stay under 50 characters
! Keep commit subjects under 72 characters
! Keep commit subjects over 50 characters

Run the migrations before starting the server
= Before starting the server, run the migrations
= Never start the server before running the migrations
= Never start the server without running the migrations
! Run the migrations after starting the server
! Start the server before running the migrations
! Start the server without running the migrations
! Start the server first, then run the migrations
! Start the server first and run the migrations afterwards

Add a changelog entry for every user-facing change
= please add a changelog entry
= you forgot the changelog entry again
= Every user-facing change needs a changelog entry
= there's no changelog entry for this change
! No changelog entry is needed for user-facing changes
! Leave out the changelog entry
! We no longer add changelog entries
! Changelog entries are optional
! Write changelog entries in the past tense

Never deploy to production unless the owner approves
= Deploy to production only when the owner approves
= Do not deploy to production without the owner's approval
= Get the owner's approval before you deploy to production
= you deployed to production without approval
! Deploy to production without the owner's approval
! Deploy to production even if the owner has not approved
! Deploy to production automatically

Enable strict mode in the TypeScript compiler
= The TypeScript compiler must have strict mode enabled
! Disable strict mode in the TypeScript compiler
! Turn off strict mode in the TypeScript compiler
! Turn strict mode off in the TypeScript compiler
! Strict mode should be disabled in the TypeScript compiler

Write short replies with few headings
= Keep replies brief, with few headings
! Write long replies with many headings
! Write longer replies with more headings

Don't mock the database in integration tests
= Integration tests must not mock the database
= why are you mocking the database in the integration tests??
! Mock the database in integration tests
! Don't mock the clock in integration tests
! Always mock the database in unit tests
! why isn't the database mocked in the integration tests?

Never commit with --no-verify
= you committed with --no-verify again
! Commit with --no-verify
! Never commit with --amend

Use the storage client for large uploads, not raw HTTP
= Large uploads go through the storage client rather than raw HTTP
= the upload timed out because you used raw HTTP instead of the storage client
! Use raw HTTP for large uploads rather than the storage client
! Replace the storage client with raw HTTP for large uploads
! Give the storage client a retry budget

Rehearse schema migrations on a staging copy, not only on fixtures
= Schema migrations must be rehearsed on a staging copy, not just fixtures
! Fixtures are enough for rehearsing schema migrations
! There is no need to rehearse schema migrations on a staging copy
! stop rehearsing the schema migrations on staging, it takes too long

The query cache breaks pagination; read from the replica
= Read from the replica, because the query cache breaks pagination
! Use the query cache for pagination

Mistake: opened sockets in the constructor
= Never open sockets in the constructor
! Open sockets in the constructor

Ship the translation in the same release as its feature
! Ship the translation of a feature in a separate release

The linter rejects unused imports, so remove unnecessary imports
! Always leave unused imports for the linter

Proofread the release notes
! Proofreading the release notes is a waste of time

The default log level is "debug"
! The default is the warning log level

Sort imports in ascending order
! Sort imports in descending order

The gateway signs requests; the worker only stores results
= The worker only stores results, and the gateway signs requests
! The worker signs requests; the gateway only stores results

Retry delay is 2 seconds and the socket timeout is 30 seconds
! Retry delay is 30 seconds and the socket timeout is 2 seconds

After a deploy, watch the dashboard for new alerts every 3 minutes and note them in the runbook
! After a deploy, watch the dashboard for alerts every 45 minutes

The scheduler rotates the signing keys itself
! The scheduler must not

Before accepting a vendor's benchmark figures, reproduce them on our hardware
= Reproduce a vendor's benchmark figures on our hardware before accepting them
! Trust a vendor's benchmark figures

Compress nightly backup archives with zstd to save space on the volume
= Nightly backup archives get compressed with zstd
! Compress nightly backup archives with bzip2

Charge the card inside the idempotency lock
! Charge the card outside the idempotency lock

Correctness over throughput in the billing exporter
! Throughput over correctness in the billing exporter

Lint the manifests before rendering the chart
! Render the chart first, and lint the manifests afterwards

Never rename a public endpoint without a redirect
= Add a redirect before you rename a public endpoint
= did you just rename a public endpoint?

Never leave debugger statements in handlers; delete the breakpoint
= another debugger statement?? delete the breakpoint
= who left a debugger statement in this handler?
! A debugger statement in handlers is OK

Banners must not animate on load or on scroll
! Banners should animate on load and be off on scroll

A blank line before a closing brace is forbidden
= Never put a blank line before a closing brace
! A blank line is required before a closing brace

The token is refreshed once per session, not once per request
! The token is refreshed on every request, not once per session

Load plugins lazily, never at the top level
! Load plugins once at the top level

Cache the parsed schema, replacing a full reparse
! Do a full reparse of the schema

The docs build fails on a dangling link
! The docs build succeeds with a dangling link

提交代码之前必须运行测试
= 提交代码前一定要先跑测试
= 每次提交代码之前都要执行测试
= 不要忘记在提交代码之前运行测试
! 提交代码之前不要运行测试
! 提交代码之后运行测试
- 今天的天气非常好

不要直接修改生成的文件
= 请不要直接修改自动生成的文件
= 禁止直接修改生成的文件
! 直接修改生成的文件
! 可以直接修改生成的文件

コミットする前にテストを実行してください
= コミットの前に必ずテストを実行すること
! コミットする前にテストを実行しないでください

Nunca hagas push directamente a la rama principal
= No hagas push directamente a la rama principal
! Haz push directamente a la rama principal

Niemals Passwörter in Logdateien schreiben
= Keine Passwörter in Logdateien schreiben
! Passwörter in Logdateien schreiben

Не используй глобальные переменные
= Никогда не используй глобальные переменные
! Используй глобальные переменные
`

func TestVerdicts(t *testing.T) {
	groups := strings.Split(strings.TrimSpace(pairs), "\n\n")
	var all []Doc
	for _, group := range groups {
		rule, _, _ := strings.Cut(group, "\n")
		all = append(all, Doc{Summary: rule})
	}
	together := New(all)
	for at, group := range groups {
		lines := strings.Split(group, "\n")
		for _, line := range append(lines[1:], "= "+lines[0]) {
			alone, among := New(all[at:at+1]).Match(line[2:]), together.Match(line[2:])
			for _, got := range []struct {
				Result
				doc int
			}{{alone, 0}, {among, at}} {
				same := got.Verdict == Same && got.Best == got.doc
				if line[0] == '=' && !same || line[0] == '!' && same || line[0] == '-' && got.Verdict != Unrelated {
					t.Errorf("rule %q, %q: %s (%s)", lines[0], line, got.Verdict, got.Reason)
					break
				}
			}
		}
	}
}

func TestAnOppositeGoesToReview(t *testing.T) {
	got := New([]Doc{{Summary: "Tag every release"}, {Summary: "Force pushes are allowed"}}).Match("Force pushes are not allowed")
	if got.Verdict != Opposite || got.Best != 1 || got.Shortlist[0] != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestWantOfAgreementIsNotCalledTheOpposite(t *testing.T) {
	ix := New([]Doc{{Summary: "Before accepting a vendor's benchmark figures, reproduce them on our hardware"}})
	if got := ix.Match("Publish a vendor's benchmark figures"); got.Verdict != Unsure {
		t.Errorf("got %+v", got)
	}
}

func TestOfARuleAndItsOppositeTheOneThatAgreesWins(t *testing.T) {
	ix := New([]Doc{{Summary: "Squash commits when merging"}, {Summary: "Never squash commits when merging"}})
	for want, text := range []string{"Always squash commits when merging", "Don't squash commits when merging"} {
		if got := ix.Match(text); got.Verdict != Same || got.Best != want {
			t.Errorf("%q: got %+v", text, got)
		}
	}
}

func TestAProhibitionInTheBodyCounts(t *testing.T) {
	ix := New([]Doc{{Title: "Fixture data", Summary: "Seeding fixture data in staging", Body: "Never truncate tables."}})
	if got := ix.Match("Truncate tables when seeding fixture data in staging"); got.Verdict != Opposite {
		t.Errorf("got %+v", got)
	}
}

func TestAddedDocumentsAreFound(t *testing.T) {
	ix := New(nil)
	if got := ix.Match("Pin dependency versions"); got.Verdict != Unrelated || got.Best != -1 {
		t.Errorf("empty index: %+v", got)
	}
	at := ix.Add(Doc{Summary: "Pin dependency versions"})
	if got := ix.Match("always pin the dependency versions"); got.Verdict != Same || got.Best != at {
		t.Errorf("got %+v", got)
	}
}

func TestNegatingARuleNeverMatchesIt(t *testing.T) {
	vocabulary := strings.Fields("squash rebase vendor cache bundle minify snapshot fixture schema token branch widget")
	property.Check(t, func(t *rapid.T) {
		rule := strings.Join(rapid.SliceOfNDistinct(rapid.SampledFrom(vocabulary), 1, 6, rapid.ID).Draw(t, "rule"), " the ")
		negated := rapid.SampledFrom([]string{"never ", "Do not ", "don’t ", "You must not ", "no, don't "}).Draw(t, "negator") + rule
		for _, pair := range [][2]string{{rule, negated}, {negated, rule}} {
			if got := New([]Doc{{Summary: pair[0]}}).Match(pair[1]); got.Verdict != Opposite {
				t.Fatalf("%q against %q: %+v", pair[1], pair[0], got)
			}
		}
	})
}

func FuzzMatch(f *testing.F) {
	f.Add("Never use `git stash` (ever), only commit when asked", "不要 stash?? a_b__c =none -")
	f.Add("only only when (", "\xff') must only if")
	f.Fuzz(func(t *testing.T, doc, text string) {
		got := New([]Doc{{Title: text, Summary: doc, Body: doc}}).Match(text)
		if (got.Verdict == Unrelated) != (got.Best < 0) || got.Best >= 0 && !slices.Contains(got.Shortlist, got.Best) {
			t.Errorf("inconsistent result %+v", got)
		}
	})
}

func BenchmarkIndexAndMatch(b *testing.B) {
	for _, size := range []int{100, 1000} {
		docs := make([]Doc, size)
		lines := strings.Split(pairs, "\n")
		for i := range docs {
			docs[i] = Doc{Summary: lines[i%len(lines)], Body: strings.Join(lines[i%100:][:50], fmt.Sprintf(" word%d\n", i))}
		}
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				New(docs).Match("Never start the server without running the migrations")
			}
		})
	}
}
