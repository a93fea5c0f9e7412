//go:build e2e

package integration_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

func TestCheckMakesUpMissingValues(t *testing.T) {
	run := runOnCheckPair(t, "", "check", "testdata/madeup.yaml", "--load", "none")

	for _, name := range []string{"default/brokers", "default/databases", "default/job"} {
		cell := run.cells[name]
		require.Equal(t, matrix.Created, cell.Outcome, run.output)
		assert.Contains(t, strings.Join(cell.Supplied, "\n"), "a value of ", name)
		for _, trigger := range cell.Triggers {
			assert.True(t, trigger.Read, "%s: %s: %s", name, trigger.Type, trigger.Why)
		}
	}

	unlucky := run.cells["default/unlucky"]
	assert.Equal(t, "credential-missing", unlucky.Reason, unlucky.Message)
	assert.NotContains(t, strings.Join(unlucky.Supplied, "\n"), "made-up")
	assert.Equal(t, matrix.Error, run.cells["default/no-query"].Outcome, run.output)
}
