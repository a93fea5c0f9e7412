package report

import (
	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/text/scalingtext"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

const (
	triggerNotRead   = "a trigger is not read"
	loadWithoutCount = "a load step has no count"
)

// notRead marks each trigger that KEDA got no value for, and each load step that has no count.
func notRead(cell *matrix.Cell) []detail {
	var details []detail
	for _, text := range scalingtext.NotRead(cell) {
		details = append(details, prose(scalingtext.NotReadMark+" not read", text)...)
	}
	// No load step has a count then, which goes without saying.
	if verdict.LacksOnlyStandIns(*cell) {
		return details
	}
	for _, text := range scalingtext.MissingLoads(cell) {
		details = append(details, prose(scalingtext.NotReadMark+" no count", text)...)
	}
	return details
}

func unreadTriggers(cell *matrix.Cell) int { return len(scalingtext.NotRead(cell)) }

func missingLoads(cell *matrix.Cell) int { return len(cell.MissingLoads) }

// pairsWith counts the pairs on which a subject has at least one of something.
func (x *index) pairsWith(name string, count func(*matrix.Cell) int) int {
	cells := filter(x.byName[name], func(cell *matrix.Cell) bool { return count(cell) > 0 })
	return len(lo.UniqBy(cells, x.squareOf))
}

// notReadOnEither says what kept two cells from being compared in full. A cell that is not fine is
// left out, since its problem is what kept its triggers from being read.
func notReadOnEither(before, after *matrix.Cell) []detail {
	var details []detail
	for _, cell := range []*matrix.Cell{before, after} {
		if verdict.IsFine(*cell) {
			details = append(details, notRead(cell)...)
		}
	}
	if len(details) == 0 && verdict.GapInScaling(*before, *after) == verdict.OtherLoads {
		return prose(scalingtext.NotReadMark+" no count", "only one side has a count at some of the loads")
	}
	return lo.Uniq(details)
}
