package verdict

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/text/scalingtext"
	"github.com/keda-compat/keda-compat/matrix"
)

// ScalingDifferences is where two cells of one object scale differently.
type ScalingDifferences struct {
	Replicas []ReplicaDifference
	Requests []RequestDifference
}

// ReplicaDifference is a load at which two cells have different counts.
type ReplicaDifference struct {
	At scalingtext.Point
	// Trigger counts from 1 in the later cell, and is set if only that trigger had the load.
	Trigger       int
	Before, After int
	Unit          scalingtext.Unit
}

// RequestDifference is a trigger for which KEDA asked its server different things.
type RequestDifference struct {
	// Trigger is an index of Cell.Triggers.
	Trigger       int
	Type          string
	Before, After string
}

// CompareScaling finds the differences. A count or a request that either cell lacks is not one.
func CompareScaling(before, after matrix.Cell) ScalingDifferences {
	var found ScalingDifferences
	unit := scalingtext.UnitOf(&before, &after)
	for _, point := range scalingtext.Points(&after) {
		is, _ := scalingtext.At(&after, point)
		was, known := scalingtext.At(&before, point)
		if known && was != is {
			found.Replicas = append(found.Replicas, ReplicaDifference{At: point, Before: was, After: is, Unit: unit})
		}
	}
	for i, earlier := range PairTriggers(before.Triggers, after.Triggers) {
		if earlier < 0 {
			continue
		}
		was := before.Triggers[earlier]
		trigger := after.Triggers[i]
		if was.Request != "" && trigger.Request != "" && was.Request != trigger.Request {
			found.Requests = append(found.Requests, RequestDifference{i, trigger.Type, was.Request, trigger.Request})
		}
		for _, step := range trigger.Scaling {
			old, known := stepAt(was.Scaling, step.Load)
			difference := ReplicaDifference{At: scalingtext.Point{Load: step.Load}, Trigger: i + 1, Before: old.Replicas, After: step.Replicas, Unit: unit}
			// An only trigger's load is the object's.
			if len(after.Triggers) == 1 && len(before.Triggers) == 1 {
				difference.Trigger = 0
			}
			if known && old.Replicas != step.Replicas && !slices.ContainsFunc(found.Replicas, difference.isSameStep) {
				found.Replicas = append(found.Replicas, difference)
			}
		}
	}
	return found
}

func stepAt(steps []matrix.LoadStep, load string) (matrix.LoadStep, bool) {
	return lo.Find(steps, func(step matrix.LoadStep) bool { return step.Load == load })
}

func (d ReplicaDifference) isSameStep(other ReplicaDifference) bool {
	return d.Trigger == other.Trigger && d.At.Load == other.At.Load
}

// countAt returns a cell's count at a load for all triggers, or for the one that counts from 1.
func countAt(cell matrix.Cell, trigger int, load string) (replicas int, found bool) {
	var steps []matrix.LoadStep
	if trigger == 0 {
		steps = cell.Scaling
	}
	if index := max(trigger-1, 0); index < len(cell.Triggers) && (trigger > 0 || len(cell.Triggers) == 1) {
		steps = slices.Concat(steps, cell.Triggers[index].Scaling)
	}
	step, found := stepAt(steps, load)
	return step.Replicas, found
}

// PairTriggers returns, for each of the later triggers, the index of the earlier one that it was,
// or -1. A change may add, remove and reorder them.
func PairTriggers(before, after []matrix.Trigger) []int {
	earlier := slices.Repeat([]int{-1}, len(after))
	for _, areSame := range []func(a, b matrix.Trigger) bool{
		func(a, b matrix.Trigger) bool { return a.Name != "" && a.Name == b.Name },
		func(a, b matrix.Trigger) bool {
			return a.Request+a.Window != "" && a.Request == b.Request && a.Window == b.Window && a.Server == b.Server
		},
		func(matrix.Trigger, matrix.Trigger) bool { return true },
	} {
		for i, trigger := range after {
			for j, candidate := range before {
				if earlier[i] < 0 && !slices.Contains(earlier, j) && candidate.Type == trigger.Type && areSame(candidate, trigger) {
					earlier[i] = j
				}
			}
		}
	}
	return earlier
}

// WarnOfOtherScaling gives the warning scaling-differs to each of one object's cells whose replicas
// or requests are other on another pair. It takes the warning from a cell for which it no longer holds.
func WarnOfOtherScaling(cells []*matrix.Cell) {
	for _, cell := range cells {
		withdrawWarning(cell, matrix.ScalingDiffers)
		for _, other := range cells {
			if differences := CompareScaling(*other, *cell); differences.Any() {
				Warn(cell, matrix.ScalingDiffers, fmt.Sprintf("compared with %s/%s: %s", other.Kubernetes, other.KEDA, differences))
				break
			}
		}
	}
}

// withdrawWarning leaves a cell which this one was copied from as it is.
func withdrawWarning(cell *matrix.Cell, warning matrix.Warning) {
	if slices.Contains(cell.Warnings, warning) {
		cell.Warnings = lo.Without(cell.Warnings, warning)
		cell.Evidence.Quotes = lo.Reject(cell.Evidence.Quotes, func(quote matrix.Quote, _ int) bool { return quote.Warning == warning })
	}
}

// Warn gives a cell a warning on keda-compat's own grounds.
func Warn(cell *matrix.Cell, warning matrix.Warning, grounds string) {
	addWarning(cell, matrix.Quote{From: "keda-compat", Text: grounds, Warning: warning})
}

// addWarning appends to clipped slices, so that a cell which this one was copied from stays as it is.
func addWarning(cell *matrix.Cell, grounds matrix.Quote) {
	if !slices.Contains(cell.Warnings, grounds.Warning) {
		cell.Warnings = append(slices.Clip(cell.Warnings), grounds.Warning)
	}
	if !slices.Contains(cell.Evidence.Quotes, grounds) {
		cell.Evidence.Quotes = append(slices.Clip(cell.Evidence.Quotes), grounds)
	}
}

// Any reports whether there is a difference.
func (d ScalingDifferences) Any() bool { return len(d.Replicas) > 0 || len(d.Requests) > 0 }

func (d ScalingDifferences) String() string {
	var texts []string
	for _, difference := range d.Replicas {
		texts = append(texts, difference.String())
	}
	for _, difference := range d.Requests {
		texts = append(texts, difference.String())
	}
	return strings.Join(texts, "; ")
}

// String reads "load 100 → 10 replicas instead of 20".
func (d ReplicaDifference) String() string {
	return fmt.Sprintf("%s → %s instead of %d", scalingtext.StepName(d.Trigger, d.At.Load), d.Unit.Amount(d.After), d.Before)
}

// String reads "trigger 1 (redis) asks `LLEN b` instead of `LLEN a`".
func (d RequestDifference) String() string {
	return fmt.Sprintf("%s asks `%s` instead of `%s`", scalingtext.TriggerName(d.Trigger, d.Type), d.After, d.Before)
}
