package evidence

import (
	"path"
	"slices"
	"strings"

	"wireback/internal/shell"
	"wireback/internal/wordlist"
)

// execution is a script that ran, and what is known of its end.
type execution struct {
	*step
	script  shell.Script
	runs    []*run
	stashed bool // the work was in the stash when it ended, and came back later

	read    bool // the fields below are filled in on first use
	output  string
	status  status
	fromLog bool // the output includes a later look at a log
}

type status uint8

const (
	exitUnknown status = iota
	exitZero
	exitNonzero
	running
)

func newExecution(s *step, script shell.Script) *execution {
	x := &execution{step: s, script: script}
	for i, c := range script.Commands {
		if r := classify(c, i); r != nil && (c.Join != shell.Pipe || r.role != unknown) {
			x.runs = append(x.runs, r)
		}
	}
	return x
}

func (x *execution) load() {
	if x.read {
		return
	}
	x.read = true
	text := x.printed + x.result.Text()
	switch {
	case x.typed != "":
	case !x.answered:
		x.status = running
	case x.result.IsError() || x.result.ExitExcused():
		x.status = exitNonzero
	default:
		x.status = exitZero
	}
	var logs []string
	if id := backgroundID(x.step, text); id != "" {
		x.status, logs = x.backgroundStatus(id), append(logs, id)
	} else if saved := savedOutput(text); saved != "" {
		text, logs = text+"\n"+x.result.Stdout(), append(logs, saved)
	}
	for _, write := range x.script.Writes() {
		if c := x.script.Commands[write.Command]; write.Text == "" && (len(c.Redirects) > 0 || c.Program == "tee") {
			logs = append(logs, path.Base(write.Path))
		}
	}
	x.output = clip(text)
	for _, name := range logs {
		for _, shown := range x.later.readings(name) {
			x.output, x.fromLog = x.output+"\n"+shown, true
		}
	}
	if x.status == running {
		x.status = polledStatus(x.output)
	}
}

// backgroundID also reads the text, which is all that a subagent's transcript has.
func backgroundID(s *step, text string) string {
	if id := s.result.BackgroundID(); id != "" {
		return id
	}
	for _, lead := range [...]string{"running in background with ID: ", "moved to the background (ID: ", "backgrounded by user with ID: "} {
		if _, rest, ok := strings.Cut(text, lead); ok {
			return rest[:strings.IndexAny(rest+" ", ".) \n")]
		}
	}
	return ""
}

func savedOutput(text string) string {
	if !strings.HasPrefix(text, "<persisted-output>") {
		return ""
	}
	_, rest, _ := strings.Cut(text, "saved to: ")
	name, _, _ := strings.Cut(rest, "\n")
	return path.Base(shell.CleanPath(name))
}

func (x *execution) backgroundStatus(id string) status {
	switch task, ended := x.later.tasks[id]; {
	case !ended:
		return running
	case task.Status == "completed" && (!strings.Contains(task.Summary, "exit code") || strings.Contains(task.Summary, "exit code 0")):
		return exitZero
	case task.Status == "killed" || task.Status == "stopped":
		return exitUnknown
	}
	return exitNonzero
}

// polledStatus reads the answer of a tool that asks after a background task.
func polledStatus(output string) status {
	switch {
	case strings.Contains(output, "<exit_code>0<"):
		return exitZero
	case strings.Contains(output, "<exit_code>") || strings.Contains(output, "<status>failed<"):
		return exitNonzero
	case strings.Contains(output, "<status>completed<"):
		return exitZero
	}
	return running
}

// spoken is the output without what the script itself printed, and without
// commit subjects: neither is a runner's verdict.
func (x *execution) spoken() string {
	var echoed []string
	git := false
	for _, c := range x.script.Commands {
		git = git || c.Program == "git"
		if c.Program == "echo" || c.Program == "printf" {
			echoed = append(echoed, echoText(c))
		}
	}
	if len(echoed) == 0 && !git {
		return x.output
	}
	var b strings.Builder
	for line := range strings.Lines(x.output) {
		if !slices.Contains(echoed, strings.TrimSpace(line)) && (!git || !namesCommit(line)) {
			b.WriteString(line)
		}
	}
	return b.String()
}

