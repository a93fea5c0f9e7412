package testbed

import (
	"context"
	"errors"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/internal/keda"
)

// Served is one trigger of a checked object, with the stand-in that it got, if any.
type Served struct {
	trace.PlayedTrigger
	plan standin.Plan
}

// HasStandIns reports whether Serve can start any.
func (t *Testbed) HasStandIns() bool {
	_, unavailable := t.standIns()
	return unavailable == nil
}

func (t *Testbed) standIns() (cluster.StandIns, error) {
	if !t.config.StandIns || t.cluster == nil {
		return nil, errors.ErrUnsupported
	}
	return t.cluster.StandIns()
}

// Serve starts the stand-ins that a checked object needs. It does nothing without Config.StandIns:
// a scenario file asks for its own, since it may name a host for the very reason that it is absent.
func (t *Testbed) Serve(ctx context.Context, scenario Scenario) []Served {
	if !t.config.StandIns || t.unusable != nil {
		return nil
	}
	var all []Served
	for _, trigger := range standin.TriggersOf(scenario.Scenario) {
		all = append(all, t.serveTrigger(ctx, trigger))
	}
	return all
}

func (t *Testbed) serveTrigger(ctx context.Context, trigger standin.ResolvedTrigger) Served {
	standIns, unavailable := t.standIns()
	if unavailable != nil {
		return Served{PlayedTrigger: trace.PlayedTrigger{Type: trigger.Type, NoStandIn: unavailable.Error()}}
	}
	if !keda.NeedsServer(trigger.Type) {
		return Served{PlayedTrigger: trace.PlayedTrigger{Type: trigger.Type}}
	}
	plan, whyNot, err := standIns.Serve(ctx, trigger)
	t.fail(err)
	if whyNot != "" {
		return Served{PlayedTrigger: trace.PlayedTrigger{Type: trigger.Type, NoStandIn: whyNot}}
	}
	return Served{PlayedTrigger: trace.PlayedTrigger{Type: trigger.Type, StandIn: plan.Addresses, Supplied: plan.Supplied}, plan: plan}
}

// Requests returns what KEDA has asked of a trigger's stand-in so far.
func (t *Testbed) Requests(served Served) []string {
	standIns, unavailable := t.standIns()
	if unavailable != nil || served.StandIn == nil {
		return nil
	}
	// This fails only if the stand-ins have died, and then the traces say so.
	requests, _ := standIns.Requests(served.plan)
	return requests
}

// setLoad also reaches the stand-ins that scenario files have asked for.
func (t *Testbed) setLoad(load standin.Load) {
	if standIns, unavailable := t.cluster.StandIns(); unavailable == nil {
		// This fails only if the stand-ins have died, which the cluster reports as its fault.
		_ = standIns.SetLoad(load)
	}
}
