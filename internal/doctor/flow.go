package doctor

import (
	"fmt"
	"slices"

	"wireback/internal/hook"
	"wireback/internal/installed"
	"wireback/internal/journal"
	"wireback/internal/text"
)

// The streaks that a working part is very unlikely to show.
const (
	barrenPrompts = 200 // About one prompt in fourteen corrects the agent.
	barrenNights  = 3
	oneSidedRuns  = 10
	oneSidedItems = 20
)

// checkFlow finds a stage that has input and no output, and a gate that decides nothing.
func (e *exam) checkFlow(part Part) {
	fed := keep(part.runs, func(r journal.Record) bool { return r.Status == journal.Completed && r.In > 0 })
	switch {
	case part.Name == installed.StopReview:
		e.checkObjections(part, fed)
	case part.Name == installed.Reinforce && part.Event == hook.Stop:
		if _, prompts := streak(fed, barren); prompts >= barrenPrompts {
			e.found(NoOutput, part.Label(), fmt.Sprintf("it has read %s in a row and learned nothing", text.Count(prompts, "prompt")),
				"Try `reinforce --dry-run --transcript FILE` on a session in which you corrected the agent, and report what it misses.")
		}
	case isStage(part):
		e.checkStage(part, fed)
	}
}

func (e *exam) checkObjections(part Part, fed []journal.Record) {
	const fix = "See which check it is with `wireback replay`; narrow it, or set its mode to \"watch\"."
	objected := func(r journal.Record) bool { return r.Out > 0 }
	claims := keep(fed, func(r journal.Record) bool { return r.Counts["claims"] > 0 })
	if runs, _ := streak(fed, objected); runs >= oneSidedRuns {
		e.found(Gate, part.Label(), fmt.Sprintf("it objected in each of its last %d runs, and let nothing pass", runs), fix)
	} else if runs, _ := streak(claims, objected); runs >= oneSidedRuns {
		e.found(Gate, part.Label(), fmt.Sprintf("it objected to each of the last %d claims, so it may not know this project's test command", runs), fix)
	}
}

// checkStage leaves out the stages for which no output is normal: nothing was typed, or
// reinforce had counted it all. An honest model also gets all of its proposals through review.
func (e *exam) checkStage(part Part, fed []journal.Record) {
	const fix = "Look at what is sent with `wireback dream --dry-run`, and try a stronger model."
	switch runs, items := streak(fed, barren); {
	case part.Event == "review" && items >= oneSidedItems:
		e.found(Gate, part.Label(), fmt.Sprintf("it passed none of the last %d proposals", items), fix)
	case (part.Event == "extract" || part.Event == "propose") && runs >= barrenNights:
		e.found(NoOutput, part.Label(), fmt.Sprintf("its last %d runs took in %s and gave nothing", runs, text.Count(items, "item")), fix)
	}
}

func barren(run journal.Record) bool { return run.Out == 0 }

// streak counts the latest runs that are alike, and the items that came into them.
func streak(runs []journal.Record, alike func(journal.Record) bool) (count, items int) {
	for _, run := range slices.Backward(runs) {
		if !alike(run) {
			break
		}
		count, items = count+1, items+run.In
	}
	return count, items
}

func keep(runs []journal.Record, wanted func(journal.Record) bool) []journal.Record {
	return slices.DeleteFunc(slices.Clone(runs), func(r journal.Record) bool { return !wanted(r) })
}
