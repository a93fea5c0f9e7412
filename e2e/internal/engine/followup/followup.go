// Package followup chooses which runs an object needs, has a testbed play them, and joins their
// traces into one. After an object's own run, these may follow:
//
//   - the same again with fewer neighbours, if it timed out
//   - variations with harmless triggers in place of some, if an absent server may hide a fault
//   - the object without stand-ins and made-up values, if those may be why it failed
//   - a copy with short timers, which takes the load steps
//   - copies with divided timers, each of which follows one load as it comes and goes
//
// The judge says what a trace leaves open, and draws the conclusion from the joined trace.
package followup

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed"
)

// Testbed plays the runs. The methods are those of testbed.Testbed, which documents them.
type Testbed interface {
	HasStandIns() bool
	Serve(ctx context.Context, scenario testbed.Scenario) []testbed.Served
	Requests(served testbed.Served) []string
	Play(ctx context.Context, mode testbed.Mode, list []testbed.Scenario) []*trace.Trace
	Conclude(traces []*trace.Trace)
}

// Object is a scenario file, or one of the user's objects in the form of a scenario.
type Object struct {
	testbed.Scenario
	// MadeUp, if set, holds the steps with made-up values in place of those that the input lacks.
	MadeUp *standin.MadeUp
	// OwnLoads are the load steps that it takes besides those of all objects.
	OwnLoads []trace.LoadAt
	// Timelines are the loads to time. Each must be one of its load steps.
	Timelines []trace.Timeline
}

// Options turn on the runs that only a user's own objects get.
type Options struct {
	// Loads are the testbed's load steps. If there are any, a copy of each object that scales takes them.
	Loads []standin.Load
	// RetryTimeOuts plays what timed out again, without the objects that may have held it up.
	RetryTimeOuts bool
}

// Play returns the joined trace of each object. A trace is nil if ctx ended before all its runs had.
func Play(ctx context.Context, bed Testbed, options Options, objects []Object) []*trace.Trace {
	p := player{ctx: ctx, bed: bed, Options: options}
	traces := p.playAll(p.serve(objects))
	bed.Conclude(traces)
	return traces
}

// player plays runs on one testbed.
type player struct {
	Options
	ctx context.Context
	bed Testbed
}

// serve starts the objects' stand-ins, and returns each object's own run.
func (p player) serve(objects []Object) []*run {
	var runs []*run
	for _, object := range objects {
		own := &run{scenario: object.Scenario, asWritten: object.Scenario, ownLoads: object.OwnLoads, timelines: object.Timelines}
		// Made-up values lead to stand-ins, and are of no use without them.
		if object.MadeUp != nil && p.bed.HasStandIns() {
			own.scenario = withSteps(object.Scenario, object.MadeUp.Steps)
			own.madeUp = object.MadeUp.Supplied
		}
		own.served = p.bed.Serve(p.ctx, own.scenario)
		runs = append(runs, own)
	}
	return runs
}

func (p player) playAll(runs []*run) []*trace.Trace {
	p.play(testbed.AsGiven, runs)

	// The run without stand-ins gets variations of its own, so a doubtful run needs none.
	doubtful := where(runs, judge.MayBeTheStandIns)
	variations := p.playVariations(testbed.Varied, lo.Without(runs, doubtful...))
	p.playWithoutStandIns(where(variations, judge.MayBeTheStandIns))
	p.playWithoutStandIns(doubtful)

	// The requests are noted before the load steps, in which a stand-in that is down brings others.
	for _, own := range runs {
		for i, served := range own.served {
			own.served[i].Requests = p.bed.Requests(served)
		}
	}
	if len(p.Loads) > 0 && p.bed.HasStandIns() {
		for _, own := range runs {
			own.loads = lo.Map(p.Loads, func(load standin.Load, _ int) string { return string(load) })
		}
		p.playUnderLoad(where(runs, judge.CanTakeLoad))
		p.playTimed(where(runs, judge.CanTakeLoad))
	}
	// Any of these runs may have failed on a made-up value, or shown that an earlier one crashed KEDA.
	for doubtful := where(runs, judge.MayBeMadeUp); len(doubtful) > 0; doubtful = where(runs, judge.MayBeMadeUp) {
		p.playWithoutStandIns(doubtful)
	}
	return lo.Map(runs, func(own *run, _ int) *trace.Trace { return own.joined() })
}

