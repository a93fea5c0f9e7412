//go:build e2e

package integration_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/container"
	"github.com/keda-compat/keda-compat/matrix"
)

// TestInAContainer is what `make container` runs, with an engine and without user namespaces.
func TestInAContainer(t *testing.T) {
	engine, err := container.Find(t.Context())
	require.NoError(t, err)
	ask := func(args ...string) string {
		answer, _ := engine.Run(t.Context(), nil, args...)
		return answer
	}
	containers := func() string { return ask("ps", "--all", "--quiet", "--filter", "name=keda-compat-cluster-") }
	require.Empty(t, containers(), "another run is using the engine")

	t.Run("check takes it under auto", func(t *testing.T) {
		output, err := kedaCompat(t, "check", "../../examples/shop.yaml", "--k8s", "1.25", "--keda", "2.12.1", "--source", "packages", "--load", "100", "--out", t.TempDir()).CombinedOutput()
		require.NoError(t, err, "%s", output)
		require.Regexp(t, `backend: process, .* in a \w+ container`, string(output))
		assert.Contains(t, string(output), "load 100 → 20 replicas")
		assert.Empty(t, containers())
	})
	t.Run("load steps", TestCheckShowsHowEachObjectScales)
	t.Run("upgrade", TestUpgradeSaysWhatBehavesDifferently)

	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		t.Run("it has no network or mount, and ends on "+signal.String(), func(t *testing.T) {
			run := startRun(t, t.TempDir(), quickThenStuck(t)...)
			require.Eventually(t, func() bool {
				return strings.Contains(ask("cp", containers()+":/cluster/keda-operator-0.log", "-"), `-stuck"`)
			}, patience, 10*glance)
			assert.Equal(t, "none 0 false", ask("inspect", "--format", "{{.HostConfig.NetworkMode}} {{len .Mounts}} {{.HostConfig.Privileged}}", containers()))
			clients := descendantsOf(run.cmd.Process.Pid)
			require.NoError(t, run.cmd.Process.Signal(signal))
			run.wait()
			run.assertNothingLeft(clients)
			assert.Eventually(t, func() bool { return containers() == "" }, patience, glance)
			if signal == syscall.SIGINT {
				cell := run.cells()["quick"]
				assert.Equal(t, matrix.Created, cell.Outcome)
				assert.FileExists(t, filepath.Join(run.out, cell.Logs, "keda-operator.log"))
			}
		})
	}

	t.Run("clean removes its image", func(t *testing.T) {
		require.Contains(t, ask("image", "ls"), "keda-compat.invalid/supervisor")
		clean := kedaCompat(t, "clean")
		clean.Env = append(os.Environ(), "KEDA_COMPAT_CACHE="+t.TempDir(), "TMPDIR="+t.TempDir())
		require.NoError(t, clean.Run())
		assert.NotContains(t, ask("image", "ls"), "keda-compat.invalid/supervisor")
	})
}
