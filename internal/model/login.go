package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wireback/internal/jsonfile"
	"wireback/internal/safefile"
	"wireback/internal/workspace"
)

// A login is what a call needs and a scheduler's environment lacks.
type login struct {
	Token string `json:"token,omitempty"`
	// Claude is where the client was found, and Path the PATH that found it.
	Claude string `json:"claude,omitempty"`
	Path   string `json:"path,omitempty"`
	// Route holds those of routeVariables that were set.
	Route map[string]string `json:"route,omitempty"`
}

// routeVariables say where requests go and what else the client may contact.
// Without them a scheduled call would go round the user's gateway or proxy.
var routeVariables = []string{
	"ANTHROPIC_BASE_URL", "ANTHROPIC_CUSTOM_HEADERS", "ANTHROPIC_DEFAULT_HAIKU_MODEL", "ANTHROPIC_DEFAULT_SONNET_MODEL",
	"HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "NO_PROXY", "no_proxy",
	"NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "CLAUDE_CODE_CLIENT_CERT", "CLAUDE_CODE_CLIENT_KEY",
	"CLAUDE_CODE_USE_BEDROCK", "ANTHROPIC_BEDROCK_BASE_URL", "AWS_REGION", "AWS_PROFILE",
	"CLAUDE_CODE_USE_VERTEX", "ANTHROPIC_VERTEX_BASE_URL", "ANTHROPIC_VERTEX_PROJECT_ID", "CLOUD_ML_REGION",
	"CLAUDE_CODE_USE_FOUNDRY", "ANTHROPIC_FOUNDRY_BASE_URL", "ANTHROPIC_FOUNDRY_RESOURCE",
	"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_ERROR_REPORTING",
}

// MaxToken is far more than the length of any token.
const MaxToken = 4096

// Stored describes what is stored, and holds no secret.
type Stored struct {
	File   string `json:"file,omitempty"`
	Token  bool   `json:"token"`
	Claude string `json:"claude,omitempty"`
	// Route names the variables that every call is given.
	Route []string `json:"route,omitempty"`
}

// Inspect says what is stored. The error is for a file that cannot be used.
func Inspect(env workspace.Env) (Stored, error) {
	saved, file, err := load(env)
	return saved.describe(file), err
}

// StoreToken saves a token as a person pasted it, together with what Remember saves.
func StoreToken(env workspace.Env, pasted string, dryRun bool) (Stored, error) {
	token, err := cleanToken(pasted)
	if err != nil {
		return Stored{}, err
	}
	return fromShell(env, token).store(env, dryRun)
}

// Remember saves how this shell reaches the model, for the calls that a
// scheduler will make: where `claude` is, and any gateway or proxy.
func Remember(env workspace.Env, dryRun bool) (Stored, error) {
	saved, _, err := load(env)
	if err != nil {
		return Stored{}, err
	}
	current := fromShell(env, saved.Token)
	for name, value := range saved.Route {
		if current.Route[name] == "" {
			current.Route[name] = value
		}
	}
	return current.store(env, dryRun)
}

// Unremembered names the parts of this shell's route that a scheduled call would not have.
func Unremembered(env workspace.Env) []string {
	saved, _, _ := load(env) // A call reports a damaged file.
	return slices.DeleteFunc(slices.Clone(routeVariables), func(name string) bool {
		return os.Getenv(name) == "" || os.Getenv(name) == saved.Route[name]
	})
}

// RemoveToken deletes all that is stored, and reports whether there was a token.
func RemoveToken(env workspace.Env, dryRun bool) (removed bool, err error) {
	saved, file, unreadable := load(env)
	if !dryRun {
		err = removeExcept(env, "")
	}
	return err == nil && file != "" && (saved.Token != "" || unreadable != nil), err
}

// cleanToken never quotes its input, which may be a secret all the same.
func cleanToken(pasted string) (string, error) {
	token := strings.TrimSpace(safefile.Decode([]byte(pasted)))
	// `claude setup-token` suggests this line, so people paste it whole.
	token = strings.TrimPrefix(strings.TrimPrefix(token, "export "), oauthVariable+"=")
	token = strings.Trim(token, `"'`)
	switch {
	case token == "":
		return "", errors.New("no token was given; get one with `claude setup-token`")
	case len(pasted) > MaxToken || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }):
		return "", errors.New("that is not a token, which is one word on one line; nothing was stored")
	}
	return token, nil
}

func fromShell(env workspace.Env, token string) login {
	current := login{Token: token, Path: os.Getenv("PATH"), Route: map[string]string{}}
	current.Claude, _ = find(env, current.Path, login{}) // It may be installed later; a call says so if not.
	for _, name := range routeVariables {
		if value := os.Getenv(name); value != "" {
			current.Route[name] = value
		}
	}
	return current
}

func (l login) describe(file string) Stored {
	stored := Stored{File: file, Token: l.Token != "", Claude: l.Claude}
	for _, name := range routeVariables {
		if l.Route[name] != "" {
			stored.Route = append(stored.Route, name)
		}
	}
	return stored
}

// load returns no file and no error if nothing is stored.
func load(env workspace.Env) (saved login, file string, err error) {
	for _, file := range loginFiles(env) {
		content, err := safefile.ReadText(file)
		if safefile.Missing(err) {
			continue
		}
		// The decoder's message could quote the token.
		if err == nil && json.Unmarshal([]byte(content), &saved) != nil {
			err = fmt.Errorf("%s is damaged; run `wireback auth` again", file)
		}
		return saved, file, err
	}
	return login{}, "", nil
}

func (l login) store(env workspace.Env, dryRun bool) (Stored, error) {
	file, err := safeLoginFile(env)
	if err != nil || dryRun {
		return l.describe(file), err
	}
	if err := env.PrepareHome(); err != nil {
		return Stored{}, err
	}
	// The folder may come into a repository later, or be in one that no .git shows.
	if ignore := filepath.Join(filepath.Dir(file), ".gitignore"); !safefile.Exists(ignore) {
		if err := safefile.Write(ignore, []byte("*\n")); err != nil {
			return Stored{}, err
		}
	}
	// A replaced file keeps its mode.
	if err := os.Chmod(file, safefile.FileMode); err != nil && !safefile.Missing(err) {
		return Stored{}, err
	}
	if err := jsonfile.Write(file, l); err != nil {
		return Stored{}, err
	}
	return l.describe(file), removeExcept(env, file)
}

func removeExcept(env workspace.Env, kept string) (err error) {
	for _, file := range loginFiles(env) {
		if file == kept {
			continue
		}
		if failure := os.Remove(file); !safefile.Missing(failure) {
			err = errors.Join(err, failure)
		}
		// A folder outside the home was made for logins alone, and goes with the last.
		if dir := filepath.Dir(file); dir != env.Home {
			if left, _ := os.ReadDir(dir); len(left) == 1 && left[0].Name() == ".gitignore" {
				err = errors.Join(err, os.RemoveAll(dir))
			}
		}
	}
	return err
}
