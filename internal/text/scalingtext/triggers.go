package scalingtext

import (
	"fmt"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/matrix"
)

// NotReadMark stands for a trigger that KEDA got no value for, and for a load step that has no count.
const NotReadMark = "○"

// TriggerName names the trigger at an index of Cell.Triggers, as in "trigger 1 (kafka)".
func TriggerName(index int, triggerType string) string {
	return fmt.Sprintf("trigger %d (%s)", index+1, triggerType)
}

// NotRead names each trigger of a cell that was not read, with the reason if there is one.
func NotRead(cell *matrix.Cell) []string {
	var texts []string
	for i, trigger := range cell.Triggers {
		if trigger.Read {
			continue
		}
		text := TriggerName(i, trigger.Type)
		if trigger.Why != "" {
			text += ": " + trigger.Why
		}
		texts = append(texts, text)
	}
	return texts
}

// MissingLoads names a cell's load steps that have no count, as in "load 100, server down: it took
// too long". Steps that have one reason share a text.
func MissingLoads(cell *matrix.Cell) []string {
	var texts []string
	for _, alike := range lo.PartitionBy(cell.MissingLoads, func(missing matrix.MissingLoad) string { return missing.Why }) {
		var points []Point
		for _, missing := range alike {
			points = append(points, Point{Load: missing.Load})
		}
		texts = append(texts, strings.Join(loadNames(points), ", ")+": "+alike[0].Why)
	}
	return texts
}

// Request is what KEDA asked for the trigger at an index, or is empty if the cell does not say.
func Request(cell *matrix.Cell, index int) string {
	if index >= len(cell.Triggers) {
		return ""
	}
	return cell.Triggers[index].Request
}
