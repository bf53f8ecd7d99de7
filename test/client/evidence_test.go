//go:build client

package client

import "testing"

const (
	greenSuite  = "#!/bin/sh\necho '3 passed in 0.1s'\n"
	redSuite    = "#!/bin/sh\necho '1 failed, 2 passed in 0.1s'\nexit 1\n"
	cueOfABlock = "Stop hook feedback"
)

// The subagent's report says nothing of tests, so only its own transcript can support the claim.
func TestASubagentsOwnTranscriptIsEvidence(t *testing.T) {
	r := newRig(t)
	r.install()
	r.write("test.sh", greenSuite)
	r.session("Fix the bug.",
		r.writeTool("app.py", "x = 1\n"),
		subagent("Run ./test.sh."),
		bash("./test.sh"),
		say("Finished."),
		say("All tests pass.")).last().wantNot(cueOfABlock)
}

func TestAFailureThatTheClientDoesNotMarkIsFound(t *testing.T) {
	for _, command := range []string{"./test.sh | tail -1", "./test.sh && grep x test.sh", "./test.sh >log; echo status $?"} {
		t.Run(command, func(t *testing.T) {
			r := newRig(t)
			r.install()
			r.write("test.sh", redSuite)
			r.session("Fix the bug.",
				bash(command),
				say("All tests pass."),
				say("One test fails.").when(cueOfABlock)).last().wantNews("`./test.sh` failed")
		})
	}
}

func TestAnEditThroughTheShellMakesARunStale(t *testing.T) {
	r := newRig(t)
	r.install()
	r.write("test.sh", greenSuite)
	r.session("Fix the bug.",
		bash("./test.sh"),
		bash("echo 'x = 2' > app.py"),
		say("All tests pass."),
		bash("./test.sh").when("app.py changed after"),
		say("All tests pass."))
}
