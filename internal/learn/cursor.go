package learn

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"wireback/internal/safefile"
	"wireback/internal/text"
)

// printSize is how much text before a cursor's end identifies the file. It spans a record's uuid or its words.
const printSize = 1 << 10

// A cursor says how far a transcript has been learned from. It only saves work: without it the
// transcript is read again, and nothing is counted twice.
type cursor struct {
	Transcript string
	// End is the offset up to which all is done. Resume, at or before it, is where the context of
	// what comes next begins.
	End, Resume int64
	// Started says that the session's first prompt lies before End.
	Started bool
	// print tells a file that grew from one that was replaced.
	print string
}

const cursorFormat = "%d %d %t %s %q\n"

func (l *Learner) cursorDir() string { return filepath.Join(l.dir, "cursors") }

func (l *Learner) cursorFile(transcript string) string {
	return filepath.Join(l.cursorDir(), text.Key(transcript))
}

func readCursor(file string) (c cursor, ok bool) {
	data, err := os.ReadFile(file)
	if err == nil {
		_, err = fmt.Sscanf(string(data), cursorFormat, &c.End, &c.Resume, &c.Started, &c.print, &c.Transcript)
	}
	return c, err == nil && 0 <= c.Resume && c.Resume <= c.End
}

// cursorOf returns the transcript's cursor, or one at its start.
func (l *Learner) cursorOf(transcript string) (c cursor, known bool) {
	c, known = readCursor(l.cursorFile(transcript))
	if !known || c.Transcript != transcript || c.print != fingerprint(transcript, c.End) {
		return cursor{Transcript: transcript, print: text.Key("")}, known
	}
	return c, true
}

// saveCursor writes in place and does not sync, as it is on the path of every turn. A cursor that
// is torn does not parse or does not fit its file, and so counts as none.
func (l *Learner) saveCursor(c cursor) error {
	if l.dryRun {
		return nil
	}
	file, line := l.cursorFile(c.Transcript), fmt.Appendf(nil, cursorFormat, c.End, c.Resume, c.Started, c.print, c.Transcript)
	out, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE, safefile.FileMode)
	if safefile.Missing(err) {
		if err := l.project.Prepare(); err != nil {
			return err
		}
		return safefile.Append(file, line) // which makes the folder
	}
	if err != nil {
		return err
	}
	// Not truncating spares a flush on ext4, and only the first line is ever read.
	_, err = out.Write(line)
	return errors.Join(err, out.Close())
}

// fingerprint hashes the text before an offset, or is "-" if the file does not reach that far.
func fingerprint(path string, end int64) string {
	file, _, err := safefile.Open(path)
	if err != nil {
		return "-"
	}
	defer file.Close()
	tail := make([]byte, min(end, printSize))
	if _, err := file.ReadAt(tail, end-int64(len(tail))); err != nil {
		return "-"
	}
	return text.Key(string(tail))
}

// behind lists the transcripts that were begun and have grown since, and forgets those that are gone.
func (l *Learner) behind() ([]string, error) {
	entries, err := os.ReadDir(l.cursorDir())
	if safefile.Missing(err) {
		return nil, nil
	}
	var paths []string
	for _, entry := range entries {
		file := filepath.Join(l.cursorDir(), entry.Name())
		c, ok := readCursor(file)
		if !ok {
			continue
		}
		switch info, statErr := os.Stat(c.Transcript); {
		case safefile.Missing(statErr) && !l.dryRun:
			_ = os.Remove(file) // Another session may be tidying too, and a leftover does no harm.
		case statErr == nil && info.Size() != c.End:
			paths = append(paths, c.Transcript)
		}
	}
	return paths, err
}
