package enforce

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"wireback/internal/check"
	"wireback/internal/config"
	"wireback/internal/memory"
	"wireback/internal/safefile"
	"wireback/internal/workspace"
)

// ErrEdited says that a check is no longer as it was saved, and was left alone.
var ErrEdited = errors.New("the check has been edited or removed since")

// Format returns a check as a table of a config file.
func Format(table config.Check) (string, error) {
	var out strings.Builder
	encoder := toml.NewEncoder(&out)
	encoder.Indent = ""
	err := encoder.Encode(struct {
		Check []config.Check `toml:"check"`
	}{[]config.Check{table}})
	return out.String(), err
}

// Save writes a lesson's check to a config file of the user's, in place of any
// with its id, and logs that so that it can be undone.
func Save(p *workspace.Project, store *memory.Store, l memory.Lesson, table config.Check, file string) (memory.CheckEdit, error) {
	edit, err := put(p, file, table, store.DryRun)
	if err == nil && edit.From != edit.To {
		_, err = store.NoteEnforced(l, edit)
	}
	return edit, err
}

// Revert takes back what Save did.
func Revert(p *workspace.Project, edit memory.CheckEdit, dryRun bool) error {
	return rewrite(p, edit.File, dryRun, func(src string) (string, error) {
		saved := config.Parse(config.Source{Text: edit.To}).Checks
		if len(saved) != 1 {
			return "", ErrEdited
		}
		start, end, err := locate(edit.File, src, saved[0].ID)
		if err != nil {
			return "", err
		}
		if src[start:end] != edit.To {
			return "", ErrEdited
		}
		before := src[:start]
		if edit.From == "" && (strings.HasSuffix(before, "\n\n") || strings.HasSuffix(before, "\n\r\n")) {
			before = strings.TrimSuffix(strings.TrimSuffix(before, "\n"), "\r") // the blank line that put added
		}
		return before + edit.From + src[end:], nil
	})
}

// put adds or replaces one table and keeps the rest of the file as it is.
func put(p *workspace.Project, file string, table config.Check, dryRun bool) (memory.CheckEdit, error) {
	edit := memory.CheckEdit{File: file}
	if err := check.Validate(table); err != nil {
		return edit, err
	}
	formatted, err := Format(table)
	if err != nil {
		return edit, err
	}
	err = rewrite(p, file, dryRun, func(src string) (string, error) {
		start, end, err := locate(file, src, table.ID)
		if err != nil {
			return "", err
		}
		eol := "\n"
		if strings.Contains(src, "\r\n") {
			eol = "\r\n"
		}
		edit.From, edit.To = src[start:end], strings.ReplaceAll(formatted, "\n", eol)
		before := src[:start]
		if edit.From == "" && before != "" {
			before = strings.TrimSuffix(before, eol) + eol + eol
		}
		updated := before + edit.To + src[end:]
		if err := parse(file, updated).Err(); err != nil {
			return "", fmt.Errorf("the check cannot be added: %w", err)
		}
		return updated, nil
	})
	return edit, err
}

func rewrite(p *workspace.Project, file string, dryRun bool, change func(src string) (string, error)) error {
	if !dryRun {
		if err := p.Prepare(); err != nil {
			return err
		}
		unlock, err := safefile.Lock(p.HomeConfig() + ".lock")
		if err != nil {
			return err
		}
		defer unlock()
		defer p.ForgetConfig()
	}
	return safefile.Update(file, func(old []byte) ([]byte, error) {
		updated, err := change(string(old))
		if dryRun {
			return old, err
		}
		return []byte(updated), err
	})
}

func parse(file, src string) *config.Config {
	return config.Parse(config.Source{File: file, Text: safefile.Decode([]byte(src)), Scope: config.ScopeHome})
}

// locate finds the table with an id, short of the comments and blank lines
// that lead to the next. If there is none, it is the empty end of the file.
func locate(file, src, id string) (start, end int, err error) {
	cfg := parse(file, src)
	if err := cfg.Err(); err != nil {
		return 0, 0, fmt.Errorf("fix the config first: %w", err)
	}
	at := slices.IndexFunc(cfg.Checks, func(c config.Check) bool { return memory.SameID(c.ID, id) })
	if at < 0 {
		return len(src), len(src), nil
	}
	header, number, offset := cfg.Checks[at].Origin.Line, 0, 0
	for line := range strings.Lines(src) {
		number, offset = number+1, offset+len(line)
		content := strings.TrimSpace(line)
		switch {
		case number < header, content == "", content[0] == '#':
		case number == header:
			start, end = offset-len(line), offset
		case content[0] == '[' && parse(file, src[start:offset-len(line)]).Err() == nil: // not a line of a long string
			return start, end, nil
		default:
			end = offset
		}
	}
	return start, end, nil
}
