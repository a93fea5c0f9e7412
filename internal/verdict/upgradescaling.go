package verdict

import (
	"fmt"
	"slices"

	"github.com/keda-compat/keda-compat/internal/text/scalingtext"
	"github.com/keda-compat/keda-compat/matrix"
)

// ScalingChange is how an object scales differently at a step of an upgrade than before it.
type ScalingChange struct {
	Step     int
	Replicas []Since[ReplicaDifference]
	Requests []Since[RequestDifference]
}

// Since is a difference, and the earlier step that it is a difference from.
type Since[D any] struct {
	Difference D
	Step       int
}

// IsProblem is false if only a request changes.
func (c ScalingChange) IsProblem() bool { return len(c.Replicas) > 0 }

// UnderLoad returns the cell of each step that went through the load steps.
func (u Upgrade) UnderLoad() []*matrix.Cell {
	var cells []*matrix.Cell
	for step := range u {
		cells = append(cells, &u[step][Created])
	}
	return cells
}

// ScalingChanges lists the steps that bring other replicas or another request.
func (u Upgrade) ScalingChanges() []ScalingChange {
	var changes []ScalingChange
	for step := range u {
		if change := u.scalingChangeAt(step); change.Replicas != nil || change.Requests != nil {
			changes = append(changes, change)
		}
	}
	return changes
}

// scalingChangeAt compares each count and request of a step with the last step before it that has one.
func (u Upgrade) scalingChangeAt(step int) ScalingChange {
	change := ScalingChange{Step: step}
	cells := u.UnderLoad()
	for earlier := step - 1; earlier >= 0; earlier-- {
		between := cells[earlier+1 : step]
		differences := CompareScaling(*cells[earlier], *cells[step])
		for _, difference := range differences.Replicas {
			hasCount := func(cell *matrix.Cell) bool {
				_, found := countAt(*cell, difference.Trigger, difference.At.Load)
				return found
			}
			if !slices.ContainsFunc(between, hasCount) {
				change.Replicas = append(change.Replicas, Since[ReplicaDifference]{difference, earlier})
			}
		}
		for _, difference := range differences.Requests {
			hasRequest := func(cell *matrix.Cell) bool { return scalingtext.Request(cell, difference.Trigger) != "" }
			if !slices.ContainsFunc(between, hasRequest) {
				change.Requests = append(change.Requests, Since[RequestDifference]{difference, earlier})
			}
		}
	}
	return change
}

// takeScaling gives the cell that stands for a step what the load showed there.
func takeScaling(cell *matrix.Cell, loaded matrix.Cell) {
	cell.Scaling = loaded.Scaling
	cell.MissingLoads = loaded.MissingLoads
	cell.Triggers = loaded.Triggers
	cell.MaxReplicas = loaded.MaxReplicas
	// Counts without an HPA would read as Jobs.
	if len(cell.Scaling) > 0 && len(cell.Evidence.HPA) == 0 {
		cell.Evidence.HPA = loaded.Evidence.HPA
	}
}

func (u Upgrade) warnOfOtherReplicas(cell *matrix.Cell, change ScalingChange) {
	for _, count := range change.Replicas {
		before := u[count.Step][Created]
		Warn(cell, matrix.ScalingDiffers, fmt.Sprintf("%s on %s/%s", count.Difference, before.Kubernetes.Minor(), before.KEDA))
	}
}
