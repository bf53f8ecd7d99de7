package journal

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"wireback/internal/safefile"
	"wireback/internal/text"
)

// KeepDays is how long single records are kept.
const KeepDays = 30

// A Total sums the runs of one part and event on one local day.
type Total struct {
	Day        string         `json:"day"`
	Part       string         `json:"part"`
	Event      string         `json:"event,omitempty"`
	Completed  int            `json:"completed"`
	Declined   int            `json:"declined"`
	Failed     int            `json:"failed"`
	Unfinished int            `json:"unfinished"`
	In         int            `json:"in"`
	Out        int            `json:"out"`
	Counts     map[string]int `json:"counts,omitempty"`
	// Source identifies the content that was summed, so that a file is counted
	// once even if pruning was killed between summing and removing it.
	Source string `json:"source"`
}

// Totals covers the journal's whole life, pruned days included.
func (j Journal) Totals() ([]Total, error) {
	totals, err := j.pruned()
	files, listErr := j.files()
	err = errors.Join(err, listErr)
	for _, file := range files {
		fresh, readErr := file.totalsUnlessIn(totals)
		totals, err = append(totals, fresh...), errors.Join(err, readErr)
	}
	return totals, err
}

// Prune replaces records older than KeepDays with their totals.
func (j Journal) Prune(now time.Time) error {
	oldest := now.AddDate(0, 0, -KeepDays).Format(time.DateOnly)
	files, err := j.files()
	files = slices.DeleteFunc(files, func(file dayFile) bool { return file.day >= oldest })
	if err != nil || len(files) == 0 {
		return err
	}
	unlock, err := safefile.Lock(filepath.Join(string(j), ".lock"))
	if err != nil {
		return err
	}
	defer unlock()
	kept, err := j.pruned()
	if err != nil {
		return err
	}
	var lines []byte
	for _, file := range files {
		fresh, err := file.totalsUnlessIn(kept)
		if err != nil {
			return err
		}
		for _, total := range fresh {
			line, err := json.Marshal(total)
			if err != nil {
				return err
			}
			lines = append(append(lines, line...), '\n')
		}
	}
	if err := safefile.Append(j.totalsFile(), lines); err != nil {
		return err
	}
	for _, file := range files {
		err = errors.Join(err, os.RemoveAll(file.path))
	}
	return err
}

func (j Journal) totalsFile() string { return filepath.Join(string(j), "totals"+extension) }

func (j Journal) pruned() ([]Total, error) {
	content, err := os.ReadFile(j.totalsFile())
	if safefile.Missing(err) {
		return nil, nil
	}
	return decodeLines[Total](content), err
}

func (file dayFile) totalsUnlessIn(counted []Total) ([]Total, error) {
	content, err := os.ReadFile(file.path)
	if safefile.Missing(err) {
		return nil, nil
	}
	source := text.Key(string(content))
	var totals []Total
	for _, record := range runs(content) {
		i := slices.IndexFunc(totals, func(t Total) bool { return t.Event == record.Event })
		if i < 0 {
			i, totals = len(totals), append(totals, Total{Day: file.day, Part: file.part, Event: record.Event, Source: source})
		}
		totals[i].add(record)
	}
	return slices.DeleteFunc(totals, func(fresh Total) bool {
		return slices.ContainsFunc(counted, func(t Total) bool { return t.Source == source && t.Event == fresh.Event })
	}), err
}

func (t *Total) add(record Record) {
	switch record.Status {
	case Completed:
		t.Completed++
	case Declined:
		t.Declined++
	case Failed:
		t.Failed++
	case Unfinished:
		t.Unfinished++
	}
	t.In += record.In
	t.Out += record.Out
	for name, n := range record.Counts {
		if t.Counts == nil {
			t.Counts = map[string]int{}
		}
		t.Counts[name] += n
	}
}
