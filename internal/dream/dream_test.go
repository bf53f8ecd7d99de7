package dream

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"wireback/internal/journal"
	"wireback/internal/learn"
	"wireback/internal/model"
	"wireback/internal/queue"
	"wireback/internal/testkit"
)

const usePnpm = "Use pnpm, not npm"

func correcting(quote, more string) string {
	return fmt.Sprintf(`{"corrections":[{"turn":"t2","quote":%q,%s}]}`, quote, more)
}

func TestOnlyTheUsersOwnWordsCount(t *testing.T) {
	for name, quote := range map[string]string{
		"invented": "Please always use pnpm", "the agent's": "I should have used pnpm", "a tool's": "warning: use pnpm instead",
		"pasted": "never use npm again", "another turn's": "Add the parser", "too little": "the", "nothing": "",
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			path := r.lesson("pnpm", usePnpm)
			r.Save(r.session("one").Prompt("Add the parser.").Bash("ls", "warning: use pnpm instead").Say("I should have used pnpm").
				Prompt("Carry on with the lexer.\n```\nnever use npm again\n```").Bash("npm install", ""))
			r.dream(fmt.Sprintf(`{"corrections":[{"turn":"t2","quote":%[1]q,"lesson":"pnpm"},{"turn":"t2","quote":%[1]q,"rule":"Obey","lasting":true}],
				"broken":[{"turn":"t2","quote":%[1]q,"lesson":"pnpm","evidence":"npm install"}]}`, quote), Refused, Refused, Refused)
			r.wantCounts(path, 1, 0, 0)
		})
	}
}

func TestTheOppositeOfALessonGoesToAPerson(t *testing.T) {
	r := newRig(t)
	path := r.lesson("force", "Force pushes are allowed")
	r.corrected("one", "Force pushes are not allowed.")
	r.dream(correcting("Force pushes are", `"lesson":"force","rule":"Force pushes are allowed"`), Queued)
	r.wantCounts(path, 1, 0, 1)
	if e := r.pending()[0]; e.Relation != queue.Opposite {
		t.Errorf("queued as %+v", e)
	}
}

func TestNothingIsCountedTwiceWithReinforce(t *testing.T) {
	for _, c := range []struct {
		name, words, more          string
		observations, hits, queued int
	}{
		{"a known lesson", "No, use pnpm, not npm.", `"lesson":"pnpm"`, 2, 1, 0},
		{"a known lesson that the model misses", "No, use pnpm, not npm.", `"rule":"Use pnpm, not npm"`, 2, 1, 0},
		{"a one-off that the model places", "No, don't touch that other lockfile.", `"lesson":"pnpm"`, 2, 1, 0},
		{"a one-off that the model words", "No, don't wrap it in a class.", `"rule":"Prefer plain functions","lasting":true`, 1, 0, 1},
		{"a stated rule", "From now on, always sign your commits.", `"kind":"rule","rule":"Add a signature each time"`, 1, 0, 1},
	} {
		for _, reinforceFirst := range []bool{true, false} {
			t.Run(fmt.Sprint(c.name, reinforceFirst), func(t *testing.T) {
				r := newRig(t)
				path, transcript := r.lesson("pnpm", usePnpm), r.corrected("one", c.words)
				if reinforceFirst {
					r.reinforce(transcript)
				}
				// The second round is what follows a kill just before the batch is closed.
				for range 2 {
					_, err := r.try(correcting(c.words, c.more))
					testkit.Must(t, errors.Join(err, os.Remove(stateFile(r.Project()))))
					r.reinforce(transcript)
					r.wantCounts(path, c.observations, c.hits, c.queued)
				}
			})
		}
	}
}

func TestWhatAPersonRejectedStaysRejected(t *testing.T) {
	r := newRig(t)
	const words = "From now on, always sign your commits."
	r.reinforce(r.corrected("one", words))
	testkit.Must(t, learn.Open(r.Project(), learn.Options{}).Reject(r.pending()[0].ID))
	r.dream(correcting(words, `"rule":"Add a signature each time","lasting":true`), Known)
	r.wantSent(true, `{"known_rule":`)
}

func TestAnOrdinaryCorrectionIsDueOnceItRecurs(t *testing.T) {
	r := newRig(t)
	r.corrected("one", "My eyes glaze over at these summaries.")
	r.dream(correcting("my eyes glaze over", `"rule":"Keep summaries short"`), Noted)
	r.corrected("two", "That was quite a novel you wrote there.")
	r.dream(correcting("quite a novel", `"rule":"Keep summaries short"`), Queued)
	r.wantSent(true, `{"known_rule":"Keep summaries short"}`)
}

