package rehearsal

import (
	"fmt"
	"slices"

	"github.com/keda-compat/keda-compat/internal/text/scalingtext"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// shift is how an object scales differently at a step than before it.
type shift struct {
	object   Object
	step     int
	replicas []since[verdict.ReplicaDifference]
	requests []since[verdict.RequestDifference]
}

// since is a difference, and the earlier step that it is a difference from.
type since[D fmt.Stringer] struct {
	difference D
	step       int
}

// isProblem is false if only a request changes.
func (s shift) isProblem() bool { return len(s.replicas) > 0 }

// loaded returns the cell of each step that the load was put on.
func (o Object) loaded() []*matrix.Cell {
	var cells []*matrix.Cell
	for step := range o.Answers {
		cells = append(cells, &o.Answers[step][Created])
	}
	return cells
}

// shiftAt compares each count and request of a step with the last step before it that has one.
func (o Object) shiftAt(step int) shift {
	found := shift{object: o, step: step}
	cells := o.loaded()
	for earlier := step - 1; earlier >= 0; earlier-- {
		between := cells[earlier+1 : step]
		differences := verdict.CompareScaling(*cells[earlier], *cells[step])
		for _, d := range differences.Replicas {
			if !slices.Contains(scalingtext.Points(between...), d.At) {
				found.replicas = append(found.replicas, since[verdict.ReplicaDifference]{d, earlier})
			}
		}
		for _, d := range differences.Requests {
			hasRequest := func(cell *matrix.Cell) bool { return scalingtext.Request(cell, d.Trigger) != "" }
			if !slices.ContainsFunc(between, hasRequest) {
				found.requests = append(found.requests, since[verdict.RequestDifference]{d, earlier})
			}
		}
	}
	return found
}

// withScaling gives the cell that stands for a step what the load showed there.
func withScaling(cell, loaded matrix.Cell) matrix.Cell {
	cell.Scaling = loaded.Scaling
	cell.Triggers = loaded.Triggers
	// Counts without an HPA would read as Jobs.
	if len(cell.Scaling) > 0 && len(cell.Evidence.HPA) == 0 {
		cell.Evidence.HPA = loaded.Evidence.HPA
	}
	return cell
}

// warn adds the warning scaling-differs to a cell, and leaves the answer that it was copied from alone.
func (s shift) warn(cell matrix.Cell) matrix.Cell {
	if !slices.Contains(cell.Warnings, matrix.ScalingDiffers) {
		cell.Warnings = append(slices.Clone(cell.Warnings), matrix.ScalingDiffers)
	}
	cell.Evidence.Quotes = slices.Clone(cell.Evidence.Quotes)
	for _, found := range s.replicas {
		before := s.object.Answers[found.step][Created]
		text := fmt.Sprintf("%s on %s/%s", found.difference, before.Kubernetes.Minor(), before.KEDA)
		cell.Evidence.Quotes = append(cell.Evidence.Quotes, matrix.Quote{From: "keda-compat", Text: text, Warning: matrix.ScalingDiffers})
	}
	return cell
}
