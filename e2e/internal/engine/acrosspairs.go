package engine

import (
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// compareAcrossPairs warns of objects that scale differently on different pairs. It then sets each
// verdict anew, since --fail-on may name that warning.
func compareAcrossPairs(cells []matrix.Cell, subjects []*subject) {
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
