package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"wireback/internal/text"
)

// A file is one decoded Source.
type file struct {
	source   Source
	meta     toml.MetaData
	settings []Origin
	checks   []Check
	jobs     []Job
	problems []Problem
}

type table = map[string]toml.Primitive

// decode reads a source table by table, writing the single ones into settings.
func decode(source Source, settings *Settings) file {
	f := file{source: source}
	whole := Origin{File: source.File, Scope: source.Scope}
	if TooDeep(source.Text) {
		f.report(whole, "", fmt.Sprintf("it nests deeper than the limit of %d levels", maxDepth))
		return f
	}
	var top table
	var err error
	if f.meta, err = toml.Decode(source.Text, &top); err != nil {
		f.problems = append(f.problems, syntaxProblem(whole, source.Text, err))
		return f
	}
	for _, key := range slices.Sorted(maps.Keys(top)) {
		origin := whole
		if origin.Table = strings.ToLower(key); len(f.problems) < MaxLocated {
			origin.Line = keyLine(source.Text, 0, key)
		}
		switch origin.Table {
		case "check":
			f.checks = append(f.checks, entries(&f, top[key], origin, "id", func(c *Check) *Origin { return &c.Origin })...)
		case "job":
			f.jobs = append(f.jobs, entries(&f, top[key], origin, "name", func(j *Job) *Origin { return &j.Origin })...)
		default:
			f.setting(top[key], origin, settings)
		}
	}
	// Those that have no line come last.
	slices.SortStableFunc(f.problems, func(a, b Problem) int { return cmp.Or(a.Line, math.MaxInt) - cmp.Or(b.Line, math.MaxInt) })
	return f
}

func syntaxProblem(origin Origin, source string, err error) Problem {
	message := err.Error()
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		origin.Line, message = syntax.Position.Line, syntax.Message
		// The library's count is off by one where a line ends too soon, but its offset is right.
		if end := syntax.Position.Start + syntax.Position.Len; 0 < end && end <= len(source) {
			origin.Line = 1 + strings.Count(source[:end-1], "\n")
		}
	}
	var line string
	if lines := strings.Split(source, "\n"); origin.Line > 0 && origin.Line <= len(lines) {
		line = lines[origin.Line-1]
	}
	switch {
	case strings.Contains(message, "escape"):
		message += "; put regexps and Windows paths in 'single quotes'"
	case strings.HasPrefix(line, "```"):
		message = "this is a Markdown code fence; remove it"
	case strings.Contains(line, "\u00a0"):
		message += "; this line has a no-break space, so type its spaces again"
	case strings.ContainsAny(line, "“”‘’"):
		message += "; use straight quotes"
	}
	return Problem{Origin: origin, Message: text.Line(message, 200) + " (nothing in this file applies until that is fixed)"}
}

func (f *file) setting(value toml.Primitive, origin Origin, settings *Settings) {
	all := reflect.ValueOf(settings).Elem()
	into, known := fieldNamed(all, origin.Table)
	if !known {
		f.report(origin, "", unknownKey(origin.Table, append(keysOf(all.Type()), "check", "job")))
		return
	}
	if headers := headerLines(f.source.Text, origin.Table); len(headers) > 0 {
		origin.Line = headers[0]
	}
	f.settings = append(f.settings, origin)
	f.fill(into, value, origin)
	if field := into.FieldByName("Origin"); field.IsValid() {
		field.Set(reflect.ValueOf(origin))
	}
	if share := &settings.Experiment.Withhold; !(*share >= 0 && *share < 1) {
		*share = 0
		f.report(origin, "withhold", "withhold must be a share from 0 to below 1, such as 0.2")
	}
}

