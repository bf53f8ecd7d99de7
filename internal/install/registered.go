package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"wireback/internal/installed"
	"wireback/internal/safefile"
	"wireback/internal/sibling"
	"wireback/internal/workspace"
)

// A Setup is what the settings files that apply in a project say about our hooks.
type Setup struct {
	// Files are those that exist, in rising precedence.
	Files []File
	// Plugin is set if our plugin is enabled.
	Plugin bool
	// DisabledIn and SilencedIn name the file that sets disableAllHooks, or WIREBACK_OFF.
	DisabledIn, SilencedIn string
	// Since is when the hooks were last registered, as nearly as can be told.
	Since time.Time
}

// A File is one settings file.
type File struct {
	Path    string
	Entries []Entry
	// Err is why the client ignores the file.
	Err error
}

// Inspect reads the user's settings and the project's. The error is about our own record.
func (in Installer) Inspect(project *workspace.Project) (Setup, error) {
	records, recordErr := installed.Records(in.Env)
	shared := installed.ProjectSettings(project)
	paths := slices.Compact([]string{installed.UserSettings(in.Env), shared, filepath.Join(filepath.Dir(shared), "settings.local.json")})
	var setup Setup
	for _, path := range paths {
		info, err := os.Stat(path)
		if safefile.Missing(err) {
			continue
		}
		var doc string
		content, err := safefile.Read(path)
		if err == nil {
			doc, err = parse(content)
		}
		if err != nil {
			setup.Files = append(setup.Files, File{Path: path, Err: err})
			continue
		}
		file := File{Path: path, Entries: in.owner(path, records).entries(doc)}
		setup.Files = append(setup.Files, file)
		enablesPlugin := setup.readSwitches(path, rootOf(doc))

		since := info.ModTime()
		if record, _ := take(records, path); record.Settings != "" {
			since = record.Time
		}
		if (enablesPlugin || len(file.Entries) > 0) && since.After(setup.Since) {
			setup.Since = since
		}
	}
	return setup, recordErr
}

// readSwitches lets one file override what earlier ones said.
func (s *Setup) readSwitches(path string, root node) (enablesPlugin bool) {
	pathIf := func(set bool) string {
		if set {
			return path
		}
		return ""
	}
	if value := root.Get("disableAllHooks"); value.Exists() {
		s.DisabledIn = pathIf(value.Type == gjson.True)
	}
	if value := root.Get("env.WIREBACK_OFF"); value.Exists() {
		s.SilencedIn = pathIf(value.Bool())
	}
	for _, plugin := range root.member("enabledPlugins").children() {
		if strings.HasPrefix(plugin.key, "wireback@") {
			enablesPlugin = enablesPlugin || plugin.Bool()
			s.Plugin = enablesPlugin
		}
	}
	return enablesPlugin
}

// PluginRuns reports whether the plugin starts this program. It stands down for one that a
// settings file names: see plugin/hooks/run.sh.
func (s Setup) PluginRuns(program string) bool {
	return s.Plugin && !slices.ContainsFunc(s.Files, func(f File) bool {
		return slices.ContainsFunc(f.Entries, func(e Entry) bool { return e.Program == program })
	})
}

// PluginProgram returns the executable that plugin/hooks/run.sh would find, or "".
func (in Installer) PluginProgram(program string) string {
	bins := []string{filepath.Join(in.Env.User, ".local", "bin"), filepath.Join(in.Env.User, "go", "bin")}
	if found, err := exec.LookPath("wireback"); err == nil {
		bins = slices.Insert(bins, 0, filepath.Dir(found))
	}
	for _, bin := range bins {
		if path := sibling.Executable(bin, program); safefile.Exists(path) && safefile.Exists(sibling.Executable(bin, "wireback")) {
			return path
		}
	}
	return ""
}
