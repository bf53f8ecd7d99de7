package job

// Status is the state of a run or of a job.
type Status string

// The statuses of a finished run, in the ladder's order.
const (
	NotStarted Status = "not-started"
	Timeout    Status = "timeout"
	Stuck      Status = "stuck"
	Killed     Status = "killed"
	AuthFailed Status = "auth-failed"
	Failed     Status = "failed"
	NoOutcome  Status = "exit0-no-outcome"
	OK         Status = "ok"
)

// The statuses that a job has in place of its last scheduled run's.
const (
	Running     Status = "running"
	Unscheduled Status = "unscheduled"
	NeverRan    Status = "never-ran"
	Missed      Status = "missed"
	Stale       Status = "stale"
)

// Skipped marks, in the history only, a start that gave way to a run in progress.
const Skipped Status = "skipped"

// Statuses lists every status that a job can have.
func Statuses() []Status {
	return []Status{NotStarted, Timeout, Stuck, Killed, AuthFailed, Failed, NoOutcome, OK, Running, Unscheduled, NeverRan, Missed, Stale}
}

// faults holds what went wrong in one attempt. Each field is a sentence for the
// receipt, or empty when that did not happen.
type faults struct {
	notStarted, timedOut, stuck, killed, authFailed, failed, noOutcome string
}

// ladder returns the first status that applies, and why. The order is the
// point: each fault tends to bring on those below it, or to hide them. A job
// that times out is then killed, or traps the signal and exits 0; a refused
// login exits 1, or exits 0 and writes the refusal to the output file.
func (f faults) ladder() (Status, string) {
	switch {
	case f.notStarted != "":
		return NotStarted, f.notStarted
	case f.timedOut != "":
		return Timeout, f.timedOut
	case f.stuck != "":
		return Stuck, f.stuck
	case f.killed != "":
		return Killed, f.killed
	case f.authFailed != "":
		return AuthFailed, f.authFailed
	case f.failed != "":
		return Failed, f.failed
	case f.noOutcome != "":
		return NoOutcome, f.noOutcome
	}
	return OK, ""
}
