package workspace

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"wireback/internal/safefile"
	"wireback/internal/text"
)

// Episodic is the folder to which hits are written.
func (p *Project) Episodic() string { return p.adopted(p.Config().Paths.Episodic, "episodic") }

// Glossary is the lessons file, which gives ids their wording.
func (p *Project) Glossary() string { return p.adopted(p.Config().Paths.Lessons, "lessons-learned.md") }

// ProjectLessons is the folder in which Wireback creates this project's lessons.
func (p *Project) ProjectLessons() string { return p.Path("memory") }

// Memory lists every folder that holds lessons. Some may not exist.
func (p *Project) Memory() []string {
	var folders []string
	for _, folder := range p.Config().Paths.Memory {
		folders = append(folders, p.Resolve(p.Root, folder))
	}
	if len(folders) == 0 {
		folders = append(folders, p.autoMemory())
	}
	return append(folders, p.ProjectLessons(), p.UserLessons())
}

// Pending is the folder of the review queue.
func (p *Project) Pending() string { return p.Path("pending") }

// Journal is the folder of the record of runs.
func (p *Project) Journal() string { return p.Path("journal") }

// Cache names a file that can be deleted at any time. Each worktree has its
// own, since each has its own config.
func (p *Project) Cache(name string) string {
	return p.Path("cache", name+"-"+text.Key(p.Worktree))
}

func (p *Project) adopted(path, ownName string) string {
	if path == "" {
		return p.Path(ownName)
	}
	return p.Resolve(p.Root, path)
}

// autoMemory is the folder of Claude Code's own memory files for the project.
func (p *Project) autoMemory() string {
	folder := memorySetting(filepath.Join(p.Claude, "settings.json"))
	if own := p.projectMemorySetting(); own != "" && p.trusts(own) {
		folder = own
	}
	if folder == "" {
		return filepath.Join(p.Transcripts(), Slug(p.Root), "memory")
	}
	return p.Resolve(p.Root, folder)
}

func (p *Project) projectMemorySetting() string {
	dir := filepath.Join(p.Worktree, ".claude")
	if dir == p.Claude {
		return "" // The session began in the user's home folder.
	}
	return cmp.Or(memorySetting(filepath.Join(dir, "settings.local.json")), memorySetting(filepath.Join(dir, "settings.json")))
}

func memorySetting(settingsFile string) string {
	settings, _ := safefile.ReadText(settingsFile) // Claude Code ignores a file that it cannot read, too.
	return gjson.Get(settings, "autoMemoryDirectory").Str
}

// Slug is Claude Code's name for the folder of a directory's sessions. Like the
// client, it works on UTF-16 units and ends a long name in a hash of the path.
func Slug(dir string) string {
	const longest = 200
	var slug strings.Builder
	var hash int32
	for _, unit := range utf16.Encode([]rune(dir)) {
		hash = 31*hash + int32(unit)
		if text.IsAlphanumeric(rune(unit)) {
			slug.WriteRune(rune(unit))
		} else {
			slug.WriteByte('-')
		}
	}
	if slug.Len() <= longest {
		return slug.String()
	}
	return slug.String()[:longest] + "-" + strconv.FormatInt(max(int64(hash), -int64(hash)), 36)
}

// Retired is the list of lessons that the radar leaves out.
func (p *Project) Retired() string { return p.Path("retired") }
