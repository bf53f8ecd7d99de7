package doctor

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"wireback/internal/check"
	"wireback/internal/config"
	"wireback/internal/dream"
	"wireback/internal/text"
	"wireback/internal/transcript"
)

func (e *exam) checkConfig() {
	loaded := e.project.Config()
	for _, problem := range slices.Concat(loaded.Problems, dream.Problems(loaded)) {
		e.foundInConfig(problem.Error())
	}
	if len(loaded.Held) > 0 {
		e.found(Untrusted, "config", fmt.Sprintf("%s not in force, the first being %v", text.Count(len(loaded.Held), "setting"), loaded.Held[0]),
			"Read the file, then run `wireback trust`.")
	}
	for _, problem := range check.Problems(loaded) {
		e.found(DeadCheck, "check "+problem.Name, problem.Error(), "Edit that check; it is skipped until then.")
	}
	for _, table := range loaded.Checks {
		if table.Mode == string(check.Off) || check.Validate(table) != nil {
			continue
		}
		if key, cause, fix := e.cannotFire(table); cause != "" {
			e.found(DeadCheck, "check "+table.ID, table.Origin.Problem(key, cause).Error(), fix)
		}
	}
}

// foundInConfig is for faults that the loader and the jobs may both report.
func (e *exam) foundInConfig(problem string) {
	e.found(Config, "config", problem, "Edit that line; what it concerns is left out until then.")
	if last := len(e.Findings) - 1; slices.Contains(e.Findings[:last], e.Findings[last]) {
		e.Findings = e.Findings[:last]
	}
}

// cannotFire finds a valid check that nothing in this project can set off.
func (e *exam) cannotFire(table config.Check) (key, cause, fix string) {
	for _, waiver := range table.UnlessAsked {
		if pattern, err := regexp.Compile(waiver); err == nil && pattern.MatchString("") && pattern.MatchString("\x00") {
			return "unless_asked", fmt.Sprintf("unless_asked = %q matches every prompt, so the check is always waived", waiver), "Look for a stray | or * in it."
		}
	}
	// The home's checks serve other projects too, and a bare path rule may be there to keep a
	// file from ever existing.
	guardsFiles := len(table.Text)+len(table.NeedsRun)+len(table.NeedsEdit)+len(table.Verify) > 0
	if table.Origin.Scope != config.ScopeHome && guardsFiles && len(table.Path) > 0 && !e.guardsAFile(table.Path) {
		return "path", fmt.Sprintf("no file in the project matches path = %q", []string(table.Path)), "Write the glob from the repository's root, or remove the check."
	}
	return "", "", ""
}

// guardsAFile reports whether a write to any file of the project would meet the globs. It asks a
// check made of them alone, so that they mean here just what they mean in the hook.
func (e *exam) guardsAFile(globs config.Strings) bool {
	const mostFiles = 100_000
	rule, err := check.New(config.Check{ID: "any-write", Path: globs})
	if err != nil || slices.ContainsFunc(globs, func(glob string) bool { return strings.HasPrefix(glob, "~") || filepath.IsAbs(glob) }) {
		return true // Such files are not the project's.
	}
	files, met := 0, false
	_ = filepath.WalkDir(e.project.Worktree, func(path string, entry fs.DirEntry, err error) error { // It returns no error.
		switch {
		case err != nil:
			return nil
		case entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir():
			return nil
		}
		finding, _ := rule.Run(&check.Input{ // A path rule reads nothing, so it cannot fail.
			Moment: check.BeforeEdit, Project: e.project, Cwd: e.project.Worktree,
			Call: transcript.NewCall("", "Write", string(gjson.AppendJSONString([]byte(`{"file_path":`), path))+"}"),
			Past: func(func(transcript.Event) bool) {},
		})
		if files++; finding != nil || files == mostFiles {
			met = true
			return fs.SkipAll
		}
		return nil
	})
	return met
}
