package episodic

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"wireback/internal/safefile"
)

// Withdraw makes all hits of an id so far stop counting, and says how many that
// was. Later hits count again. The hit files stay as they are: other programs
// may own them, and a replay must still find its events there.
func (s Store) Withdraw(id string) (withdrawn int, err error) {
	unlock, err := s.lock()
	if err != nil {
		return 0, err
	}
	defer unlock()
	tallies, err := s.Read(time.Time{}, time.Time{})
	if err != nil {
		return 0, err
	}
	var rows []byte
	for _, tally := range tallies {
		if Fold(tally.ID) == Fold(id) {
			rows = fmt.Appendf(rows, "%s\t%s\t%d\n", tally.Day, tally.ID, tally.Count)
			withdrawn += tally.Count
		}
	}
	return withdrawn, safefile.Update(s.withdrawnFile(), func(old []byte) ([]byte, error) { return append(old, rows...), nil })
}

// Withdrawn counts the hits of an id that Restore would bring back.
func (s Store) Withdrawn(id string) (total int, err error) {
	counts, err := s.withdrawn()
	for key, count := range counts {
		if key.id == Fold(id) {
			total += count
		}
	}
	return total, err
}

// Restore undoes every Withdraw of an id.
func (s Store) Restore(id string) error {
	unlock, err := s.lock()
	if err != nil {
		return err
	}
	defer unlock()
	return safefile.Update(s.withdrawnFile(), func(old []byte) ([]byte, error) {
		rows := slices.DeleteFunc(slices.Collect(strings.Lines(string(old))), func(row string) bool {
			key, _ := parseWithdrawal(row)
			return key.id == Fold(id)
		})
		return []byte(strings.Join(rows, "")), nil
	})
}

func (s Store) withdrawnFile() string { return s.project.Path(s.name + "-withdrawn.tsv") }

func (s Store) withdrawn() (map[dayKey]int, error) {
	s.depend(s.withdrawnFile())
	content, err := safefile.ReadText(s.withdrawnFile())
	if safefile.Missing(err) {
		return nil, nil
	}
	counts := map[dayKey]int{}
	for row := range strings.Lines(content) {
		key, count := parseWithdrawal(row)
		counts[key] += count
	}
	return counts, err
}

func parseWithdrawal(row string) (dayKey, int) {
	fields := strings.Fields(row)
	if len(fields) != 3 {
		return dayKey{}, 0
	}
	count, _ := strconv.Atoi(fields[2]) // What is no number withdraws nothing.
	return dayKey{fields[0], Fold(fields[1])}, max(count, 0)
}
