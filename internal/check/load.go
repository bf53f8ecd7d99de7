package check

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"wireback/internal/config"
	"wireback/internal/safefile"
	"wireback/internal/workspace"
)

// Load returns the checks that are on in a project: the built-ins, then the
// user's. The error joins the config's mistakes; the checks are usable beside it.
func Load(project *workspace.Project) ([]Check, error) {
	tables, err := validTables(project.Config())
	return assemble(tables), err
}

// LoadCached is Load for a hook, which cannot afford to decode and validate the
// config on every tool call.
func LoadCached(project *workspace.Project) ([]Check, error) {
	encoded, err := safefile.Cached(project.Cache("checks"), "1", func(sources *safefile.Sources) (string, error) {
		sources.Add(project.ConfigSources()...)
		tables, err := validTables(project.Config())
		return encode(tables), err
	})
	return assemble(decode(encoded)), err
}

// Problems returns what is wrong with the values in a config's checks, each
// with its file and line.
func Problems(loaded *config.Config) []config.Problem {
	var problems []config.Problem
	for _, table := range loaded.Checks {
		if bad, ok := errors.AsType[*KeyError](Validate(table)); ok {
			if len(problems) >= config.MaxLocated {
				bad.Key = ""
			}
			problems = append(problems, table.Origin.Problem(bad.Key, bad.Error()))
		}
	}
	return problems
}

func validTables(loaded *config.Config) ([]config.Check, error) {
	problems := Problems(loaded)
	if len(problems) == 0 {
		return loaded.Checks, loaded.Err()
	}
	errs := []error{loaded.Err()}
	for _, problem := range problems {
		errs = append(errs, problem)
	}
	return slices.DeleteFunc(slices.Clone(loaded.Checks), func(table config.Check) bool { return Validate(table) != nil }), errors.Join(errs...)
}

func assemble(tables []config.Check) []Check {
	checks := slices.Grow(Builtins(), len(tables))
	builtins := len(checks)
	for _, table := range tables {
		if i := slices.IndexFunc(checks[:builtins], func(c Check) bool { return c.ID == table.ID }); i >= 0 {
			checks[i] = compile(table)
		} else {
			checks = append(checks, compile(table))
		}
	}
	return slices.DeleteFunc(checks, func(c Check) bool { return c.Mode == Off })
}

// encode writes a line for each value: its key, then the value in quotes.
func encode(tables []config.Check) string {
	var lines strings.Builder
	add := func(key, value string) { lines.WriteString(key + " " + strconv.Quote(value) + "\n") }
	for _, table := range tables {
		add("id", table.ID)
		add("say", table.Say)
		add("mode", table.Mode)
		add("timeout", table.Timeout)
		for _, f := range fieldsOf(&table) {
			for _, value := range *f.values {
				add(f.key, value)
			}
		}
	}
	return lines.String()
}

func decode(encoded string) []config.Check {
	tables := make([]config.Check, 0, strings.Count(encoded, "\nsay "))
	table := new(config.Check)
	for line := range strings.SplitSeq(encoded, "\n") {
		key, quoted, _ := strings.Cut(line, " ")
		value, _ := strconv.Unquote(quoted)
		switch key {
		case "id":
			tables = append(tables, config.Check{ID: value})
			table = &tables[len(tables)-1]
		case "say":
			table.Say = value
		case "mode":
			table.Mode = value
		case "timeout":
			table.Timeout = value
		default:
			for _, f := range fieldsOf(table) {
				if f.key == key {
					*f.values = append(*f.values, value)
				}
			}
		}
	}
	return tables
}
