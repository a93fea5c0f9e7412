package vary

import (
	"math/rand/v2"
	"slices"
)

const (
	// A variation's slips are skipped for the rest of a pass once maxRepeats have failed in a known way.
	maxRepeats = 2
	// A variation that goes first gets firstTurns turns before the others get any.
	firstTurns = 3
)

// rotation gives its variations turns, so that each place is tried once before any is tried twice.
type rotation struct {
	all    []*variation
	random *rand.Rand
	// waiting holds the variations that have not had their turn in this pass.
	waiting []*variation
	// isRepeating is set once every way has been tried by itself.
	isRepeating bool
}

func newRotation(all []*variation, random *rand.Rand) *rotation {
	r := &rotation{all: all, random: random}
	r.begin()
	for _, v := range all {
		if v.goesFirst {
			r.waiting = append(r.waiting, slices.Repeat([]*variation{v}, min(len(v.ways), firstTurns))...)
		}
	}
	shuffle(r.waiting, random)
	return r
}

func (r *rotation) begin() {
	for _, v := range r.all {
		v.next, v.repeats = 0, 0
		shuffle(v.ways, r.random)
	}
}

func shuffle[T any](list []T, random *rand.Rand) {
	random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
}

func (v *variation) hasUntriedWay() bool { return v.next != len(v.ways) }

// next returns false for a turn that gives nothing. It draws the same numbers whatever was seen,
// so that one outcome that differs between two runs does not change all later cases.
func (r *rotation) next() (Case, bool) {
	if len(r.all) == 0 {
		return Case{}, false
	}
	if len(r.waiting) == 0 {
		if !slices.ContainsFunc(r.all, (*variation).hasUntriedWay) {
			r.isRepeating = true
			r.begin()
		}
		r.waiting = where(r.all, (*variation).hasUntriedWay)
		shuffle(r.waiting, r.random)
		slices.SortStableFunc(r.waiting, func(a, b *variation) int { return a.rank - b.rank })
	}
	v := r.waiting[0]
	r.waiting = r.waiting[1:]
	v.next++
	start := pick(v.starts, r.random)
	if r.isRepeating {
		start = r.withOtherChange(start)
	}
	c := v.ways[v.next-1](start, r.random)
	c.variation = v
	return c, !v.isSlip || v.repeats < maxRepeats
}

// withOtherChange makes a valid change that suits a sound object, if there is one.
func (r *rotation) withOtherChange(start Case) Case {
	suited := where(r.all, func(v *variation) bool {
		return !v.isSlip && slices.ContainsFunc(v.starts, func(c Case) bool { return &c.Steps[0] == &start.Steps[0] })
	})
	if len(suited) == 0 {
		return start
	}
	if changed := pick(pick(suited, r.random).ways, r.random)(start, r.random); changed.History() == "" {
		return changed
	}
	return start
}
