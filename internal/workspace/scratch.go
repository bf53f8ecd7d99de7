package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"wireback/internal/safefile"
)

const scratchLife = 14 * 24 * time.Hour

// Scratch is the folder for what matters only while a session lasts.
func (p *Project) Scratch() string { return p.Path("scratch") }

// Sweep removes scratch files and caches that have not been written for two weeks.
func (p *Project) Sweep(now time.Time) error {
	var failures error
	for _, dir := range []string{p.Scratch(), p.Path("cache")} {
		entries, err := os.ReadDir(dir)
		if !safefile.Missing(err) {
			failures = errors.Join(failures, err)
		}
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && now.Sub(info.ModTime()) > scratchLife {
				failures = errors.Join(failures, os.RemoveAll(filepath.Join(dir, entry.Name())))
			}
		}
	}
	return failures
}
