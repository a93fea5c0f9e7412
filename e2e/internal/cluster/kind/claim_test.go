package kind

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// withoutEngine hides any engine, and gives the test a temporary directory of its own.
func withoutEngine(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	t.Setenv("TMPDIR", t.TempDir())
	t.Setenv("KIND_EXPERIMENTAL_PROVIDER", "")
}

func TestSweepTakesOnlyWhatNoRunHolds(t *testing.T) {
	withoutEngine(t)
	live, err := newClaim()
	require.NoError(t, err)
	left, err := newClaim()
	require.NoError(t, err)
	require.NoError(t, left.lock.Close())
	foreign := filepath.Join(os.TempDir(), "keda-compat-mine")
	require.NoError(t, os.Mkdir(foreign, 0o700))

	removed, err := Sweep(t.Context(), "")
	require.NoError(t, err)
	require.Equal(t, []string{left.name}, removed)
	require.NoDirExists(t, left.dir())
	require.DirExists(t, live.dir())
	require.DirExists(t, foreign)
	require.NoError(t, live.discard())
}

func TestAClusterWithoutItsDirectoryIsTakenOnlyIfItIsOurs(t *testing.T) {
	withoutEngine(t)
	anotherUsers := ownPrefix() + "abcdefgh"
	t.Setenv("TMPDIR", t.TempDir())
	for name, want := range map[string]bool{ownPrefix() + "abcdefgh": true, anotherUsers: false, "kind": false} {
		_, abandoned, err := takeOver(name)
		require.NoError(t, err)
		require.Equal(t, want, abandoned, name)
	}
}
