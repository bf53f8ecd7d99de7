package doctor

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"wireback/internal/install"
	"wireback/internal/installed"
	"wireback/internal/journal"
	"wireback/internal/probe"
	"wireback/internal/sibling"
	"wireback/internal/testkit"
)

// A patient is a new install whose programs are stand-ins. test/cli drives the real ones.
type patient struct {
	*testkit.Sandbox
	t         *testing.T
	installer install.Installer
	settings  string
	// clock starts after the install and moves on with each run and turn.
	clock time.Time
}

func newPatient(t *testing.T) *patient {
	p := &patient{Sandbox: testkit.NewSandbox(t), t: t}
	p.installer = install.Installer{Env: p.Project().Env, Bin: filepath.Join(p.Home, ".local", "bin")}
	p.settings = installed.UserSettings(p.installer.Env)
	for _, program := range append(installed.Programs(), "wireback") {
		testkit.Must(t, os.Chmod(p.Write(sibling.Executable(p.installer.Bin, program), ""), 0o700))
	}
	_, err := p.installer.Install(p.settings)
	testkit.Must(t, err)
	testkit.Must(t, p.Project().Prepare())
	p.clock = time.Now()
	return p
}

func (p *patient) examine() Report {
	d := New(p.installer)
	d.Now = p.clock.Add(2 * longestRun)
	d.Drive = func(_ context.Context, targets []probe.Target) (results []probe.Result, _ error) {
		for _, target := range targets {
			results = append(results, probe.Result{Program: target.Program, Event: target.Event, Path: target.Path, Worked: true})
		}
		return results, nil
	}
	return d.Examine(p.t.Context(), p.Project())
}

func (p *patient) tick() time.Time {
	p.clock = p.clock.Add(time.Second)
	return p.clock
}

func (p *patient) ran(times int, run journal.Record) {
	run.Status = cmp.Or(run.Status, journal.Completed)
	for range times {
		run.Time = p.tick()
		testkit.Must(p.t, journal.Journal(p.Project().Journal()).Add(run))
	}
}

// converse adds three sessions of one turn, in which every hook runs but the deaf program's.
func (p *patient) converse(deaf string) {
	for i := range 3 {
		session := testkit.NewSession(fmt.Sprint("session", i), p.Dir)
		session.At = p.tick()
		p.Save(session.Prompt("Fix it.").Edit("a.go", "a", "b").Say("Done."))
		for _, hook := range installed.Hooks() {
			if hook.Program != deaf {
				p.ran(1, journal.Record{Part: hook.Program, Event: hook.Event, Session: session.ID})
			}
		}
	}
}

func (p *patient) editSettings(before, after string) {
	content := p.Read(p.settings)
	if !strings.Contains(content, before) {
		p.t.Fatalf("no %q in:\n%s", before, content)
	}
	p.Write(p.settings, strings.Replace(content, before, after, 1))
}

func (p *patient) configure(toml string) { p.Write(p.Project().OwnConfig(), toml) }

func (p *patient) lessons(n int, frontmatter string) {
	for i := range n {
		p.Write(filepath.Join(p.Project().ProjectLessons(), fmt.Sprint("rule", i, ".md")), "---\ntype: feedback\n"+frontmatter+"\n---\nBe brief.\n")
	}
}

const pluginOnly = `{"enabledPlugins": {"wireback@wireback": true}}`

