package cli

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"wireback/internal/learn"
	"wireback/internal/memory"
	"wireback/internal/queue"
	"wireback/internal/safefile"
	"wireback/internal/text"
	"wireback/internal/workspace"
)

// A reviewer answers entries of one project's queue.
type reviewer struct {
	*app
	project *workspace.Project
	learner *learn.Learner
	dryRun  bool
}

func reviewCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "review",
		Short: "Go through the corrections that you keep making",
		Long: `Shows what you have said in several sessions, or stated as a rule, most recurrent
first and in your own words. One key approves, edits, merges or rejects each.
Nothing here reaches the agent until you approve it.

Without a terminal it lists the queue, and the flags give the answers.`,
		Example: `  wireback review
  wireback review --list --all
  wireback review --approve 3fa9c1 --text "Use pnpm, not npm" --graduated
  wireback review --merge 3fa9c1 --into no-stash
  wireback review --reject 3fa9c1,77b0e2`,
		Args: cobra.NoArgs,
	}
	asJSON, dryRun, flags := jsonFlag(command), dryRunFlag(command), command.Flags()
	list := flags.Bool("list", false, "list the queue and ask nothing")
	all := flags.Bool("all", false, "include one-offs and, in a list, what has been answered")
	approve := flags.StringSlice("approve", nil, "make lessons of these entries (`IDS`)")
	merge := flags.StringSlice("merge", nil, "count these entries (`IDS`) for a lesson that exists")
	reject := flags.StringSlice("reject", nil, "drop these entries (`IDS`), now and when said again")
	forget := flags.StringSlice("forget", nil, "remove these entries (`IDS`), and any answer given to them")
	into := flags.String("into", "", "the `LESSON` to merge into (default: the closest)")
	var approval learn.Approval
	flags.StringVar(&approval.Text, "text", "", "approve in these `WORDS`")
	flags.StringVar(&approval.Name, "id", "", "the new lesson's `ID` (default: made from its text)")
	flags.BoolVar(&approval.Graduate, "graduated", false, "approve as a standing rule at once")
	flags.BoolVar(&approval.Global, "global", false, "approve for every project")
	replace := flags.Bool("replace", false, "approve, and retire the lesson that it contradicts")
	for _, answer := range []string{"approve", "merge", "reject", "forget"} {
		command.MarkFlagsMutuallyExclusive(answer, "list")
	}

	command.RunE = func(*cobra.Command, []string) error {
		switch {
		case len(*approve) == 0 && (approval != learn.Approval{} || *replace):
			return errors.New("--text, --id, --graduated, --global and --replace go with --approve")
		case len(*approve) > 1 && approval.Text+approval.Name != "":
			return errors.New("--text and --id are for one entry; approve each in a command of its own")
		case len(*merge) == 0 && *into != "":
			return errors.New("--into goes with --merge")
		}
		project, err := a.configuredProject()
		if err != nil {
			return err
		}
		r := reviewer{a, project, learn.Open(project, learn.Options{DryRun: *dryRun}), *dryRun}
		if len(*approve)+len(*merge)+len(*reject)+len(*forget) == 0 {
			return r.show(*all, *asJSON, !*list && !*asJSON && isTerminal(a.stdin))
		}
		if *asJSON {
			r.app = a.quiet()
		}
		answers := []reviewAnswer{}
		answerEach := func(ids []string, word string, answer func(id string) (lesson string, err error)) {
			for _, id := range ids {
				lesson, failure := answer(id)
				if err = errors.Join(err, failure); failure == nil {
					answers = append(answers, reviewAnswer{id, word, lesson})
				}
			}
		}
		answerEach(*approve, "approved", func(id string) (string, error) { return r.approve(id, approval, *replace) })
		answerEach(*merge, "merged", func(id string) (string, error) { return r.merge(id, *into) })
		answerEach(*reject, "rejected", func(id string) (string, error) { return "", r.reject(id) })
		answerEach(*forget, "forgotten", func(id string) (string, error) { return "", r.forget(id) })
		if r.footing(); *asJSON {
			return errors.Join(err, a.printJSON(answers))
		}
		return err
	}
	return command
}

// A reviewAnswer is what became of one entry. File is the lesson that it now counts for.
type reviewAnswer struct {
	ID     string `json:"id"`
	Answer string `json:"answer"`
	File   string `json:"file,omitempty"`
}

