package correction

import (
	"slices"
	"strings"
	"testing"
)

const done = "I have made the change."

func signals(p Prompt) []Finding {
	return slices.DeleteFunc(Find(p), func(f Finding) bool { return f.Kind == Instruction })
}

func TestCorrections(t *testing.T) {
	for _, text := range []string{
		"no, use pnpm",
		"No. Use the helper in util.go.",
		"nooo the other table",
		"Don't touch the lockfile",
		"DON’T edit generated files",
		"stop adding comments everywhere",
		"that's not what I asked for",
		"thats wrong, the port is 8080",
		"I told you to keep the old name",
		"you forgot the migration",
		"you didn't run the linter?",
		"why did you delete my notes?",
		"use tabs, not spaces",
		"we use yarn here, not npm",
		"hmm, that won't work on Windows",
		"please revert that",
		"it's the other way around",
		"looks like you removed the retry loop",
		"the script you wrote doesn't run",
		"way too verbose",
		"we don't squash here",
		"go back to the previous layout",
		"did I ask for a refactor?",
		"I think you renamed the old column",
		"that's not the live database, can you check that one?",
		"could you stop reformatting my files?",
		"hang on, why are we patching the vendor folder?",
		"that dosn't belong there, keep it in the model",
		"I said the footer. Maybe we can also look at the errors later?",
		"nein, benutze pnpm",
		"no uses npm en este proyecto",
		"нет, используй pnpm",
		"不对，应该用 pnpm",
		"違う、pnpm を使って",
	} {
		p := Prompt{Text: text, Previous: done}
		if got := signals(p); len(got) == 0 || got[0].Kind != Correction || !Corrects(p) {
			t.Errorf("%q: got %+v, want a correction", text, got)
		}
	}
}

func TestLookAlikes(t *testing.T) {
	for _, text := range []string{
		"", "no", "no popup showed up", "No, all good", "no worries", "no thanks", "no need for a test",
		"no errors in the console", "don't worry about the warning", "don't we have a helper for this?",
		"push it if you haven't", "I was wrong, revert that", "never mind", "it always takes ages to start",
		"why is the build slow?", "can you add a retry?", "1. yes\n2. no, later",
		"can you stop the dev server?", "you were disconnected", "so that isn't cached, right?", "we can merge it now", "Are you sure?",
		"accept both formats but always return the new one",
		"if I asked you to look, could you?", "list the flags that we don't use", "can you check you didn't miss one?",
		"what does `you forgot the flag` mean?", `the dialog says "do not close this window"`,
	} {
		if got := signals(Prompt{Text: text, Previous: done}); len(got) > 0 {
			t.Errorf("%q: got %+v, want nothing", text, got)
		}
	}
}

