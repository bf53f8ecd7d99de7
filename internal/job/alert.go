package job

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"wireback/internal/jsonfile"
	"wireback/internal/process"
	"wireback/internal/text"
)

const (
	alertsFile    = "alerts.json"
	toldFile      = "told.json"
	remindAfter   = day
	notifyTimeout = 30 * time.Second
	pingTimeout   = 10 * time.Second
	// messageLimit keeps the message within what an environment variable holds.
	messageLimit = 8000
)

// alerts is who the watchdog tells.
type alerts struct {
	Notify []string `json:"notify,omitempty"`
	Ping   string   `json:"ping,omitempty"`
}

// told is what the user has been notified of, and when.
type told struct {
	Troubles []string  `json:"troubles"`
	At       time.Time `json:"at"`
}

// currentAlerts reads the config. A broken one is just when an alarm is wanted,
// so the last good values are kept.
func (m *Manager) currentAlerts() (alerts, error) {
	file := m.store(watchdogID).path(alertsFile)
	kept, err := jsonfile.Read[alerts](file)
	user := m.userScope()
	switch {
	case len(user.problems) > 0 && kept != nil:
		return *kept, nil
	case len(user.problems) > 0 && user.watchdog.Notify == nil && user.watchdog.Ping == "":
		return alerts{}, errors.Join(append(user.problems, err)...)
	case kept != nil && (kept.Ping != user.watchdog.Ping || !slices.Equal(kept.Notify, user.watchdog.Notify)):
		return user.watchdog.alerts, jsonfile.Write(file, user.watchdog.alerts)
	}
	return user.watchdog.alerts, nil
}

// HasAlerts reports whether the watchdog has a notify command or a ping URL.
func (m *Manager) HasAlerts() bool {
	to := m.userScope().watchdog
	return to.Notify != nil || to.Ping != ""
}

func (m *Manager) raise(ctx context.Context, overview Overview, scheduled bool) error {
	to, err := m.currentAlerts()
	if to.Notify != nil {
		err = errors.Join(err, m.notifyOfNews(ctx, to.Notify, overview, scheduled))
	}
	if to.Ping != "" {
		err = errors.Join(err, ping(ctx, to.Ping, overview))
	}
	return err
}

// notifyOfNews runs the notify command when something new is wrong, and once a
// day while it stays so. A notice that was not delivered is tried again.
func (m *Manager) notifyOfNews(ctx context.Context, command []string, overview Overview, scheduled bool) error {
	file := m.store(watchdogID).path(toldFile)
	now := told{Troubles: slices.Clone(overview.Problems), At: m.Now()}
	for _, r := range overview.Failing() {
		status := r.Status
		if status == Running && r.LastRun != nil { // trying again is no news
			status = r.LastRun.Status
		}
		now.Troubles = append(now.Troubles, r.id+" "+string(status))
	}
	if !scheduled {
		if len(now.Troubles) == 0 {
			return m.notify(ctx, command, "Wireback: no job is failing. This is a test of the watchdog's notify command.\n")
		}
		return m.notify(ctx, command, overview.message())
	}
	if len(now.Troubles) == 0 {
		return removeFile(file)
	}
	before, _ := jsonfile.Read[told](file) // if it cannot be read, tell again
	if before != nil && now.At.Sub(before.At).Abs() < remindAfter &&
		!slices.ContainsFunc(now.Troubles, func(trouble string) bool { return !slices.Contains(before.Troubles, trouble) }) {
		now.At = before.At
	} else if err := m.notify(ctx, command, overview.message()); err != nil {
		return err
	}
	return jsonfile.Write(file, now)
}

// notify hands the message over as data, never as part of a command line.
func (m *Manager) notify(ctx context.Context, command []string, message string) error {
	ctx, cancel := context.WithTimeoutCause(ctx, notifyTimeout, errTimeout)
	defer cancel()
	var output capture
	result, err := process.Run(ctx, process.Command{
		Args: command, Dir: m.env.Home, Stdin: message, Output: &output,
		Env: []string{"WIREBACK_MESSAGE=" + text.Cap(message, messageLimit)},
	})
	if err != nil {
		return fmt.Errorf("notify did not start: %w", err)
	}
	if result.ExitCode != 0 || result.Stopped != nil {
		return fmt.Errorf("notify failed (%s)", text.Line(exited(result, output.String()), detailLimit))
	}
	return nil
}

// message tells a person what is failing, and what to do.
func (o Overview) message() string {
	var b strings.Builder
	for _, r := range o.Failing() {
		fmt.Fprintf(&b, "Wireback job %s is %s: %s\n", r.Label(), r.Status, r.Detail)
		for _, line := range r.Advice() {
			fmt.Fprintf(&b, "  %s\n", line)
		}
	}
	for _, problem := range o.Problems {
		fmt.Fprintf(&b, "Wireback: %s\n", text.Line(problem, detailLimit))
	}
	return b.String()
}

// summary gives only the names and statuses of what is failing, or "".
func (o Overview) summary() string {
	var troubles []string
	for _, r := range o.Failing() {
		troubles = append(troubles, r.Name+" "+string(r.Status))
	}
	if len(o.Problems) > 0 {
		troubles = append(troubles, "the config has an error")
	}
	return strings.Join(troubles, ", ")
}

// ping tells a dead man's switch that we are alive, at /fail if a job is not.
// Only the summary leaves the machine.
func ping(ctx context.Context, address string, overview Overview) error {
	target, err := url.Parse(address)
	if err != nil {
		return errors.New("ping is not a URL")
	}
	method, body := http.MethodGet, overview.summary()
	if body != "" {
		method, target = http.MethodPost, target.JoinPath("fail")
	}
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, target.String(), strings.NewReader(body))
	if err != nil {
		return errors.New("ping is not a URL")
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		// The outer error quotes the URL, whose path is a secret.
		return fmt.Errorf("pinging %s: %w", target.Host, errors.Unwrap(err))
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("pinging %s: it answered %d", target.Host, response.StatusCode)
	}
	return nil
}
