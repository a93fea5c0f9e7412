package engine

import (
	"github.com/samber/lo"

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
	for name, alike := range lo.GroupBy(subjects, func(s *subject) string { return s.Name }) {
		verdict.WarnOfOtherScaling(byName[name])
		for _, cell := range byName[name] {
			if s, exists := lo.Find(alike, func(s *subject) bool { return s.isFor(cell.Kubernetes) }); exists {
				s.expect(cell)
			}
		}
	}
}
