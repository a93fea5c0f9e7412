package artifact

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/mod/modfile"
)

const upstreamGoMod = `module example.com/upstream/v2

go 1.22.0

toolchain go1.22.5

require (
	example.com/plain v1.1.0
	example.com/staged v0.0.0
)

replace (
	example.com/pinned => example.com/fork v1.2.0
	example.com/staged => ./staging/staged
	example.com/stale => example.com/stale v1.0.0
)
`

func upstreamModule(t *testing.T, goMod string) goModule {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte(goMod), 0o444))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "go.sum"), []byte("upstream's sums\n"), 0o444))
	return goModule{Path: "example.com/upstream/v2", Version: "v2.3.4", Dir: dir, GoMod: filepath.Join(dir, "go.mod")}
}

func TestBuildModuleRepeatsUpstreamsPins(t *testing.T) {
	dir := t.TempDir()
	bumps := map[string]string{"example.com/stale": "v1.0.2", "example.com/indirect": "v1.5.0"}

	require.NoError(t, writeBuildModule(dir, upstreamModule(t, upstreamGoMod), "v0.3.4", bumps))

	text, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	require.NoError(t, err)
	file, err := modfile.Parse("go.mod", text, nil)
	require.NoError(t, err)
	assert.Equal(t, "build", file.Module.Mod.Path)
	assert.Equal(t, "1.22.0", file.Go.Version)
	assert.Nil(t, file.Toolchain)
	var required, replaced []string
	for _, line := range file.Require {
		required = append(required, line.Mod.String())
	}
	for _, line := range file.Replace {
		replaced = append(replaced, line.Old.String()+" => "+line.New.String())
	}
	assert.ElementsMatch(t, []string{"example.com/plain@v1.1.0", "example.com/staged@v0.0.0", "example.com/upstream/v2@v2.3.4"}, required)
	assert.ElementsMatch(t, []string{
		"example.com/pinned => example.com/fork@v1.2.0",
		"example.com/staged => example.com/staged@v0.3.4",
		"example.com/stale => example.com/stale@v1.0.2",
		"example.com/indirect => example.com/indirect@v1.5.0",
	}, replaced)
	sums, err := os.ReadFile(filepath.Join(dir, "go.sum"))
	require.NoError(t, err)
	assert.Equal(t, "upstream's sums\n", string(sums))
}

func TestBuildModuleReportsABrokenUpstream(t *testing.T) {
	assert.ErrorContains(t, writeBuildModule(t.TempDir(), upstreamModule(t, "nonsense here\n"), "", nil), "go.mod:1")

	withoutSums := upstreamModule(t, upstreamGoMod)
	require.NoError(t, os.Remove(filepath.Join(withoutSums.Dir, "go.sum")))
	assert.ErrorContains(t, writeBuildModule(t.TempDir(), withoutSums, "v0.3.4", nil), "go.sum")
}
