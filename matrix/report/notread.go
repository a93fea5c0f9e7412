package report

import (
	"fmt"
	"slices"

	"github.com/keda-compat/keda-compat/internal/scalingtext"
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

// unreadTotal counts the triggers for the summary, where the count of cells does not tell it:
// a cell can have several, and one with a worse state is counted under that.
func (x *index) unreadTotal() string {
	total := 0
	for _, cell := range x.cells {
		total += len(scalingtext.NotRead(cell))
	}
	if total == countStates(x.cells)[notRead] {
		return ""
	}
	return fmt.Sprintf("; %s not read in all", plural(total, "trigger"))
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
