package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// flagged marks, in the grid of a check, the objects that have a caveat. No cell has it as its state.
const flagged verdict.State = "flagged"

// caveatsOf returns those of any of an object's cells, the gravest first. A scenario has none.
func caveatsOf(object ...*matrix.Cell) []verdict.Caveat {
	return filter(verdict.Caveats(), func(caveat verdict.Caveat) bool {
		return slices.ContainsFunc(object, func(cell *matrix.Cell) bool { return cell.Origin != "" && verdict.HasCaveat(*cell, caveat) })
	})
}

// caveatRank is lowest for the gravest caveat, and highest for none.
func caveatRank(object []*matrix.Cell) int {
	if caveats := caveatsOf(object...); len(caveats) > 0 {
		return slices.Index(verdict.Caveats(), caveats[0])
	}
	return len(verdict.Caveats())
}

// ofSeveral has each caveat as it reads after a number above 1.
var ofSeveral = strings.NewReplacer("scales", "scale", "uses", "use", "has", "have")

// countCaveats reads "; 2 scale differently; 1 never scales up", or is empty.
func countCaveats(objects [][]*matrix.Cell) (text string) {
	for _, caveat := range verdict.Caveats() {
		switch n := lo.CountBy(objects, func(object []*matrix.Cell) bool { return slices.Contains(caveatsOf(object...), caveat) }); {
		case n == 1:
			text += fmt.Sprintf("; 1 %s", caveat)
		case n > 1:
			text += fmt.Sprintf("; %d %s", n, ofSeveral.Replace(string(caveat)))
		}
	}
	return text
}