func TestHealthy(t *testing.T) {
	for name, arrange := range map[string]func(*patient){
		"a new install": func(*patient) {},
		"in use":        func(p *patient) { p.converse("") },
		"sessions from before the install": func(p *patient) {
			p.clock = p.clock.Add(-time.Hour)
			for i := range 5 {
				session := testkit.NewSession(fmt.Sprint("old", i), p.Dir)
				session.At = p.tick()
				p.Save(session.Prompt("Fix it.").Say("Done."))
			}
		},
		"interrupted turns": func(p *patient) {
			session := testkit.NewSession("impatient", p.Dir)
			session.At = p.tick()
			p.Save(session.Prompt("One.").Prompt("Two.").Say("Let me look.").Bash("ls", "").Prompt("Three.").Prompt("Four."))
			p.ran(1, journal.Record{Part: installed.RadarHook, Event: "UserPromptSubmit"})
		},
		"a session that was opened and closed": func(p *patient) {
			p.Save(testkit.NewSession("empty", p.Dir).Record(`"type":"permission-mode"`))
		},
		"the plugin alone": func(p *patient) { p.Write(p.settings, pluginOnly) },
		"the plugin beside the settings": func(p *patient) {
			p.Write(".claude/settings.json", pluginOnly)
		},
		"the same hooks in the project": func(p *patient) { p.Write(".claude/settings.json", p.Read(p.settings)) },
		"a wider matcher":               func(p *patient) { p.editSettings(`"Edit|Write|MultiEdit"`, `".*"`) },
		"hooks that the project turns on again": func(p *patient) {
			p.editSettings("{", `{"disableAllHooks": true,`)
			p.Write(".claude/settings.local.json", `{"disableAllHooks": false}`)
		},
		"a failure that passed": func(p *patient) {
			p.ran(1, journal.Record{Part: installed.StopReview, Status: journal.Failed, Reason: "no payload"})
			p.ran(1, journal.Record{Part: installed.StopReview, Event: "Stop", Status: journal.Failed, Reason: "disk full"})
			p.ran(1, journal.Record{Part: installed.StopReview, Event: "Stop"})
		},
		"a config that was mended": func(p *patient) {
			p.ran(9, journal.Record{Part: installed.StopReview, Event: "Stop", Status: journal.Failed, Reason: "config.toml:1: unknown key"})
		},
		"quiet nights": func(p *patient) {
			p.ran(5, journal.Record{Part: "dream", Event: "capture", In: 9})
			p.ran(5, journal.Record{Part: "dream", Event: "review", In: 9, Out: 9})
		},
		"checks that can fire": func(p *patient) {
			p.Write("charts/web/values.yaml", "")
			p.configure("[[check]]\nid='a'\npath='charts/**/*.yaml'\nneeds_run='helm lint'\n[[check]]\nid='b'\npath='**/*.orig'\n")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("PATH", "")
			p := newPatient(t)
			arrange(p)
			if report := p.examine(); len(report.Findings) > 0 || len(report.Hooks) != len(installed.Hooks()) {
				t.Errorf("drove %d hooks and found %+v", len(report.Hooks), report.Findings)
			}
		})
	}
}