func TestPastedTextIsNoSignal(t *testing.T) {
	const pasted = "Never use npm. You forgot the lockfile."
	for name, text := range map[string]string{
		"fence":          "look at this\n```\n" + pasted + "\n```",
		"open fence":     "look at this ```\n" + pasted,
		"quotation":      "thoughts?\n> " + pasted,
		"indented":       "thoughts?\n\n    " + pasted,
		"tag":            "thoughts?\n<pasted_content id=\"1\">\n" + pasted + "\n</pasted_content>",
		"introduced":     "the reviewer wrote: " + pasted,
		"after a colon":  "here is the output:\n\n" + pasted,
		"document":       "Take a look\n\n# Guidelines\n\n" + pasted,
		"log":            "seen this?\n2024-05-01T10:00:00Z " + pasted,
		"long, with end": "thoughts?\n\n" + strings.Repeat("Some words of a long text.\n", 80) + "\n" + pasted + "\n\nthanks",
	} {
		if got := signals(Prompt{Text: text, Previous: done}); len(got) > 0 {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	if got := signals(Prompt{Text: "```\nboom\n```\nyou broke the importer", Previous: done}); len(got) != 1 {
		t.Errorf("words typed after a block: got %+v", got)
	}
}

func TestContextDecidesWeakCues(t *testing.T) {
	for _, c := range []struct {
		p    Prompt
		want bool
	}{
		{Prompt{Text: "no, the second one", Previous: done}, true},
		{Prompt{Text: "no, the second one", Previous: "Shall I take the first?"}, false},
		{Prompt{Text: "no, use pnpm", Previous: "Shall I run npm install?"}, true},
		{Prompt{Text: "use the makefile instead", Previous: done}, false},
		{Prompt{Text: "use the makefile instead", Stopped: true}, true},
		{Prompt{Text: "carry on", Stopped: true}, false},
		{Prompt{Text: "Add a search box. Don't touch the header.", First: true}, false},
		{Prompt{Text: "no, use pnpm", First: true}, true},
	} {
		if got := Corrects(c.p); got != c.want {
			t.Errorf("%+v: got %v", c.p, got)
		}
	}
}

func TestTheSentenceThatCarriesIt(t *testing.T) {
	for _, c := range []struct {
		text string
		kind Kind
		gist string
	}{
		{"no, use pnpm", Correction, "use pnpm"},
		{"No! Use pnpm. Then start the server.", Correction, "Use pnpm."},
		{"You used npm again. Always use pnpm here.", Correction, "Always use pnpm here."},
		{"I told you to run gofmt first", Correction, "run gofmt first"},
		{"No mocks. You need to hit the real database.", Correction, "You need to hit the real database."},
		{"no use pnpm", Correction, "use pnpm"},
		{"No use of globals!", Correction, "No use of globals!"},
		{"no, that's wrong", Correction, ""},
		{"no, use API_KEY=abc.def-123", Correction, "use API_KEY=abc.def-123"},
		{"Great. From now on, sign every commit.", Rule, "sign every commit."},
		{"when you commit sign it from now on", Rule, "when you commit sign it from now on"},
		{"never deploy at night", Rule, "never deploy at night"},
		{"always run go vet before pushing", Rule, "always run go vet before pushing"},
		{"以后都用 pnpm 安装依赖", Rule, "以后都用 pnpm 安装依赖"},
	} {
		got := signals(Prompt{Text: c.text, Previous: done})
		if len(got) != 1 || got[0].Kind != c.kind || got[0].Gist != c.gist {
			t.Errorf("%q: got %+v, want a %s with the gist %q", c.text, got, c.kind, c.gist)
		}
	}
}

func topics(text string) []string {
	var all []string
	for _, f := range Find(Prompt{Text: text, Previous: done}) {
		if f.Kind == Instruction {
			all = append(all, f.Topic)
		}
	}
	return all
}

func TestRewordedInstructionsShareATopic(t *testing.T) {
	seen := map[string]bool{}
	for _, group := range [][]string{
		{"please add a changelog entry", "Push it, then update the CHANGELOG.md too", "can you add this to the changelog?"},
		{"run the linter", "ok, rerun the linters before you finish"},
		{"run the formatter"},
		{"sort the imports alphabetically", "Could you sort imports alphabetically?"},
		{"请先更新变更日志。", "请先更新变更日志"},
	} {
		want := topics(group[0])
		if len(want) != 1 || seen[want[0]] {
			t.Fatalf("%q: got %q, want one topic of its own", group[0], want)
		}
		seen[want[0]] = true
		for _, text := range group[1:] {
			if got := topics(text); !slices.Equal(got, want) {
				t.Errorf("%q: got %q, want %q", text, got, want)
			}
		}
	}
}

func TestMovingAlongIsNoInstruction(t *testing.T) {
	for _, text := range []string{
		"continue", "yes", "commit", "commit and push the changes", "please go on", "yes please, do it", "open a PR",
		"fix the failing tests", "run phase 2", "did you run the linter?", "the build is green", "请继续处理这个任务",
	} {
		if got := topics(text); len(got) > 0 {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestEveryPatternCanMatch(t *testing.T) {
	patterns := slices.Concat(rules, directives, acceptances, questions, hedges)
	for _, f := range features {
		patterns = append(patterns, f.forms...)
	}
	for _, pattern := range patterns {
		if slices.Contains(strings.Split(pattern, " "), "") {
			t.Errorf("%q is malformed", pattern)
		}
		for choice := range strings.FieldsFuncSeq(pattern, func(r rune) bool { return strings.ContainsRune(" |?!<", r) }) {
			if choice[0] == '@' && choice != "@past" && class(choice) == "" || choice[0] != '@' && spellOut(choice) != choice {
				t.Errorf("%q in %q is no word that a sentence can have", choice, pattern)
			}
		}
	}
}

func TestFeaturesAgainstComeLast(t *testing.T) {
	for i, f := range features[1:] {
		if features[i].early < 0 && f.early > 0 {
			t.Errorf("%q comes after %q, and so may be skipped", f.name, features[i].name)
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, seed := range []string{"no, don't", "\"a\" `b` “c", "<x>\n</x>: ", "不对。请", "can you\nplease ,", "i said to"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, found := range Find(Prompt{Text: text, Previous: done}) {
			if !strings.Contains(text, found.Sentence) || !strings.Contains(found.Sentence, found.Gist) {
				t.Errorf("%+v are not the words of %q", found, text)
			}
		}
	})
}

func BenchmarkFind(b *testing.B) {
	p := Prompt{Text: "Looks good. Now add a second endpoint for the orders, and return the totals as JSON. How long will it take?", Previous: done}
	for b.Loop() {
		Find(p)
	}
}
