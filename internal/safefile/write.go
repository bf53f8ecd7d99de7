package safefile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// New files and folders are private: they quote what the user typed.
const (
	FileMode fs.FileMode = 0o600
	DirMode  fs.FileMode = 0o700
)

// TempPattern matches the files that a killed writer can leave beside its target.
const TempPattern = ".wireback-*.tmp"

const (
	updateAttempts = 10
	maxLinkDepth   = 40
)

var errChanged = errors.New("another program keeps changing it")

// Write replaces the file, or creates it and its folders. A reader, or a crash,
// sees the old content or the new. An existing file keeps its mode, and a
// symbolic link stays a link.
func Write(path string, data []byte) error {
	return replace(path, data, (*os.File).Sync)
}

// Update replaces the file with what change makes of its content, which is nil
// if there is no file. Our own processes must hold a Lock around it. Other
// programs know nothing of that lock, so if one writes in the meantime, change
// is called again on what it wrote.
func Update(path string, change func(old []byte) ([]byte, error)) error {
	for attempt := 1; ; attempt++ {
		old, err := readIfPresent(path)
		if err != nil {
			return err
		}
		updated, err := change(bytes.Clone(old))
		if err != nil || bytes.Equal(old, updated) {
			return err
		}
		if len(updated) > MaxSize {
			return fmt.Errorf("%s would be %w", path, ErrTooLarge)
		}
		err = replace(path, updated, func(temp *os.File) error {
			if err := temp.Sync(); err != nil {
				return err
			}
			current, err := readIfPresent(path)
			if err == nil && !bytes.Equal(current, old) {
				return errChanged
			}
			return err
		})
		if !errors.Is(err, errChanged) || attempt == updateAttempts {
			return err
		}
	}
}

// Append adds lines to a log in one write, so that processes need no lock.
func Append(path string, lines []byte) error {
	file, err := create(path, os.O_RDWR|os.O_APPEND)
	if err != nil {
		return err
	}
	// A full disk can leave half a line, which must not swallow this one.
	if info, err := file.Stat(); err == nil && info.Size() > 0 {
		var last [1]byte
		if _, err := file.ReadAt(last[:], info.Size()-1); err == nil && last[0] != '\n' {
			lines = append([]byte{'\n'}, lines...)
		}
	}
	_, err = file.Write(lines)
	return errors.Join(err, file.Close())
}

// Mark creates an empty file and reports whether this call was the one to do so.
func Mark(path string) (first bool, err error) {
	file, err := create(path, os.O_WRONLY|os.O_EXCL)
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return true, file.Close()
}

func create(path string, flags int) (*os.File, error) {
	return inFolder(filepath.Dir(path), func() (*os.File, error) {
		return os.OpenFile(path, flags|os.O_CREATE, FileMode)
	})
}

// inFolder makes the folder only once open has failed for want of it, which
// keeps the usual case to one system call.
func inFolder(dir string, open func() (*os.File, error)) (*os.File, error) {
	file, err := open()
	if !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	if err := os.MkdirAll(dir, DirMode); err != nil {
		return nil, err
	}
	return open()
}

func readIfPresent(path string) ([]byte, error) {
	data, err := Read(path)
	if Missing(err) {
		return nil, nil
	}
	return data, err
}

// replace writes a temporary file beside the target and renames it into place,
// unless beforeRename objects.
func replace(path string, data []byte, beforeRename func(*os.File) error) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("writing %s: %w", path, err)
		}
	}()
	// A rename would put a plain file in the place of a pipe or, for root, of a device.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return errors.New("not a regular file")
	}
	target := followLinks(path)
	dir := filepath.Dir(target)
	temp, err := inFolder(dir, func() (*os.File, error) { return os.CreateTemp(dir, TempPattern) })
	if err != nil {
		return err
	}
	_, err = temp.Write(data)
	if info, statErr := os.Stat(target); err == nil && statErr == nil {
		err = temp.Chmod(info.Mode().Perm())
	}
	if err == nil {
		err = beforeRename(temp)
	}
	if err = errors.Join(err, temp.Close()); err == nil {
		err = robustio.Rename(temp.Name(), target)
	}
	if err != nil {
		_ = os.Remove(temp.Name()) // The first error is the one worth reporting.
	}
	return err
}

// followLinks is filepath.EvalSymlinks for a target that may not exist yet.
func followLinks(path string) string {
	for range maxLinkDepth {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			dir, err := filepath.EvalSymlinks(filepath.Dir(path))
			if err != nil {
				break
			}
			target = filepath.Join(dir, target)
		}
		path = target
	}
	return path
}

// RemoveLeftovers deletes the temporary files that killed writers left beside
// path. Call it only under the lock that all writers of that folder take.
func RemoveLeftovers(path string) {
	dir := filepath.Dir(followLinks(path))
	names, _ := fs.Glob(os.DirFS(dir), TempPattern) // The pattern is valid.
	for _, name := range names {
		_ = os.Remove(filepath.Join(dir, name)) // One that stays is only litter.
	}
}