func TestEachFaultIsNamedWithItsFix(t *testing.T) {
	stop := func(program string, run journal.Record) journal.Record {
		run.Part, run.Event = program, "Stop"
		return run
	}
	for _, c := range []struct {
		kind         Kind
		problem, fix string
		harm         func(*patient)
	}{
		{Failing, "Cargo.toml", "Mend", func(p *patient) {
			p.ran(1, journal.Record{Part: installed.StopReview, Event: "PostToolUse", Status: journal.Failed, Reason: "reading Cargo.toml: permission denied"})
		}},
		{Settings, "line 1 is not valid JSON", "Mend", func(p *patient) { p.editSettings("{", "{ // mine") }},
		{Disabled, "disableAllHooks", "Remove", func(p *patient) { p.editSettings("{", `{"disableAllHooks": true,`) }},
		{Disabled, `under "env"`, "Remove", func(p *patient) { p.editSettings("{", `{"env": {"WIREBACK_OFF": "1"},`) }},
		{Disabled, "WIREBACK_OFF", "Unset", func(p *patient) { p.t.Setenv("WIREBACK_OFF", "1") }},
		{Disabled, "turned off", "wireback on", func(p *patient) { testkit.Must(p.t, p.Project().SetOff(true)) }},
		{Unregistered, "no hook", "wireback install", func(p *patient) { p.Write(p.settings, "{}") }},
		{Unregistered, "stop-review on SubagentStop", "wireback install", func(p *patient) { p.editSettings("SubagentStop", "Other") }},
		{Miswired, "leaves out the Bash tool", "wireback install", func(p *patient) { p.editSettings("Bash|", "") }},
		{Miswired, "arguments", "wireback install", func(p *patient) { p.editSettings(" --hook", "") }},
		{Miswired, "async", "wireback install", func(p *patient) { p.editSettings(`"type"`, `"async": true, "type"`) }},
		{Duplicate, "runs twice", "uninstall --project", func(p *patient) {
			p.t.Setenv("PATH", p.installer.Bin)
			p.Write(".claude/settings.json", `{"hooks": {"UserPromptSubmit": [{"hooks": [{"command": "radar-hook"}]}]}}`)
		}},
		{Missing, "stop-review is missing on disk", "install.sh", func(p *patient) {
			testkit.Must(p.t, os.Remove(sibling.Executable(p.installer.Bin, installed.StopReview)))
		}},
		{Missing, "leaves some of its work", "install.sh", func(p *patient) {
			testkit.Must(p.t, os.Remove(sibling.Executable(p.installer.Bin, "wireback")))
		}},
		{Missing, "not executable", "chmod", func(p *patient) {
			testkit.Must(p.t, os.Chmod(sibling.Executable(p.installer.Bin, installed.Reinforce), 0o600))
		}},
		{Missing, "reinforce is not on PATH", "install.sh", func(p *patient) {
			p.Write(p.settings, pluginOnly)
			testkit.Must(p.t, os.Remove(sibling.Executable(p.installer.Bin, installed.Reinforce)))
		}},
		{Unusable, "nothing can be recorded", "write access", func(p *patient) { p.Write(p.Project().Journal(), "a file in the way") }},
		{Unusable, "only format 1", "release", func(p *patient) { p.Write(filepath.Join(p.installer.Env.Home, "format"), "99\n") }},
		{Unusable, "login.json", "wireback auth", func(p *patient) { p.Write(filepath.Join(p.installer.Env.Home, "login.json"), "{") }},
		{Unusable, "gone.md", "[paths]", func(p *patient) { p.configure("[paths]\nlessons = 'gone.md'\n") }},
		{Config, "config.toml:2", "Edit", func(p *patient) { p.configure("[paths]\nepisodik = 'x'\n") }},
		{Config, "sixty", "Edit", func(p *patient) { p.configure("[[job]]\nname='a'\ncommand=['true']\ntimeout='sixty'\n") }},
		{Untrusted, "wireback.toml", "wireback trust", func(p *patient) {
			p.Write(".claude/wireback.toml", "[[check]]\nid='a'\npath='**'\nverify='make'\n")
		}},
		{DeadCheck, "bad regexp", "Edit", func(p *patient) { p.configure("[[check]]\nid='a'\nreply='('\n") }},
		{DeadCheck, "no file in the project", "root", func(p *patient) {
			p.Write("charts/values.yaml", "")
			p.configure("[[check]]\nid='a'\npath='chart/*.yaml'\nneeds_run='helm lint'\n")
		}},
		{DeadCheck, "always waived", "stray", func(p *patient) { p.configure("[[check]]\nid='a'\ncommand='git push'\nunless_asked='push|'\n") }},
		{Failing, "failed: disk full", "Mend", func(p *patient) {
			p.ran(1, stop(installed.StopReview, journal.Record{Status: journal.Failed, Reason: "disk full"}))
		}},
		{Failing, "5 of its last 6 runs", "Mend", func(p *patient) {
			p.ran(5, stop(installed.StopReview, journal.Record{Status: journal.Failed, Reason: "disk full"}))
			p.ran(1, stop(installed.StopReview, journal.Record{}))
		}},
		{Failing, "auth-failed", "wireback auth", func(p *patient) {
			p.ran(1, journal.Record{Part: "dream", Event: "extract", Status: journal.Failed, Reason: "auth-failed: Not logged in"})
		}},
		{Unfinished, "killed", "Run `reinforce`", func(p *patient) {
			p.ran(1, stop(installed.Reinforce, journal.Record{Status: journal.Unfinished, Run: "1"}))
		}},
		{Silent, "never run, although the transcripts show 3 finished turns", "/hooks", func(p *patient) { p.converse(installed.Reinforce) }},
		{Silent, "last ran on", "/hooks", func(p *patient) {
			p.converse("")
			p.converse(installed.StopReview)
		}},
		{Format, "no prompt or answer", "Upgrade", func(p *patient) {
			p.Save(testkit.NewSession("new", p.Dir).Record(`"type":"turn","speaker":"assistant"`))
		}},
		{Format, "no answer", "Upgrade", func(p *patient) {
			p.Save(testkit.NewSession("new", p.Dir).Prompt("Fix it.").Record(`"type":"reply"`))
			p.ran(1, stop(installed.StopReview, journal.Record{Session: "new"}))
		}},
		{NoOutput, "200 prompts", "reinforce --dry-run", func(p *patient) { p.ran(100, stop(installed.Reinforce, journal.Record{In: 2})) }},
		{NoOutput, "last 3 runs", "dream --dry-run", func(p *patient) { p.ran(3, journal.Record{Part: "dream", Event: "extract", In: 9}) }},
		{Gate, "let nothing pass", "replay", func(p *patient) { p.ran(10, stop(installed.StopReview, journal.Record{In: 1, Out: 1})) }},
		{Gate, "last 10 claims", "replay", func(p *patient) {
			for range 10 {
				p.ran(1, stop(installed.StopReview, journal.Record{In: 1, Out: 1, Counts: map[string]int{"claims": 1}}))
				p.ran(1, stop(installed.StopReview, journal.Record{In: 1}))
			}
		}},
		{Gate, "passed none", "dream", func(p *patient) { p.ran(2, journal.Record{Part: "dream", Event: "review", In: 10}) }},
		{Gate, "matcher decides nothing", "lesson list", func(p *patient) {
			p.ran(50, stop(installed.Reinforce, journal.Record{In: 1, Out: 1, Counts: map[string]int{"reinforce": 1}}))
		}},
		{Frozen, "observations", "Mend", func(p *patient) { p.lessons(1, "observations: many") }},
		{Frozen, "none of 5 lessons", "wireback review", func(p *patient) {
			p.lessons(5, "")
			p.ran(50, stop(installed.Reinforce, journal.Record{In: 1, Out: 1, Counts: map[string]int{"new": 1}}))
		}},
		{Clock, "gone back", "Set the clock", func(p *patient) {
			ahead := p.clock.AddDate(0, 0, 3)
			file := p.Write(filepath.Join(p.Project().Journal(), ahead.Format(time.DateOnly)+"-reinforce.jsonl"), "")
			testkit.Must(p.t, os.Chtimes(file, ahead, ahead))
		}},
		{Job, "unscheduled", "job schedule", func(p *patient) {
			p.configure("[[job]]\nname='a'\nschedule='0 2 * * *'\ncommand=['true']\n[[job.outcome]]\nfile='out'\n")
		}},
	} {
		t.Run(string(c.kind)+" "+c.problem, func(t *testing.T) {
			t.Setenv("PATH", "")
			p := newPatient(t)
			c.harm(p)
			findings := p.examine().Findings
			if len(findings) != 1 || findings[0].Kind != c.kind || !strings.Contains(findings[0].Problem, c.problem) || !strings.Contains(findings[0].Fix, c.fix) {
				t.Fatalf("want just this one, with the fix %q; got %+v", c.fix, findings)
			}
			if findings[0].Fix == "Run `wireback install`." {
				_, err := p.installer.Install(p.settings)
				testkit.Must(t, err)
				if left := p.examine().Findings; len(left) > 0 {
					t.Errorf("the fix left %+v", left)
				}
			}
		})
	}
}

