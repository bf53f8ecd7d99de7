package correction

import "wireback/internal/transcript"

// A Conversation follows the events of one session and gives each thing that the user typed its context.
type Conversation struct {
	// Started says that the session's first prompt has passed. Set it when reading from the middle.
	Started bool

	said    transcript.Event
	stopped bool
}

// Next takes the next event, and returns a prompt if a person wrote it: between turns, while the
// agent worked, for `claude -p`, or on rejecting a tool call.
func (c *Conversation) Next(e *transcript.Event) (p Prompt, ok bool) {
	if e.Sidechain {
		return p, false
	}
	switch e.Kind {
	case transcript.Said:
		c.said, c.stopped = *e, false
	case transcript.Interrupt:
		c.stopped = true
	case transcript.Compaction:
		c.Started = true
	case transcript.ToolResult:
		if e.Result.Rejected() {
			c.stopped = true
			p = c.prompt(e.Result.Feedback())
		}
	case transcript.Prompt:
		if e.Source != transcript.Slash && e.Source != transcript.Generated {
			p = c.prompt(e.Text())
		}
		c.Started, c.stopped = true, false
	default:
	}
	return p, p.Text != ""
}

func (c *Conversation) prompt(typed string) Prompt {
	p := Prompt{Text: typed, First: !c.Started, Stopped: c.stopped}
	if c.said.Kind == transcript.Said {
		p.Previous = c.said.Text()
	}
	return p
}
