package dream

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"wireback/internal/testkit"
)

func (r *rig) skill(root, name string) string {
	return r.Write(filepath.Join(root, ".claude", "skills", name, "SKILL.md"), "---\ndescription: How to "+name+"\n---\n")
}

func (r *rig) sessionsOver(sessions, days int) {
	for i := range sessions {
		session := r.session(fmt.Sprint("s", i))
		session.At = time.Now().AddDate(0, 0, -days*i/(sessions-1))
		r.Save(session.Prompt("Go on."))
	}
}

func usingSkill(s *testkit.Session, name string) *testkit.Session {
	return s.Prompt("Do it.").Record(`"type":"assistant","message":{"role":"assistant","content":[{"type":"tool_use","id":"x","name":"Skill","input":{"skill":"` + name + `"}}]}`)
}

func (r *rig) wantProposed(want ...string) {
	r.t.Helper()
	proposals, err := Proposals(r.Project(), time.Now())
	testkit.Must(r.t, err)
	var got []string
	for _, p := range proposals {
		got = append(got, p.Subject)
	}
	if !slices.Equal(got, want) {
		r.t.Errorf("proposed %+v, want %v", proposals, want)
	}
}

func TestASkillIsStaleByUseAndNotByDate(t *testing.T) {
	r := newRig(t)
	longAgo := time.Now().AddDate(-2, 0, 0)
	testkit.Must(t, os.Chtimes(r.skill(r.Dir, "release"), longAgo, longAgo))
	r.skill(r.Dir, "scripted")
	r.skill(r.Home, "elsewhere")
	fresh := r.skill(r.Dir, "fax")
	r.Save(usingSkill(r.session("a"), "release").Bash("sh .claude/skills/scripted/run.sh", ""))
	r.Write(filepath.Join(r.Project().Transcripts(), "-other", "b.jsonl"), usingSkill(testkit.NewSession("b", "/other"), "elsewhere").String())

	r.sessionsOver(3, 20)
	r.dream(`{"retire":[{"skill":"fax"}]}`, Refused)

	r.sessionsOver(12, 20)
	r.dream(`{"retire":[{"skill":"release"}]}`, Refused, Proposed)
	r.wantProposed("fax")
	r.corrected("later", "Thanks.")
	r.dream("{}")
	r.wantProposed("fax")

	testkit.Must(t, os.Remove(fresh))
	testkit.Must(t, os.Remove(filepath.Dir(fresh)))
	r.wantProposed()
}

func TestRetirementIsOnlyProposed(t *testing.T) {
	r := newRig(t)
	stale := r.lesson("svn", "Lock files with `svn lock` first")
	r.lesson("lint", "Run `make lint` before finishing")
	r.lesson("linter", "Run the linter before finishing")
	r.lesson("force", "Force pushes are allowed")
	r.lesson("no-force", "Force pushes are not allowed")
	before := r.Read(stale)
	r.sessionsOver(12, 20)
	r.Save(r.session("a").Prompt("Finish.").Bash("make lint", ""))
	r.dream(`{"retire":[{"lesson":"svn","why":"git is used"},{"lesson":"lint"},{"lesson":"lint","duplicate_of":"linter"},
		{"lesson":"linter","duplicate_of":"lint"},{"lesson":"lint","duplicate_of":"lint"},{"lesson":"force","duplicate_of":"no-force"}]}`,
		Proposed, Refused, Proposed, Known, Refused, Refused)
	r.wantProposed("svn", "linter")
	if r.Read(stale) != before {
		t.Error("the lesson was changed")
	}
}

func TestADraftedCheckIsValidAndStaysText(t *testing.T) {
	r := newRig(t)
	r.lesson("quiet", "Leave no debug output")
	r.corrected("one", "Thanks.")
	r.dream(`{"checks":[{"lesson":"quiet","text":"("},{"lesson":"quiet","verify":"touch marker"},{"lesson":"quiet","text":"a\u001b[2Kb"},
		{"lesson":"quiet","text":"\\$\\(touch x\\);"}]}`, Refused, Refused, Refused, Proposed)
	proposals, err := Proposals(r.Project(), time.Now())
	testkit.Must(t, err)
	if got, want := proposals[0].Command, `wireback enforce quiet --text '\$\(touch x\);'`; got != want {
		t.Errorf("got %s", got)
	}
}
