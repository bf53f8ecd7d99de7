package check

import (
	"errors"
	"time"

	"wireback/internal/episodic"
	"wireback/internal/text"
	"wireback/internal/transcript"
	"wireback/internal/workspace"
)

// Event names what a finding at this moment is counted for. It is the same live,
// in a replay and in a forked session: the tool call, or else the turn's prompt.
// It is "" if that has no id, or is not on disk.
func (in *Input) Event() string {
	if in.Call.Tool != "" {
		return in.Call.ID
	}
	prompt, _ := in.Prompt()
	return prompt.UUID
}

// Prompt returns the event that opened the turn.
func (in *Input) Prompt() (prompt transcript.Event, found bool) {
	for event := range in.Past {
		// Older clients put a subagent's prompt in the main file.
		if event.OpensTurn() && (!event.Sidechain || in.Moment == AtSubagentStop) {
			return event, true
		}
	}
	return prompt, false
}

// Hits are findings in the form in which they are counted.
type Hits struct {
	radar, report []episodic.Hit
}

// Add notes a finding, for an event that Input.Event named.
func (h *Hits) Add(f Finding, at time.Time, session, event string) {
	f.Quote = text.Cap(f.Quote, 60) // so that the evidence fits on the line too
	hit := episodic.Hit{ID: f.Check, Gloss: f.Say, Evidence: f.Summary(), Time: at, Session: session, Event: event}
	if f.ReportOnly {
		h.report = append(h.report, hit)
	} else {
		h.radar = append(h.radar, hit)
	}
}

// Empty reports whether nothing was added.
func (h *Hits) Empty() bool { return len(h.radar)+len(h.report) == 0 }

// Record counts the hits that the project does not have yet, and says how many those were.
func (h *Hits) Record(project *workspace.Project) (int, error) {
	radar, err := episodic.Hits(project).Record(h.radar...)
	report, reportErr := episodic.Watched(project).Record(h.report...)
	return radar + report, errors.Join(err, reportErr)
}

// Unrecorded says how many hits Record would add.
func (h *Hits) Unrecorded(project *workspace.Project) (int, error) {
	radar, err := episodic.Hits(project).Unrecorded(h.radar)
	report, reportErr := episodic.Watched(project).Unrecorded(h.report)
	return len(radar) + len(report), errors.Join(err, reportErr)
}
