package job

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Duration is a length of time that is stored and shown as text, such as "1h30m".
type Duration time.Duration

const (
	day         = 24 * time.Hour
	maxDuration = 1000 * day
)

func (d Duration) String() string {
	s := time.Duration(d).String()
	if whole, ok := strings.CutSuffix(s, "m0s"); ok {
		s = whole + "m"
	}
	if whole, ok := strings.CutSuffix(s, "h0m"); ok {
		s = whole + "h"
	}
	return s
}

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads Go's durations, and whole days as "7d". It refuses zero,
// which some tools take for "at once" and others for "never".
func (d *Duration) UnmarshalText(written []byte) error {
	s := strings.ToLower(strings.Join(strings.Fields(string(written)), ""))
	if count, ok := strings.CutSuffix(s, "d"); ok {
		if days, err := strconv.ParseUint(count, 10, 16); err == nil {
			s = fmt.Sprintf("%dh", days*24)
		}
	}
	length, err := time.ParseDuration(s)
	if err != nil || length <= 0 || length > maxDuration {
		return fmt.Errorf(`%q is not a length of time: write one above zero and up to "1000d", such as "90s", "15m", "1h30m" or "2d"`, written)
	}
	*d = Duration(length)
	return nil
}
