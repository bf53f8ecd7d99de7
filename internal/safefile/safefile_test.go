package safefile

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := Read(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func TestDecode(t *testing.T) {
	for _, saved := range []string{"é\n", "é\r\n", "\ufeffé\r\n", "\xff\xfe\xe9\x00\r\x00\n\x00"} {
		if got := Decode([]byte(saved)); got != "é\n" {
			t.Errorf("Decode(%q) = %q", saved, got)
		}
	}
}

func TestReadRefusesWhatIsTooLargeOrNoFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "large")
	must(t, os.WriteFile(path, make([]byte, MaxSize+1), 0o600))
	if _, err := Read(path); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v", err)
	}
	if _, err := Read(filepath.Dir(path)); err == nil || Missing(err) {
		t.Errorf("a folder gave %v", err)
	}
}

func TestWriteKeepsModeAndLink(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("modes and links are Unix's")
	}
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	must(t, os.Symlink("target", link))
	must(t, Write(link, []byte("through a dangling link")))
	must(t, os.Chmod(target, 0o664))
	must(t, Write(link, []byte("new")))
	wantContent(t, target, "new")
	info, err := os.Stat(target)
	must(t, err)
	if entries, _ := os.ReadDir(dir); info.Mode().Perm() != 0o664 || len(entries) != 2 || entries[0].Type() != os.ModeSymlink {
		t.Errorf("mode %v, folder %v", info.Mode(), entries)
	}
}

func TestUpdateStartsAgainWhenAnotherProgramWrites(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	must(t, Write(path, []byte("first")))
	must(t, Update(path, func(old []byte) ([]byte, error) {
		if string(old) == "first" {
			must(t, os.WriteFile(path, []byte("theirs"), 0o600))
		}
		return append(old, " ours"...), nil
	}))
	wantContent(t, path, "theirs ours")
}

func TestLockExcludes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "count")
	var group sync.WaitGroup
	for range 20 {
		group.Go(func() {
			unlock, err := Lock(path + ".lock")
			if err != nil {
				t.Error(err)
				return
			}
			defer unlock()
			content, _ := ReadText(path)
			n, _ := strconv.Atoi(content)
			if err := Write(path, []byte(strconv.Itoa(n+1))); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	wantContent(t, path, "20")
}

func TestAppendAfterHalfALine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	must(t, Write(path, []byte("half")))
	must(t, Append(path, []byte("whole\n")))
	wantContent(t, path, "half\nwhole\n")
}

func TestCached(t *testing.T) {
	dir := t.TempDir()
	cache, source := filepath.Join(dir, "cache"), filepath.Join(dir, "source")
	self, err := os.Executable()
	must(t, err)
	_, built := stamp(self)
	time.Sleep(time.Until(built.Add(settleTime)))
	builds := 0
	expect := func(key, want string, wantBuilds int) {
		t.Helper()
		got, err := Cached(cache, key, func(sources *Sources) (string, error) {
			builds++
			sources.Add(source)
			content, _ := ReadText(source)
			return content, nil
		})
		if err != nil || got != want || builds != wantBuilds {
			t.Errorf("got %q (%v) after %d builds, want %q after %d", got, err, builds, want, wantBuilds)
		}
	}
	expect("monday", "", 1)
	expect("monday", "", 1)
	must(t, Write(source, []byte("a\x00b")))
	must(t, os.Chtimes(source, time.Time{}, time.Now().Add(-time.Hour)))
	expect("monday", "a\x00b", 2)
	expect("monday", "a\x00b", 2)
	expect("tuesday", "a\x00b", 3)
	whole, err := Read(cache)
	must(t, err)
	must(t, Write(cache, whole[:len(whole)-2]))
	expect("tuesday", "a\x00b", 4)
}