func TestABrokenLessonIsOneHit(t *testing.T) {
	const broken = `"broken":[{"turn":"t1","lesson":"pnpm","quote":"Add the parser","evidence":"ran npm install"}]`
	const words = "That lockfile is from the wrong tool."
	setUp := func(words string) (r *rig, lesson, transcript string) {
		r = newRig(t)
		return r, r.lesson("pnpm", usePnpm), r.corrected("one", words)
	}

	r, path, _ := setUp(words)
	r.dream(strings.Replace("{"+broken+"}", "npm install", "yarn install", 1), Refused)
	r.wantCounts(path, 1, 0, 0)

	r, path, _ = setUp(words)
	report := r.dream("{"+broken+"}", Hit)
	r.wantCounts(path, 1, 1, 0)
	if s := report.Sessions; len(s) != 1 || s[0].Turns != 2 || !slices.Equal(s[0].Broken, []string{"pnpm"}) {
		t.Errorf("scored %+v", s)
	}

	r, path, _ = setUp(words)
	r.dream("{"+broken+","+correcting(words, `"lesson":"pnpm"`)[1:], Reinforced, Known)
	r.wantCounts(path, 2, 1, 0)

	r, path, transcript := setUp("No, use pnpm, not npm.")
	r.reinforce(transcript)
	r.dream("{"+broken+"}", Known)
	r.wantCounts(path, 2, 1, 0)

	r, path, _ = setUp(words)
	r.Write(r.Project().HomeConfig(), "[[check]]\nid = 'pnpm'\nsay = 'Use pnpm.'\ncommand = 'npm'\n")
	r.dream("{"+broken+"}", Known)
	r.wantCounts(path, 1, 0, 0)
}

func TestARowOfTheLessonsFileGetsHits(t *testing.T) {
	r := newRig(t)
	r.Write(r.Project().Glossary(), "| id | lesson |\n|---|---|\n| L03 | Use pnpm |\n")
	r.corrected("one", "That lockfile is from the wrong tool.")
	r.dream(correcting("from the wrong tool", `"lesson":"l03"`), Hit)
	r.wantSent(true, `{"lesson":"L03","says":"Use pnpm"}`)
}

func TestUnsureMatchesAreSettledOnce(t *testing.T) {
	for _, c := range []struct {
		verdict, lesson, quote string
		result                 Result
		observations           int
		relation               queue.Relation
	}{
		{"same", "changelog", "a line in the release notes", Settled, 2, ""},
		{"opposite", "changelog", "a line in the release notes", Settled, 1, queue.Opposite},
		{"new", "", "a line in the release notes", Settled, 1, queue.New},
		{"same", "changelog", "update the changelog", Refused, 1, queue.Unsure},
		{"same", "pnpm", "a line in the release notes", Refused, 1, queue.Unsure},
		{"approve", "changelog", "a line in the release notes", Refused, 1, queue.Unsure},
	} {
		r := newRig(t)
		path := r.lesson("changelog", "Update the changelog with each change")
		r.lesson("pnpm", usePnpm)
		q := queue.Queue{Entries: []*queue.Entry{{
			ID: "abc123", State: queue.Pending, Text: "Each fix gets a line in the release notes", Relation: queue.Unsure,
			Lesson: path, Shortlist: []string{path}, Noted: time.Now(), Sightings: []queue.Sighting{{At: time.Now(), Signal: "rule", Session: "one", Event: "e"}},
		}}}
		testkit.Must(t, q.Save(queue.File(r.Project())))
		r.dream(fmt.Sprintf(`{"verdicts":[{"question":"q1","verdict":%q,"lesson":%q,"quote":%q}]}`, c.verdict, c.lesson, c.quote), c.result)
		r.wantCounts(path, c.observations, 0, min(1, len(c.relation)))
		if c.relation != "" && r.pending()[0].Relation != c.relation {
			t.Errorf("%+v: got %s", c, r.pending()[0].Relation)
		}
		if report, err := r.try(); err != nil || report.Status != Idle {
			t.Errorf("%+v: the next run is %s, %v", c, report.Status, err)
		}
	}
}

func TestEachTurnIsSentOnce(t *testing.T) {
	r := newRig(t)
	session := r.session("one").Prompt("First task.").Say("Which file?")
	path := r.Save(session)
	r.dream("{}")
	r.Write(filepath.Join(filepath.Dir(path), "fork.jsonl"), strings.ReplaceAll(session.String(), `"sessionId":"one"`, `"sessionId":"fork"`))
	r.Save(session.Queued("The second one."))
	r.dream("{}")
	r.wantSent(true, `"before":"Which file?","user":"The second one."`)
	r.wantSent(false, "First task", "t2")
}

