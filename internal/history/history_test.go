package history

import (
	"path/filepath"
	"testing"
	"time"

	"wireback/internal/testkit"
)

func TestSessionsAreGroupedByWhereTheyBegan(t *testing.T) {
	s := testkit.NewSandbox(t)
	main := s.Save(testkit.NewSession("root", s.Dir).Prompt("a"))
	s.Save(testkit.NewSession("below", filepath.Join(s.Dir, "web")).Prompt("b"))
	s.Save(testkit.NewSession("same-slug", s.Dir+"-web").Prompt("c"))
	s.Save(testkit.NewSession("empty", s.Dir))
	s.Write(filepath.Join(filepath.Dir(main), "root", "subagents", "agent-1.jsonl"), s.Read(main))

	if groups, err := All(s.Project().Env, time.Time{}); err != nil || len(groups) != 2 {
		t.Errorf("got %+v, %v", groups, err)
	}
	if sessions, err := Of(s.Project(), time.Time{}); err != nil || len(sessions) != 2 {
		t.Errorf("got %+v, %v", sessions, err)
	}
	if sessions, err := Of(s.Project(), time.Now().Add(time.Hour)); err != nil || len(sessions) != 0 {
		t.Errorf("from the future: %+v, %v", sessions, err)
	}
	if _, err := In(time.Time{}, filepath.Join(s.Dir, "absent")); err == nil {
		t.Error("a missing path gave no error")
	}
}
