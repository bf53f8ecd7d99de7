package hook

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"wireback/internal/journal"
	"wireback/internal/text"
	"wireback/internal/workspace"
)

// A Request is one call of a hook.
type Request struct {
	Payload
	Project *workspace.Project
	Now     time.Time

	record journal.Record
}

// An Outcome is a hook's reply and what the journal should say of the run.
type Outcome struct {
	Reply
	In, Out int
	Counts  map[string]int
	// Declined is why there was nothing to do.
	Declined string
}

// A Handler does a hook's work. Its reply is sent even beside an error, so one
// that could not do its work returns none.
type Handler func(*Request) (Outcome, error)

// Begin journals the start of work that could be killed midway.
func (r *Request) Begin() (err error) {
	r.record, err = journal.Journal(r.Project.Journal()).Start(r.record)
	return err
}

// Serve runs a handler as the named part. Whatever goes wrong, the agent is let
// through, the failure is journalled, and the user is told once a session.
func Serve(part string, stdin io.Reader, stdout io.Writer, handle Handler) {
	if workspace.Silenced() {
		_, _ = io.CopyN(io.Discard, stdin, MaxPayload) // The client must not meet a closed pipe.
		return
	}
	// What cannot be recovered from, such as a lack of memory, would exit 2 and so
	// block the user. This ends the process by a signal instead.
	debug.SetTraceback("crash")
	request := Request{Now: time.Now()}
	outcome, failure := request.serve(part, stdin, handle)
	if failure != nil && request.firstReport(failure) {
		outcome.Message = joinLines(outcome.Message, explain(part, failure))
	}
	if reply := outcome.Encode(request.Event); reply != "" {
		_, _ = io.WriteString(stdout, reply) // If the client has gone, nobody is left to tell.
	}
}

func (r *Request) serve(part string, stdin io.Reader, handle Handler) (outcome Outcome, failure error) {
	r.Payload, failure = Read(stdin)
	env, err := workspace.FromEnvironment()
	if err != nil {
		return outcome, errors.Join(failure, err)
	}
	if !filepath.IsAbs(r.Cwd) && !strings.Contains(r.Cwd, ":") { // A Windows path stays as it is.
		r.Cwd, _ = filepath.Abs(r.Cwd) // With no folder at all, the project is the nameless one.
	}
	r.Project = env.OpenSession(cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), r.Cwd), r.Cwd)
	if r.Project.Off() {
		return outcome, nil
	}
	// A home that cannot be written does not stop a check from judging.
	unprepared := r.Project.Prepare()
	if errors.Is(unprepared, workspace.ErrNewerFormat) {
		return outcome, unprepared
	}
	r.record = journal.Record{Time: r.Now, Part: part, Event: text.Cap(r.Event, 40), Session: r.Session}
	if failure == nil {
		outcome, failure = r.guarded(handle)
	}
	if unprepared != nil {
		return outcome, errors.Join(fmt.Errorf("the home cannot be written, so nothing is recorded: %w", unprepared), failure)
	}
	r.record.In, r.record.Out, r.record.Counts, r.record.Reason = outcome.In, outcome.Out, outcome.Counts, outcome.Declined
	if err := journal.Journal(r.Project.Journal()).Finish(r.record, failure); err != nil {
		failure = errors.Join(failure, fmt.Errorf("the journal cannot be written: %w", err))
	}
	return outcome, failure
}

// guarded turns a panic into an error: Go would exit 2, which blocks the user.
func (r *Request) guarded(handle Handler) (outcome Outcome, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			outcome, err = Outcome{}, fmt.Errorf("internal error: %v", cause)
		}
	}()
	return handle(r)
}

// firstReport reports whether this session has yet to hear of one of the
// failure's causes. If that cannot be recorded anywhere, telling too often is the
// lesser evil.
func (r *Request) firstReport(failure error) (isNew bool) {
	if r.Session == "" || r.Project == nil {
		return true
	}
	const remembered = 10
	causes := strings.Split(failure.Error(), "\n")
	for _, cause := range causes[:min(len(causes), remembered)] {
		first, err := r.Project.Mark("told-" + text.Key(r.Session, gist(cause)))
		isNew = isNew || first || err != nil
	}
	return isNew
}

// gist is what stays the same when a cause comes up again: a disk that refuses
// one file refuses them all, and temporary files differ in their digits.
func gist(cause string) string {
	for _, refusal := range []syscall.Errno{syscall.EACCES, syscall.EROFS, syscall.ENOSPC, syscall.ENOTDIR} {
		if strings.HasSuffix(cause, refusal.Error()) {
			return refusal.Error()
		}
	}
	return strings.Map(func(c rune) rune {
		if '0' <= c && c <= '9' {
			return -1
		}
		return c
	}, cause)
}

func explain(part string, failure error) string {
	const shown, width = 3, 400
	causes := slices.Compact(strings.Split(failure.Error(), "\n"))
	message := "Wireback (" + part + "):"
	for _, cause := range causes[:min(len(causes), shown)] {
		message += " " + strings.TrimSuffix(text.Line(cause, width), ".") + "."
	}
	if len(causes) > shown {
		message += fmt.Sprintf(" And %d more.", len(causes)-shown)
	}
	return strings.ReplaceAll(message, "?.", "?") + " Run `wireback doctor`."
}
