package engine

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

func TestOtherReplicasOnAnotherPairCanFailACheck(t *testing.T) {
	object := subjectOf("a", "")
	gate, err := verdict.NewGate([]string{string(matrix.ScalingDiffers)})
	assert.NoError(t, err)
	object.expect = gate.Decide
	cellOf := func(keda matrix.Version, steps ...matrix.LoadStep) matrix.Cell {
		return matrix.Cell{Scenario: "a", KEDA: keda, Outcome: matrix.Created, Reason: string(verdict.HPACreated), Scaling: steps}
	}
	results := matrix.Results{Cells: []matrix.Cell{
		cellOf("2.12.1", matrix.LoadStep{Load: "down", Replicas: 5}), cellOf("2.16.1"), cellOf("2.20.2", matrix.LoadStep{Load: "down", Replicas: 3}),
	}}
	compareAcrossPairs(results.Cells, []*subject{object})
	assert.Equal(t, 1, verdict.ExitStatus(&results))
	assert.Empty(t, results.Cells[1].Warnings, "a missing count is no difference")

	results.Cells[0].Scaling[0].Replicas = 3
	compareAcrossPairs(results.Cells, []*subject{object})
	assert.Zero(t, verdict.ExitStatus(&results))
	assert.Empty(t, results.Cells[2].Evidence.Quotes)
}
