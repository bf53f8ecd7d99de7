package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"golang.org/x/term"

	"wireback/internal/learn"
	"wireback/internal/queue"
	"wireback/internal/text"
)

const (
	// lineLimit caps what the queue's file says, which a person may have edited.
	lineLimit = 400
	// shownQuotes is how many of the latest sightings an entry shows.
	shownQuotes = 5
	keyCtrlC    = 3
	keyCtrlD    = 4
)

// emphasis styles words on a terminal that wants it.
func (r reviewer) emphasis(style lipgloss.Style, words string) string {
	if !isTerminal(r.stdout) || os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb" {
		return words
	}
	return style.Render(words)
}

func (r reviewer) bold(words string) string { return r.emphasis(lipgloss.NewStyle().Bold(true), words) }
func (r reviewer) faint(words string) string {
	return r.emphasis(lipgloss.NewStyle().Faint(true), words)
}

// printCard shows an entry: the lesson, why it is here, and the user's words with their dates.
func (r reviewer) printCard(e *queue.Entry, label string) {
	const indent = "  "
	r.printHanging(r.faint(text.Line(label, lineLimit))+indent, r.bold(text.Line(e.Text, lineLimit)))
	switch {
	case e.State == queue.Rejected:
		r.printHanging(indent, "Rejected.")
		return
	case e.State == queue.Accepted:
		r.printHanging(indent+"Counts for ", r.lessonLine(e.Lesson))
		return
	case e.Sessions() > 1:
		r.printHanging(indent, fmt.Sprintf("You said this in %d sessions:", e.Sessions()))
	case e.Stated:
		r.printHanging(indent, "You stated this as a rule:")
	default:
		r.printHanging(indent, "You said this once:")
	}
	quoted := slices.DeleteFunc(slices.Clone(e.Sightings), func(s queue.Sighting) bool { return s.Quote == "" })
	quoted = quoted[max(0, len(quoted)-shownQuotes):]
	date := func(s queue.Sighting) string {
		return indent + indent + r.faint(s.At.Local().Format("_2 Jan 2006")) + indent
	}
	if others := len(e.Sightings) - len(quoted); others > 0 {
		r.printHanging(date(e.Sightings[0]), r.faint(text.Count(others, "time")+" from this day on, and then"))
	}
	for _, s := range quoted {
		r.printHanging(date(s), "“"+text.Line(s.Quote, lineLimit)+"”")
	}
	if w := e.Written; w != nil {
		place := fmt.Sprintf("%s:%d", text.Line(r.project.Tilde(w.File), lineLimit), w.Line)
		r.printHanging(indent, "A written rule that is not holding, at "+place+":")
		r.printHanging(indent+indent, text.Line(w.Text, lineLimit))
		r.printHanging(indent, "Approve it to have it counted, then `wireback enforce` can make it a check.")
	}
	switch e.Relation {
	case queue.Opposite:
		r.printHanging(indent+"It contradicts ", r.lessonLine(e.Lesson))
	case queue.Unsure:
		r.printHanging(indent+"It is close to ", r.lessonLine(e.Lesson))
	case queue.New:
	}
}

// converse asks about each entry in turn. Each answer is saved as it is given.
func (r reviewer) converse(entries []*queue.Entry) {
	for i, e := range entries {
		r.printf("\n")
		r.printCard(e, fmt.Sprintf("%d/%d", i+1, len(entries)))
		for {
			answered, err := r.askAbout(e)
			if errors.Is(err, io.EOF) {
				r.printf("Stopped, with %d to go.\n", len(entries)-i)
				return
			}
			if err != nil {
				r.warn(err)
			}
			if answered {
				break
			}
		}
	}
	r.printf("\nThat was all. `wireback undo` takes back the last change to a lesson.\n")
}

