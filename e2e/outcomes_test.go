//go:build e2e

package e2e_test

import (
	"path/filepath"
	"testing"

	"github.com/keda-compat/keda-compat/internal/verdict"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

// The recorded traces show that the judge is right, and this that today's testbed records the like.
func TestBrokenObjectsDoNotPass(t *testing.T) {
	for kubernetes, keda := range map[string]matrix.Version{"1.25": "2.12.1", "1.30": "2.20.2"} {
		out := t.TempDir()
		output, _ := kedaCompat(t, "run", "--k8s", kubernetes, "--keda", string(keda), "--backend", "process", "--source", "packages",
			"--scenarios", "testdata/outcomes", "--scenario", "own-*", "--out", out).CombinedOutput()
		cells := cellsByScenario(t, out)
		require.Len(t, cells, len(ownReasons), "%s", output)
		for name, cell := range cells {
			assertOwnFinding(t, keda, name, verdict.ReasonOf(cell), cell.Message, cell.Warnings)
			assert.FileExists(t, filepath.Join(out, cell.Logs, "traces.jsonl"))
		}
	}
}
