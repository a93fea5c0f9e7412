package engine

import (
	"github.com/keda-compat/keda-compat/internal/verdict"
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
		verdict.WarnOfOtherScaling(byName[s.Name])
		for _, cell := range byName[s.Name] {
			s.expect(cell)
		}
	}
}
