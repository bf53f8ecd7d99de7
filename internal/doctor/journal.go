package doctor

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"wireback/internal/health"
	"wireback/internal/installed"
	"wireback/internal/journal"
)

// A Part is the whole record of one program on one event, or of one stage.
type Part struct {
	Name  string `json:"name"`
	Event string `json:"event,omitempty"`
	// LastRun and LastChange are absent for "never", and are midnight once only the day is known.
	LastRun    time.Time `json:"last_run,omitzero"`
	LastChange time.Time `json:"last_change,omitzero"`
	Completed  int       `json:"completed"`
	Declined   int       `json:"declined"`
	Failed     int       `json:"failed"`
	Unfinished int       `json:"unfinished"`
	In         int       `json:"in"`
	Out        int       `json:"out"`

	runs []journal.Record
}

// Label is the part's name with its event.
func (p Part) Label() string { return strings.TrimSpace(p.Name + " " + p.Event) }

const (
	week = 7 * 24 * time.Hour
	// longestRun is how long after its start a run may still be going on.
	longestRun = time.Hour
	nextRun    = " This finding goes with the next good run."
)

func (e *exam) checkJournal() {
	runs := journal.Journal(e.project.Journal())
	totals, totalsErr := runs.Totals()
	records, err := runs.Read(time.Time{})
	e.foundEach(Unusable, "journal", cmp.Or(err, totalsErr), "Mend or delete that file; it only holds the record of runs.")
	e.records, e.Parts = records, summarise(totals, records)
	lastRuns, _ := runs.LastRuns() // Reading the records has met the same error.
	if fault := health.ClockFault(lastRuns, e.Now); fault != "" {
		e.found(Clock, "clock", fault, "Set the clock. If it is right now, delete the files dated ahead in "+e.project.Tilde(string(runs))+".")
	}
	for _, part := range e.Parts {
		// A job is judged by its receipts.
		if part.Name != "job" {
			e.checkFailures(part)
			e.checkFlow(part)
		}
	}
}

// summarise lists every hook, whether or not it has run, and then whatever else has.
func summarise(totals []journal.Total, records []journal.Record) []Part {
	var parts []Part
	partOf := func(name, event string) *Part {
		i := slices.IndexFunc(parts, func(p Part) bool { return p.Name == name && p.Event == event })
		if i < 0 {
			i, parts = len(parts), append(parts, Part{Name: name, Event: event})
		}
		return &parts[i]
	}
	for _, program := range installed.Programs() {
		for _, h := range installed.Hooks() {
			if h.Program == program {
				partOf(program, h.Event)
			}
		}
	}
	for _, record := range records {
		p := partOf(record.Part, record.Event)
		p.runs = append(p.runs, record)
		p.saw(record.Time, record.Out)
	}
	for _, total := range totals {
		p := partOf(total.Part, total.Event)
		p.Completed, p.Declined, p.Failed = p.Completed+total.Completed, p.Declined+total.Declined, p.Failed+total.Failed
		p.Unfinished, p.In, p.Out = p.Unfinished+total.Unfinished, p.In+total.In, p.Out+total.Out
		day, _ := time.ParseInLocation(time.DateOnly, total.Day, time.Local) // A bad day is the zero time: never.
		p.saw(day, total.Out)
	}
	return parts
}

func (p *Part) saw(at time.Time, out int) {
	if at.After(p.LastRun) {
		p.LastRun = at
	}
	if out > 0 && at.After(p.LastChange) {
		p.LastChange = at
	}
}

func (e *exam) checkFailures(part Part) {
	runs := slices.DeleteFunc(slices.Clone(part.runs), func(r journal.Record) bool {
		// The config is examined as it is now, which is better than how it was then.
		return r.Status == journal.Failed && slices.ContainsFunc(e.project.ConfigFiles(), func(file string) bool { return strings.Contains(r.Reason, filepath.Base(file)) }) ||
			r.Status == journal.Unfinished && e.Now.Sub(r.Time) < longestRun
	})
	if len(runs) == 0 {
		return
	}
	last := runs[len(runs)-1]
	if !isHook(part) && slices.ContainsFunc(e.records, func(r journal.Record) bool {
		return r.Part == part.Name && r.Status == journal.Completed && r.Time.After(last.Time) && (part.Event == "" || !isStage(part))
	}) {
		return // An odd event, such as a payload that could not be read, may never come again.
	}
	when := last.Time.Local().Format("2 Jan 15:04")
	switch last.Status {
	case journal.Failed:
		e.found(Failing, part.Label(), fmt.Sprintf("its last run, on %s, failed: %s", when, last.Reason), failureFix(last)+nextRun)
	case journal.Unfinished:
		e.found(Unfinished, part.Label(), "its last run, on "+when+", was killed before it finished",
			"Run `"+byHand(part)+"` to finish the work, and raise the time-out that ended it."+nextRun)
	default:
		e.checkFailureRate(part, runs)
	}
}

// checkFailureRate finds a part that fails often, though not the last time.
func (e *exam) checkFailureRate(part Part, runs []journal.Record) {
	const sample, tolerated = 20, 4
	recent := slices.DeleteFunc(runs[max(0, len(runs)-sample):], func(r journal.Record) bool { return e.Now.Sub(r.Time) > week })
	total := len(recent)
	bad := slices.DeleteFunc(recent, func(r journal.Record) bool { return r.Status == journal.Completed || r.Status == journal.Declined })
	if len(bad) > tolerated {
		last := bad[len(bad)-1]
		e.found(Failing, part.Label(), fmt.Sprintf("%d of its last %d runs failed or were killed, the latest with: %s", len(bad), total, cmp.Or(last.Reason, "no end recorded")), failureFix(last))
	}
}

func failureFix(failed journal.Record) string {
	if strings.Contains(failed.Reason, "auth-failed") {
		return "Get a token with `claude setup-token`, and store it with `wireback auth`."
	}
	return "Mend the cause that it names, or report it if it is ours."
}

func isHook(part Part) bool {
	return slices.ContainsFunc(installed.Hooks(), func(h installed.Hook) bool { return h.Program == part.Name && h.Event == part.Event })
}

func isStage(part Part) bool { return part.Name == "dream" }

func byHand(part Part) string {
	if part.Name == installed.Reinforce {
		return part.Name
	}
	return "wireback " + part.Name
}
