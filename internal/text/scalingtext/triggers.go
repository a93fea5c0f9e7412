package scalingtext

import (
	"fmt"

	"github.com/keda-compat/keda-compat/matrix"
)

// NotReadMark stands for a trigger that KEDA got no value for.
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

// Request is what KEDA asked for the trigger at an index, or is empty if the cell does not say.
func Request(cell *matrix.Cell, index int) string {
	if index >= len(cell.Triggers) {
		return ""
	}
	return cell.Triggers[index].Request
}
