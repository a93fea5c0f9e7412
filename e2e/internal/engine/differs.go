package engine

import (
	"fmt"
	"slices"

	"github.com/keda-compat/keda-compat/internal/text/scalingtext"
	"github.com/keda-compat/keda-compat/matrix"
)

// markDifferences warns on each cell whose replicas or requests are other on another pair, and
// sets its verdict anew. A resumed cell's old warning may no longer hold.
func markDifferences(cells []matrix.Cell, subjects []*subject) {
	byName := map[string][]*matrix.Cell{}
	for i := range cells {
		byName[cells[i].Scenario] = append(byName[cells[i].Scenario], &cells[i])
	}
	for _, s := range subjects {
		for _, cell := range byName[s.Name] {
			cell.Warnings = slices.DeleteFunc(cell.Warnings, func(w matrix.Warning) bool { return w == matrix.ScalingDiffers })
			cell.Evidence.Quotes = slices.DeleteFunc(cell.Evidence.Quotes, func(q matrix.Quote) bool { return q.Warning == matrix.ScalingDiffers })
			for _, other := range byName[s.Name] {
				if differences := scalingtext.Compare(*other, *cell); differences.Any() {
					text := fmt.Sprintf("compared with %s/%s: %s", other.Kubernetes, other.KEDA, differences)
					cell.Warnings = append(cell.Warnings, matrix.ScalingDiffers)
					cell.Evidence.Quotes = append(cell.Evidence.Quotes, matrix.Quote{From: "keda-compat", Text: text, Warning: matrix.ScalingDiffers})
					break
				}
			}
			s.expect(cell)
		}
	}
}
