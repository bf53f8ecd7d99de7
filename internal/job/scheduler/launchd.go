package scheduler

import (
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"wireback/internal/job/cron"
	"wireback/internal/safefile"
)

// launchd keeps a property list for each timer in dir.
type launchd struct{ dir, domain string }

func newLaunchd(home string) launchd {
	return launchd{filepath.Join(home, "Library", "LaunchAgents"), fmt.Sprintf("gui/%d", os.Getuid())}
}

func launchctl(args ...string) error {
	_, err := tool("", append([]string{"launchctl"}, args...)...)
	return err
}

func (launchd) Name() string { return "launchd" }

func (l launchd) plist(name string) string   { return filepath.Join(l.dir, name+".plist") }
func (l launchd) service(name string) string { return l.domain + "/" + name }
func (l launchd) loaded(name string) bool    { return launchctl("print", l.service(name)) == nil }

func (l launchd) Render(t Timer) ([]File, error) {
	if err := t.writable(); err != nil {
		return nil, err
	}
	intervals, err := calendarIntervals(t.Schedule)
	if err != nil {
		return nil, err
	}
	var b strings.Builder
	b.WriteString(xml.Header + `<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">` + "\n")
	b.WriteString("<!-- Written by `wireback job schedule`, which overwrites changes. -->\n<plist version=\"1.0\">\n<dict>\n")
	fmt.Fprintf(&b, "  <key>Label</key><string>%s</string>\n  <key>ProgramArguments</key>\n  <array>\n", t.Name)
	for _, word := range t.Command {
		fmt.Fprintf(&b, "    <string>%s</string>\n", xmlText(word))
	}
	b.WriteString("  </array>\n  <key>EnvironmentVariables</key>\n  <dict>\n")
	for _, variable := range t.Env {
		name, value, _ := strings.Cut(variable, "=")
		fmt.Fprintf(&b, "    <key>%s</key><string>%s</string>\n", name, xmlText(value))
	}
	b.WriteString("  </dict>\n  <key>StartCalendarInterval</key>\n  <array>\n")
	for _, interval := range intervals {
		fmt.Fprintf(&b, "    <dict>%s</dict>\n", interval)
	}
	b.WriteString("  </array>\n</dict>\n</plist>\n")
	return []File{{l.plist(t.Name), b.String()}}, nil
}

func xmlText(s string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(s)) // a Builder cannot fail
	return b.String()
}

const maxIntervals = 5000

// calendarIntervals translates a schedule into the bodies of launchd's
// dictionaries. Each holds one value per field, so lists multiply.
func calendarIntervals(s cron.Schedule) ([]string, error) {
	if s.Days != nil && s.Weekdays != nil && !s.EitherDay {
		return nil, errors.New("launchd cannot require both a day of the month and a weekday: drop one, or use --scheduler cron")
	}
	days := []string{""}
	if s.Days != nil || s.Weekdays != nil {
		days = append(entries("Day", s.Days), entries("Weekday", s.Weekdays)...)
	}
	intervals := []string{""}
	for _, choices := range [][]string{entries("Month", s.Months), days, entries("Hour", s.Hours), entries("Minute", s.Minutes)} {
		if choices == nil {
			continue
		}
		if len(intervals)*len(choices) > maxIntervals {
			return nil, fmt.Errorf("launchd would need over %d entries for %q: simplify it, or use --scheduler cron", maxIntervals, s)
		}
		var longer []string
		for _, interval := range intervals {
			for _, choice := range choices {
				longer = append(longer, interval+choice)
			}
		}
		intervals = longer
	}
	return intervals, nil
}

func entries(key string, field cron.Field) []string {
	var list []string
	for _, value := range field {
		list = append(list, fmt.Sprintf("<key>%s</key><integer>%d</integer>", key, value))
	}
	return list
}

func (l launchd) Install(t Timer) error {
	files, err := l.Render(t)
	if err != nil {
		return err
	}
	plist := files[0]
	if l.loaded(t.Name) {
		// Unloading ends a run in progress, so leave an unchanged agent alone.
		if old, err := os.ReadFile(plist.Path); err == nil && string(old) == plist.Content {
			return launchctl("enable", l.service(t.Name))
		}
		if err := launchctl("bootout", l.service(t.Name)); err != nil {
			return err
		}
	}
	if err := safefile.Write(plist.Path, []byte(plist.Content)); err != nil {
		return err
	}
	if err := launchctl("enable", l.service(t.Name)); err != nil {
		return err
	}
	return launchctl("bootstrap", l.domain, plist.Path)
}

func (l launchd) Remove(name string) error {
	if l.loaded(name) {
		if err := launchctl("bootout", l.service(name)); err != nil {
			return err
		}
	}
	return removeFiles(l.plist(name))
}

func (l launchd) Check(name string) error {
	if err := present(l.plist(name)); err != nil {
		return err
	}
	return launchctl("print", l.service(name))
}

func (l launchd) Start(t Timer) error { return launchctl("kickstart", l.service(t.Name)) }

func (l launchd) List(prefix string) ([]string, error) { return namesIn(l.dir, prefix, ".plist") }
