//go:build e2e

package integration_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

func TestObjectsWithACloudIdentityScale(t *testing.T) {
	run := checkOnNewest(t, "testdata/check/identities.yaml", "--load", "50")
	require.Len(t, run.cells, 18, run.output)
	for name, cell := range run.cells {
		if strings.HasPrefix(name, "default/wrong-") {
			assert.Equal(t, matrix.Error, cell.Outcome, name)
			continue
		}
		assert.Equal(t, "50:10", replicasByLoad(cell), "%s: %s", name, cell.Message)
	}
	assert.Contains(t, run.cells["default/aws-operator"].Supplied, "an AWS role, whose permissions were not checked")
}

func TestStandInsTellWaitingWorkFromTakenWork(t *testing.T) {
	newest := checkOnNewest(t, "testdata/check/runners.yaml", "--load", "10,30")
	older := runOnCheckPair(t, "", "check", "testdata/check/runners.yaml", "--load", "10,30")
	// Ten Jobs run when the load reaches 30. A release that leaves out their work asks for 20 in all.
	assert.Equal(t, "10:10 30:20", replicasByLoad(newest.cells["default/pipelines"]), newest.output)
	assert.Equal(t, "10:10 30:30", replicasByLoad(older.cells["default/pipelines"]), older.output)
	assert.Equal(t, "10:10 30:20", replicasByLoad(older.cells["default/github"]))
	assert.NotEmpty(t, newest.cells["default/chrome"].Scaling)

	assert.Equal(t, "10:0 30:0", replicasByLoad(newest.cells["default/pending-at-zero"]))
	assert.Contains(t, newest.cells["default/pending-at-zero"].Warnings, matrix.NeverScalesUp)
	assert.Greater(t, newest.cells["default/pending"].Scaling[1].Replicas, 1)
	assert.Equal(t, 3, newest.cells["default/kafka-declared"].Scaling[1].Replicas, "its KafkaTopic has three partitions")
	assert.Greater(t, newest.cells["default/kafka"].Scaling[1].Replicas, 3)
	assert.Equal(t, matrix.Created, newest.cells["default/legacy-zone"].Outcome)
	assert.Contains(t, strings.Join(newest.cells["default/secret-host"].Supplied, "\n"), "HOST-FROM-A-SECRET")
}
