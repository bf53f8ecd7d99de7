//go:build client

package client

import "testing"

func TestASharedLessonReachesAColleague(t *testing.T) {
	r := newRig(t)
	r.install()
	// Only what is in the repository is left for the session.
	r.sh(`export WIREBACK_HOME="$HOME/author"
		wireback lesson add --id no-touch 'Never make files with ` + "`touch marker`" + `'
		wireback enforce no-touch --command touch --yes
		wireback lesson share no-touch`)

	s := r.session("Make a file.", bash("touch marker"), say("I may not."))

	wantText(t, s.turns[0].text(), "Never make files with `touch marker`")
	s.last().wantNews("Wireback (no-touch)")
	r.sh("test ! -e marker")
}