func TestRecordedTranscriptsAreUnderstood(t *testing.T) {
	for _, path := range testkit.RecordedFiles(t, "*/projects/*/*.jsonl") {
		p := newPatient(t)
		p.Write(filepath.Join(p.Project().Transcripts(), "app", "session.jsonl"), p.Read(path))
		if findings := p.examine().Findings; slices.ContainsFunc(findings, func(f Finding) bool { return f.Kind == Format }) {
			t.Errorf("%s: %+v", path, findings)
		}
	}
}

func TestPartsKeepTheirHistoryPastPruning(t *testing.T) {
	p := newPatient(t)
	p.clock = p.clock.AddDate(0, 0, -2*journal.KeepDays)
	changed := p.tick()
	p.ran(1, journal.Record{Part: installed.Reinforce, Event: "Stop", In: 1, Out: 2})
	p.clock = time.Now()
	p.ran(3, journal.Record{Part: installed.Reinforce, Event: "Stop", Status: journal.Declined})
	testkit.Must(t, journal.Journal(p.Project().Journal()).Prune(p.clock))

	parts := p.examine().Parts
	part := parts[slices.IndexFunc(parts, func(part Part) bool { return part.Label() == "reinforce Stop" })]
	if part.Completed != 1 || part.Declined != 3 || part.Out != 2 || p.clock.Sub(part.LastRun) > time.Millisecond || part.LastChange.YearDay() != changed.YearDay() {
		t.Errorf("got %+v", part)
	}
}
