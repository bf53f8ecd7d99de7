// Package health is the part of doctor that is cheap enough for every session start: a few small
// files and stat calls, no transcript and no subprocess.
package health

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"wireback/internal/hook"
	"wireback/internal/installed"
	"wireback/internal/journal"
	"wireback/internal/safefile"
	"wireback/internal/sibling"
	"wireback/internal/text"
	"wireback/internal/workspace"
)

// Esc and API errors end a turn with no Stop, so it takes several prompts to prove a silence.
const (
	provingPrompts  = 5
	provingSessions = 2
	memory          = 7 * 24 * time.Hour
)

// Line returns one line for the user about hooks that are broken, or "" if none is known to be.
// What it cannot read it leaves to doctor.
func Line(project *workspace.Project, now time.Time) string {
	records, _ := installed.Records(project.Env)
	records = slices.DeleteFunc(records, func(r installed.Record) bool {
		return r.Settings != installed.UserSettings(project.Env) && r.Settings != installed.ProjectSettings(project)
	})
	runs := journal.Journal(project.Journal())
	lastRuns, _ := runs.LastRuns()

	var broken []string
	if fault := ClockFault(lastRuns, now); fault != "" {
		broken = append(broken, fault)
	}
	var radarRuns []journal.Record
	var readFrom time.Time
	// radar-hook is the one that is asking.
	for _, program := range []string{installed.StopReview, installed.Reinforce} {
		since := later(lastRuns[program], now.Add(-memory))
		fault := ""
		for _, record := range records {
			since = later(since, record.Time)
			fault = cmp.Or(fault, absence(record, program))
		}
		if fault == "" && lastRuns[installed.RadarHook].After(since) {
			if readFrom.IsZero() || since.Before(readFrom) {
				readFrom = since
				radarRuns, _ = runs.Read(since, installed.RadarHook)
			}
			fault = silence(radarRuns, since)
		}
		if fault != "" {
			broken = append(broken, program+" "+fault)
		}
	}
	if len(broken) == 0 {
		return ""
	}
	return strings.Join(broken, "; ") + ". Run `wireback doctor`."
}

// ClockFault says so if a part last ran in what is now the future, and is "" otherwise.
func ClockFault(lastRuns map[string]time.Time, now time.Time) string {
	var latest time.Time
	for _, at := range lastRuns {
		latest = later(latest, at)
	}
	if latest.Sub(now) <= time.Hour {
		return ""
	}
	return "the clock has gone back since " + latest.Local().Format("2 Jan 2006 15:04") + ", and hits dated ahead count only once their day comes"
}

// absence looks for a program that has gone from the disk or from the settings. The settings are
// searched as text, and only count while they still hold the rest of that install.
func absence(record installed.Record, program string) string {
	settings, _ := safefile.ReadText(record.Settings)
	switch {
	case !strings.Contains(settings, filepath.ToSlash(sibling.Executable(record.Bin, installed.RadarHook))):
		return ""
	case !strings.Contains(settings, program):
		return "is no longer registered"
	case !safefile.Exists(sibling.Executable(record.Bin, program)):
		return "is missing on disk"
	}
	return ""
}

// silence looks for prompts that came after a Stop hook's last run.
func silence(records []journal.Record, since time.Time) string {
	prompts, sessions := 0, map[string]bool{}
	for _, record := range records {
		if record.Event == hook.UserPromptSubmit && !record.Time.Before(since) {
			prompts++
			sessions[record.Session] = true
		}
	}
	if prompts < provingPrompts || len(sessions) < provingSessions {
		return ""
	}
	return "has been silent for " + text.Count(prompts, "prompt")
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
