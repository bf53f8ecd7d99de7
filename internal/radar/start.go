package radar

import (
	"context"
	"errors"
	"os"
	"unicode/utf8"

	"wireback/internal/hook"
	"wireback/internal/sibling"
)

// A Start asks `wireback brief` what to say as a session starts.
type Start struct {
	Root, Worktree string
	// Greet is false in mid-session, after a compaction.
	Greet bool
	// Attended is false under `claude -p`, which shows the user no message.
	Attended bool
}

// A Briefing is the answer to a Start.
type Briefing struct {
	ForAgent, ForUser string
	Graduated, Shown  int
	// Failure is what could not be read; the rest is still good.
	Failure string
}

// OnSessionStart answers SessionStart. The work is left to wireback, since the
// libraries for lessons and jobs would slow the start of this hook on every prompt.
func OnSessionStart(request *hook.Request) (hook.Outcome, error) {
	briefing, err := sibling.Ask[Briefing](context.Background(), Start{
		Root:     request.Project.Root,
		Worktree: request.Project.Worktree,
		Greet:    request.Source != "compact",
		Attended: os.Getenv("CLAUDE_CODE_SESSION_ATTENDED") != "0",
	}, "brief")
	if briefing.Failure != "" {
		err = errors.New(briefing.Failure)
	}
	outcome := hook.Outcome{Reply: hook.Reply{Context: briefing.ForAgent, Message: briefing.ForUser}, In: briefing.Graduated, Out: briefing.Shown}
	if briefing.Graduated == 0 {
		outcome.Declined = "no lesson has graduated"
	} else {
		outcome.Counts = map[string]int{"chars": utf8.RuneCountInString(briefing.ForAgent)}
	}
	return outcome, err
}
