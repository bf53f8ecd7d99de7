package scheduler

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"wireback/internal/job/cron"
	"wireback/internal/safefile"
)

// systemd keeps a .service and a .timer unit for each timer in dir.
type systemd struct{ dir string }

func newSystemd(home string) systemd {
	config := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	return systemd{filepath.Join(config, "systemd", "user")}
}

func systemctl(args ...string) error {
	_, err := tool("", append([]string{"systemctl", "--user"}, args...)...)
	return err
}

func (systemd) Name() string { return "systemd" }

func (s systemd) units(name string) (service, timer string) {
	return filepath.Join(s.dir, name+".service"), filepath.Join(s.dir, name+".timer")
}

func (s systemd) Render(t Timer) ([]File, error) {
	if err := t.writable(); err != nil {
		return nil, err
	}
	head := "# Written by `wireback job schedule`, which overwrites changes.\n[Unit]\nDescription=" + t.Name + "\n\n"

	var service strings.Builder
	service.WriteString(head + "[Service]\nType=oneshot\n")
	for _, variable := range t.Env {
		fmt.Fprintf(&service, "Environment=%s\n", unitQuote(variable))
	}
	fmt.Fprintf(&service, "ExecStart=%s\n", execStart(t.Command))

	var timer strings.Builder
	timer.WriteString(head + "[Timer]\n")
	for _, event := range calendarEvents(t.Schedule) {
		fmt.Fprintf(&timer, "OnCalendar=%s\n", event)
	}
	fmt.Fprintf(&timer, "AccuracySec=1s\nPersistent=%t\n\n[Install]\nWantedBy=timers.target\n", t.CatchUp)

	servicePath, timerPath := s.units(t.Name)
	return []File{{servicePath, service.String()}, {timerPath, timer.String()}}, nil
}

func unitQuote(word string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, `%`, `%%`).Replace(word) + `"`
}

func execStart(command []string) string {
	// systemd refuses quotes and backslashes in the program's path, and does not
	// undo "$$" there. As an argument, any path will do.
	if strings.ContainsAny(command[0], `"'\$`) {
		command = append([]string{"/bin/sh", "-c", `exec "$0" "$@"`}, command...)
	}
	words := make([]string, len(command))
	for i, word := range command {
		words[i] = unitQuote(strings.ReplaceAll(word, "$", "$$"))
	}
	return strings.Join(words, " ")
}

// calendarEvents translates a schedule. systemd wants the date and the weekday
// to match, so cron's "one or the other" takes two events.
func calendarEvents(s cron.Schedule) []string {
	event := func(weekdays, days cron.Field) string {
		var names []string
		for _, day := range weekdays {
			names = append(names, time.Weekday(day).String()[:3])
		}
		return strings.TrimSpace(fmt.Sprintf("%s *-%s-%s %s:%s:00", strings.Join(names, ","),
			calendarField(s.Months), calendarField(days), calendarField(s.Hours), calendarField(s.Minutes)))
	}
	if s.EitherDay {
		return []string{event(nil, s.Days), event(s.Weekdays, nil)}
	}
	return []string{event(s.Weekdays, s.Days)}
}

func calendarField(field cron.Field) string {
	if field == nil {
		return "*"
	}
	values := make([]string, len(field))
	for i, value := range field {
		values[i] = fmt.Sprintf("%02d", value)
	}
	return strings.Join(values, ",")
}

func (s systemd) Install(t Timer) error {
	files, err := s.Render(t)
	if err != nil {
		return err
	}
	for _, file := range files {
		if err := safefile.Write(file.Path, []byte(file.Content)); err != nil {
			return err
		}
	}
	// A reload is enough for a timer that is already on to take its new times.
	if err := systemctl("daemon-reload"); err != nil {
		return err
	}
	return systemctl("enable", "--now", t.Name+".timer")
}

func (s systemd) Remove(name string) error {
	service, timer := s.units(name)
	// With no manager to answer, or no unit, this fails, and deleting the files
	// is all there is to do. Only a timer that stays on is a failure.
	if err := systemctl("disable", "--now", name+".timer"); err != nil && s.Check(name) == nil {
		return err
	}
	if err := removeFiles(timer, service, filepath.Join(s.dir, "timers.target.wants", name+".timer")); err != nil {
		return err
	}
	_ = systemctl("daemon-reload")
	_ = systemctl("reset-failed", name+".service")
	return nil
}

func (s systemd) Check(name string) error {
	if err := present(s.units(name)); err != nil {
		return err
	}
	if err := systemctl("is-enabled", name+".timer"); err != nil {
		return err
	}
	return systemctl("is-active", name+".timer")
}

func (systemd) Start(t Timer) error {
	return systemctl("start", "--no-block", t.Name+".service")
}

func (s systemd) List(prefix string) ([]string, error) { return namesIn(s.dir, prefix, ".timer") }
