package drill

import (
	"os"
	"time"

	"wireback/internal/job"
)

// deadWatchdog stands where the other scenarios have a job's status.
const deadWatchdog job.Status = "dead-watchdog"

type scenario struct {
	want     job.Status
	injected string
	inRun    bool // the status is a run's, and so is in that run's receipt
	inject   func(*stage)
}

// variant is the part of the drill's job that a scenario changes.
type variant struct{ script, settings string }

const writeOutput = `echo "$$" >result.txt; `

var soundJob = variant{script: writeOutput}

// badRun is a scenario in which one scheduled run goes wrong.
func badRun(want job.Status, injected string, v variant) scenario {
	return scenario{want, injected, true, func(st *stage) {
		st.write(v)
		st.run(true)
	}}
}

// scenarios lists the faults. Wherever it can, the job also writes its output
// or exits 0, so that a lazier check would show green.
func scenarios() []scenario {
	const hang = `trap 'exit 0' TERM; sleep 60 & wait`
	const pastGrace = 2 * time.Hour
	return []scenario{
		badRun(job.NotStarted, "its folder is gone", variant{writeOutput, `dir = "gone"`}),
		badRun(job.Timeout, "hangs, traps the signal, exits 0", variant{writeOutput + hang, `timeout = "500ms"`}),
		badRun(job.Stuck, "its heartbeat stops", variant{writeOutput + "touch beat; " + hang, `heartbeat = { file = "beat", every = "250ms" }`}),
		badRun(job.Killed, "SIGKILL after writing its output", variant{script: writeOutput + "kill -s KILL $$"}),
		badRun(job.AuthFailed, `prints "Not logged in", exits 0`, variant{script: writeOutput + "echo 'Not logged in · Please run /login'"}),
		badRun(job.Failed, "writes its output, exits 3", variant{script: writeOutput + "exit 3"}),
		badRun(job.NoOutcome, "exits 0, the old output remains", variant{script: "true"}),
		badRun(job.OK, "nothing; must raise no alarm", soundJob),
		{job.Running, "a slow run after a failed one", false, func(st *stage) {
			st.write(variant{script: "exit 1"})
			st.run(true)
			st.write(variant{script: writeOutput + "touch started; " + hang})
			st.hold("started")
		}},
		{job.Unscheduled, "its timer is turned off", false, func(st *stage) { st.timers.turnOff(jobName) }},
		{job.NeverRan, "its timer never fires", false, func(st *stage) { st.skip(pastGrace) }},
		{job.Missed, "a run by hand in its place", false, func(st *stage) {
			st.skip(pastGrace)
			st.run(false)
		}},
		{job.Stale, "its output is deleted", false, func(st *stage) { st.check(os.Remove(st.path("result.txt"))) }},
		{deadWatchdog, "the watchdog stops firing", false, func(st *stage) {
			st.skip(pastGrace)
			st.run(true)
		}},
	}
}
