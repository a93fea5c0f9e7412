//go:build e2e

package integration_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

func TestTheReportOfAnOwnScenarioStandsAlone(t *testing.T) {
	dir := ownScenarios(t, map[string]string{"mine": "want: rejected"})
	first := runOnCheckPair(t, "", "run", "--scenarios", dir, "--scenario", "mine")
	require.Equal(t, 1, first.status, first.output)
	require.NoError(t, os.RemoveAll(dir))

	results, err := matrix.ReadResults(filepath.Join(first.out, "results.json"))
	require.NoError(t, err)
	assert.Equal(t, new(3600.0), results.Schemas["2.12.1"]["ScaledObject spec.advanced.horizontalPodAutoscalerConfig.behavior.scaleDown.stabilizationWindowSeconds"].Max)

	markdown, err := os.ReadFile(filepath.Join(first.out, "report.md"))
	require.NoError(t, err)
	printed := regexp.MustCompile("(?s)```sh\n(.*?)```").FindSubmatch(markdown)
	require.NotNil(t, printed, "%s", markdown)
	shell := exec.CommandContext(t.Context(), "sh", "-c", string(printed[1]))
	shell.Dir = t.TempDir()
	shell.Env = append(os.Environ(), "PATH="+filepath.Dir(kedaCompat(t).Path)+string(os.PathListSeparator)+os.Getenv("PATH"))
	output, _ := shell.CombinedOutput()
	require.Equal(t, 1, shell.ProcessState.ExitCode(), "%s", output)
	assert.Equal(t, matrix.Created, cellsByScenario(t, filepath.Join(shell.Dir, "keda-compat-results"))["mine"].Outcome)
}
