// Package safefile reads and writes files that people cannot afford to lose:
// bounded reads, atomic replacement, locks that die with their process, and a
// cache that a few stat calls prove current.
package safefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the largest file that Read accepts.
const MaxSize = 4 << 20

// ErrTooLarge is the cause when a file is larger than MaxSize.
var ErrTooLarge = errors.New("larger than the limit of 4 MiB")

// Open opens a regular file for reading. It refuses pipes and devices, on
// which a hook would hang.
func Open(path string) (file *os.File, size int64, err error) {
	file, err = os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%s: not a regular file", path)
	}
	if err != nil {
		return nil, 0, errors.Join(err, file.Close())
	}
	return file, info.Size(), nil
}

// Read returns the exact bytes of a regular file of at most MaxSize.
func Read(path string) ([]byte, error) {
	file, size, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if size > MaxSize {
		return nil, fmt.Errorf("%s: %w", path, ErrTooLarge)
	}
	content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err = content.ReadFrom(io.LimitReader(file, 2*MaxSize))
	return content.Bytes(), err
}

// ReadText reads a file as Read does and passes it through Decode.
func ReadText(path string) (string, error) {
	data, err := Read(path)
	if err != nil {
		return "", err
	}
	return Decode(data), nil
}

// Decode turns a file's bytes into text with no byte-order mark and with LF
// line ends.
func Decode(data []byte) string {
	// These decoders replace what they cannot read; they do not fail.
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return strings.ReplaceAll(strings.ReplaceAll(string(decoded), "\r\n", "\n"), "\r", "\n")
}

// Missing reports whether err says that there is no such file, which includes
// a path that leads through a plain file.
func Missing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// Exists reports whether path names anything.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