// entries decodes an array of tables, leaving out those with a mistake.
func entries[T any](f *file, value toml.Primitive, array Origin, nameKey string, originOf func(*T) *Origin) (good []T) {
	var items []toml.Primitive
	if f.meta.PrimitiveDecode(value, &items) != nil {
		f.report(array, "", fmt.Sprintf("write [[%s]], with double brackets", array.Table))
		return nil
	}
	headers := headerLines(f.source.Text, array.Table)
	firstLine := make(map[string]int, len(items))
	for i, item := range items {
		origin, before := array, len(f.problems)
		if len(headers) == len(items) {
			origin.Line = headers[i]
		}
		var entry T
		into := reflect.ValueOf(&entry).Elem()
		f.fill(into, item, origin)
		name, _ := fieldNamed(into, nameKey)
		origin.Name = name.String()
		if line, repeated := firstLine[origin.Name]; repeated && origin.Name != "" {
			f.report(origin, nameKey, fmt.Sprintf("line %d has this %s already; choose another", line, nameKey))
		} else {
			firstLine[origin.Name] = origin.Line
		}
		for j := range f.problems[before:] {
			f.problems[before+j].Name = origin.Name
		}
		if len(f.problems) == before {
			*originOf(&entry) = origin
			good = append(good, entry)
		}
	}
	return good
}

// fill decodes a table into a struct key by key. The library's own strictness
// cannot say which entry of an array holds an unknown key, nor on which line.
func (f *file) fill(into reflect.Value, value toml.Primitive, origin Origin) {
	var keys table
	if f.meta.PrimitiveDecode(value, &keys) != nil || keys == nil {
		f.report(origin, "", "this must be a table: { "+strings.Join(keysOf(into.Type()), " = …, ")+" = … }")
		return
	}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		field, known := fieldNamed(into, key)
		if !known {
			f.report(origin, key, unknownKey(key, keysOf(into.Type())))
		} else if !f.set(field, keys[key], origin, key) {
			f.report(origin, key, key+" must be "+describe(field.Type()))
		}
	}
}

func (f *file) set(field reflect.Value, value toml.Primitive, origin Origin, key string) bool {
	kind := field.Kind()
	if kind != reflect.Pointer && kind != reflect.Slice || field.Type().Elem().Kind() != reflect.Struct {
		return f.meta.PrimitiveDecode(value, field.Addr().Interface()) == nil
	}
	origin.Line = keyLine(f.source.Text, origin.Line, key)
	if kind == reflect.Pointer {
		field.Set(reflect.New(field.Type().Elem()))
		f.fill(field.Elem(), value, origin)
		return true
	}
	var items []toml.Primitive
	if f.meta.PrimitiveDecode(value, &items) != nil {
		return false
	}
	field.Set(reflect.MakeSlice(field.Type(), len(items), len(items)))
	for i, item := range items {
		f.fill(field.Index(i), item, origin)
	}
	return true
}

// MaxLocated is how many mistakes get the line of their key. It bounds the work
// on a file that is all mistakes.
const MaxLocated = 100

func (f *file) report(origin Origin, key, message string) {
	if key != "" && len(f.problems) < MaxLocated {
		origin.Line = keyLine(f.source.Text, origin.Line, key)
	}
	f.problems = append(f.problems, Problem{Origin: origin, Message: message})
}

func unknownKey(key string, known []string) string {
	message := fmt.Sprintf("unknown key %q; ", text.Line(key, 60))
	if likely := text.Closest(key, known); likely != "" {
		return message + fmt.Sprintf("did you mean %q?", likely)
	}
	if key == "notify" || key == "ping" {
		return message + "it goes under [watchdog], in the home's config.toml"
	}
	return message + "the keys here are " + strings.Join(known, ", ")
}

func describe(t reflect.Type) string {
	switch {
	case t == reflect.TypeFor[Strings]():
		return `a "string" or a list of strings`
	case t.Kind() == reflect.String:
		return `a "string" in quotes`
	case t.Kind() == reflect.Bool:
		return "true or false, without quotes"
	case t == reflect.TypeFor[Argv]():
		return `a list of words, such as ["make", "backup"], or a "line for the shell"`
	case t.Kind() == reflect.Slice:
		return "a list of tables, each with a header in [[double brackets]]"
	}
	return "a number, without quotes"
}

func keyOf(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
	return strings.TrimPrefix(key, "-")
}

func keysOf(t reflect.Type) (keys []string) {
	for field := range t.Fields() {
		if key := keyOf(field); key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

func fieldNamed(in reflect.Value, key string) (reflect.Value, bool) {
	for i := range in.NumField() {
		if key != "" && strings.EqualFold(keyOf(in.Type().Field(i)), key) {
			return in.Field(i), true
		}
	}
	return reflect.Value{}, false
}
