package report

import (
	"slices"

	"github.com/keda-compat/keda-compat/internal/text/scalingtext"
	"github.com/keda-compat/keda-compat/matrix"
)

func hasUnreadTrigger(cell *matrix.Cell) bool {
	return slices.ContainsFunc(cell.Triggers, func(trigger matrix.Trigger) bool { return !trigger.Read })
}

// unreadTriggers marks each trigger that KEDA got no value for.
func unreadTriggers(cell *matrix.Cell) []detail {
	var details []detail
	for _, text := range scalingtext.NotRead(cell) {
		details = append(details, detail{Label: notRead.symbol() + " not read", Text: text})
	}
	return details
}

// unreadPairs counts the pairs on which one of an object's triggers was not read.
func (x *index) unreadPairs(name string) int {
	pairs := map[square]bool{}
	for _, cell := range x.byName[name] {
		if hasUnreadTrigger(cell) {
			pairs[x.slotOf(cell).square] = true
		}
	}
	return len(pairs)
}
