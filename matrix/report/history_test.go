package report

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/matrix"
)

func TestAWrongCellShowsItsReplicasOverTime(t *testing.T) {
	cell := &matrix.Cell{Outcome: matrix.Wrong}
	assert.Empty(t, evidence(cell))
	cell.Evidence.Replicas = []matrix.ReplicaCount{{Seconds: 0.21, Step: 1, Replicas: 1}, {Seconds: 3, Step: 3, Replicas: 5}, {Seconds: 4.5, Step: 3, Replicas: 1}}
	assert.Equal(t, []detail{{Label: "replicas", Text: "step 1: 1 at 0.2 s; step 3: 5 at 3.0 s, 1 at 4.5 s"}}, evidence(cell))
	cell.Evidence.Replicas = slices.Repeat(cell.Evidence.Replicas, 5)
	assert.Regexp(t, `4\.5 s, and 3 more$`, evidence(cell)[0].Text)
}
