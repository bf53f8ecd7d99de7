package journal

import (
	"errors"
	"os"
	"reflect"
	"testing"
	"time"

	"wireback/internal/testkit"
)

func TestEveryEndingIsOnRecord(t *testing.T) {
	j := Journal(t.TempDir())
	finished, err := j.Start(Record{Part: "dream", Session: "a\"b\n"})
	testkit.Must(t, err)
	finished.In, finished.Out, finished.Counts = 3, 2, map[string]int{"cents": 4, "calls": 1}
	testkit.Must(t, j.Finish(finished, nil))
	_, err = j.Start(Record{Part: "dream"})
	testkit.Must(t, err)
	testkit.Must(t, j.Finish(Record{Part: "dream", Time: time.Now(), Reason: "idle"}, nil))
	testkit.Must(t, j.Finish(Record{Part: "dream", Time: time.Now()}, errors.New("bad TOKEN=abc")))

	records, err := j.Read(time.Time{}, "dream")
	testkit.Must(t, err)
	var got []string
	for _, record := range records {
		got = append(got, string(record.Status)+" "+record.Reason)
	}
	if want := []string{"completed ", "started ", "declined idle", "failed bad TOKEN=[masked]"}; !reflect.DeepEqual(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
	if first := records[0]; first.Session != finished.Session || first.Out != 2 || !reflect.DeepEqual(first.Counts, finished.Counts) {
		t.Errorf("got %+v", first)
	}
}

func TestPruningKeepsTheTotalsEvenIfKilledMidway(t *testing.T) {
	j, now := Journal(t.TempDir()), time.Now()
	for _, age := range []int{40, 40, 35, 0} {
		testkit.Must(t, j.Add(Record{Time: now.AddDate(0, 0, -age), Part: "radar-hook", Status: Completed, Out: 3}))
	}
	want, err := j.Totals()
	testkit.Must(t, err)
	files, err := j.files()
	testkit.Must(t, err)
	oldest, err := os.ReadFile(files[0].path)
	testkit.Must(t, err)
	testkit.Must(t, j.Prune(now))
	testkit.Must(t, os.WriteFile(files[0].path, oldest, 0o600)) // As if its removal had not happened.
	testkit.Must(t, j.Prune(now))

	got, err := j.Totals()
	testkit.Must(t, err)
	if records, _ := j.Read(time.Time{}); len(records) != 1 || len(got) != 3 || got[0].Out != 6 || !reflect.DeepEqual(got, want) {
		t.Errorf("%d records left, totals %+v, want %+v", len(records), got, want)
	}
}
