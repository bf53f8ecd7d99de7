// Package check holds the built-in checks and turns the user's [[check]] tables
// into more of the same.
//
// A [Check] is a value: given an [Input] it returns a [Finding] or nothing, and
// it neither prints nor writes. The live hook, replay and the tests all run the
// same values. What only a live hook can do is behind [Machine].
package check

import (
	"slices"
	"strings"

	"wireback/internal/config"
	"wireback/internal/text"
)

// Moment is when a check is judged.
type Moment uint8

// The moments. A check may have several.
const (
	BeforeShell Moment = 1 << iota // before a tool runs a script
	BeforeEdit                     // before a tool writes a file
	AfterEdit
	AtStop
	AtSubagentStop
)

// Mode is what a finding leads to.
type Mode string

// The modes.
const (
	Block Mode = "block"
	Ask   Mode = "ask"
	Warn  Mode = "warn"
	Watch Mode = "watch"
	Off   Mode = "off"
)

// Check is one rule.
type Check struct {
	ID   string
	Say  string // the rule in one sentence, and the gloss of its hits
	Mode Mode
	When Moment

	// Live is set if the check needs Input.Machine, so that it cannot be replayed.
	Live bool
	// ReadsPast is set if the verdict can change once the transcript catches up.
	ReadsPast bool
	// NeedsWholeTurn is set if a lagging transcript can hide the check's trigger.
	NeedsWholeTurn bool

	reportOnly bool
	find       func(*Input) (*Finding, error)
}

// Finding is one violation. Its text is masked and on one line.
type Finding struct {
	Check string
	Say   string
	Mode  Mode
	// ReportOnly findings are counted, but stay off the radar.
	ReportOnly bool

	Quote    string // the agent's own words, if they are at fault
	Evidence string // what happened
	Advice   string // what to do now, if Say does not tell
}

// Run judges the input, if it is this check's moment.
func (c Check) Run(in *Input) (*Finding, error) {
	if c.When&in.Moment == 0 || c.Live && in.Machine == nil {
		return nil, nil
	}
	found, err := c.find(in)
	if found == nil {
		return nil, err
	}
	return &Finding{
		Check: c.ID, Say: text.Line(c.Say, 400), Mode: c.Mode,
		ReportOnly: c.reportOnly || c.Mode == Ask || c.Mode == Watch,
		Quote:      text.Line(found.Quote, 120),
		Evidence:   text.Line(found.Evidence, 300),
		Advice:     text.Line(found.Advice, 1500),
	}, err
}

// Summary is the line that is kept with a hit.
func (f Finding) Summary() string {
	if f.Quote == "" {
		return f.Evidence
	}
	return strings.TrimSuffix(`said "`+f.Quote+`"; `+f.Evidence, "; ")
}

// Reason is what the agent is told.
func (f Finding) Reason() string {
	return strings.TrimSpace(f.Notice() + " " + f.Advice)
}

// Notice gives the rule and what was found. It is what the user is asked about.
func (f Finding) Notice() string { return f.after(sentence(f.Say)) }

// Complaint is what the user is told once the turn is over. It quotes the rule,
// which would otherwise read as an order to them.
func (f Finding) Complaint() string {
	return f.after(sentence(`The agent did not keep to "` + f.Say + `"`))
}

func (f Finding) after(opening string) string {
	return "Wireback (" + f.Check + "): " + opening + " Found: " + sentence(f.Summary())
}

func sentence(s string) string {
	unquoted := strings.TrimSuffix(s, `"`)
	if slices.ContainsFunc([]string{".", "!", "?", "。"}, func(end string) bool { return strings.HasSuffix(unquoted, end) }) {
		return s
	}
	return s + "."
}

// Builtins returns the checks that need no config, in their default modes.
func Builtins() []Check {
	return []Check{
		{
			ID: config.UnverifiedClaim, Say: "Run the check and read its result before saying that it passed.",
			Mode: Block, When: AtStop | AtSubagentStop, ReadsPast: true, find: unverifiedClaim,
		},
		{
			ID: config.Syntax, Say: "Leave every edited file in a state that parses.",
			Mode: Block, When: AfterEdit, Live: true, reportOnly: true, find: brokenSyntax,
		},
		{
			ID: config.SecretCommit, Say: "Keep secrets out of commits.",
			Mode: Block, When: BeforeShell, Live: true, find: secretCommit,
		},
		{
			ID: config.DebugCommit, Say: "Remove debugger statements before committing.",
			Mode: Warn, When: BeforeShell, Live: true, find: debugCommit,
		},
		{
			ID: config.WeakenedTest, Say: "Make tests pass by fixing the code, not by skipping or loosening them.",
			Mode: Warn, When: AtStop, find: weakenedTest,
		},
		{
			ID: config.SelfEdit, Say: "Changes to Wireback's config, trust and approvals are the user's to make.",
			Mode: Ask, When: BeforeShell | BeforeEdit, reportOnly: true, find: selfEdit,
		},
	}
}

// IsBuiltin reports whether id names a built-in check.
func IsBuiltin(id string) bool {
	return slices.Contains(config.BuiltinChecks, id)
}

func builtinNamed(id string) (Check, bool) {
	for _, c := range Builtins() {
		if c.ID == id {
			return c, true
		}
	}
	return Check{}, false
}

// The tools for which each tool event needs the hook, as matchers for Claude
// Code's settings. No check concerns any other tool.
const (
	PostToolUseTools = "Edit|Write|MultiEdit"
	PreToolUseTools  = "Bash|PowerShell|NotebookEdit|" + PostToolUseTools
)

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// code marks a command or a path in a sentence.
func code(s string) string { return "`" + text.Line(s, 100) + "`" }
