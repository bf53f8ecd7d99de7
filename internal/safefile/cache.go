package safefile

import (
	"os"
	"strconv"
	"strings"
	"time"
)

// settleTime covers the granularity of file times: a file changed more recently
// could change again and keep its stamp.
const settleTime = 20 * time.Millisecond

// Sources are the files and folders from which a cached value was made.
type Sources struct {
	stamps    strings.Builder
	unsettled bool
}

// Add stamps paths, which need not exist. Call it before reading them. A
// folder's stamp covers its list of names only.
func (s *Sources) Add(paths ...string) {
	for _, path := range paths {
		mark, modified := stamp(path)
		s.unsettled = s.unsettled || time.Since(modified).Abs() < settleTime
		s.stamps.WriteString(path + "\x00" + mark + "\x00")
	}
}

// Cached returns the value kept in file if it was made under the same key, by
// the same executable, from sources that have not changed. Otherwise it calls
// build, and keeps the result unless build fails.
func Cached(file, key string, build func(*Sources) (string, error)) (string, error) {
	if value, current := readCache(file, key); current {
		return value, nil
	}
	var sources Sources
	if self, err := os.Executable(); err == nil {
		sources.Add(self)
	}
	value, err := build(&sources)
	if err == nil && !sources.unsettled {
		// A cache that cannot be written only costs time. For the same reason it
		// is not synced; the closing byte shows that it is whole.
		content := key + "\x00" + sources.stamps.String() + "\x00" + value + "\x01"
		_ = replace(file, []byte(content), func(*os.File) error { return nil })
	}
	return value, err
}

func readCache(file, key string) (value string, current bool) {
	data, err := Read(file)
	if err != nil {
		return "", false
	}
	rest, sameKey := strings.CutPrefix(string(data), key+"\x00")
	for sameKey {
		var path, was string
		if path, rest, _ = strings.Cut(rest, "\x00"); path == "" {
			return strings.CutSuffix(rest, "\x01")
		}
		was, rest, _ = strings.Cut(rest, "\x00")
		if now, _ := stamp(path); now != was {
			break
		}
	}
	return "", false
}

func stamp(path string) (string, time.Time) {
	info, err := os.Stat(path)
	if err != nil {
		return "absent", time.Time{}
	}
	return strconv.FormatInt(info.Size(), 10) + " " + strconv.FormatInt(info.ModTime().UnixNano(), 10), info.ModTime()
}
