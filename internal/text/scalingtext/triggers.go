package scalingtext

import (
	"fmt"
	"slices"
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
	kindOf := func(missing matrix.MissingLoad) string { return fmt.Sprint(missing.Trigger, missing.Why) }
	for _, alike := range lo.PartitionBy(cell.MissingLoads, kindOf) {
		var points []Point
		for _, missing := range alike {
			points = append(points, Point{Load: missing.Load})
		}
		texts = append(texts, strings.Join(loadNames(points), ", ")+onTrigger(alike[0].Trigger)+": "+alike[0].Why)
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

// StepName reads "load 90" or, for a trigger that counts from 1, "load 90 on trigger 2 alone".
func StepName(trigger int, load string) string {
	return Point{Load: load}.String() + onTrigger(trigger)
}

func onTrigger(trigger int) string {
	if trigger == 0 {
		return ""
	}
	return fmt.Sprintf(" on trigger %d alone", trigger)
}

// LineOfTrigger words the counts that the trigger at an index gives alone, or is empty.
func LineOfTrigger(cell *matrix.Cell, index int) string {
	if index >= len(cell.Triggers) {
		return ""
	}
	return LineOf(Counts(&matrix.Cell{Scaling: cell.Triggers[index].Scaling}), UnitOf(cell))
}

// Alone says what the trigger at an index does by itself: where it wakes the object, and where it
// reaches the maximum. It is empty if the cell does not tell.
func Alone(cell *matrix.Cell, index int) string {
	if index >= len(cell.Triggers) {
		return ""
	}
	trigger := cell.Triggers[index]
	text := reach(cell, trigger)
	switch {
	case text == "":
		return ""
	case len(cell.Triggers) == 1 || trigger.Window != "":
		return text
	}
	return TriggerName(index, trigger.Type) + " alone " + text
}

func reach(cell *matrix.Cell, trigger matrix.Trigger) string {
	steps := trigger.Scaling
	unit := UnitOf(cell)
	switch {
	case len(steps) == 0:
		return trigger.Window
	case steps[0].Load == cronOpen:
		return strings.TrimPrefix(trigger.Window+" → "+unit.Amount(steps[0].Replicas), " → ")
	}
	highest := lo.MaxBy(steps, func(a, b matrix.LoadStep) bool { return a.Replicas > b.Replicas })
	text := fmt.Sprintf("reaches the maximum of %d by load %s", highest.Replicas, highest.Load)
	if highest.Replicas < cell.MaxReplicas || highest.Replicas == 0 {
		text = fmt.Sprintf("gives at most %s at loads up to %s", unit.Amount(highest.Replicas), steps[len(steps)-1].Load)
	}
	if wakes := wakes(cell, steps); wakes != "" {
		return wakes + ", and " + text
	}
	return text
}

// wakes names the lowest load that left zero. That is exact only if the load just below it did not.
func wakes(cell *matrix.Cell, steps []matrix.LoadStep) string {
	if idle := slices.Index(cell.Scaling, matrix.LoadStep{Load: "0"}); idle >= 0 {
		steps = slices.Concat(cell.Scaling[idle:idle+1], steps)
	}
	first := slices.IndexFunc(steps, func(step matrix.LoadStep) bool { return step.Replicas > 0 })
	switch {
	case first <= 0:
		return ""
	case rank(steps[first].Load) == rank(steps[first-1].Load)+1:
		return "wakes at load " + steps[first].Load
	}
	return "wakes by load " + steps[first].Load
}
