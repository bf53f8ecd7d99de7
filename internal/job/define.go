package job

import (
	"cmp"
	"fmt"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"wireback/internal/config"
	"wireback/internal/job/cron"
	"wireback/internal/workspace"
)

const (
	defaultTimeout = time.Hour
	defaultGrace   = 15 * time.Minute
	defaultBackoff = 30 * time.Second
	maxRetries     = 10
	maxNameLength  = 60
)

// validator turns one table's values into usable ones, and collects the
// mistakes, so that a user sees them all at once.
type validator struct {
	env      workspace.Env
	origin   config.Origin
	problems []error
}

func (v *validator) require(holds bool, key, format string, args ...any) {
	if !holds {
		v.problems = append(v.problems, v.origin.Problem(key, fmt.Sprintf(format, args...)))
	}
}

func (v *validator) duration(key, written string, otherwise time.Duration) time.Duration {
	length := Duration(otherwise)
	if written != "" {
		err := length.UnmarshalText([]byte(written))
		v.require(err == nil, key, "%s = %v", key, err)
	}
	return time.Duration(length)
}

func (v *validator) schedule(written string) (schedule cron.Schedule) {
	if written != "" {
		err := schedule.UnmarshalText([]byte(written))
		v.require(err == nil, "schedule", "schedule = %q: %v", written, err)
	}
	return schedule
}

// command finds the program where a scheduler's PATH would not: under ~, and
// "wireback", which is this very program.
func (v *validator) command(key string, words []string) []string {
	if len(words) == 0 || words[0] == "" {
		v.require(false, key, `%s needs a program and its arguments, such as ["make", "backup"]`, key)
		return nil
	}
	words = slices.Clone(words)
	if self, err := os.Executable(); err == nil && words[0] == "wireback" {
		words[0] = self
	} else if strings.HasPrefix(words[0], "~/") {
		words[0] = v.env.Resolve("", words[0])
	}
	return words
}

func validName(name string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	return name != "" && len(name) <= maxNameLength && strings.Contains(letters, name[:1]) && strings.Trim(name, letters+"-_") == ""
}

// job validates a [[job]] whose relative paths start at base.
func (v *validator) job(c config.Job, base string) *Job {
	v.require(validName(c.Name), "name", "a job needs a name of up to %d letters, digits, - and _, starting with a letter or digit", maxNameLength)
	overlap := strings.ToLower(cmp.Or(c.Overlap, "skip"))
	v.require(overlap == "skip" || overlap == "wait", "overlap", `overlap = %q: choose "skip" or "wait"`, c.Overlap)
	v.require(c.Retries >= 0 && c.Retries <= maxRetries, "retries", "retries must be from 0 to %d", maxRetries)
	v.require(c.Retries <= 0 || c.Idempotent, "retries", "retries needs idempotent = true, to say that running the job twice does no harm")
	v.require(c.Backoff == "" || c.Retries != 0, "backoff", "backoff is the pause between retries, so it needs retries and idempotent = true")

	j := &Job{
		Name: c.Name, Owner: c.Owner, Runbook: c.Runbook,
		Schedule: v.schedule(c.Schedule),
		Command:  v.command("command", c.Command),
		Dir:      v.env.Resolve(base, c.Dir),
		timeout:  v.duration("timeout", c.Timeout, defaultTimeout),
		grace:    v.duration("grace", c.Grace, defaultGrace),
		backoff:  v.duration("backoff", c.Backoff, defaultBackoff),
		retries:  c.Retries, catchUp: c.CatchUp, waits: overlap == "wait",
	}
	if beat := c.Heartbeat; beat != nil {
		v.require(beat.File != "" && beat.Every != "", "heartbeat", `write heartbeat = { file = "progress", every = "5m" }`)
		j.heartbeatFile, j.heartbeatEvery = v.env.Resolve(j.Dir, beat.File), v.duration("every", beat.Every, 0)
	}
	for _, o := range c.Outcomes {
		j.outcomes = append(j.outcomes, v.outcome(o, j.Dir))
	}
	return j
}

func (v *validator) outcome(c config.Outcome, dir string) outcome {
	// Go on from this outcome's header, so that a mistake gets the line of its
	// own key and not that of an earlier outcome's.
	v.origin.Line = v.origin.Problem("outcome", "").Line + 1

	conditions := c.MinBytes != 0 || c.Contains != "" || c.JSON != "" || c.MaxAge != ""
	v.require(c.File != "" || c.Verify != nil, "", `an outcome needs file = "…" or verify = ["…"]`)
	v.require(c.File != "" || c.Verify == nil || !conditions, "verify", "min_bytes, contains, json and max_age are conditions on a file, and this outcome names none")
	v.require(c.MinBytes >= 0, "min_bytes", "min_bytes cannot be negative")
	v.require(c.Min == nil || c.JSON != "", "min", `min needs json = "path.to.value"; for a size, use min_bytes`)
	v.require(c.Min == nil || !math.IsNaN(*c.Min), "min", "min must be a number")

	o := outcome{Outcome: c, path: v.env.Resolve(dir, c.File), jsonPath: jsonPath(c.JSON), maxAge: v.duration("max_age", c.MaxAge, 0)}
	o.globDir, o.glob = doublestar.SplitPattern(filepath.ToSlash(c.File))
	o.globDir = v.env.Resolve(dir, o.globDir)
	if c.Verify != nil {
		o.Verify = v.command("verify", c.Verify)
	}
	return o
}

// jsonPath turns the spellings of jq and JSONPath, such as .runs[0].rows, into gjson's.
func jsonPath(written string) string {
	if written == "$" || strings.HasPrefix(written, "$.") || strings.HasPrefix(written, "$[") {
		written = written[1:]
	}
	dotted := strings.NewReplacer(".[", ".", "[", ".", "]", "").Replace(written)
	return cmp.Or(strings.TrimPrefix(dotted, "."), "@this")
}

func (v *validator) watchdog(c config.Watchdog) watchdog {
	w := watchdog{schedule: v.schedule(cmp.Or(c.Schedule, watchdogDefault)), alerts: alerts{Ping: c.Ping}}
	if c.Notify != nil {
		w.Notify = v.command("notify", c.Notify)
	}
	if c.Ping != "" {
		target, err := url.Parse(c.Ping)
		v.require(err == nil && target.Host != "" && (target.Scheme == "http" || target.Scheme == "https"), "ping", "ping must be a URL that starts with https:// or http://")
	}
	return w
}
