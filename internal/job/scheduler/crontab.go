package scheduler

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"wireback/internal/process"
)

// crontab keeps one line for each timer in the user's crontab, ending in a
// comment with the timer's name. Every other line is left as it is.
type crontab struct{}

const (
	cronMarker = " # timer:"
	// Vixie cron and its descendants read a command into a buffer of 1,000 bytes.
	maxCronCommand = 990
)

func (crontab) Name() string { return "cron" }

func (crontab) Render(t Timer) ([]File, error) {
	if err := t.writable(); err != nil {
		return nil, err
	}
	var words []string
	for _, variable := range t.Env {
		name, value, _ := strings.Cut(variable, "=")
		words = append(words, name+"="+cronQuote(value))
	}
	for _, word := range t.Command {
		words = append(words, cronQuote(word))
	}
	command := strings.Join(words, " ") + cronMarker + t.Name
	if len(command) > maxCronCommand {
		return nil, fmt.Errorf("the crontab command would be %d bytes, and cron reads %d at most: use shorter paths", len(command), maxCronCommand)
	}
	return []File{{"crontab", t.Schedule.String() + " " + command + "\n"}}, nil
}

// cronQuote quotes a word for cron and then the shell. Cron ends the command at
// a bare %. Some crons also turn two backslashes into one and some do not, so
// an empty string keeps each backslash apart from what follows it.
func cronQuote(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-"
	if word != "" && strings.Trim(word, plain) == "" {
		return word
	}
	return "'" + strings.NewReplacer(`'`, `'\''`, `\`, `\''`, `%`, `\%`).Replace(word) + "'"
}

// timerOf returns the name of the timer that a line holds, or "".
func timerOf(line string) string {
	at := strings.LastIndex(line, cronMarker)
	if at < 0 {
		return ""
	}
	return strings.TrimSpace(line[at+len(cronMarker):])
}

// lines reads the crontab. A failure other than "there is none", which is said
// in those words or by a silent exit 1, must not pass for an empty crontab, or
// the next write would wipe the user's own lines.
func (crontab) lines() ([]string, error) {
	content, err := tool("", "crontab", "-l")
	if err != nil {
		if said := err.Error(); strings.Contains(said, "no crontab") || strings.Contains(said, "No such file") || strings.HasSuffix(said, "`: exit status 1") {
			return nil, nil
		}
		return nil, err
	}
	if content != "" && !strings.HasSuffix(content, "\n") {
		content += "\n"
	}
	return slices.Collect(strings.Lines(content)), nil
}

// replace puts line in the place of the named timer's, or at the end.
func (c crontab) replace(name, line string) error {
	old, err := c.lines()
	if err != nil {
		return err
	}
	var b strings.Builder
	for _, existing := range old {
		if timerOf(existing) == name {
			existing, line = line, ""
		}
		b.WriteString(existing)
	}
	b.WriteString(line)
	if b.String() == strings.Join(old, "") {
		return nil
	}
	_, err = tool(b.String(), "crontab", "-")
	return err
}

func (c crontab) Install(t Timer) error {
	files, err := c.Render(t)
	if err != nil {
		return err
	}
	return c.replace(t.Name, files[0].Content)
}

func (c crontab) Remove(name string) error { return c.replace(name, "") }

func (c crontab) Check(name string) error {
	lines, err := c.lines()
	if err != nil {
		return err
	}
	for _, line := range lines {
		if timerOf(line) == name && !strings.HasPrefix(strings.TrimSpace(line), "#") {
			return nil
		}
	}
	return errors.New("its line in the crontab is gone or commented out")
}

// Start runs the command itself, as cron cannot be asked to.
func (crontab) Start(t Timer) error { return process.Detach(t.Command, t.Env) }

func (c crontab) List(prefix string) ([]string, error) {
	lines, err := c.lines()
	var names []string
	for _, line := range lines {
		if name := timerOf(line); strings.HasPrefix(name, prefix) {
			names = append(names, name)
		}
	}
	return names, err
}
