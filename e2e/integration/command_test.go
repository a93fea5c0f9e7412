//go:build e2e

// These tests run the keda-compat command on real clusters. `make integration` runs them.
package integration_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e"
	"github.com/keda-compat/keda-compat/matrix"
)

func TestMain(m *testing.M) {
	// The benchmarks start clusters from this process, which then has to act as their supervisor too.
	e2e.Supervise()
	os.Exit(m.Run())
}

// kedaCompat returns a command that runs the real binary, which it builds as `make build` does.
func kedaCompat(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	binary, err := filepath.Abs("../../bin/keda-compat")
	require.NoError(t, err)
	output, err := exec.Command("go", "build", "-o", binary, "../../cmd/keda-compat").CombinedOutput()
	require.NoError(t, err, "%s", output)
	return exec.Command(binary, args...)
}

func cellsByScenario(t *testing.T, out string) map[string]matrix.Cell {
	t.Helper()
	results, err := matrix.ReadResults(filepath.Join(out, "results.json"))
	require.NoError(t, err)
	cells := map[string]matrix.Cell{}
	for _, cell := range results.Cells {
		cells[cell.Scenario] = cell
	}
	return cells
}
