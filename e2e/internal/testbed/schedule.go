package testbed

import (
	"maps"
	"slices"

	"github.com/keda-compat/keda-compat/e2e/internal/testbed/steps"
)

// demands is what a scenario asks of the others that run beside it.
type demands struct {
	alone bool
	pace  steps.Pace
	needs steps.Needs
}

// schedule splits a group into batches whose members can run side by side. Those that need
// the quick HPA controller come first, as a change of its pace takes time.
func schedule(group []int, demandsOf func(int) demands) [][]int {
	var batches [][]int
	var shared []demands
	all := map[int]demands{}
	var quick, others []int
	for _, member := range group {
		all[member] = demandsOf(member)
		if all[member].pace == steps.Quick {
			quick = append(quick, member)
		} else {
			others = append(others, member)
		}
	}
	for _, member := range append(quick, others...) {
		own := all[member]
		i := slices.IndexFunc(shared, own.goWith)
		if i < 0 {
			i = len(batches)
			batches, shared = append(batches, nil), append(shared, demands{alone: own.alone, needs: steps.Needs{}})
		}
		if own.pace != steps.AnyPace {
			shared[i].pace = own.pace
		}
		batches[i] = append(batches[i], member)
		maps.Copy(shared[i].needs, own.needs)
	}
	return batches
}

func (d demands) goWith(others demands) bool {
	for object, need := range d.needs {
		if other, isNeeded := others.needs[object]; isNeeded && other != need {
			return false
		}
	}
	return !d.alone && !others.alone && (d.pace == others.pace || d.pace == steps.AnyPace || others.pace == steps.AnyPace)
}