func (r reviewer) footing() {
	if r.dryRun {
		r.printf("Dry run: nothing was written.\n")
	}
}

func (r reviewer) show(all, asJSON, interactive bool) error {
	q, err := queue.Load(queue.File(r.project), time.Now())
	if q == nil {
		return err
	}
	if err != nil {
		r.warn(err)
	}
	entries := q.Pending()
	oneOffs := len(entries)
	if !all {
		entries = slices.DeleteFunc(entries, func(e *queue.Entry) bool { return !e.Due() })
	}
	oneOffs -= len(entries)
	if all && !interactive {
		entries = append(entries, slices.DeleteFunc(q.Entries, func(e *queue.Entry) bool { return e.State == queue.Pending })...)
	}
	switch {
	case asJSON:
		return r.printEntries(entries)
	case len(entries) == 0:
		r.printf("Nothing to review.\n")
	case interactive:
		r.converse(entries)
		r.footing()
	default:
		for _, e := range entries {
			r.printCard(e, e.ID)
			r.printf("\n")
		}
		r.printf("Answer with `wireback review` in a terminal, or --approve, --merge or --reject ID.\n")
	}
	if oneOffs > 0 {
		r.printf("Said only once, and hidden without --all: %d.\n", oneOffs)
	}
	return nil
}

func (r reviewer) printEntries(entries []*queue.Entry) error {
	type listed struct {
		*queue.Entry
		Sessions int  `json:"sessions"`
		Due      bool `json:"due"`
	}
	all := []listed{}
	for _, e := range entries {
		all = append(all, listed{e, e.Sessions(), e.Due()})
	}
	return r.printJSON(all)
}

// approve returns the file of the new lesson. With replace it retires the closest one, in the same change.
func (r reviewer) approve(id string, approval learn.Approval, replace bool) (file string, err error) {
	var replaced memory.Lesson
	if replace {
		if replaced, err = r.learner.Closest(id); err != nil {
			return "", fmt.Errorf("there is nothing to replace: %w", err)
		}
	}
	err = r.learner.Lessons().Together(func() error {
		lesson, err := r.learner.Approve(id, approval)
		if err != nil {
			return err
		}
		file = lesson.Path
		r.printHanging(did(r.dryRun, "Approved", "approve")+" as ", lesson.ID+": "+lesson.Gloss())
		if lesson.Graduated() {
			r.printf("The agent is shown it at the start of every session.\n")
		} else {
			r.printf("It is on the radar while it recurs, and graduates if it keeps recurring.\n")
		}
		if !replace {
			return nil
		}
		return r.retire(shelf{project: r.project, store: r.learner.Lessons()}, replaced)
	})
	return file, err
}

// merge returns the file of the lesson.
func (r reviewer) merge(id, into string) (file string, err error) {
	report, err := r.learner.Merge(id, into)
	if err != nil {
		return "", err
	}
	counts, stage := report.Counts(), ""
	if counts["graduated"] > 0 {
		stage = ", and graduates"
	}
	if len(report.Outcomes) > 0 {
		file = report.Outcomes[0].File
		r.printHanging(did(r.dryRun, "Merged", "merge")+" into ", r.lessonLine(file))
	}
	r.printf("The lesson gains %s%s.\n", text.Count(counts["reinforced"], "observation"), stage)
	return file, nil
}

func (r reviewer) reject(id string) error {
	if err := r.learner.Reject(id); err != nil {
		return err
	}
	r.printf("Rejected, for good. To take that back: wireback review --forget %s\n", id)
	return nil
}

func (r reviewer) forget(id string) error {
	if err := r.learner.Forget(id); err != nil {
		return err
	}
	r.printf("Forgot %s. It is queued afresh if you say it again.\n", id)
	return nil
}

// lessonLine names the lesson in a file as it is today.
func (r reviewer) lessonLine(path string) string {
	src, err := safefile.ReadText(path)
	if err != nil {
		return text.Line(r.project.Tilde(path), lineLimit) + ", which is gone or cannot be read"
	}
	lesson, _ := memory.Parse(path, src) // A malformed lesson still has its words.
	return text.Line(lesson.ID, lineLimit) + " · " + lesson.Gloss()
}
