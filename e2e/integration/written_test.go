//go:build e2e

package integration_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

func TestCheckWarnsOfSettingsWithoutEffect(t *testing.T) {
	out := t.TempDir()
	command := kedaCompat(t, "check", "testdata/check/written.yaml", "--fail-on", "unread-key,admission-warning", "--load", "none",
		"--k8s", "1.30", "--keda", "2.20.2", "--backend", "process", "--source", "packages", "--out", out)
	output, err := command.CombinedOutput()
	require.NotNil(t, command.ProcessState, err)
	assert.Equal(t, 1, command.ProcessState.ExitCode(), "%s", output)

	cells := cellsByScenario(t, out)
	for name, want := range map[string][]matrix.Warning{
		"default/typo":     {matrix.UnreadKey},
		"default/typo-job": {matrix.UnreadKey},
		"default/polling":  {matrix.AdmissionWarning},
		"default/sound":    {},
	} {
		assert.Equal(t, matrix.Created, cells[name].Outcome, name)
		assert.Equal(t, want, cells[name].Warnings, name)
	}
	assert.Contains(t, string(output), "queueLenght")
	assert.Contains(t, string(output), "PollingInterval is configured but is not relevant")
}
