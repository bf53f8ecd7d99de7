package safefile

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// lockPatience is shorter than the time-out of the hooks that take a lock, so
// that a failure can still be reported.
const lockPatience = 25 * time.Second

// Lock takes an exclusive lock on a lock file, which it creates and never
// removes. The system releases the lock if the process dies, so none can stick.
// It is not reentrant.
func Lock(path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), DirMode); err != nil {
		return nil, err
	}
	lock := flock.New(path, flock.SetPermissions(FileMode))
	unlock = func() { _ = lock.Unlock() } // Exiting releases it in any case.
	if locked, err := lock.TryLock(); locked || err != nil {
		return unlock, err
	}
	// Waiting in the kernel hands the lock on at once. With polling it would lie
	// idle between holders, while the waiters took the processor from them.
	taken := make(chan error, 1)
	go func() { taken <- lock.Lock() }()
	select {
	case err := <-taken:
		return unlock, err
	case <-time.After(lockPatience):
		go func() { <-taken; unlock() }()
		return nil, fmt.Errorf("other processes have held %s for over %s", path, lockPatience)
	}
}
