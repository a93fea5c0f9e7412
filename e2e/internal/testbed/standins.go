package testbed

import (
	"context"
	"slices"

	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/internal/keda"
)

// playFunc plays scenarios as they are, or through the load steps. A trace is nil if the run was interrupted.
type playFunc func(list []Scenario, underLoad bool) []*trace.Trace

// served is a scenario's triggers, with the plan of each that has a stand-in.
type served struct {
	triggers []trace.Trigger
	plans    []standin.Plan
}

// serve starts the stand-ins that checked objects need. A scenario file asks for its own, since it
// may name a host for the very reason that it is absent.
func (t *Testbed) serve(ctx context.Context, list []Scenario) []served {
	all := make([]served, len(list))
	if !t.config.StandIns || t.unusable != nil {
		return all
	}
	standIns, unavailable := t.cluster.StandIns()
	for i, scenario := range list {
		for _, trigger := range standin.TriggersOf(scenario.Scenario) {
			noted, plan := trace.Trigger{Type: trigger.Type}, standin.Plan{}
			switch {
			case unavailable != nil:
				noted.NoStandIn = unavailable.Error()
			case keda.NeedsServer(trigger.Type) && t.unusable == nil:
				plan, noted.NoStandIn, t.unusable = standIns.Serve(ctx, trigger)
			}
			if noted.NoStandIn == "" {
				noted.StandIn, noted.Supplied = plan.Addresses, plan.Supplied
			}
			all[i].triggers, all[i].plans = append(all[i].triggers, noted), append(all[i].plans, plan)
		}
	}
	return all
}

// complete adds to the traces of scenarios all that further plays can show.
func (t *Testbed) complete(list []Scenario, servers []served, traces []*trace.Trace, play playFunc) {
	asTheyAre := func(list []Scenario) []*trace.Trace { return play(list, false) }
	for i, own := range traces {
		if own != nil {
			own.Triggers = servers[i].triggers
			own.MadeUp = list[i].madeUp()
		}
	}
	doubtful := where(traces, judge.MayBeTheStandIns)
	addVariations(list, traces, doubtful, func(variations []Scenario) []*trace.Trace {
		varied := asTheyAre(variations)
		for i, own := range varied {
			if own != nil {
				own.Triggers = variations[i].triggers
			}
		}
		t.replay(variations, varied, where(varied, judge.MayBeTheStandIns), asTheyAre)
		return varied
	})
	t.replay(list, traces, doubtful, asTheyAre)
	standIns, unavailable := t.standIns()
	if unavailable != nil {
		return
	}
	for i, own := range traces {
		for at, plan := range servers[i].plans {
			if own != nil && own.Triggers[at].StandIn != nil {
				// If the stand-ins have died, the traces say so.
				own.Triggers[at].Requests, _ = standIns.Requests(plan)
			}
		}
	}
	if loadable := where(traces, judge.CanTakeLoad); loadable != nil && t.config.Loads != nil {
		copies := play(shortTimers(pick(list, loadable)), true)
		attach(traces, loadable, copies, func(loaded *trace.Trace) trace.Event { return trace.Event{UnderLoad: loaded} })
	}
	// A variation or the copy under load may have failed on a made-up value too.
	t.replay(list, traces, where(traces, judge.MayBeMadeUp), asTheyAre)
}

// replay plays the doubtful scenarios again, without stand-ins or made-up values.
func (t *Testbed) replay(list []Scenario, traces []*trace.Trace, doubtful []int, play func([]Scenario) []*trace.Trace) {
	if doubtful == nil {
		return
	}
	t.setLoad(standin.Absent)
	again := asWritten(pick(list, doubtful))
	for i := range again {
		again[i] = withoutExpectations(again[i])
	}
	replays := play(again)
	addVariations(again, replays, nil, play)
	t.setLoad("0")
	attach(traces, doubtful, replays, func(replay *trace.Trace) trace.Event { return trace.Event{WithoutStandIns: replay} })
}

// where returns the positions of the traces that hold.
func where(traces []*trace.Trace, holds func(*trace.Trace) bool) (positions []int) {
	for i, own := range traces {
		if own != nil && holds(own) {
			positions = append(positions, i)
		}
	}
	return positions
}

func pick(list []Scenario, positions []int) []Scenario {
	picked := slices.Grow([]Scenario(nil), len(positions))
	for _, i := range positions {
		picked = append(picked, list[i])
	}
	return picked
}

// attach adds further traces to those of their owners. An object is not judged by half of its
// evidence, so one whose further trace is missing loses its own.
func attach(traces []*trace.Trace, owners []int, further []*trace.Trace, asEvent func(*trace.Trace) trace.Event) {
	for i, played := range further {
		if played == nil {
			traces[owners[i]] = nil
		} else if owner := traces[owners[i]]; owner != nil {
			event := asEvent(played)
			event.Seconds = owner.Events[len(owner.Events)-1].Seconds
			owner.Events = append(owner.Events, event)
		}
	}
}
