// Package config reads Wireback's TOML files into one Config. It checks their
// shape and applies trust; the packages that use a table check its values.
//
// Loading never fails as a whole. A table with a mistake is left out and
// becomes a Problem, so that one typing error does not switch off the rest.
package config

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
)

// The ids of the built-in checks.
const (
	UnverifiedClaim = "unverified-claim"
	Syntax          = "syntax"
	SecretCommit    = "secret-commit"
	DebugCommit     = "debug-commit"
	WeakenedTest    = "weakened-test"
	SelfEdit        = "self-edit"
)

// BuiltinChecks lists those ids.
var BuiltinChecks = []string{UnverifiedClaim, Syntax, SecretCommit, DebugCommit, WeakenedTest, SelfEdit}

// Settings are the tables that stand once. A later file overrides single keys.
type Settings struct {
	Paths      Paths      `toml:"paths"`
	Experiment Experiment `toml:"experiment"`
	Watchdog   Watchdog   `toml:"watchdog"`
	Dream      Dream      `toml:"dream"`
}

// Paths is the [paths] table, which adopts the files of an existing harness.
type Paths struct {
	Episodic string  `toml:"episodic"`
	Lessons  string  `toml:"lessons"`
	Memory   Strings `toml:"memory"`
}

// Experiment is the [experiment] table.
type Experiment struct {
	// Withhold is the share of sessions that are not shown the radar.
	Withhold float64 `toml:"withhold"`
}

// Config is what all the files say together.
type Config struct {
	Settings
	// Checks has one entry per id.
	Checks []Check
	Jobs   []Job
	// Problems are mistakes. What they concern is left out of the above.
	Problems []Problem
	// Held is what an untrusted file asks for and does not get yet.
	Held []Problem
}

// A Source is the text of one file.
type Source struct {
	File, Text string
	Scope      Scope
	Untrusted  bool
}

// Parse merges sources, of which later ones take precedence.
func Parse(sources ...Source) *Config {
	var merged Config
	var files []file
	taken := slices.Clone(BuiltinChecks)
	for _, source := range sources {
		settings := &merged.Settings
		if source.Untrusted {
			settings = new(Settings)
		}
		f := decode(source, settings)
		files = append(files, f)
		for _, check := range f.checks {
			if !source.Untrusted && check.hasTrigger() {
				taken = append(taken, check.ID)
			}
		}
	}
	places := map[string]int{}
	for i, f := range files {
		if sources[i].Untrusted {
			merged.Held = append(merged.Held, f.holdBack(taken)...)
		}
		for _, check := range f.checks {
			merged.addCheck(check, places)
		}
		merged.Jobs = append(merged.Jobs, f.jobs...)
		merged.Problems = append(merged.Problems, f.problems...)
	}
	return &merged
}

// Err joins the Problems, and is nil if there is none.
func (c *Config) Err() error {
	errs := make([]error, len(c.Problems))
	for i, problem := range c.Problems {
		errs[i] = problem
	}
	return errors.Join(errs...)
}

// addCheck lets an entry with a trigger replace an earlier one of its id, and
// one without, such as a lone mode, adjust it. places has each id's index.
func (c *Config) addCheck(check Check, places map[string]int) {
	i, known := places[check.ID]
	switch {
	case !known || check.ID == "":
		places[check.ID] = len(c.Checks)
		c.Checks = append(c.Checks, check)
	case check.hasTrigger():
		c.Checks[i] = check
	default:
		into, from := reflect.ValueOf(&c.Checks[i]).Elem(), reflect.ValueOf(check)
		for field := range from.NumField() {
			if !from.Field(field).IsZero() {
				into.Field(field).Set(from.Field(field))
			}
		}
	}
}

func (c Check) hasTrigger() bool { return len(c.Command)+len(c.Path)+len(c.Text)+len(c.Reply) > 0 }

// holdBack reduces an untrusted file to checks with new ids that run nothing,
// and lists what it took out.
func (f *file) holdBack(taken []string) (held []Problem) {
	const waits = " waits for `wireback trust`"
	for _, table := range f.settings {
		held = append(held, table.Problem("", "this table"+waits))
	}
	for _, job := range f.jobs {
		held = append(held, job.Origin.Problem("", "this job"+waits))
	}
	f.jobs = nil
	f.checks = slices.DeleteFunc(f.checks, func(check Check) bool {
		var why string
		if len(check.Verify) > 0 {
			why = "a check that runs a command"
		}
		if slices.Contains(taken, check.ID) {
			why = cmp.Or(why, "a change to another check")
		}
		if why != "" {
			held = append(held, check.Origin.Problem("", why+waits))
		}
		return why != ""
	})
	return held
}
