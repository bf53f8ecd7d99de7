package installed

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"wireback/internal/jsonfile"
	"wireback/internal/safefile"
	"wireback/internal/workspace"
)

// A Record says that `wireback install` registered the hooks in a settings file.
type Record struct {
	Settings string `json:"settings"`
	// Bin is the folder of the programs.
	Bin string `json:"bin"`
	// Time is since when the hooks are expected to fire.
	Time time.Time `json:"time"`
	// Original is a copy of the file from before it held any hook of ours.
	Original string `json:"original,omitempty"`
	// Created is set if there was no such file.
	Created bool `json:"created,omitempty"`
}

// UserSettings is the settings file for every project.
func UserSettings(env workspace.Env) string { return filepath.Join(env.Claude, "settings.json") }

// ProjectSettings is the settings file that a repository commits.
func ProjectSettings(project *workspace.Project) string {
	return filepath.Join(project.Worktree, ".claude", "settings.json")
}

func recordFile(env workspace.Env) string { return filepath.Join(env.Home, "installed.json") }

// Records returns one Record for each settings file.
func Records(env workspace.Env) ([]Record, error) {
	content, err := safefile.ReadText(recordFile(env))
	if safefile.Missing(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	// gjson, as encoding/json's first decode of a type would take most of session start's allowance.
	list := gjson.Parse(content)
	if !gjson.Valid(content) || !list.IsArray() {
		return nil, fmt.Errorf("%s is not a JSON list; delete it and run `wireback install`", recordFile(env))
	}
	var records []Record
	for _, item := range list.Array() {
		records = append(records, Record{
			Settings: item.Get("settings").Str, Bin: item.Get("bin").Str, Time: item.Get("time").Time(),
			Original: item.Get("original").Str, Created: item.Get("created").Bool(),
		})
	}
	return records, nil
}

// Save replaces all records.
func Save(env workspace.Env, records []Record) error {
	return jsonfile.Write(recordFile(env), append([]Record{}, records...))
}
