//go:build unix

package scheduler

import (
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"wireback/internal/job/cron"
	"wireback/internal/testkit/property"
)

const awkward = `a b%h $HOME ${X} 'q' "d" \% \\ <&> ; é #`

func timer(t *testing.T, expr string, command ...string) Timer {
	t.Helper()
	schedule, err := cron.Parse(expr)
	if err != nil {
		t.Fatal(err)
	}
	return Timer{Name: "wireback-t-backup", Schedule: schedule, Command: command, Env: []string{"WIREBACK_HOME=/" + awkward}}
}

func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

// standIn puts a script in the place of a scheduler's command, and returns a
// folder that the script knows as $STATE. Calls are logged in $STATE/calls.
func standIn(t *testing.T, name, script string) string {
	dir := t.TempDir()
	write(t, filepath.Join(dir, name), "#!/bin/sh\necho \"$*\" >>\"$STATE/calls\"\n"+script+"\n")
	t.Setenv("STATE", dir)
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	return dir
}

const (
	fakeCrontab = `case $1 in
-l) cat "$STATE/tab" 2>/dev/null || { echo "no crontab for me" >&2; exit 1; } ;;
-) cat >"$STATE/tab" ;;
esac`
	fakeSystemctl = `case $2 in
enable) touch "$STATE/on" ;;
disable) rm "$STATE/on" ;;
is-active | is-enabled) test -e "$STATE/on" ;;
esac`
	fakeLaunchctl = `case $1 in
bootstrap) test ! -e "$STATE/on" && touch "$STATE/on" ;;
bootout) rm "$STATE/on" ;;
print) test -e "$STATE/on" ;;
esac`
)

func TestInstallCheckRemove(t *testing.T) {
	for _, c := range []struct{ name, tool, script, switchFile string }{
		{"systemd", "systemctl", fakeSystemctl, "on"},
		{"launchd", "launchctl", fakeLaunchctl, "on"},
		{"cron", "crontab", fakeCrontab, "tab"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Setenv("HOME", t.TempDir())
			t.Setenv("XDG_CONFIG_HOME", "")
			state := standIn(t, c.tool, c.script)
			s, err := Open(c.name)
			if err != nil {
				t.Fatal(err)
			}
			const name = "wireback-t-backup"
			expect := func(step string, err error, on bool, listed ...string) {
				t.Helper()
				names, listErr := s.List("wireback-t-")
				if err != nil || listErr != nil || (s.Check(name) == nil) != on || !slices.Equal(names, listed) {
					t.Fatalf("%s: error %v, check %v, list %q %v", step, err, s.Check(name), names, listErr)
				}
			}
			expect("removing nothing", s.Remove(name), false)
			expect("install", s.Install(timer(t, "@daily", "/bin/true")), true, name)
			expect("install again", s.Install(timer(t, "@daily", "/bin/true")), true, name)
			expect("change", s.Install(timer(t, "@hourly", "/bin/true")), true, name)
			if err := os.Remove(filepath.Join(state, c.switchFile)); err != nil || s.Check(name) == nil {
				t.Fatalf("a timer that was turned off passes the check (%v)", err)
			}
			expect("repair", s.Install(timer(t, "@hourly", "/bin/true")), true, name)
			expect("remove", s.Remove(name), false)

			if _, err := s.Render(timer(t, "@daily", "/bin/true", "a\n* * * * * b")); err == nil {
				t.Error("a line break went into a timer")
			}
		})
	}
}

func TestCrontabKeepsOtherLines(t *testing.T) {
	const theirs = "MAILTO=me\n\n# mine\n5 4 * * *  echo 100\\%\n@reboot x # timer:other\n"
	tab := write(t, filepath.Join(standIn(t, "crontab", fakeCrontab), "tab"), theirs)
	ours := timer(t, "@daily", "/bin/true")
	if err := (crontab{}).Install(ours); err != nil {
		t.Fatal(err)
	}
	installed, _ := os.ReadFile(tab)
	write(t, tab, strings.Replace(string(installed), "\n0 0", "\n# 0 0", 1))
	if (crontab{}).Check(ours.Name) == nil {
		t.Error("a commented-out line passes the check")
	}
	if err := (crontab{}).Remove(ours.Name); err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(tab); string(got) != theirs {
		t.Errorf("the crontab is now %q", got)
	}
}

func TestUnreadableCrontabIsNotOverwritten(t *testing.T) {
	state := standIn(t, "crontab", `echo "Permission denied" >&2; exit 1`)
	err := crontab{}.Install(timer(t, "@daily", "/bin/true"))
	if calls, _ := os.ReadFile(filepath.Join(state, "calls")); err == nil || string(calls) != "-l\n" {
		t.Errorf("error %v after calls %q", err, calls)
	}
}

// asCronPassesIt applies crontab(5): a bare % ends the command and \% is a %.
// Debian's cron also reads \\ as \.
func asCronPassesIt(command string, debian bool) string {
	var b strings.Builder
	for i := 0; i < len(command) && command[i] != '%'; i++ {
		if command[i] == '\\' && i+1 < len(command) {
			if i++; command[i] != '%' && (!debian || command[i] != '\\') {
				b.WriteByte('\\')
			}
		}
		b.WriteByte(command[i])
	}
	return b.String()
}

