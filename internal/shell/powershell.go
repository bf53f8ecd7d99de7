package shell

import "strings"

// ParsePowerShell reads the commands, pipes, chains and redirects of a
// PowerShell script. Expressions are not evaluated, and a block counts as run.
func ParsePowerShell(source, dir string) (Script, error) {
	if len(source) > MaxScript {
		return Script{}, ErrTooLarge
	}
	return Parse(powerShellAsBash(source), dir)
}

// powerShellAsBash respells a script with every word quoted, so that one walker serves both shells.
func powerShellAsBash(source string) string {
	var t translation
	for source != "" {
		source = t.next(source)
	}
	return t.out.String()
}

type translation struct {
	out      strings.Builder
	operator string // written only once a word follows, so that none dangles
	inside   bool   // a command has begun
}

func (t *translation) next(source string) (rest string) {
	for _, operator := range [...]string{"&&", "||", "|", ";", "\n", "{", "}", "(", ")"} {
		if rest, ok := strings.CutPrefix(source, operator); ok {
			if !strings.ContainsAny(operator, "&|") {
				operator = ";"
			}
			if t.inside || t.operator == ";" {
				t.operator, t.inside = operator, false
			}
			return rest
		}
	}
	for _, skipped := range [...]string{" ", "\t", "\r", "`\r\n", "`\n", "2>&1", "*>&1", "&"} {
		if rest, ok := strings.CutPrefix(source, skipped); ok {
			return rest
		}
	}
	for _, redirect := range [...]string{"2>>", "2>", "*>", ">>", ">"} {
		if rest, ok := strings.CutPrefix(source, redirect); ok && t.inside {
			t.operator = strings.Replace(redirect, "*", "&", 1)
			return rest
		}
	}
	if source[0] == '#' {
		if end := strings.IndexByte(source, '\n'); end >= 0 {
			return source[end:]
		}
		return ""
	}
	word, rest := powerShellWord(source)
	if after, ok := strings.CutPrefix(strings.TrimLeft(rest, " "), "="); ok && !t.inside && source[0] == '$' {
		return after // `$result = command` runs the command
	}
	if word == "$null" {
		word = "/dev/null"
	}
	t.out.WriteString(" " + t.operator + " " + quote(word))
	t.operator, t.inside = "", true
	return rest
}

func powerShellWord(source string) (word, rest string) {
	if strings.HasPrefix(source, "@'") || strings.HasPrefix(source, `@"`) {
		word, rest, _ = strings.Cut(source[2:], "\n"+source[1:2]+"@")
		return word, rest
	}
	var b strings.Builder
	var open byte
	i := 0
	for ; i < len(source); i++ {
		switch c := source[i]; {
		case c == '`' && open != '\'' && i+1 < len(source):
			i++
			b.WriteByte(source[i])
		case open != 0 && c == open:
			open = 0
		case open == 0 && (c == '"' || c == '\''):
			open = c
		case open == 0 && i > 0 && strings.IndexByte(" \t\r\n;|&(){}>", c) >= 0:
			return b.String(), source[i:]
		default:
			b.WriteByte(c)
		}
	}
	return b.String(), ""
}
