package sandbox

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	// lockFile is locked for as long as the supervisor lives.
	lockFile = "supervisor.lock"
	// keptFile keeps the supervisor alive after its parent has gone.
	keptFile     = "kept"
	sweepTimeout = 30 * time.Second
)

func isKept(dir string) bool { return exists(filepath.Join(dir, keptFile)) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Sweep ends this user's kept sandboxes and removes what killed ones left. It spares those of
// a live run and, if only is set, all with another name.
func Sweep(ctx context.Context, only string) (removed []string, err error) {
	ctx, cancel := context.WithTimeout(ctx, sweepTimeout)
	defer cancel()
	names, err := fs.Glob(os.DirFS(os.TempDir()), dirPrefix+"*")
	for _, name := range names {
		dir := filepath.Join(os.TempDir(), name)
		if only != "" && name != only || !exists(filepath.Join(dir, lockFile)) {
			continue
		}
		lock := flock.New(filepath.Join(dir, lockFile), flock.SetFlag(os.O_RDONLY))
		var free bool
		if os.Remove(filepath.Join(dir, keptFile)) == nil {
			free, _ = lock.TryLockContext(ctx, keptPoll)
		} else {
			free, _ = lock.TryLock()
		}
		if free || !exists(filepath.Join(dir, lockFile)) {
			removed = append(removed, dir)
			err = errors.Join(err, os.RemoveAll(dir), lock.Close())
		}
	}
	return removed, err
}
