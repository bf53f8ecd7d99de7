package config

import "errors"

// Job is a [[job]] table as it was written. Package job validates the values
// and supplies the defaults.
type Job struct {
	Name       string     `toml:"name"`
	Schedule   string     `toml:"schedule,omitempty"`
	Command    Argv       `toml:"command"`
	Dir        string     `toml:"dir,omitempty"`
	Timeout    string     `toml:"timeout,omitempty"`
	Grace      string     `toml:"grace,omitempty"`
	Retries    int        `toml:"retries,omitzero"`
	Backoff    string     `toml:"backoff,omitempty"`
	Idempotent bool       `toml:"idempotent,omitempty"`
	CatchUp    bool       `toml:"catch_up,omitempty"`
	Overlap    string     `toml:"overlap,omitempty"`
	Owner      string     `toml:"owner,omitempty"`
	Runbook    string     `toml:"runbook,omitempty"`
	Heartbeat  *Heartbeat `toml:"heartbeat,omitempty"`
	Outcomes   []Outcome  `toml:"outcome,omitempty"`

	Origin Origin `toml:"-" json:"-"`
}

// Heartbeat is a file that a job touches while it makes progress, and how often.
type Heartbeat struct {
	File  string `toml:"file"`
	Every string `toml:"every"`
}

// Outcome is a [[job.outcome]] table: either a file that the run must write,
// with conditions on it, or a command that must exit 0 afterwards.
type Outcome struct {
	File     string   `toml:"file,omitempty"`
	MinBytes int64    `toml:"min_bytes,omitzero"`
	Contains string   `toml:"contains,omitempty"`
	JSON     string   `toml:"json,omitempty"`
	Min      *float64 `toml:"min,omitempty"`
	MaxAge   string   `toml:"max_age,omitempty"`
	Verify   Argv     `toml:"verify,omitempty"`
}

// Watchdog is the [watchdog] table: when every job's status is checked, and who
// is told. One watchdog serves the whole home, so only the home's file sets it.
type Watchdog struct {
	Schedule string `toml:"schedule,omitempty"`
	Notify   Argv   `toml:"notify,omitempty"`
	Ping     string `toml:"ping,omitempty"`

	Origin Origin `toml:"-" json:"-"`
}

// Argv is a program and its arguments. Written as one string, it is a line for the shell.
type Argv []string

// UnmarshalTOML implements toml.Unmarshaler.
func (a *Argv) UnmarshalTOML(value any) error {
	line, isLine := value.(string)
	switch {
	case !isLine:
		return (*Strings)(a).UnmarshalTOML(value)
	case line == "":
		return errors.New("want a command")
	}
	*a = Argv{"sh", "-c", line}
	return nil
}
