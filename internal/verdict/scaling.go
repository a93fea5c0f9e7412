package verdict

import (
	"fmt"
	"slices"
	"strings"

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
	At            scalingtext.Point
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
			found.Replicas = append(found.Replicas, ReplicaDifference{point, was, is, unit})
		}
	}
	for i, trigger := range after.Triggers {
		was := scalingtext.Request(&before, i)
		if was != "" && trigger.Request != "" && was != trigger.Request {
			found.Requests = append(found.Requests, RequestDifference{i, trigger.Type, was, trigger.Request})
		}
	}
	return found
}

// WarnOfOtherScaling gives the warning scaling-differs to each of one object's cells whose replicas
// or requests are other on another pair. It takes the warning from a cell for which it no longer holds.
func WarnOfOtherScaling(cells []*matrix.Cell) {
	for _, cell := range cells {
		cell.Warnings = slices.DeleteFunc(cell.Warnings, func(w matrix.Warning) bool { return w == matrix.ScalingDiffers })
		cell.Evidence.Quotes = slices.DeleteFunc(cell.Evidence.Quotes, func(q matrix.Quote) bool { return q.Warning == matrix.ScalingDiffers })
		for _, other := range cells {
			if differences := CompareScaling(*other, *cell); differences.Any() {
				Warn(cell, matrix.ScalingDiffers, fmt.Sprintf("compared with %s/%s: %s", other.Kubernetes, other.KEDA, differences))
				break
			}
		}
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
	after := []scalingtext.Count{{Point: d.At, Replicas: d.After}}
	return fmt.Sprintf("%s instead of %d", scalingtext.LineOf(after, d.Unit), d.Before)
}

// String reads "trigger 1 (redis) asks `LLEN b` instead of `LLEN a`".
func (d RequestDifference) String() string {
	return fmt.Sprintf("%s asks `%s` instead of `%s`", scalingtext.TriggerName(d.Trigger, d.Type), d.After, d.Before)
}
