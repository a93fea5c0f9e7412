//go:build e2e

package integration_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

func TestASlowObjectTakesNoAnswerFromItsNeighbours(t *testing.T) {
	run := runOnCheckPair(t, "", "check", "testdata/check/slow-neighbour.yaml", "--load", "10")
	assert.Equal(t, verdict.ServerAbsent, verdict.ReasonOf(run.cells["shop/slow"]), run.output)
	for _, name := range []string{"shop/web", "shop/orders", "shop/office"} {
		assert.Equal(t, matrix.Created, run.cells[name].Outcome, run.output)
		assert.NotEmpty(t, run.cells[name].Scaling, name)
	}
}

func TestUpgradeKeepsOneClusterAfterACrashAndCleanStopsJustThatOne(t *testing.T) {
	// The clusters live in the temporary directory, so no clean of this test can reach another's.
	tmp := t.TempDir()
	cache := t.TempDir()
	clean := func(args ...string) error {
		command := kedaCompat(t, append([]string{"clean"}, args...)...)
		command.Env = append(os.Environ(), "TMPDIR="+tmp, "KEDA_COMPAT_CACHE="+cache)
		return command.Run()
	}
	t.Cleanup(func() { assert.NoError(t, clean("--keep-cache")) })
	keep := func(args ...string) (name string) {
		command := kedaCompat(t, append(args, "--keep", "--source", "packages", "--out", t.TempDir())...)
		command.Env = append(os.Environ(), "TMPDIR="+tmp)
		output, _ := command.CombinedOutput()
		kept := regexp.MustCompile("until `keda-compat clean (\\S+)`").FindAllSubmatch(output, -1)
		require.Len(t, kept, 1, "%s", output)
		return string(kept[0][1])
	}
	assertClusters := func(names ...string) {
		t.Helper()
		dirs, err := filepath.Glob(filepath.Join(tmp, "keda-compat-cluster-*"))
		require.NoError(t, err)
		for i, dir := range dirs {
			dirs[i] = filepath.Base(dir)
		}
		assert.ElementsMatch(t, names, dirs)
	}

	upgraded := keep("upgrade", "testdata/check/crasher.yaml", "--from", "1.24/2.12.1", "--to", "1.25/2.12.1", "--load", "none")
	assertClusters(upgraded)
	other := keep("run", "--k8s", "1.25", "--keda", "2.12.1", "--scenario", "cpu-twice", "--backend", "process")

	assert.Error(t, clean(""))
	assert.Error(t, clean("keda-compat-cluster-*"))
	assertClusters(upgraded, other)
	assert.NoError(t, clean(upgraded))
	assertClusters(other)
}
