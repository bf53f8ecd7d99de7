//go:build unix

package faults

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"wireback/internal/testkit"
)

func TestParallelSessionsLoseNothing(t *testing.T) {
	const sessions = 64
	w := newWorld(t)
	var commands []*exec.Cmd
	for n := range sessions {
		commands = append(append(commands, w.stopHooks(w.session(n))...), w.prompt())
	}
	var group sync.WaitGroup
	for _, command := range commands {
		group.Go(func() { w.succeed(command) })
	}
	group.Wait()
	w.expect(sessions)
	if radar := w.succeed(w.prompt()); strings.Count(radar, "×64") != 2 {
		t.Errorf("the radar is out of date: %s", radar)
	}
}

func TestKillsLeaveEveryFileWholeAndNoLockStuck(t *testing.T) {
	const kills, attemptsPerHook = 1000, 4
	w, random := newWorld(t), rand.New(rand.NewPCG(1, 2))
	// A hook's life is learned as the test goes, so that kills land all through it on any machine.
	life := [2]time.Duration{5 * time.Millisecond, 5 * time.Millisecond}
	sessions := 0
	for killed := 0; killed < kills; sessions++ {
		payload := w.session(sessions)
		for i := range life {
			for range attemptsPerHook {
				if !killAfter(t, w.stopHooks(payload)[i], time.Duration(random.Int64N(int64(life[i])))) {
					life[i] -= life[i] / 8
					break
				}
				life[i] += life[i] / 64
				killed++
				w.counted()
			}
			w.succeed(w.stopHooks(payload)[i])
		}
		w.expect(sessions + 1)
	}
	t.Logf("%d kills over %d sessions", kills, sessions)
}

// killAfter reports whether the command was still running when the time came.
func killAfter(t *testing.T, command *exec.Cmd, delay time.Duration) bool {
	testkit.Must(t, command.Start())
	timer := time.AfterFunc(delay, func() { _ = command.Process.Kill() })
	defer timer.Stop()
	return command.Wait() != nil && !command.ProcessState.Exited()
}

// spoilt checks that hooks which cannot write still judge, say so, and make up
// for it afterwards.
func spoilt(w world, spoil func(*exec.Cmd), mend func(), cause string) {
	for _, command := range w.stopHooks(w.session(0)) {
		w.succeed(command)
	}
	payload := w.session(1)
	var replies string
	for _, command := range w.stopHooks(payload) {
		spoil(command)
		output, err := command.CombinedOutput()
		testkit.Must(w.t, err)
		replies += string(output)
	}
	if !strings.Contains(replies, "(unverified-claim)") || !strings.Contains(replies, "systemMessage") || !strings.Contains(replies, cause) {
		w.t.Errorf("want the finding and %q, got %s", cause, replies)
	}
	w.expect(1)

	mend()
	w.Run("", "reinforce")
	w.Run("", "wireback", "replay", "--record")
	w.expect(2)
}

// A limit on the size of files fails every write as a full disk does, and needs no mount.
func TestAFullDisk(t *testing.T) {
	spoilt(newWorld(t), func(command *exec.Cmd) {
		command.Args = append([]string{"sh", "-c", `ulimit -f 0; exec "$@"`, "sh"}, command.Args...)
		command.Path = "/bin/sh"
	}, func() {}, "file too large")
}

func TestAReadOnlyHome(t *testing.T) {
	w := newWorld(t)
	allow := func(mode fs.FileMode) {
		testkit.Must(t, filepath.WalkDir(filepath.Dir(w.Home), func(path string, _ fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			return os.Chmod(path, mode)
		}))
	}
	defer allow(0o700)
	spoilt(w, func(command *exec.Cmd) {
		allow(0o555)
		if os.Geteuid() == 0 { // Root writes whatever the mode says.
			const nobody = 65534
			command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		}
	}, func() { allow(0o700) }, "permission denied")
}

// The zones furthest apart stand in for a clock that jumps by a day and back.
func TestAChangeOfDateCountsNoEventTwice(t *testing.T) {
	w := newWorld(t)
	for n, zone := range []string{"Etc/GMT-14", "Etc/GMT+12", "Etc/GMT-14"} {
		w.Env = append(w.Env, "TZ="+zone)
		for _, command := range w.stopHooks(w.session(n)) {
			w.succeed(command)
		}
		w.Run("", "wireback", "replay", "--record")
		w.expect(n + 1)
	}
}
