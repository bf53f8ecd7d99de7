package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxVariable bounds what one expansion can add to a word.
const maxVariable = 512

func (w *walker) assign(assigns []*syntax.Assign) {
	for _, assign := range assigns {
		if assign.Name == nil || assign.Naked {
			continue
		}
		value := w.word(assign.Value)
		if assign.Array != nil || assign.Append || len(value) > maxVariable {
			delete(w.variables, assign.Name.Value)
			continue
		}
		if w.variables == nil {
			w.variables = map[string]string{}
		}
		w.variables[assign.Name.Value] = value
	}
}

// words expands a command line. A known variable standing alone and unquoted
// is split, as in `$RUNNER ./...`.
func (w *walker) words(nodes []*syntax.Word) []string {
	words := make([]string, 0, len(nodes))
	for _, node := range nodes {
		word := w.word(node)
		if _, bare := node.Parts[0].(*syntax.ParamExp); bare && len(node.Parts) == 1 && !isDynamic(word) {
			words = append(words, strings.Fields(word)...)
		} else {
			words = append(words, word)
		}
	}
	return words
}

func (w *walker) word(node *syntax.Word) string {
	if node == nil {
		return ""
	}
	if lit := node.Lit(); hasDrive(lit) || strings.HasPrefix(lit, `.\`) {
		return lit // a Windows path, whose backslashes are no escapes
	}
	return w.parts(node.Parts, "")
}

func (w *walker) heredoc(node *syntax.Word) string {
	if node == nil {
		return ""
	}
	return w.parts(node.Parts, "$`")
}

// parts joins the pieces of a word. A backslash escapes the characters in
// escapable, or any character if that is empty.
func (w *walker) parts(parts []syntax.WordPart, escapable string) string {
	var b strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			b.WriteString(unescape(part.Value, escapable))
		case *syntax.SglQuoted:
			b.WriteString(part.Value)
		case *syntax.DblQuoted:
			b.WriteString(w.parts(part.Parts, "$`\"\\"))
		default:
			b.WriteString(w.expansion(part))
		}
	}
	return b.String()
}

func (w *walker) expansion(part syntax.WordPart) string {
	start, end := int(part.Pos().Offset()), min(int(part.End().Offset()), len(w.source))
	written := w.source[min(start, end):end]
	if isHere := written == "$PWD" || written == "${PWD}" || written == "$(pwd)"; isHere && strings.HasPrefix(w.dir, "/") && len(w.dir) <= maxVariable {
		return w.dir
	}
	if _, ok := part.(*syntax.ParamExp); ok {
		if value, known := w.variables[strings.Trim(written, "${}")]; known {
			if w.parsed += len(value); w.parsed > 4*MaxScript {
				w.err = ErrTooLarge
				return ""
			}
			return value
		}
	}
	return written
}

func unescape(text, escapable string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var b strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (escapable == "" || strings.IndexByte(escapable, text[i+1]) >= 0) {
			i++
		}
		b.WriteByte(text[i])
	}
	return b.String()
}

// isDynamic reports whether a word holds an expansion whose value is unknown.
func isDynamic(word string) bool { return strings.ContainsAny(word, "$`") }
