// Package cron reads a five-field cron expression into a form that every
// scheduler can be given, and says when it is next due.
//
// gronx decides what a field means. This package narrows its grammar to what
// cron itself accepts, since the same expression has to go into a crontab.
package cron

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/adhocore/gronx"
)

// Field is the values that one field allows, ascending. Nil means all of them.
type Field []int

// Schedule is a parsed expression.
type Schedule struct {
	Minutes, Hours, Days, Months Field
	Weekdays                     Field // 0 is Sunday

	// EitherDay is cron's oddest rule: when neither the day of the month nor the
	// weekday starts with "*", a day is due if it matches one or the other.
	EitherDay bool

	expr string
}

// String returns the expression in five numeric fields.
func (s Schedule) String() string { return s.expr }

// MarshalText implements encoding.TextMarshaler.
func (s Schedule) MarshalText() ([]byte, error) { return []byte(s.expr), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Schedule) UnmarshalText(expr []byte) (err error) {
	*s, err = Parse(string(expr))
	return err
}

// IsZero reports whether s is no schedule at all.
func (s Schedule) IsZero() bool { return s.expr == "" }

// position describes a field: its number in gronx, its range, and a time at
// which it has a given value.
type position struct {
	name      string
	segment   int
	low, high int
	timeWith  func(value int) time.Time
}

const weekdaySegment = 5

func positions() [5]position {
	// January 2023 has 31 days and starts on a Sunday.
	at := func(month, day, hour, minute int) time.Time {
		return time.Date(2023, time.Month(month), day, hour, minute, 0, 0, time.UTC)
	}
	return [5]position{
		{"minute", 1, 0, 59, func(v int) time.Time { return at(1, 1, 0, v) }},
		{"hour", 2, 0, 23, func(v int) time.Time { return at(1, 1, v, 0) }},
		{"day of the month", 3, 1, 31, func(v int) time.Time { return at(1, v, 0, 0) }},
		{"month", 4, 1, 12, func(v int) time.Time { return at(v, 1, 0, 0) }},
		{"weekday", weekdaySegment, 0, 6, func(v int) time.Time { return at(1, 1+v, 0, 0) }},
	}
}

// Parse reads five cron fields, or a shorthand such as @daily.
func Parse(expr string) (Schedule, error) {
	expr = strings.Join(strings.Fields(expr), " ")
	segments, err := gronx.Segments(expr)
	fiveFields := strings.Count(expr, " ") == 4 || strings.HasPrefix(expr, "@")
	if err != nil || !fiveFields || len(segments) != 6 || segments[0] != "0" {
		return Schedule{}, errors.New(`write five fields (minute hour day month weekday) such as "30 2 * * *", or @hourly, @daily, @weekly, @monthly or @yearly`)
	}

	var fields [5]Field
	for i, p := range positions() {
		if segments[p.segment], fields[i], err = p.parse(segments[p.segment]); err != nil {
			return Schedule{}, err
		}
	}
	s := Schedule{Minutes: fields[0], Hours: fields[1], Days: fields[2], Months: fields[3], Weekdays: fields[4]}
	s.EitherDay = segments[3][0] != '*' && segments[weekdaySegment][0] != '*'
	if s.EitherDay && (s.Days == nil || s.Weekdays == nil) {
		s.Days, s.Weekdays, s.EitherDay = nil, nil, false
	}
	s.expr = strings.Join(segments[1:], " ")
	if s.Next(time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)).IsZero() {
		return Schedule{}, errors.New("that date never comes")
	}
	return s, nil
}

// parse returns a field as it can go into a crontab, and its values.
func (p position) parse(segment string) (string, Field, error) {
	if segment == "*" {
		return segment, nil, nil
	}
	parts := strings.Split(segment, ",")
	var values Field
	for i, part := range parts {
		if p.segment == weekdaySegment && strings.HasSuffix(part, "-0") && part != "0-0" {
			part = strings.TrimSuffix(part, "0") + "7" // SAT-SUN
			parts[i] = part
		}
		if !p.portable(part) || (part[0] == '*' && len(parts) > 1) {
			return "", nil, fmt.Errorf("the %s %q is not a number from %d to %d, a list (1,4), a range (1-4) or a step (*/2, 1-5/2)", p.name, segment, p.low, p.high)
		}
		for value := p.low; value <= p.high; value++ {
			var checker gronx.SegmentChecker
			checker.SetRef(p.timeWith(value))
			due, err := checker.CheckDue(part, p.segment)
			if err != nil {
				return "", nil, fmt.Errorf("the %s %q: %w", p.name, segment, err)
			}
			if due {
				values = append(values, value)
			}
		}
	}
	slices.Sort(values)
	if values = slices.Compact(values); len(values) == p.high-p.low+1 {
		values = nil
	}
	return strings.Join(parts, ","), values, nil
}

// portable reports whether every cron reads this part of a list the same way.
func (p position) portable(part string) bool {
	high := p.high
	if p.segment == weekdaySegment {
		high = 7 // Sunday again
	}
	span, step, stepped := strings.Cut(part, "/")
	if _, ok := numberIn(step, 1, p.high+1); stepped && !ok {
		return false
	}
	if span == "*" {
		return true
	}
	from, to, ranged := strings.Cut(span, "-")
	first, ok := numberIn(from, p.low, high)
	if !ok || !ranged {
		return ok && !stepped
	}
	_, ok = numberIn(to, first, high)
	return ok
}

func numberIn(s string, low, high int) (int, bool) {
	n, err := strconv.ParseUint(s, 10, 8)
	return int(n), err == nil && int(n) >= low && int(n) <= high
}

// Next returns the first time after t at which a scheduler in t's zone is sure
// to have started the job, or the zero time if there is none.
//
// Schedulers disagree about clock changes, so it counts on the least: a time
// that the change skips is not due, and one that it repeats is due once, at the
// second pass.
func (s Schedule) Next(t time.Time) time.Time {
	wall := wallClock(t)
	for {
		var err error
		if wall, err = gronx.NextTickAfter(s.expr, wall.Add(time.Minute), true); err != nil {
			return time.Time{}
		}
		due := time.Date(wall.Year(), wall.Month(), wall.Day(), wall.Hour(), wall.Minute(), 0, 0, t.Location())
		if again := due.Add(time.Hour); wallClock(again).Equal(wall) {
			return again
		}
		if wallClock(due).Equal(wall) {
			return due
		}
	}
}

// wallClock returns what a clock on the wall shows at t, as a time in UTC.
func wallClock(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second).Truncate(time.Minute)
}
