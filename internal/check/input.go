package check

import (
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"strings"

	"wireback/internal/claim"
	"wireback/internal/evidence"
	"wireback/internal/shell"
	"wireback/internal/staged"
	"wireback/internal/transcript"
	"wireback/internal/wellformed"
	"wireback/internal/workspace"
)

// Input is one moment of a session. What several checks need from it is worked
// out once, and only if one of them asks.
type Input struct {
	Moment  Moment
	Project *workspace.Project // only its paths are used
	Cwd     string

	Call   transcript.Call   // around a tool
	Result transcript.Result // of Call, if it is known
	Reply  string            // at a stop

	// Past is what this agent did before, newest first. It is never nil.
	Past iter.Seq[transcript.Event]
	// Parent is the main thread's past, if the agent is a subagent.
	Parent iter.Seq[transcript.Event]
	// Subagent returns the past of an agent that this one started.
	Subagent func(id string) iter.Seq[transcript.Event]

	// Machine is nil in a replay.
	Machine Machine

	unjudged  error
	source    string
	parsed    *shell.Script
	planned   []edit
	thisTurn  *evidence.Turn
	turnEdits []edit
	added     []staged.Hunk
	claimed   []claim.Claim
	verdicts  map[string]Verdict
}

// Machine answers questions about the files as they are now.
type Machine interface {
	Read(file string) (string, error)
	// Broke returns the fault in a file that was new or parsed before.
	Broke(file, before, after string) (*wellformed.Fault, error)
	// Added returns the lines that the script would commit.
	Added(script shell.Script) ([]staged.Hunk, error)
	Secrets(hunks []staged.Hunk) ([]staged.Spot, error)
	Verify(Verification) (Verdict, error)
}

// Verification is a command that the hook runs itself.
type Verification struct {
	Command string
	Timeout string
	// After names the agent's last command. A failure is remembered only until
	// the next, which may have mended something outside the files.
	After string
}

// Verdict is how a Verification ended.
type Verdict struct {
	ExitCode int    `json:"exit_code"`
	Output   string `json:"output"` // its end
}

// Unjudged says why the checks could not look at the call, if it was past a limit.
func (in *Input) Unjudged() error { return in.unjudged }

// Reread forgets what was read from the past, which has grown since.
func (in *Input) Reread() { in.thisTurn, in.turnEdits = nil, nil }

func (in *Input) turn() *evidence.Turn {
	if in.thisTurn == nil {
		turn := in.session(in.Past).Turn()
		in.thisTurn = &turn
	}
	return in.thisTurn
}

func (in *Input) session(events iter.Seq[transcript.Event]) evidence.Session {
	return evidence.Session{Events: events, Subagent: in.Subagent, Cwd: in.Cwd}
}

// wholeSession goes on, for a subagent, into what was done before it started.
func (in *Input) wholeSession() evidence.Session {
	if in.Parent == nil {
		return in.session(in.Past)
	}
	return in.session(func(yield func(transcript.Event) bool) {
		for _, past := range []iter.Seq[transcript.Event]{in.Past, in.Parent} {
			for event := range past {
				if !yield(event) {
					return
				}
			}
		}
	})
}

// asked returns what the user has asked for in this turn.
func (in *Input) asked() string {
	var turn evidence.Turn
	if in.Parent != nil {
		turn = in.session(in.Parent).Turn()
	} else {
		turn = *in.turn()
	}
	return strings.Join(append([]string{turn.Prompt}, turn.Queued...), "\n")
}

func (in *Input) command() string {
	if in.source == "" {
		in.source = in.Call.Command()
	}
	return in.source
}

// script is the parsed command of a shell tool. One that does not parse runs
// nothing, so it is the empty script.
func (in *Input) script() shell.Script {
	if in.parsed == nil {
		// These say where a command acts. The shell knows them, and the parser does not.
		home := shell.CleanPath(in.Project.Home)
		known := strings.NewReplacer("$WIREBACK_HOME", home, "${WIREBACK_HOME}", home,
			"$(git rev-parse --show-toplevel)", shell.CleanPath(in.Project.Worktree))
		script, err := shell.ParseTool(in.Call.Tool, known.Replace(in.command()), in.Cwd)
		in.parsed = &script
		if errors.Is(err, shell.ErrTooLarge) || errors.Is(err, shell.ErrTooDeep) {
			in.unjudged = fmt.Errorf("a command was not checked: %w", err)
		}
	}
	return *in.parsed
}

// absolute gives a path one spelling, with ~ written out.
func (in *Input) absolute(name string) string {
	if shell.Within("~", name) && in.Project.User != "" {
		name = in.Project.User + name[1:]
	}
	if name = shell.CleanPath(name); name == "" || isAbsolute(name) {
		return name
	}
	return shell.CleanPath(in.Cwd + "/" + name)
}

func isAbsolute(name string) bool {
	return strings.HasPrefix(name, "/") || len(name) > 2 && name[1:3] == ":/"
}

// relative returns a path as seen from the root, if it is below it.
func (in *Input) relative(file string) (name string, inside bool) {
	if name, inside = strings.CutPrefix(file, shell.CleanPath(in.Project.Worktree)+"/"); inside {
		return name, true
	}
	if name, inside = in.Project.Rel(filepath.FromSlash(file)); inside {
		return name, true
	}
	return file, false
}

// name is how a file is called in a finding.
func (in *Input) name(file string) string {
	name, _ := in.relative(file)
	return code(name)
}
