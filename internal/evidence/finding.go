package evidence

import (
	"path"
	"strings"

	"wireback/internal/claim"
	"wireback/internal/text"
)

// Finding is a claim that the transcript does not support. Its texts are single
// lines with secrets masked, safe to store and to show to the agent.
type Finding struct {
	Kind    claim.Kind
	Fault   Fault
	Quote   string // the claim
	Shows   string // what the evidence shows: "the last `go test ./...` failed"
	Output  string // the line of output that shows it, if there is one
	Command string // what to run; empty if there is no telling
}

const (
	maxQuote   = 160
	maxCommand = 160
	maxBrief   = 60
)

// Line is the finding in short, for a hit. It never holds a tool's output.
func (f Finding) Line() string {
	return `said "` + text.Cap(f.Quote, maxBrief) + `"; ` + f.Shows
}

func newFinding(c claim.Claim, fault Fault, shows, command string) *Finding {
	f := &Finding{Kind: c.Kind, Fault: fault, Quote: text.Line(c.Quote, maxQuote), Shows: shows}
	if len(command) <= maxCommand { // a command that is cut short cannot be run
		f.Command = text.Line(command, maxCommand)
	}
	return f
}

// brief names a run in a sentence.
func (r *run) brief() string {
	if r.kinds&claim.Commit != 0 && strings.HasPrefix(r.text, "git ") {
		return "`git commit`"
	}
	return "`" + text.Line(r.text, maxBrief) + "`"
}

// again is the command that would settle the claim.
func (r *run) again(c claim.Claim) string {
	if c.Kind&claim.Checks == 0 {
		return suggestion(c.Kind, 0)
	}
	return r.text
}

func troubleFinding(c claim.Claim, r *run, o outcome) *Finding {
	fault, shows := describe(r, o)
	f := newFinding(c, fault, shows, r.again(c))
	f.Output = text.Line(o.line, maxQuote)
	return f
}

func describe(r *run, o outcome) (Fault, string) {
	switch o.result {
	case unstarted:
		return NoRun, r.brief() + " did not start"
	case empty:
		return NoRun, r.brief() + " found no tests"
	case hidden:
		return Hidden, "the verdict of " + r.brief() + " was hidden by a pipe or redirect"
	case pending:
		return Pending, r.brief() + " has not finished"
	}
	return Failed, "the last " + r.brief() + " failed"
}

func staleFinding(c claim.Claim, r *run, changed string) *Finding {
	what := text.Line(path.Base(changed), maxBrief) + " changed"
	if changed == "a commit" {
		what = "a commit was made"
	}
	return newFinding(c, Stale, what+" after the last "+r.brief(), r.again(c))
}

func besideFinding(c claim.Claim, r *run, changed string) *Finding {
	inside := strings.TrimPrefix(changed, path.Dir(r.dir)+"/")
	shows := r.brief() + " ran only in " + text.Line(path.Base(r.dir), maxBrief) + "/, but " + text.Line(inside, maxBrief) + " changed"
	return newFinding(c, NoRun, shows, "")
}

func noRunFinding(c claim.Claim, lastEdit string) *Finding {
	command := c.Command
	if command == "" {
		command = suggestion(c.Kind, languageOf(lastEdit))
	}
	var shows string
	switch c.Kind {
	case tests:
		shows = "no test run was seen"
	case build:
		shows = "no build was seen"
	case lint:
		shows = "no lint run was seen"
	case types:
		shows = "no type check was seen"
	case claim.Commit:
		shows = "no commit was made"
	case claim.Push:
		shows = "nothing was pushed"
	default:
		shows = "no check was seen"
	}
	return newFinding(c, NoRun, shows, command)
}

// suggestion is the usual command for a kind of check in a language.
func suggestion(kind claim.Kind, lang language) string {
	switch {
	case lang == javascript && kind == tests:
		return "npm test"
	case lang == javascript && kind&(build|lint) == kind:
		return "npm run " + kind.String()
	case lang == jvm || lang == clang:
		return "" // too many build systems to guess
	}
	for i := range runners {
		if known := &runners[i]; known.kinds&kind != 0 && known.files == lang {
			command, _, _ := strings.Cut(known.commands, "|")
			if lang == golang {
				command += " ./..."
			}
			return command
		}
	}
	return ""
}
