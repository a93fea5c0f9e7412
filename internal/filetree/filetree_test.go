package filetree

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func makeTree(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, file := range []string{"tree/v2/a", "tree/skipped/b", "outside/c"} {
		require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o755))
		require.NoError(t, os.WriteFile(file, nil, 0o644))
	}
	for link, target := range map[string]string{
		"tree/current": "v2", "tree/v2/up": "..", "tree/out": "../outside", "tree/out-again": "../outside",
		"tree/gone": "nowhere", "tree/self": "self", "tree/same": "v2/a", "outside/back": "../tree",
	} {
		require.NoError(t, os.Symlink(target, link))
	}
}

func TestWalkFollowsLinksAndEntersEachDirectoryOnce(t *testing.T) {
	makeTree(t)
	var paths []string
	entries := map[string]Entry{}
	require.NoError(t, Walk("tree", func(entry Entry) error {
		paths = append(paths, entry.Path)
		entries[entry.Path] = entry
		if entry.Path == "tree/skipped" {
			return fs.SkipDir
		}
		return nil
	}))
	require.Equal(t, []string{"tree", "tree/skipped", "tree/v2", "tree/v2/a", "tree/gone", "tree/out", "tree/out/c", "tree/same", "tree/self"}, paths)
	require.Equal(t, entries["tree/v2/a"].Real, entries["tree/same"].Real)
	require.True(t, filepath.IsAbs(entries["tree/out/c"].Real))
	require.ErrorIs(t, entries["tree/gone"].Err, ErrDanglingLink)
	require.EqualError(t, entries["tree/self"].Err, "too many levels of symbolic links")
}

func TestWalkVisitsAFileOrAMissingRoot(t *testing.T) {
	makeTree(t)
	for root, want := range map[string]error{"outside/c": nil, "missing": fs.ErrNotExist} {
		visits := 0
		err := Walk(root, func(entry Entry) error {
			visits++
			return entry.Err
		})
		require.ErrorIs(t, err, want)
		require.Equal(t, 1, visits)
	}
}

func TestAnErrorEndsTheWalk(t *testing.T) {
	makeTree(t)
	stop, last := errors.New("stop"), ""
	err := Walk("tree", func(entry Entry) error {
		last = entry.Path
		if entry.Path == "tree/v2/a" {
			return stop
		}
		return nil
	})
	require.ErrorIs(t, err, stop)
	require.Equal(t, "tree/v2/a", last)
}
