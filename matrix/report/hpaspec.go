package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/internal/verdict/hpaspec"
	"github.com/keda-compat/keda-compat/matrix"
)

// hpaDifferences gives a line to each field on which the HPAs of one object differ.
func (x *index) hpaDifferences(object []*matrix.Cell) []detail {
	var cells []*matrix.Cell
	specs := map[*matrix.Cell]hpaspec.Fields{}
	all := hpaspec.Fields{}
	for _, cell := range object {
		fields := hpaspec.Read(cell.Evidence.HPA)
		if fields != nil {
			cells = append(cells, cell)
			specs[cell] = fields
			maps.Copy(all, fields)
		}
	}
	var lines []string
	for _, path := range slices.Sorted(maps.Keys(all)) {
		value := func(cell *matrix.Cell) string { return cmp.Or(specs[cell][path], "none") }
		var sides []string
		for _, alike := range groupBy(cells, value) {
			sides = append(sides, value(alike[0])+" on "+x.pairs(alike))
		}
		if len(sides) > 1 {
			lines = append(lines, path+": "+strings.Join(sides, "; "))
		}
	}
	return differs("the HPA's spec", lines)
}
