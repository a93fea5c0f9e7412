package report

import (
	"fmt"

	"github.com/keda-compat/keda-compat/matrix"
)

// missing stands in for each scenario that other pairs have and the pair of a run lacks.
// Of several runs on one pair only the first has any, so that each counts once.
func (x *index) missing(r run) []*matrix.Cell {
	first := r.cells[0]
	at := x.slotOf(first).square
	if x.bySquare[at][0] != first {
		return nil
	}
	var cells []*matrix.Cell
	for _, name := range x.names {
		if len(x.bySlot[slot{name, at}]) == 0 {
			cells = append(cells, &matrix.Cell{
				Scenario: name, Kubernetes: r.kubernetes, KEDA: r.keda, Backend: r.backend, Source: first.Source, Settings: first.Settings,
				Outcome: matrix.NotRun, Message: "missing from the results of this pair",
			})
		}
	}
	return cells
}

func (x *index) allMissing() []*matrix.Cell {
	var cells []*matrix.Cell
	for _, r := range x.runs {
		cells = append(cells, x.missing(r)...)
	}
	return cells
}

// gaps names the pairs that lack a scenario which other pairs have, or is empty.
func (x *index) gaps() string {
	cells := x.allMissing()
	if cells == nil {
		return ""
	}
	return fmt.Sprintf("some %ss are missing on %s", x.noun(), x.pairs(cells))
}
