//go:build e2e

package integration_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// TestRecordedTracesAreJudgedRightly holds the right reason for each recorded trace. This test shows
// that today's testbed still records traces that get those reasons.
func TestBrokenObjectsDoNotPass(t *testing.T) {
	for kubernetes, keda := range map[string]string{"1.25": "2.12.1", "1.30": "2.20.2"} {
		want := recordedReasons(t, kubernetes, keda)
		out := t.TempDir()
		output, _ := kedaCompat(t, "run", "--k8s", kubernetes, "--keda", keda, "--backend", "process", "--source", "packages",
			"--scenarios", "../testdata/outcomes", "--scenario", "own-*", "--out", out).CombinedOutput()
		cells := cellsByScenario(t, out)
		require.Len(t, cells, len(want), "%s", output)
		for name, cell := range cells {
			reason := verdict.ReasonOf(cell)
			assert.Equal(t, want[name], reason, "%s on %s: %s", name, keda, cell.Message)
			if strings.HasPrefix(name, "own-absent-") {
				assert.Contains(t, cell.Warnings, matrix.BackendUnreachable, "%s on %s", name, keda)
			}
			if reason == verdict.TriggerFails {
				assert.Regexp(t, "unknown time zone Europe/Londn|unsupported protocol scheme|the result is empty", cell.Message, "%s on %s", name, keda)
			}
			assert.FileExists(t, filepath.Join(out, cell.Logs, "traces.jsonl"))
		}
	}
}

// recordedReasons judges the recorded traces of the scenarios in ../testdata/outcomes.
func recordedReasons(t *testing.T, kubernetes, keda string) map[string]verdict.Reason {
	files, err := filepath.Glob("../testdata/traces/" + kubernetes + ".*-" + keda + ".jsonl")
	require.NoError(t, err)
	require.Len(t, files, 1)
	text, err := os.ReadFile(files[0])
	require.NoError(t, err)
	reasons := map[string]verdict.Reason{}
	for line := range strings.Lines(string(text)) {
		recorded := new(trace.Trace)
		require.NoError(t, json.Unmarshal([]byte(line), recorded))
		if strings.HasPrefix(recorded.Scenario, "own-") {
			reasons[recorded.Scenario] = judge.Judge(recorded).Reason
		}
	}
	require.NotEmpty(t, reasons)
	return reasons
}
