package testbed

import (
	"maps"
	"slices"

	"github.com/keda-compat/keda-compat/e2e/internal/steps"
)

// demands is what a scenario asks of the others that run beside it.
type demands struct {
	alone bool
	needs steps.Needs
}

// schedule splits a group into batches whose members can run side by side, keeping their order.
func schedule(group []int, demandsOf func(int) demands) [][]int {
	var batches [][]int
	var shared []demands
	for _, member := range group {
		own := demandsOf(member)
		i := slices.IndexFunc(shared, own.goWith)
		if i < 0 {
			i = len(batches)
			batches, shared = append(batches, nil), append(shared, demands{own.alone, steps.Needs{}})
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
	return !d.alone && !others.alone
}