func TestCronLineDeliversItsWords(t *testing.T) {
	base := timer(t, "@daily")
	property.Check(t, func(t *rapid.T) {
		word := rapid.StringOf(rapid.RuneFrom([]rune("a %\\'\"$`#;*~=é"))).Draw(t, "word")
		base.Command, base.Env = []string{"/bin/sh", "-c", `printf '%s|%s' "$V" "$1"`, "sh", word}, []string{"V=" + word}
		files, err := crontab{}.Render(base)
		if err != nil {
			t.Fatal(err)
		}
		command := asCronPassesIt(strings.TrimPrefix(files[0].Content, "0 0 * * * "), rapid.Bool().Draw(t, "debian"))
		if got, err := exec.Command("/bin/sh", "-c", command).Output(); string(got) != word+"|"+word {
			t.Fatalf("%s gave %q, %v", files[0].Content, got, err)
		}
	})
}

func TestPlistDeliversItsWordsAndTimes(t *testing.T) {
	files, err := launchd{}.Render(timer(t, "30 2 1,15 * 7", "/"+awkward, awkward))
	if err != nil {
		t.Fatal(err)
	}
	var plist struct {
		Arguments []string `xml:"dict>array>string"`
		Values    []string `xml:"dict>dict>string"`
		Intervals []struct {
			Body string `xml:",innerxml"`
		} `xml:"dict>array>dict"`
	}
	if err := xml.Unmarshal([]byte(files[0].Content), &plist); err != nil {
		t.Fatal(err)
	}
	got := slices.Concat(plist.Arguments, plist.Values)
	for _, interval := range plist.Intervals {
		got = append(got, regexp.MustCompile(`<[^>]*>`).ReplaceAllString(interval.Body, ""))
	}
	want := []string{"/" + awkward, awkward, "/" + awkward, "Day1Hour2Minute30", "Day15Hour2Minute30", "Weekday0Hour2Minute30"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, expr := range []string{"0 0 */2 * 1", "1-59 1-23 1-30 * *"} {
		if _, err := (launchd{}).Render(timer(t, expr, "/bin/true")); err == nil {
			t.Errorf("%q cannot be expressed, and was", expr)
		}
	}
}

func TestUnitQuoting(t *testing.T) {
	got := execStart([]string{"/a b/100%/wireback", `$X "y" \z`})
	if want := `"/a b/100%%/wireback" "$$X \"y\" \\z"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// analyze runs systemd's own checker, which starts and enables nothing.
func analyze(t *testing.T, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath("systemd-analyze"); err != nil {
		t.Skip("systemd-analyze is not installed")
	}
	cmd := exec.Command("systemd-analyze", args...)
	cmd.Env = []string{"TZ=UTC", "HOME=" + t.TempDir(), "XDG_RUNTIME_DIR=" + t.TempDir()}
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("systemd-analyze %q: %v\n%s", args, err, output)
	}
	return string(output)
}

func TestSystemdAcceptsTheUnits(t *testing.T) {
	for _, folder := range []string{"a b 100%h é", awkward} {
		program := write(t, filepath.Join(t.TempDir(), folder, "wireback"), "#!/bin/sh\n")
		files, err := systemd{t.TempDir()}.Render(timer(t, "*/20 2 1 * 1-5", program, awkward))
		if err != nil {
			t.Fatal(err)
		}
		said := analyze(t, "--user", "verify", write(t, files[0].Path, files[0].Content), write(t, files[1].Path, files[1].Content))
		said = regexp.MustCompile(`(?m)^.*marked executable.*\n`).ReplaceAllString(said, "")
		if strings.Contains(said, "wireback-t-backup") {
			t.Errorf("systemd-analyze verify says:\n%s", said)
		}
	}
}

func TestSystemdFiresWhenCronWould(t *testing.T) {
	const runs = 25
	from := time.Date(2030, 1, 1, 0, 0, 30, 0, time.UTC)
	elapse := regexp.MustCompile(`(?m)^ *(?:Next elapse|Iter\S* #\d+): \w+ (\S+ \S+) UTC`)
	for _, expr := range []string{
		"30 2 * * *", "*/7 9-17 * * 1-5", "0 0 13 * 5", "0 0 */2 * 1", "0 0 1-7 * */2", "0 0 1-31 * 1",
		"0 6 * * 7", "0 6 * * 5-7", "15 3 31 */3 *", "0 0 29 2 *", "@weekly", "* * * * *",
	} {
		s := timer(t, expr).Schedule
		said := analyze(t, append([]string{"calendar", "--iterations=25", "--base-time=" + from.Format(time.DateTime)}, calendarEvents(s)...)...)
		var got, want []string
		for _, match := range elapse.FindAllStringSubmatch(said, -1) {
			got = append(got, match[1])
		}
		slices.Sort(got)
		got = slices.Compact(got)
		for due := s.Next(from); len(want) < runs; due = s.Next(due) {
			want = append(want, due.Format(time.DateTime))
		}
		if len(got) < runs || !slices.Equal(got[:runs], want) {
			t.Errorf("%q as %q:\nsystemd %q\ncron    %q", expr, calendarEvents(s), got, want)
		}
	}
}
