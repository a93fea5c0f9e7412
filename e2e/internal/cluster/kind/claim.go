package kind

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/container"
)

// claim is a cluster's name and private directory. Its lock tells Sweep that the run is alive.
type claim struct {
	name string
	lock *flock.Flock
}

// ownPrefix starts the name of every cluster whose lock this process could see. Another user, or
// another machine that shares the engine, gets another prefix.
func ownPrefix() string {
	host, _ := os.Hostname() // Without a name, the other two still tell users apart.
	return fmt.Sprintf("keda-compat-%.3x-", sha256.Sum256(fmt.Appendln(nil, host, os.Getuid(), filepath.Clean(os.TempDir()))))
}

func newClaim() (claim, error) {
	// The directory gets its name only once it is locked. Otherwise a Sweep could take it for a leftover.
	unnamed, err := os.MkdirTemp("", "keda-compat-claim-")
	if err != nil {
		return claim{}, err
	}
	c := claim{name: ownPrefix() + strings.ToLower(rand.Text()[:8]), lock: lockIn(unnamed)}
	if err = c.lock.Lock(); err == nil {
		err = os.Rename(unnamed, c.dir())
	}
	if err != nil {
		return claim{}, errors.Join(err, c.lock.Close(), os.RemoveAll(unnamed))
	}
	return c, nil
}

func lockIn(dir string) *flock.Flock { return flock.New(filepath.Join(dir, "lock")) }

func (c claim) dir() string        { return filepath.Join(os.TempDir(), c.name) }
func (c claim) kubeconfig() string { return filepath.Join(c.dir(), "kubeconfig") }

// discard removes the directory and gives up the name.
func (c claim) discard() error { return errors.Join(os.RemoveAll(c.dir()), c.lock.Close()) }

// Sweep removes the clusters and private files that killed or kept runs left, and returns their
// names. It leaves a live run's, and those that this tool did not make for this user. If only
// is set, it leaves all with another name.
func Sweep(ctx context.Context, only string) (removed []string, err error) {
	if only != "" && !strings.HasPrefix(only, ownPrefix()) {
		return nil, nil
	}
	names, err := fs.Glob(os.DirFS(os.TempDir()), ownPrefix()+"*")
	if err != nil {
		return nil, err
	}
	var clusters []string
	found, absent := container.Find(ctx)
	engine := engine{found}
	if absent == nil {
		if clusters, err = engine.provider().List(); err != nil {
			return nil, withOutput(err)
		}
	}
	names = append(names, clusters...)
	slices.Sort(names)
	var errs []error
	for _, name := range slices.Compact(names) {
		if ctx.Err() != nil {
			return removed, ctx.Err()
		}
		if only != "" && name != only {
			continue
		}
		left, abandoned, err := takeOver(name)
		if !abandoned {
			errs = append(errs, err)
			continue
		}
		if slices.Contains(clusters, name) {
			err = withOutput(engine.provider().Delete(name, left.kubeconfig()))
		}
		if err = errors.Join(err, left.discard()); err == nil {
			removed = append(removed, name)
		}
		errs = append(errs, err)
	}
	return removed, errors.Join(errs...)
}

// takeOver claims a name of ours that no live run holds.
func takeOver(name string) (left claim, abandoned bool, err error) {
	if !strings.HasPrefix(name, ownPrefix()) {
		return claim{}, false, nil
	}
	left = claim{name: name}
	left.lock = lockIn(left.dir())
	abandoned, err = left.lock.TryLock()
	if errors.Is(err, fs.ErrNotExist) { // A reboot empties the temporary directory.
		return left, true, nil
	}
	return left, abandoned, err
}