// askAbout takes one answer. It returns io.EOF when the user wants to stop.
func (r reviewer) askAbout(e *queue.Entry) (answered bool, err error) {
	choices := []string{"approve", "graduate now", "edit", "merge", "reject", "skip", "quit"}
	if e.Relation == queue.Opposite {
		choices[3] = "overrule it"
	}
	var keys []byte
	r.printf("\n")
	used := 0
	for _, choice := range choices {
		keys = append(keys, choice[0])
		width := len(" []" + choice)
		if used += width; r.columns() > 0 && used+len(" a") > r.columns() {
			used = width
			r.printf("\n")
		}
		r.printf(" [%s]%s", r.bold(choice[:1]), choice[1:])
	}
	r.printf(" ")
	key, err := r.readKey(keys)
	if err != nil {
		return false, err
	}
	switch key {
	case 'a', 'g', 'o':
		_, err = r.approve(e.ID, learn.Approval{Text: e.Text, Graduate: key == 'g'}, key == 'o')
	case 'e':
		if edited := r.readLine("  Lesson: ", e.Text); edited != "" {
			e.Text = edited
		}
		r.printHanging("  Now: ", r.bold(text.Line(e.Text, lineLimit)))
		return false, nil
	case 'm':
		into := r.chooseLesson(e)
		if into == "" {
			return false, nil
		}
		_, err = r.merge(e.ID, into)
	case 'r':
		err = r.reject(e.ID)
	case 'q':
		err = io.EOF
	}
	return err == nil, err
}

// chooseLesson returns the lesson that the user picks from the shortlist or names, or "".
func (r reviewer) chooseLesson(e *queue.Entry) string {
	var numbers []string
	for i, path := range e.Shortlist {
		numbers = append(numbers, fmt.Sprint(i+1))
		r.printHanging("  "+r.bold(numbers[i])+"  ", r.lessonLine(path))
	}
	answer := r.readLine("  Into which lesson (a number or an id; none to go back)? ", "")
	if i := slices.Index(numbers, answer); i >= 0 {
		return e.Shortlist[i]
	}
	return answer
}

// raw runs read with the terminal handing over each key as it is pressed. A terminal that refuses
// still hands them over a line at a time.
func (r reviewer) raw(read func()) {
	if file, ok := r.stdin.(*os.File); ok {
		if before, err := term.MakeRaw(int(file.Fd())); err == nil {
			defer func() { _ = term.Restore(int(file.Fd()), before) }() // It fails only once the terminal is gone.
		}
	}
	read()
}

// readKey waits for one of the keys, and returns io.EOF for Ctrl-C, Ctrl-D or a closed terminal.
func (r reviewer) readKey(keys []byte) (key byte, err error) {
	r.raw(func() {
		for key == 0 && err == nil {
			var pressed [1]byte
			if _, err = io.ReadFull(r.stdin, pressed[:]); err != nil || pressed[0] == keyCtrlC || pressed[0] == keyCtrlD {
				err = io.EOF
			} else if slices.Contains(keys, pressed[0]) { // Capitals do not count: an arrow key ends in one.
				key = pressed[0]
			}
		}
	})
	if err != nil {
		r.printf("\n")
		return 0, err
	}
	r.printf("%c\n", key)
	return key, nil
}

// readLine lets the user edit a line that starts out as initial. It returns "" if they back out.
func (r reviewer) readLine(prompt, initial string) (line string) {
	r.raw(func() {
		editor := term.NewTerminal(struct {
			io.Reader
			io.Writer
		}{io.MultiReader(strings.NewReader(text.Line(initial, lineLimit)), keyByKey{r.stdin}), r.stdout}, prompt)
		if width := r.columns(); width > 0 {
			_ = editor.SetSize(width, 1) // It only redraws, and nothing is drawn yet.
		}
		var err error
		if line, err = editor.ReadLine(); err != nil {
			line = ""
			r.printf("\r\n")
		}
	})
	return strings.TrimSpace(line)
}

// keyByKey keeps the line editor from reading ahead into the next answer.
type keyByKey struct{ io.Reader }

func (k keyByKey) Read(p []byte) (int, error) { return k.Reader.Read(p[:min(1, len(p))]) }