func echoText(c shell.Command) string {
	args := c.Args
	if len(args) > 0 && wordlist.Has("-e|-n", args[0]) {
		args = args[1:]
	}
	return strings.TrimSpace(strings.ReplaceAll(strings.Join(args, " "), `\n`, ""))
}

// namesCommit recognises "1a2b3c4 subject" and "[main 1a2b3c4] subject".
func namesCommit(line string) bool {
	id, _, _ := strings.Cut(line, " ")
	if inside, _, ok := strings.Cut(line, "] "); ok && line[0] == '[' {
		id = inside[strings.LastIndexByte(inside, ' ')+1:]
	}
	return len(id) >= 7 && strings.Trim(id, "0123456789abcdef") == ""
}

// exitOf returns the exit status of one command, as far as the script's own
// status and what it echoed give it away.
func (x *execution) exitOf(index int) status {
	if x.script.Commands[index].Background {
		return exitUnknown
	}
	if echoed := x.echoedStatus(index); echoed != exitUnknown {
		return echoed
	}
	if !slices.Contains(x.script.Decisive, index) || x.status == running {
		return exitUnknown
	}
	if x.status != exitNonzero {
		return x.status
	}
	for _, other := range x.script.Decisive {
		c := x.script.Commands[other]
		cannotFail := wordlist.Has("echo|printf|cd|tail|head|tee|cat|true|set|source|.", c.Program) || c.Program == "git" && slices.Contains(c.Args, "add")
		if other != index && !cannotFail {
			return exitUnknown
		}
	}
	return exitNonzero
}

func (x *execution) echoedStatus(index int) status {
	lines := strings.Split(x.output, "\n")
	for i := range lines {
		lines[i] = strings.TrimSpace(lines[i])
	}
	seen := map[string]int{} // how often a label came before
	for i, c := range x.script.Commands {
		if !wordlist.Has("echo|printf|Write-Host|Write-Output", c.Program) {
			continue
		}
		text := echoText(c)
		label, variable, dynamic := strings.Cut(text, "$")
		nth := seen[label]
		seen[label]++
		switch {
		case i < index || text == "":
		case dynamic && x.holdsStatus(variable, index, i):
			if c.Program == "printf" {
				label, _, _ = strings.Cut(label, "%")
			}
			if s := labelledStatus(lines, label, nth); s == exitZero || len(c.Status) <= 1 {
				return s
			}
		case dynamic || !slices.Contains(lines, text):
		case slices.Contains(c.Needs, index):
			return exitZero
		case slices.Contains(c.Unless, index) && !slices.ContainsFunc(c.Unless, func(j int) bool { return j != index && !isInert(x.script.Commands[j].Program) }):
			return exitNonzero
		}
	}
	return exitUnknown
}

// holdsStatus reports whether the variable that command echo prints is the status of command index.
func (x *execution) holdsStatus(variable string, index, echo int) bool {
	c := x.script.Commands[index]
	if slices.ContainsFunc(x.runs, func(r *run) bool { return index < r.index && r.index < echo }) {
		return variable[:min(1, len(variable))] == "?" && slices.Contains(x.script.Commands[echo].Status, index)
	}
	if wordlist.Within(variable, "PIPESTATUS[0]|pipestatus[1]|LASTEXITCODE") {
		return true
	}
	saved := len(c.Filters) == 0 && strings.Contains(x.source(), "=$?;") || strings.Contains(x.source(), "=$?\n")
	return strings.HasPrefix(variable, "?") && (saved && len(c.Filters) == 0 || slices.Contains(x.script.Commands[echo].Status, index))
}

func labelledStatus(lines []string, label string, nth int) status {
	found := exitUnknown
	for _, line := range lines {
		rest, ok := strings.CutPrefix(line, label)
		if n, after, counted := leadingNumber(rest); ok && counted && (label != "" || after == "") {
			if found = exitNonzero; n == 0 {
				found = exitZero
			}
			if nth--; nth < 0 && label != "" {
				break
			}
		}
	}
	return found
}
