package scalingtext

import (
	"fmt"
	"strings"

	"github.com/keda-compat/keda-compat/matrix"
)

// Differences is where two cells of one object scale differently.
type Differences struct {
	Replicas []ReplicaDifference
	Requests []RequestDifference
}

// ReplicaDifference is a load at which two cells have different counts.
type ReplicaDifference struct {
	At            Point
	Before, After int
	Unit          Unit
}

// RequestDifference is a trigger for which KEDA asked different things.
type RequestDifference struct {
	// Trigger is an index of Cell.Triggers.
	Trigger       int
	Type          string
	Before, After string
}

// Compare finds the differences. A count or a request that either cell lacks is not one.
func Compare(before, after matrix.Cell) Differences {
	var found Differences
	unit := UnitOf(&before, &after)
	for _, count := range counts(&after) {
		was, known := At(&before, count.Point)
		if known && was != count.Replicas {
			found.Replicas = append(found.Replicas, ReplicaDifference{count.Point, was, count.Replicas, unit})
		}
	}
	for i, trigger := range after.Triggers {
		was := Request(&before, i)
		if was != "" && trigger.Request != "" && was != trigger.Request {
			found.Requests = append(found.Requests, RequestDifference{i, trigger.Type, was, trigger.Request})
		}
	}
	return found
}

// Any reports whether there is a difference.
func (d Differences) Any() bool { return len(d.Replicas) > 0 || len(d.Requests) > 0 }

func (d Differences) String() string {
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
	return fmt.Sprintf("%s instead of %d", LineOf([]Count{{d.At, d.After}}, d.Unit), d.Before)
}

// String reads "trigger 1 (redis) asks `LLEN b` instead of `LLEN a`".
func (d RequestDifference) String() string {
	return fmt.Sprintf("%s asks `%s` instead of `%s`", TriggerName(d.Trigger, d.Type), d.After, d.Before)
}
