package queue

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var today = time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)

func said(id string, daysAgo int, sessions ...string) *Entry {
	at := today.AddDate(0, 0, -daysAgo)
	e := &Entry{ID: id, State: Pending, Text: "text of " + id, Relation: New, Noted: at}
	for _, session := range sessions {
		e.See(Sighting{At: at, Session: session, Quote: "quote of " + id})
	}
	return e
}

func saved(t *testing.T, entries ...*Entry) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "queue.jsonl")
	if err := (&Queue{Entries: entries}).Save(path); err != nil {
		t.Fatal(err)
	}
	return path
}

func ids(entries []*Entry) string {
	var all []string
	for _, e := range entries {
		all = append(all, e.ID)
	}
	return strings.Join(all, " ")
}

func TestDueIsWhatRecursOrWasStated(t *testing.T) {
	stated, opposite, complaint := said("stated", 1, "a"), said("opposite", 0, "a"), said("complaint", 0, "a")
	stated.Stated = true
	opposite.Relation, opposite.Directive = Opposite, true
	complaint.Relation = Unsure
	path := saved(t, said("once", 0, "a", "a", "a"), opposite, complaint, stated, said("twice", 2, "a", "b"), said("thrice", 5, "a", "b", "c"))
	due, err := Due(path, today)
	if got := ids(due); err != nil || got != "thrice twice stated opposite" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestQuotesExpireAndAnswersDoNot(t *testing.T) {
	rejected := said("rejected", 0, "a", "b")
	rejected.Answer(Rejected, "")
	path := saved(t, said("once", 0, "a"), said("twice", 0, "a", "b"), rejected)
	for _, step := range []struct {
		days int
		want string
	}{{29, "once twice rejected"}, {31, "twice rejected"}, {900, "rejected"}} {
		q, err := Load(path, today.AddDate(0, 0, step.days))
		if err != nil || ids(q.Entries) != step.want {
			t.Fatalf("after %d days: got %q, %v", step.days, ids(q.Entries), err)
		}
		if err := q.Save(path); err != nil {
			t.Fatal(err)
		}
	}
	if data, _ := os.ReadFile(path); strings.Contains(string(data), "quote of") {
		t.Errorf("a quote is left in %s", data)
	}
}

func TestAnOldHistoryLeavesNoStaleOneOffs(t *testing.T) {
	old, recurring, future := said("old", 60, "a"), said("recurring", 60, "a", "b"), said("future", -400, "d")
	recent := said("recent", 3, "c")
	old.Noted, recurring.Noted, future.Noted = today, today, today
	q, err := Load(saved(t, old, recent), today)
	if got := ids(q.Entries); err != nil || got != "old recent" {
		t.Errorf("an old session that is read late must wait for others like it; got %q, %v", got, err)
	}
	recent.Noted = today
	q, err = Load(saved(t, old, recurring, recent, future), today)
	if got := ids(q.Entries); err != nil || got != "recurring recent future" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestADamagedLineIsReportedAndKept(t *testing.T) {
	path := saved(t, said("twice", 0, "a", "b"))
	data, _ := os.ReadFile(path)
	if err := os.WriteFile(path, []byte("\ufeff"+strings.ReplaceAll(string(data), "\n", "\r\n")+"{oops\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	q, err := Load(path, today)
	if err == nil || !strings.Contains(err.Error(), "queue.jsonl:2") || ids(q.Entries) != "twice" {
		t.Fatalf("got %q, %v", ids(q.Entries), err)
	}
	if err := q.Save(path); err != nil {
		t.Fatal(err)
	}
	if data, _ = os.ReadFile(path); !strings.HasSuffix(string(data), "{oops\n") {
		t.Errorf("the line is gone from %s", data)
	}
}
