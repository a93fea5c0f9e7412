package artifact

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	lockPoll     = 200 * time.Millisecond
	progressTick = 30 * time.Second
)

// Cache is a directory of entries. An entry appears by one rename, so it is whole or absent,
// whenever a run is killed; a lock keeps two runs from making the same entry.
type Cache struct {
	dir string
	say func(format string, args ...any)
	// failures maps names to errors, so that a run asks only once for what cannot be had.
	failures sync.Map
}

// OpenCache returns the cache at $KEDA_COMPAT_CACHE, or under the user's cache directory.
// It reports long work to say, a line at a time.
func OpenCache(say func(format string, args ...any)) (*Cache, error) {
	dir := os.Getenv("KEDA_COMPAT_CACHE")
	if dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("%w; set KEDA_COMPAT_CACHE to a directory", err)
		}
		dir = filepath.Join(base, "keda-compat")
	}
	dir, err := filepath.Abs(dir)
	return &Cache{dir: dir, say: say}, err
}

// Dir is where the cache lives.
func (c *Cache) Dir() string { return c.dir }

// The cache keeps to these names, so that Clean is safe in a directory that holds other things.
func (c *Cache) entry(name string) string   { return filepath.Join(c.dir, "keda-compat-entries", name) }
func (c *Cache) staging(name string) string { return filepath.Join(c.dir, "keda-compat-staging", name) }

// Get returns the directory of the named entry. If there is none, or it is damaged or lacks a needed
// file, fill makes it in dir, with scratch as a place for anything else; doing describes that work,
// as in "compiling KEDA 2.12.1".
func (c *Cache) Get(ctx context.Context, name, doing string, fill func(dir, scratch string) error, needed ...string) (string, error) {
	entry := c.entry(name)
	if verify(entry, needed) == nil {
		return entry, nil
	}
	if failure, failed := c.failures.Load(name); failed {
		return "", failure.(error)
	}
	unlock, err := c.lock(ctx, name, doing)
	if err != nil {
		return "", err
	}
	defer unlock()
	damage := verify(entry, needed)
	if damage == nil {
		return entry, nil
	}
	task := doing
	if exists(entry) {
		task = fmt.Sprintf("%s again, as the cache's %s is damaged or incomplete (%v)", doing, entry, damage)
	}

	// The work gets a fresh directory, because the children of a killed run may still be writing to the old one.
	_ = os.RemoveAll(c.staging(name))
	defer os.RemoveAll(c.staging(name))
	work := filepath.Join(c.staging(name), fmt.Sprint(time.Now().UnixNano()))
	dir := filepath.Join(work, "entry")
	scratch := filepath.Join(work, "scratch")
	if err := errors.Join(os.MkdirAll(dir, 0o755), os.MkdirAll(scratch, 0o755)); err != nil {
		return "", err
	}
	c.say("%s; this can take minutes, and happens once", task)
	stop := c.showProgress(doing)
	defer stop()
	if err := fill(dir, scratch); err != nil {
		err = fmt.Errorf("%s: %w", task, err)
		if ctx.Err() == nil {
			c.failures.Store(name, err)
		}
		return "", err
	}
	if err := errors.Join(recordContents(dir), os.MkdirAll(filepath.Dir(entry), 0o755)); err != nil {
		return "", err
	}
	// If a damaged entry cannot be moved away, the next rename says so.
	_ = os.Rename(entry, filepath.Join(work, "damaged"))
	return entry, os.Rename(dir, entry)
}

func (c *Cache) lock(ctx context.Context, name, doing string) (unlock func(), err error) {
	if err := os.MkdirAll(c.staging(""), 0o755); err != nil {
		return nil, fmt.Errorf("%w; set KEDA_COMPAT_CACHE to a directory that you can write to", err)
	}
	lock := flock.New(c.staging(name + ".lock"))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		c.say("waiting for another job, which is %s", doing)
		_, err = lock.TryLockContext(ctx, lockPoll)
	}
	return func() { _ = lock.Close() }, err
}

func (c *Cache) showProgress(doing string) (stop func()) {
	start := time.Now()
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		_ = wait.PollUntilContextCancel(ctx, progressTick, false, func(context.Context) (bool, error) {
			c.say("still %s (%s)", doing, time.Since(start).Round(time.Second))
			return false, nil
		})
	}()
	return stop
}

// Clean empties the cache. It leaves alone what another run is making.
func (c *Cache) Clean() error {
	locks, _ := fs.Glob(os.DirFS(c.staging("")), "*.lock")
	for _, file := range locks {
		lock := flock.New(c.staging(file))
		if locked, _ := lock.TryLock(); locked {
			_ = os.RemoveAll(c.staging(strings.TrimSuffix(file, ".lock")))
			_ = os.Remove(c.staging(file))
			_ = lock.Close()
		}
	}
	if exists(c.entry("")) {
		// The entries are moved away first, so that no other run finds one that is half removed.
		trash := c.staging(fmt.Sprint("trash-", time.Now().UnixNano()))
		if err := errors.Join(os.MkdirAll(c.staging(""), 0o755), os.Rename(c.entry(""), trash)); err != nil {
			return err
		}
	}
	trash, _ := fs.Glob(os.DirFS(c.staging("")), "trash-*")
	for _, name := range trash {
		if err := os.RemoveAll(c.staging(name)); err != nil {
			return err
		}
	}
	// These fail, rightly, if anything is left inside.
	_ = os.Remove(c.staging(""))
	_ = os.Remove(c.dir)
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
