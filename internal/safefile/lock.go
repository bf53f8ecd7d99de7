package safefile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	// lockPatience is shorter than the shortest time-out that the client gives
	// our hooks, so that a failure can still be reported.
	lockPatience = 20 * time.Second
	lockRetry    = 3 * time.Millisecond
)

// Lock takes an exclusive lock on a lock file, which it creates and never
// removes. The system releases the lock if the process dies, so none can stick.
// It is not reentrant.
func Lock(path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), DirMode); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	lock := flock.New(path, flock.SetPermissions(FileMode))
	_, err = lock.TryLockContext(ctx, lockRetry)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another process has held %s for over %s", path, lockPatience)
	}
	if err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil // Exiting releases it in any case.
}
