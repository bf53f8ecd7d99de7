// Package journal records every run of every part, so that a part that has gone
// quiet can be told from one with nothing to do.
//
// There is one JSON line per record, in one file per day and part. Which parts
// ran lately can therefore be seen from the names and times of the files alone.
package journal

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"wireback/internal/safefile"
	"wireback/internal/text"
)

// Status is how a run ended.
type Status string

// The statuses. Read reports a run that started and never ended as Unfinished.
const (
	Completed  Status = "completed"
	Declined   Status = "declined"
	Failed     Status = "failed"
	Unfinished Status = "started"
)

const maxReason = 400

// A Record is one run.
type Record struct {
	Time time.Time `json:"time"`
	// Part is a short name fit for a file, such as "stop-review" or "dream", and
	// Event the hook event or the stage.
	Part    string `json:"part"`
	Event   string `json:"event,omitempty"`
	Session string `json:"session,omitempty"`
	Status  Status `json:"status"`
	Reason  string `json:"reason,omitempty"`
	// In and Out count the items that came in and the effects that came out.
	In  int `json:"in"`
	Out int `json:"out"`
	// Counts are any further figures that trends need.
	Counts map[string]int `json:"counts,omitempty"`
	Micros int64          `json:"us"`
	// Run pairs the two records of work that was begun with Start.
	Run string `json:"run,omitempty"`
}

// A Journal is a folder of records.
type Journal string

// Start records that work begins which could be killed midway. Fill in the
// record that it returns and pass it to Finish.
func (j Journal) Start(record Record) (Record, error) {
	record.Time, record.Status = time.Now(), Unfinished
	record.Run = strconv.Itoa(os.Getpid()) + "-" + strconv.FormatInt(record.Time.UnixNano(), 36)
	err := j.Add(record)
	record.Status = ""
	return record, err
}

// Finish records a run that began at record.Time. It failed if there is a
// failure, declined if the record has a Reason, and otherwise completed.
func (j Journal) Finish(record Record, failure error) error {
	record.Micros = time.Since(record.Time).Microseconds()
	switch {
	case failure != nil:
		record.Status, record.Reason = Failed, failure.Error()
	case record.Reason != "":
		record.Status = cmp.Or(record.Status, Declined)
	default:
		record.Status = cmp.Or(record.Status, Completed)
	}
	return j.Add(record)
}

// Add appends a record as it is.
func (j Journal) Add(record Record) error {
	name := record.Time.Local().Format(time.DateOnly) + "-" + record.Part + extension
	return safefile.Append(filepath.Join(string(j), name), record.line())
}

// line encodes by hand, as encoding/json's first use would be a tenth of a hook's time.
func (r Record) line() []byte {
	line := make([]byte, 0, 256)
	line = append(r.Time.AppendFormat(append(line, `{"time":"`...), "2006-01-02T15:04:05.000Z07:00"), '"')
	for _, field := range [...][2]string{
		{"part", r.Part}, {"event", r.Event}, {"session", text.Cap(r.Session, 64)},
		{"status", string(r.Status)}, {"reason", text.Line(r.Reason, maxReason)}, {"run", r.Run},
	} {
		if field[1] != "" {
			line = gjson.AppendJSONString(append(line, `,"`+field[0]+`":`...), field[1])
		}
	}
	line = strconv.AppendInt(append(line, `,"in":`...), int64(r.In), 10)
	line = strconv.AppendInt(append(line, `,"out":`...), int64(r.Out), 10)
	line = strconv.AppendInt(append(line, `,"us":`...), r.Micros, 10)
	if len(r.Counts) > 0 {
		line = append(line, `,"counts":{`...)
		for _, name := range slices.Sorted(maps.Keys(r.Counts)) {
			line = append(gjson.AppendJSONString(line, name), ':')
			line = append(strconv.AppendInt(line, int64(r.Counts[name]), 10), ',')
		}
		line[len(line)-1] = '}'
	}
	return append(line, "}\n"...)
}