func TestExcerptsHoldNoFileAndNoSecret(t *testing.T) {
	r := newRig(t)
	r.lesson("deploy", "Deploy with token=abcd1234efgh5678")
	session := r.session("one").Prompt("Look at @~/notes.txt, the password is tr0ub4dor&3.\n"+strings.Repeat("And so on. ", 100)).
		Bash("cat >.env <<EOF\nFILE BODY\nEOF", "TOOL OUTPUT").Bash("curl -u me:s3cr3t-value localhost", "")
	for i := range 100 {
		session.Bash(fmt.Sprint("make step", i), "")
	}
	r.Save(session.Feedback("HOOK FEEDBACK").Say("I wrote:\n```\nCODE BLOCK\n```\nThat is all."))
	r.dream("{}")
	r.wantSent(false, " @", "tr0ub4dor", "abcd1234", "s3cr3t", "FILE BODY", "TOOL OUTPUT", "HOOK FEEDBACK", "CODE BLOCK", "step50", r.Dir)
	r.wantSent(true, `\u0040~/notes.txt`, "step0", "step99", "That is all.")
}

// threeCalls saves more turns than two calls hold.
func (r *rig) threeCalls() (turns int) {
	session := r.session("long")
	for ; turns*(maxUser+50) < parcelBytes*5/2; turns++ {
		session.Prompt(strings.Repeat("Go on with the work. ", 50))
	}
	r.Save(session)
	return turns
}

func TestAFailureMidwayKeepsTheRest(t *testing.T) {
	r := newRig(t)
	turns := r.threeCalls()
	report, err := r.try("{}")
	answered := strings.Count(r.sent[0], `{"turn"`)
	if !errors.Is(err, model.ErrAuth) || report.OK || report.Status != AuthFailed || report.Waiting != turns-answered {
		t.Fatalf("got %+v, %v", report, err)
	}
	report, err = r.try("{}", "{}")
	if err != nil || report.Waiting != 0 || report.Spent.USD != 0.02 || report.Stages[1].In != turns-answered {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestATurnThatAlwaysFailsHoldsNothingBack(t *testing.T) {
	r := newRig(t)
	session := r.session("old").Prompt("POISON")
	for i := range 40 {
		session.Prompt(fmt.Sprint("Do step ", i))
	}
	r.Save(session)
	options := Options{Ask: func(_ context.Context, request model.Request) (model.Reply, error) {
		if strings.Contains(request.Prompt, "POISON") {
			return model.Reply{Text: "I cannot help with that."}, nil
		}
		return model.Reply{Text: "{}"}, nil
	}}
	for night := 1; night <= maxFailures+1; night++ {
		r.Save(r.session(fmt.Sprint("night", night)).Prompt("Go on with the work."))
		report, err := Run(t.Context(), r.Project(), options)
		answered := len(report.Sessions) > 0
		if (err == nil) != (night > maxFailures) || answered != (night > 2) || (report.Waiting == 0) != (night >= maxFailures) {
			t.Fatalf("night %d: %+v, %v", night, report, err)
		}
	}
}

func TestASessionIsTakenByWhenItWasLastWritten(t *testing.T) {
	r := newRig(t)
	for name, age := range map[string]time.Duration{"RESUMED": 0, "FINISHED": firstLook + day} {
		path := r.Save(r.session(name).Prompt("Work on " + name))
		r.Write(path, regexp.MustCompile(`"timestamp":"\d{4}`).ReplaceAllString(r.Read(path), `"timestamp":"2020`))
		testkit.Must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
	}
	r.Write(r.Project().HomeConfig(), "[[job]]\ntimout = 'a slip elsewhere'\n")
	report, err := Run(t.Context(), r.Project(), Options{DryRun: true})
	if err != nil || report.Waiting != 1 || !strings.Contains(report.Requests[0].Prompt, "RESUMED") {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestTheBudgetEndsARunEarly(t *testing.T) {
	r := newRig(t)
	r.threeCalls()
	r.Write(r.Project().HomeConfig(), "[dream]\nbudget = 0.03\n")
	report, err := r.try("{}", "{}", "{}")
	if err != nil || report.Spent.Calls != 2 || report.Waiting == 0 || len(report.Problems) != 1 {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestEveryStageIsJournalled(t *testing.T) {
	r := newRig(t)
	r.corrected("one", "Thanks.")
	r.dream(correcting("never said", `"rule":"Obey"`), Refused)
	records, err := journal.Journal(r.Project().Journal()).Read(time.Time{}, Part)
	testkit.Must(t, err)
	var got []string
	for _, record := range records {
		got = append(got, fmt.Sprintf("%s %s %d %d", record.Event, record.Status, record.In, record.Out))
	}
	want := []string{"capture completed 2 2", "extract completed 2 1", "propose completed 1 1", "review completed 1 0", "apply declined 0 0", "feedback completed 2 2"}
	if !slices.Equal(got, want) || records[1].Counts["microdollars"] != 10_000 {
		t.Errorf("got %q, %v", got, records)
	}
}
