package shell

import (
	"path"
	"strings"
)

// CleanPath gives a Unix or Windows path one spelling: forward slashes, no
// dots, an upper-case drive letter. It is the same on every system, because a
// transcript may come from another.
func CleanPath(name string) string {
	if name == "" {
		return ""
	}
	if hasDrive(name) {
		name = strings.ToUpper(name[:1]) + name[1:]
	}
	return path.Clean(strings.ReplaceAll(name, `\`, "/"))
}

// Resolve returns the clean path that name has for a command running in dir,
// or "" if it depends on something unknown. A leading ~ is kept.
func Resolve(dir, name string) string {
	for _, home := range [...]string{"$HOME/", "${HOME}/"} {
		if rest, ok := strings.CutPrefix(name, home); ok {
			name = "~/" + rest
		}
	}
	if name == "" || isDynamic(name) {
		return ""
	}
	if hasDrive(dir) && len(name) > 2 && name[0] == '/' && name[2] == '/' {
		name = name[1:2] + ":" + name[2:] // Git Bash writes C:\ as /c/
	}
	switch {
	case name[0] == '/' || name[0] == '~' || hasDrive(name):
		return CleanPath(name)
	case dir == "":
		return ""
	}
	return CleanPath(dir + "/" + name)
}

// Within reports whether the clean path name is dir or lies under it.
func Within(dir, name string) bool {
	rest, ok := strings.CutPrefix(name, strings.TrimSuffix(dir, "/"))
	return ok && (rest == "" || rest[0] == '/')
}

func hasDrive(name string) bool {
	return len(name) > 2 && name[1] == ':' && (name[2] == '\\' || name[2] == '/') && isLetter(name[0])
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
