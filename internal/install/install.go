// Package install registers Wireback's hooks in Claude Code's settings, removes them again, and
// reads what is registered. An edit changes no byte of a settings file but those of our entries.
package install

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"wireback/internal/installed"
	"wireback/internal/safefile"
	"wireback/internal/sibling"
	"wireback/internal/workspace"
)

// An Installer edits settings files on behalf of one Wireback home.
type Installer struct {
	Env workspace.Env
	// Bin is the folder of the programs.
	Bin    string
	DryRun bool
}

// A Change is what was done to a settings file, or in a dry run would be.
type Change struct {
	Settings string `json:"settings"`
	Changed  bool   `json:"changed"`
	Backup   string `json:"backup,omitempty"`
}

// Install makes the file hold each hook once, replacing any of ours that it had.
func (in Installer) Install(settings string) (Change, error) {
	for _, program := range installed.Programs() {
		if path := sibling.Executable(in.Bin, program); !safefile.Exists(path) {
			return Change{}, fmt.Errorf("%s is missing; keep the four programs in one folder, as ./install.sh does", path)
		}
	}
	unlock, err := in.lock()
	if err != nil {
		return Change{}, err
	}
	defer unlock()
	records, err := installed.Records(in.Env)
	if err != nil {
		return Change{}, err
	}
	ours, existed := in.owner(settings, records), safefile.Exists(settings)
	untouched := false
	change, err := in.edit(settings, func(doc string) (string, error) {
		stripped := ours.strip(doc)
		untouched = stripped == doc
		if ours.complete(doc, in.Bin) {
			return doc, nil
		}
		return add(stripped, in.Bin)
	})
	record, others := take(records, settings)
	if err != nil || in.DryRun || !change.Changed && record.Bin == in.Bin {
		return change, err
	}
	record.Settings, record.Bin, record.Time = settings, in.Bin, time.Now()
	if untouched {
		record.Original, record.Created = change.Backup, !existed
	}
	return change, installed.Save(in.Env, append(others, record))
}

// Uninstall removes our hooks from the file. If nothing else has changed since they were added,
// that leaves its original bytes, or no file if there was none.
func (in Installer) Uninstall(settings string) (Change, error) {
	records, err := installed.Records(in.Env)
	if err != nil {
		return Change{}, err
	}
	record, _ := take(records, settings)
	ours := in.owner(settings, records)
	var left string
	remove := func(doc string) (string, error) {
		if left = ours.strip(doc); left != doc {
			left = ours.restore(left, record)
		}
		return left, nil
	}
	// A look first, so that no home is made for the sake of removing nothing.
	change, err := Installer{DryRun: true}.edit(settings, remove)
	if err != nil || in.DryRun || !change.Changed && record.Settings == "" {
		return change, err
	}
	unlock, err := in.lock()
	if err != nil {
		return change, err
	}
	defer unlock()
	if change, err = in.edit(settings, remove); err != nil {
		return change, err
	}
	if info, err := os.Lstat(settings); err == nil && info.Mode().IsRegular() && record.Created && left == emptySettings {
		if err := os.Remove(settings); err != nil {
			return change, err
		}
		_ = syscall.Rmdir(filepath.Dir(settings)) // It goes only if nothing else is in it.
	}
	// Read again, now under the lock.
	if records, err = installed.Records(in.Env); err != nil {
		return change, err
	}
	_, others := take(records, settings)
	return change, installed.Save(in.Env, others)
}

// restore returns the original file if stripped is what is left of it. Stripping alone cannot
// tell an empty list that the user had from one that we made.
func (o owner) restore(stripped string, record installed.Record) string {
	original, err := safefile.Read(record.Original)
	if err != nil {
		return stripped
	}
	doc, err := parse(original)
	if err == nil {
		doc, err = add(doc, record.Bin)
	}
	if err == nil && o.strip(doc) == stripped {
		return string(original)
	}
	return stripped
}

// edit rewrites a valid settings file, after making a backup.
func (in Installer) edit(settings string, rewrite func(doc string) (string, error)) (Change, error) {
	change := Change{Settings: settings}
	apply := func(old []byte) ([]byte, error) {
		doc, err := parse(old)
		if err != nil {
			return nil, fmt.Errorf("%s was left untouched: %w", settings, err)
		}
		rewritten, err := rewrite(doc)
		if change.Changed = err == nil && rewritten != doc; !change.Changed {
			return old, err
		}
		if old != nil && !in.DryRun {
			change.Backup, err = in.backUp(old)
		}
		return []byte(rewritten), err
	}
	if !in.DryRun {
		err := safefile.Update(settings, apply)
		return change, err
	}
	old, err := safefile.Read(settings)
	if err == nil || safefile.Missing(err) {
		_, err = apply(old)
	}
	return change, err
}

// backUp keeps the copy in our home: settings can hold secrets, and their folder is often in git.
func (in Installer) backUp(content []byte) (string, error) {
	path := filepath.Join(in.Env.Home, "backups", "settings-"+time.Now().Format("20060102-150405.000000")+".json")
	if err := safefile.Write(path, content); err != nil {
		return "", fmt.Errorf("no backup could be made, so nothing was changed: %w", err)
	}
	return path, nil
}

func (in Installer) lock() (unlock func(), err error) {
	if in.DryRun {
		return func() {}, nil
	}
	if err := in.Env.PrepareHome(); err != nil {
		return nil, err
	}
	return safefile.Lock(filepath.Join(in.Env.Home, "installed.lock"))
}

func (in Installer) owner(settings string, records []installed.Record) owner {
	o := owner{userHome: in.Env.User, bins: []string{in.Bin}, wary: settings != installed.UserSettings(in.Env)}
	for _, record := range records {
		o.bins = append(o.bins, record.Bin)
	}
	return o
}

// take parts the record of a settings file, which is zero if there is none, from the others.
func take(records []installed.Record, settings string) (installed.Record, []installed.Record) {
	i := slices.IndexFunc(records, func(r installed.Record) bool { return r.Settings == settings })
	if i < 0 {
		return installed.Record{}, records
	}
	return records[i], slices.Concat(records[:i], records[i+1:])
}