// playVariations returns the runs that it has played.
func (p player) playVariations(mode testbed.Mode, owners []*run) []*run {
	var runs []*run
	for _, owner := range owners {
		if seen := owner.joined(); seen != nil {
			owner.variations = variationsOf(owner, judge.Hides(seen))
			runs = append(runs, owner.variations...)
		}
	}
	p.play(mode, runs)
	return runs
}

func (p player) playWithoutStandIns(owners []*run) {
	var runs []*run
	for _, owner := range owners {
		owner.withoutStandIns = &run{owner: owner, scenario: withoutExpectations(owner.asWritten)}
		runs = append(runs, owner.withoutStandIns)
	}
	p.play(testbed.WithoutStandIns, runs)
	p.playVariations(testbed.WithoutStandIns, runs)
}

func (p player) playUnderLoad(owners []*run) {
	var runs []*run
	for _, owner := range owners {
		owner.underLoad = &run{owner: owner, scenario: copyForLoad(owner.scenario)}
		owner.underLoad.scenario.OwnSteps = ownStepsOf(owner, owner.underLoad.scenario)
		runs = append(runs, owner.underLoad)
	}
	p.play(testbed.UnderLoad, runs)
}

func (p player) playTimed(owners []*run) {
	var runs []*run
	for _, owner := range owners {
		for _, timeline := range owner.timelines {
			var hasCount bool
			timeline.Replicas, hasCount = judge.CountAt(owner.joined(), timeline.LoadAt)
			if hasCount {
				runs = append(runs, &run{owner: owner, scenario: copyForTimeline(owner.scenario, timeline)})
			}
		}
	}
	p.play(testbed.Timed, runs)
	for _, timed := range runs {
		timed.owner.timed = append(timed.owner.timed, timed)
	}
}

// play gives each run its trace.
func (p player) play(mode testbed.Mode, runs []*run) {
	if len(runs) == 0 {
		return
	}
	list := lo.Map(runs, func(r *run, _ int) testbed.Scenario { return r.scenario })
	for i, seen := range p.bed.Play(p.ctx, mode, list) {
		runs[i].tries = append(runs[i].tries, seen)
	}
	if p.RetryTimeOuts {
		for _, group := range retryGroups(runs, (*run).timeOut) {
			p.play(mode, group)
		}
	}
}

// where returns the runs whose joined traces meet a condition.
func where(runs []*run, holds func(*trace.Trace) bool) []*run {
	return lo.Filter(runs, func(r *run, _ int) bool {
		seen := r.joined()
		return seen != nil && holds(seen)
	})
}

// retryGroups says which of those that were played together must be played again, and with whom.
// Each that timed out in the hands of the operator may be what held up the others, and goes alone.
// The rest of those that timed out go together. Every group is smaller than the one that it came
// from, so nothing is ever played twice with the same neighbours.
func retryGroups[T any](played []T, timeOutOf func(T) *trace.Stop) [][]T {
	var heldUp []T
	var alone [][]T
	for _, member := range played {
		switch timeOut := timeOutOf(member); {
		case timeOut == nil:
		case timeOut.Reconciling:
			alone = append(alone, []T{member})
		default:
			heldUp = append(heldUp, member)
		}
	}
	return lo.Filter(slices.Concat([][]T{heldUp}, alone), func(group []T, _ int) bool {
		return len(group) > 0 && len(group) < len(played)
	})
}
