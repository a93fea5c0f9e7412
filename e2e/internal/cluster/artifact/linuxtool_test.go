package artifact

import (
	"debug/elf"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheLinuxToolIsShippedOrBuiltFromUnchangedSource(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	write := func(name, text string) string {
		path := filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		return path
	}
	source, executable, link := filepath.Join(dir, "source"), write("bin/keda-compat", "installed"), filepath.Join(dir, "link")
	require.NoError(t, os.Symlink(executable, link))
	find := func() (string, error) {
		return linuxToolFor(t.Context(), &Cache{dir: filepath.Join(dir, "cache"), say: t.Logf}, link, source)
	}
	_, err = find()
	assert.ErrorContains(t, err, "copy keda-compat-linux from the release archive to "+filepath.Join(dir, "bin"))

	write("source/go.mod", "module tool\n")
	write("source/cmd/keda-compat/main.go", "package main\nfunc main() {}\n")
	edited := write("source/e2e/e2e.go", "package e2e\n")
	require.NoError(t, os.Chtimes(edited, time.Time{}, time.Now().Add(time.Hour)))
	_, err = find()
	assert.ErrorContains(t, err, "e2e.go has changed since")

	require.NoError(t, os.Chtimes(edited, time.Time{}, time.Now().Add(-time.Hour)))
	built, err := find()
	require.NoError(t, err)
	program, err := elf.Open(built)
	require.NoError(t, err)
	require.NoError(t, program.Close())

	shipped := write("bin/keda-compat-linux", "shipped")
	found, err := find()
	require.NoError(t, err)
	assert.Equal(t, shipped, found)
}

func TestTheSourceDirectoryIsTheRootOfTheModule(t *testing.T) {
	assert.FileExists(t, filepath.Join(sourceDir(), "go.mod"))
}
