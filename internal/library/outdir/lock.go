package outdir

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

const (
	windowsLockName = ".tfmodgen.lock"
	lockRetryDelay  = 50 * time.Millisecond
)

// lock keeps other runs out of the folder. The system drops the lock when a run is killed.
// It is held on the folder itself, which leaves no file behind; Windows can lock only a file.
func lock(ctx context.Context, job Job, exclusive bool) (unlock func(), err error) {
	path, flag := job.Root, os.O_RDONLY
	if runtime.GOOS == "windows" {
		path, flag = filepath.Join(job.Root, windowsLockName), os.O_RDONLY|os.O_CREATE
	}
	if !exclusive && !exists(path) {
		return func() {}, nil
	}
	held := flock.New(path, flock.SetFlag(flag))
	try, wait := held.TryRLock, held.TryRLockContext
	if exclusive {
		try, wait = held.TryLock, held.TryLockContext
	}
	locked, err := try()
	if err == nil && !locked {
		if job.Waiting != nil {
			job.Waiting()
		}
		_, err = wait(ctx, lockRetryDelay)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot lock the output folder: %w", err)
	}
	return func() { _ = held.Unlock() }, nil
}
