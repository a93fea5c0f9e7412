package vary

import (
	"math/rand/v2"
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/keda"
)

// variation is one place in an object, with the ways to change it.
type variation struct {
	// starts are the sound objects that suit it.
	starts []Case
	ways   []way
	// isSlip is set if its ways are mistakes that people make.
	isSlip bool
	// goesFirst is set where problems are likeliest.
	goesFirst bool
	// rank orders the turns within each pass, the lowest first.
	rank int

	// next is the index of the way whose turn it is.
	next int
	// repeats counts how often it has failed in a known way during this pass.
	repeats int
}

// way is one way to change a sound object. Where it does not apply, it returns the case as it was.
type way func(start Case, random *rand.Rand) Case

// variationsOf returns one variation for the valid values, and one for the slips.
func variationsOf(starts []Case, c choices, with func(keda.Value) way) (all []*variation) {
	for i, values := range [][]keda.Value{c.valid, c.slips} {
		v := &variation{starts: starts, isSlip: i == 1}
		for _, to := range slices.Compact(slices.Sorted(slices.Values(values))) {
			v.ways = append(v.ways, with(to))
		}
		if v.ways != nil && len(starts) > 0 {
			all = append(all, v)
		}
	}
	return all
}

func withoutSlips(all []*variation) []*variation {
	return where(all, func(v *variation) bool { return !v.isSlip })
}

func where[T any](all []T, holds func(T) bool) []T {
	return lo.Filter(all, func(item T, _ int) bool { return holds(item) })
}

// preferring returns the cases for which a condition holds, or all of them if there are none.
func preferring(cases []Case, holds func(Case) bool) []Case {
	if some := where(cases, holds); len(some) > 0 {
		return some
	}
	return cases
}

// cheapest avoids stand-ins, beside which each failure has to be tried twice.
func cheapest(cases []Case) []Case {
	return preferring(cases, func(c Case) bool { return !c.uses(standInHost) })
}

func (c Case) startsWithResource() bool {
	types := c.TriggerTypes()
	return len(types) > 0 && !keda.IsReadByKEDA(types[0])
}

// byMetricSource tells the objects whose first trigger the HPA reads from those whose first KEDA reads.
func byMetricSource(cases []Case) [][]Case {
	return [][]Case{where(cases, Case.startsWithResource), where(cases, func(c Case) bool { return c.TriggerTypes() != nil && !c.startsWithResource() })}
}

func pick[T any](from []T, random *rand.Rand) T { return from[random.IntN(len(from))] }
