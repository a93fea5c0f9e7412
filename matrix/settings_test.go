package matrix_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/matrix"
)

func withoutWebhooks(lines ...string) *matrix.Results {
	results := resultsOf(lines...)
	for i := range results.Cells {
		results.Cells[i].Settings = &matrix.Settings{NoWebhooks: true}
	}
	return results
}

func TestSettingsReadAsTheirFlags(t *testing.T) {
	settings := &matrix.Settings{NoWebhooks: true, OperatorEnv: []string{"A=$(b) c"}, OperatorFlags: []string{"--d=e"}}
	assert.Equal(t, `--no-webhooks --operator-env 'A=$(b) c' --operator-flag=--d=e`, settings.String())
	assert.Empty(t, (*matrix.Settings)(nil).String())
}

func TestMergeKeepsCellsOfOtherSettings(t *testing.T) {
	const rejected, created, notRun = "a 1.26.15 2.12.1 kind rejected", "a 1.26.15 2.12.1 kind created", "a 1.26.15 2.12.1 kind not-run"
	assert.Equal(t, []string{rejected, created}, cellLines(matrix.Merge(withoutWebhooks(created), resultsOf(rejected)).Cells))
	assert.Equal(t, []string{notRun, created}, cellLines(matrix.Merge(withoutWebhooks(created), resultsOf(notRun)).Cells))
	assert.Equal(t, []string{created}, cellLines(matrix.Merge(withoutWebhooks(rejected), withoutWebhooks(created)).Cells))
	assert.Equal(t, []string{created}, cellLines(matrix.Merge(resultsOf("a 1.26 2.12.1 kind not-run"), withoutWebhooks(created)).Cells))
}
