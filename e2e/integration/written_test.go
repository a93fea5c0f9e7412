//go:build e2e

package integration_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/matrix"
)

func TestCheckWarnsOfSettingsWithoutEffect(t *testing.T) {
	run := checkOnNewest(t, "testdata/check/written.yaml", "--fail-on", "unread-key,admission-warning", "--load", "none")
	assert.Equal(t, 1, run.status, run.output)
	for name, want := range map[string][]matrix.Warning{
		"default/unread":     {matrix.UnreadKey},
		"default/unread-job": {matrix.UnreadKey},
		"default/polling":    {matrix.AdmissionWarning},
		"default/sound":      {},
	} {
		assert.Equal(t, matrix.Created, run.cells[name].Outcome, name)
		assert.Equal(t, want, run.cells[name].Warnings, name)
	}
	assert.Contains(t, run.output, "batchSize")
	assert.Contains(t, run.output, "PollingInterval is configured but is not relevant")
}

func TestWhatTheInputContradictsIsAFinding(t *testing.T) {
	for _, run := range []checkRun{
		checkOnNewest(t, "testdata/check/contradicted.yaml", "--load", "none"),
		runOnCheckPair(t, "", "check", "testdata/check/contradicted.yaml", "--load", "none"),
	} {
		run.assertOutcomes(t, map[string]matrix.Outcome{
			"default/sound": matrix.Created, "default/wrong-key": matrix.Error, "default/wrong-target": matrix.Error,
			"default/slip": matrix.Error, "default/unknown-field": matrix.Rejected,
		})
		assert.Contains(t, run.cells["default/wrong-key"].Message, `"password"`)
		assert.Contains(t, run.cells["default/wrong-target"].Message, `"invoices"`)
		assert.Contains(t, run.cells["default/slip"].Message, `"listLength"`)
		assert.Contains(t, run.cells["default/unknown-field"].Message, "maxReplicas")
		assert.Contains(t, run.output, "✓ default/sound (on a made-up target)")
	}
}
