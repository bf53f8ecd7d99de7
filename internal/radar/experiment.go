package radar

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"wireback/internal/safefile"
	"wireback/internal/text"
	"wireback/internal/workspace"
)

const (
	groupShown    = "shown"
	groupWithheld = "withheld"
)

// An Enrolment puts a session in one of the experiment's groups, from the first
// prompt at which there was a radar to show.
type Enrolment struct {
	Session  string    `json:"session"`
	Withheld bool      `json:"withheld"`
	Time     time.Time `json:"time"`
}

// Withholds reports whether a session falls in the given share. The choice is a
// function of the session's id, so it has nothing to do with the work.
func Withholds(session string, share float64) bool {
	seed, _ := strconv.ParseUint(text.Key(session), 16, 64) // A key is 64 bits in hex.
	return rand.New(rand.NewPCG(seed, seed)).Float64() < share
}

// Enrolments lists the sessions that took part.
func Enrolments(project *workspace.Project) (all []Enrolment, err error) {
	content, err := os.ReadFile(enrolmentsFile(project))
	if safefile.Missing(err) {
		return nil, nil
	}
	seen := map[string]bool{}
	for line := range strings.Lines(string(content)) {
		fields := strings.Fields(line)
		if len(fields) != 3 || seen[fields[2]] {
			continue
		}
		if at, err := time.Parse(time.RFC3339, fields[0]); err == nil {
			seen[fields[2]] = true
			all = append(all, Enrolment{Session: fields[2], Withheld: fields[1] == groupWithheld, Time: at})
		}
	}
	return all, err
}

// enrol returns the session's group, in which it stays even if the share changes.
func enrol(project *workspace.Project, session string, share float64, now time.Time) (withheld bool, err error) {
	marker := func(group string) string { return filepath.Join(project.Scratch(), group+"-"+text.Key(session)) }
	if session == "" || safefile.Exists(marker(groupShown)) {
		return false, nil
	}
	if safefile.Exists(marker(groupWithheld)) {
		return true, nil
	}
	group := groupShown
	if withheld = Withholds(session, share); withheld {
		group = groupWithheld
	}
	row := now.Format(time.RFC3339) + "\t" + group + "\t" + strings.Join(strings.Fields(session), "") + "\n"
	if err := safefile.Append(enrolmentsFile(project), []byte(row)); err != nil {
		return false, errors.Join(errors.New("this session is left out of the experiment"), err)
	}
	_, err = safefile.Mark(marker(group))
	return withheld, err
}

func enrolmentsFile(project *workspace.Project) string { return project.Path("experiment.tsv") }
