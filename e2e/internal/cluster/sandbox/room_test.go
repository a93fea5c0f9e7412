package sandbox

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestATemporaryDirectoryThatCannotBeUsedIsNamed(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	require.NoError(t, CheckRoom(0))
	require.ErrorContains(t, CheckRoom(1<<50), "the temporary directory "+dir+" is too full")

	t.Setenv("TMPDIR", filepath.Join(dir, "absent"))
	_, err := Open(false)
	require.ErrorContains(t, err, "set TMPDIR")
	require.NotErrorIs(t, err, ErrNoIsolation)
}
