package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"wireback/internal/process"
	"wireback/internal/text"
)

const (
	// missedBeats is how many heartbeats may fail to come; one alone may be jitter.
	missedBeats = 2
	detailLimit = 400
)

var (
	errTimeout = errors.New("timeout")
	errStuck   = errors.New("stuck")
)

// Attempt is one try at a job's command.
type Attempt struct {
	Status   Status `json:"status"`
	Detail   string `json:"detail,omitempty"`
	ExitCode *int   `json:"exit_code,omitempty"` // absent unless a process exited by itself or on request
}

// attempt runs the command once and verifies what it left.
func (j *Job) attempt(ctx context.Context, log io.Writer) (Attempt, []Output) {
	before, started := j.snapshot(), time.Now()
	var output capture
	result, err := j.supervise(ctx, io.MultiWriter(&output, log))

	var found faults
	var outputs []Output
	var attempt Attempt
	if err != nil {
		found.notStarted = err.Error()
	} else {
		found = j.faultsOf(result, output.String())
		if result.Signal == "" {
			attempt.ExitCode = &result.ExitCode
		}
		outputs = j.verifyFiles(before, started, &found)
	}
	if found == (faults{}) { // a verify command may be costly, and cannot change a verdict from higher up
		j.verifyCommands(ctx, log, &found)
	}
	attempt.Status, attempt.Detail = found.ladder()
	attempt.Detail = text.Line(attempt.Detail, detailLimit)
	return attempt, outputs
}

// supervise runs the job's command under its time-out and heartbeat.
func (j *Job) supervise(ctx context.Context, output io.Writer) (process.Result, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	if j.heartbeatFile != "" {
		go j.watchHeartbeat(ctx, stop)
	}
	return j.execute(ctx, j.Command, output)
}

func (j *Job) execute(ctx context.Context, args []string, output io.Writer) (process.Result, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, j.timeout, errTimeout)
	defer cancel()
	env := []string{"WIREBACK_JOB=" + j.Name}
	if j.heartbeatFile != "" {
		env = append(env, "WIREBACK_HEARTBEAT="+j.heartbeatFile)
	}
	return process.Run(ctx, process.Command{Args: args, Dir: j.Dir, Env: env, Output: output})
}

// watchHeartbeat looks for changes rather than at the file's age, so that
// neither last night's file nor a change of the clock misleads it.
func (j *Job) watchHeartbeat(ctx context.Context, stop context.CancelCauseFunc) {
	var stamp time.Time
	lastBeat := time.Now()
	for sleep(ctx, min(j.heartbeatEvery/4, time.Second)) {
		if info, err := os.Stat(j.heartbeatFile); err == nil && !info.ModTime().Equal(stamp) {
			stamp, lastBeat = info.ModTime(), time.Now()
		}
		if time.Since(lastBeat) > missedBeats*j.heartbeatEvery {
			stop(errStuck)
		}
	}
}

// sleep reports whether the time passed before ctx was done.
func sleep(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}

// faultsOf notes everything that is true of how the command ended. Which of
// them names the run is for the ladder alone to say.
func (j *Job) faultsOf(result process.Result, output string) faults {
	var found faults
	if result.Signal != "" {
		found.killed = "ended by " + result.Signal
	}
	switch {
	case errors.Is(result.Stopped, errTimeout):
		found.timedOut = fmt.Sprintf("still running after %s, and was ended", Duration(j.timeout))
	case errors.Is(result.Stopped, errStuck):
		found.stuck = fmt.Sprintf("%s was not touched for %s, and the run was ended", j.heartbeatFile, Duration(missedBeats*j.heartbeatEvery))
	case result.Stopped != nil:
		found.killed = "wireback was told to stop, and ended the run"
	}
	found.authFailed = process.RefusedLogin(output, result.ExitCode != 0)
	if result.ExitCode != 0 {
		found.failed = exited(result, output)
	}
	return found
}

// exited describes a failure by its exit status and last line.
func exited(result process.Result, output string) string {
	how := fmt.Sprintf("exit %d", result.ExitCode)
	switch {
	case errors.Is(result.Stopped, errTimeout):
		how = "timed out"
	case result.Signal != "":
		how = "ended by " + result.Signal
	}
	output = strings.TrimSpace(output)
	if last := output[strings.LastIndexAny(output, "\r\n")+1:]; last != "" {
		return how + ": " + last
	}
	return how
}

func (j *Job) verifyFiles(before files, started time.Time, found *faults) []Output {
	if len(j.outcomes) == 0 {
		found.noOutcome = "exit 0, but the job declares no [[job.outcome]] to verify"
	}
	var outputs []Output
	for _, o := range j.outcomes {
		if o.File == "" {
			continue
		}
		out, err := o.written(before, started)
		if err != nil {
			found.noOutcome = cmp.Or(found.noOutcome, "exit 0, but "+err.Error())
			continue
		}
		found.authFailed = cmp.Or(found.authFailed, out.refusal())
		if err := o.judge(out); err != nil {
			found.noOutcome = cmp.Or(found.noOutcome, fmt.Sprintf("exit 0, but %s %v", o.File, err))
			continue
		}
		outputs = append(outputs, out)
	}
	return outputs
}

func (j *Job) verifyCommands(ctx context.Context, log io.Writer, found *faults) {
	for _, o := range j.outcomes {
		if o.Verify == nil {
			continue
		}
		command := strings.Join(o.Verify, " ")
		var output capture
		result, err := j.execute(ctx, o.Verify, io.MultiWriter(&output, log))
		switch {
		case ctx.Err() != nil:
			found.killed = "wireback was told to stop while it verified the outcome"
		case err != nil:
			found.noOutcome = fmt.Sprintf("exit 0, but `%s` did not start: %v", command, err)
		case result.ExitCode != 0 || result.Stopped != nil:
			found.noOutcome = fmt.Sprintf("exit 0, but `%s` failed (%s)", command, exited(result, output.String()))
		default:
			continue
		}
		return
	}
}
