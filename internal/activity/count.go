package activity

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"wireback/internal/correction"
	"wireback/internal/episodic"
	"wireback/internal/radar"
	"wireback/internal/text"
	"wireback/internal/transcript"
)

// count reads a transcript from an offset and returns its turns, with the offset for next time.
//
// The last turn may still grow, and whether a prompt is a correction depends on the turn before it.
// So reading resumes two turns from the end, and the first of those serves as context only.
func count(path string, from int64) (entries []Entry, resume int64, err error) {
	file, err := transcript.Open(path)
	if err != nil {
		return nil, from, err
	}
	defer file.Close()

	c := counter{subagent: transcript.ParentPath(path) != ""}
	c.conversation.Started = from > 0
	for e := range file.Forward(from) {
		// Older clients copy a subagent's events into the parent's file.
		if !e.Sidechain || c.subagent {
			c.read(&e)
		}
	}
	c.endReply()
	// A line past the limit is left out for good; reading the file again would not help.
	if err := file.Err(); err != nil && !errors.Is(err, transcript.ErrLineTooLong) {
		return nil, from, err
	}

	for i, t := range c.turns {
		if i == 0 && from > 0 || t.At.IsZero() {
			continue
		}
		end, nextPrompt := file.Size(), ""
		if i+1 < len(c.turns) {
			end, nextPrompt = c.turns[i+1].start, c.turns[i+1].promptID
		}
		// A fork gives all the turns that it copies the id of its own first prompt.
		t.original = t.promptID != "" && t.promptID != nextPrompt
		if t.blocked {
			t.Outcome = afterBlock(eventsBetween(file, t.start, end))
		}
		entries = append(entries, t.Entry)
	}
	if len(c.turns) > 2 {
		from = c.turns[len(c.turns)-2].start
	}
	return entries, from, nil
}

type turn struct {
	Entry
	start    int64
	promptID string
	blocked  bool
}

type counter struct {
	subagent     bool
	turns        []turn
	conversation correction.Conversation

	usage    transcript.Usage // of the current reply, not yet counted
	commands map[string]bool  // the calls of this turn that run a shell
}

func (c *counter) read(e *transcript.Event) {
	if e.OpensTurn() || len(c.turns) == 0 {
		c.open(e)
	}
	t := &c.turns[len(c.turns)-1]
	if prompt, typed := c.conversation.Next(e); typed && correction.Corrects(prompt) {
		t.Corrections++
	}
	switch e.Kind {
	case transcript.Said:
		c.replied(e)
	case transcript.ToolCall:
		c.commands[e.Call.ID] = e.Call.RunsShell()
		c.replied(e)
	case transcript.ToolResult:
		c.result(t, e.Result)
	case transcript.Interrupt:
		t.Interrupts++
	case transcript.HookContext:
		t.Injected += ourCharacters(e.Text())
	case transcript.StopFeedback:
		// The client sends the model the reason of a Stop block twice.
		t.Injected += 2 * ourCharacters(e.Text())
		t.blocked = t.blocked || blocksClaim(e)
	default:
	}
}

func (c *counter) open(e *transcript.Event) {
	c.endReply()
	at := e.Time()
	t := turn{start: e.Start, promptID: e.PromptID, Entry: Entry{
		Key: text.Key(cmp.Or(e.UUID, fmt.Sprint(e.Session, at, e.Start))), Session: episodic.SessionTag(e.Session), At: at, Outcome: NotBlocked,
	}}
	if e.OpensTurn() && !c.subagent {
		t.Turns = 1
	}
	c.turns, c.commands = append(c.turns, t), map[string]bool{}
}

func (c *counter) result(t *turn, r transcript.Result) {
	switch {
	case !r.IsError() || r.Rejected():
	case r.Denied():
		t.Injected += ourCharacters(r.Text())
	case c.commands[r.CallID]:
		t.FailedCommands++
	}
}

// replied notes the usage of a reply. Each of its blocks repeats it, and the last has the final figures.
func (c *counter) replied(e *transcript.Event) {
	usage := e.Usage()
	if usage.MessageID != c.usage.MessageID {
		c.endReply()
	}
	c.usage = usage
}

func (c *counter) endReply() {
	if len(c.turns) > 0 {
		t := &c.turns[len(c.turns)-1]
		t.Tokens += int(max(0, c.usage.Input+c.usage.CacheWrite+c.usage.Output))
		t.CacheReads += int(max(0, c.usage.CacheRead))
	}
	c.usage = transcript.Usage{}
}

// ourCharacters measures Wireback's part of what a hook told the model, from its opening words on.
func ourCharacters(message string) int {
	first := len(message)
	for _, opening := range [...]string{"Wireback (", "Wireback: ", radar.Heading} {
		if i := strings.Index(message, opening); i >= 0 {
			first = min(first, i)
		}
	}
	return utf8.RuneCountInString(message[first:])
}
