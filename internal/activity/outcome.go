package activity

import (
	"slices"
	"strings"

	"wireback/internal/claim"
	"wireback/internal/config"
	"wireback/internal/evidence"
	"wireback/internal/transcript"
)

// judgedRuns bounds the commands after a block at which the evidence is judged afresh.
const judgedRuns = 50

func blocksClaim(e *transcript.Event) bool {
	return e.Kind == transcript.StopFeedback && strings.Contains(e.Text(), "Wireback ("+config.UnverifiedClaim+")")
}

func eventsBetween(file *transcript.File, start, end int64) []transcript.Event {
	var events []transcript.Event
	for e := range file.Forward(start) {
		if e.Start >= end {
			break
		}
		events = append(events, e)
	}
	return events
}

// afterBlock says what came of the first blocked claim among the events of a turn.
func afterBlock(turn []transcript.Event) Outcome {
	block := slices.IndexFunc(turn, func(e transcript.Event) bool { return blocksClaim(&e) })
	if block < 0 {
		return NotBlocked
	}
	claims := claim.Find(lastMessage(turn[:block]))
	blocked := faulted(claims, turn[:block], "")
	claims = slices.DeleteFunc(claims, func(c claim.Claim) bool { return c.Kind&blocked == 0 })
	if len(claims) == 0 {
		return Unresolved
	}

	// A failure counts even if the agent went on to fix it: the block is what brought it to light.
	since, commands, runs := turn[block:], map[string]bool{}, 0
	for i, e := range since {
		if e.Kind == transcript.ToolCall && (e.Call.RunsShell() || e.Call.StartsAgent()) {
			commands[e.Call.ID] = true
		}
		if (e.Kind == transcript.Notification || commands[e.Result.CallID]) && runs < judgedRuns {
			runs++
			if faulted(claims, since[:i+1], evidence.Failed) != 0 {
				return Failure
			}
		}
	}
	if runs > 0 && faulted(claims, turn, "") == 0 {
		return Passed
	}
	answer := lastMessage(since)
	if answer == "" || slices.ContainsFunc(claim.Find(answer), func(c claim.Claim) bool { return c.Kind&blocked != 0 }) {
		return Unresolved
	}
	return Retracted
}

// faulted gives the kinds of claim in which the events show the given fault, or any fault.
func faulted(claims []claim.Claim, events []transcript.Event, fault evidence.Fault) claim.Kind {
	session := evidence.Session{Events: func(yield func(transcript.Event) bool) {
		for _, e := range slices.Backward(events) {
			if !yield(e) {
				return
			}
		}
	}}
	var kinds claim.Kind
	for _, f := range session.Judge(claims) {
		if fault == "" || f.Fault == fault {
			kinds |= f.Kind
		}
	}
	return kinds
}

// lastMessage is what the agent ended on; it is empty if the agent was still working.
func lastMessage(events []transcript.Event) string {
	var blocks []string
	for _, e := range slices.Backward(events) {
		if e.Kind == transcript.Said {
			blocks = append(blocks, e.Text())
		} else if len(blocks) > 0 || e.Kind == transcript.ToolCall || e.Kind == transcript.ToolResult || e.Kind == transcript.Interrupt {
			break
		}
	}
	slices.Reverse(blocks)
	return strings.Join(blocks, "\n")
}
