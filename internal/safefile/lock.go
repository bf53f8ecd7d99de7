package safefile

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	// lockPatience is shorter than the shortest time-out that the client gives
	// our hooks, so that a failure can still be reported.
	lockPatience = 20 * time.Second
	// The pause between attempts grows, so that many waiters do not starve the holder.
	firstPause, longestPause = 2 * time.Millisecond, 100 * time.Millisecond
)

// Lock takes an exclusive lock on a lock file, which it creates and never
// removes. The system releases the lock if the process dies, so none can stick.
// It is not reentrant.
func Lock(path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), DirMode); err != nil {
		return nil, err
	}
	lock, deadline := flock.New(path, flock.SetPermissions(FileMode)), time.Now().Add(lockPatience)
	for pause := firstPause; time.Now().Before(deadline); pause = min(pause*3/2, longestPause) {
		if locked, err := lock.TryLock(); err != nil {
			return nil, err
		} else if locked {
			return func() { _ = lock.Unlock() }, nil // Exiting releases it in any case.
		}
		time.Sleep(pause/2 + rand.N(pause))
	}
	return nil, fmt.Errorf("another process has held %s for over %s", path, lockPatience)
}
