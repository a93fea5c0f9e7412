package artifact

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const fillerVariable = "KEDA_COMPAT_TEST_FILLER"

func fillWith(content string) func(dir, scratch string) error {
	return func(dir, _ string) error { return os.WriteFile(filepath.Join(dir, "file"), []byte(content), 0o644) }
}

func entryContent(t *testing.T, cache *Cache, contentIfAbsent string) string {
	t.Helper()
	dir, err := cache.Get(t.Context(), "entry", "filling", fillWith(contentIfAbsent))
	require.NoError(t, err)
	content, err := os.ReadFile(filepath.Join(dir, "file"))
	require.NoError(t, err)
	return string(content)
}

// filler is another process, which is half-way through filling the cache's entry.
type filler struct {
	*exec.Cmd
	// Closing finish lets it go on.
	finish io.Closer
}

// startFiller runs the calling test again as a child, in which this call fills and never returns.
func startFiller(t *testing.T, cache *Cache) filler {
	t.Helper()
	if dir := os.Getenv(fillerVariable); dir != "" {
		// The child exits without the test's clean-up.
		require.NoError(t, os.RemoveAll(filepath.Dir(cache.dir)))
		_, err := (&Cache{dir: dir, say: t.Logf}).Get(t.Context(), "entry", "filling", func(dir, scratch string) error {
			err := fillWith("from the other process")(dir, scratch)
			fmt.Println("half-way")
			_, waitErr := io.Copy(io.Discard, os.Stdin)
			return errors.Join(err, waitErr)
		})
		require.NoError(t, err)
		os.Exit(0)
	}
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), fillerVariable+"="+cache.dir)
	stdin, err := cmd.StdinPipe()
	require.NoError(t, err)
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	line, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	require.Equal(t, "half-way\n", line)
	return filler{cmd, stdin}
}

func TestCacheFillsAnEntryOnce(t *testing.T) {
	cache := &Cache{dir: t.TempDir(), say: t.Logf}
	assert.Equal(t, "first", entryContent(t, cache, "first"))
	assert.Equal(t, "first", entryContent(t, cache, "second"))
}

func TestCacheWaitsForAnotherProcess(t *testing.T) {
	cache := &Cache{dir: t.TempDir()}
	other := startFiller(t, cache)
	cache.say = func(format string, _ ...any) {
		if strings.HasPrefix(format, "waiting") {
			assert.NoError(t, other.finish.Close())
		}
	}

	assert.Equal(t, "from the other process", entryContent(t, cache, "from this process"))
	assert.NoError(t, other.Wait())
}

func TestCacheStopsWaitingWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cache := &Cache{dir: t.TempDir(), say: func(string, ...any) { cancel() }}
	startFiller(t, cache)

	_, err := cache.Get(ctx, "entry", "filling", fillWith("from this process"))

	assert.ErrorIs(t, err, context.Canceled)
}

func TestCacheRecoversFromAKilledFill(t *testing.T) {
	cache := &Cache{dir: t.TempDir(), say: t.Logf}
	other := startFiller(t, cache)
	require.NoError(t, other.Process.Kill())
	require.Error(t, other.Wait())
	require.DirExists(t, cache.staging("entry"))

	assert.Equal(t, "from this process", entryContent(t, cache, "from this process"))
	assert.NoDirExists(t, cache.staging("entry"))
}

func TestCacheKeepsNothingOfAFailedFill(t *testing.T) {
	cache := &Cache{dir: t.TempDir(), say: t.Logf}

	_, err := cache.Get(t.Context(), "entry", "filling", func(dir, scratch string) error {
		return errors.Join(fillWith("half")(dir, scratch), errors.New("disk full"))
	})

	require.EqualError(t, err, "filling: disk full")
	assert.NoDirExists(t, cache.staging("entry"))
	nextRun := &Cache{dir: cache.dir, say: t.Logf}
	assert.Equal(t, "whole", entryContent(t, nextRun, "whole"))
}

func TestCleanRemovesOnlyWhatTheCacheMade(t *testing.T) {
	cache := &Cache{dir: t.TempDir(), say: t.Logf}
	killed := startFiller(t, cache)
	require.NoError(t, killed.Process.Kill())
	require.Error(t, killed.Wait())
	_, err := cache.Get(t.Context(), "another", "filling", fillWith("whole"))
	require.NoError(t, err)
	theirs := []string{filepath.Join(cache.dir, "Cargo.lock"), filepath.Join(cache.dir, "trash-1")}
	for _, file := range theirs {
		require.NoError(t, os.WriteFile(file, nil, 0o644))
	}

	require.NoError(t, cache.Clean())

	left, err := filepath.Glob(filepath.Join(cache.dir, "*"))
	require.NoError(t, err)
	assert.Equal(t, theirs, left)
}

func TestCleanSparesAFillUnderWay(t *testing.T) {
	cache := &Cache{dir: t.TempDir(), say: t.Logf}
	other := startFiller(t, cache)

	require.NoError(t, cache.Clean())

	require.NoError(t, other.finish.Close())
	require.NoError(t, other.Wait(), "the fill must survive Clean taking away the directory of entries")
	assert.Equal(t, "from the other process", entryContent(t, cache, "from this process"))
}

func TestCleanRemovesAnEmptiedCacheAndAcceptsAMissingOne(t *testing.T) {
	t.Setenv("KEDA_COMPAT_CACHE", filepath.Join(t.TempDir(), "cache"))
	cache, err := OpenCache(t.Logf)
	require.NoError(t, err)
	entryContent(t, cache, "whole")
	require.DirExists(t, os.Getenv("KEDA_COMPAT_CACHE"))

	require.NoError(t, cache.Clean())
	assert.NoDirExists(t, cache.Dir())
	assert.NoError(t, cache.Clean())
}
