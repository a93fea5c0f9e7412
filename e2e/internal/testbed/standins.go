package testbed

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/network"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/steps"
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
	for _, trigger := range scenario.triggers() {
		all = append(all, t.serveTrigger(ctx, trigger))
	}
	return all
}

func (s Scenario) triggers() []standin.ResolvedTrigger {
	triggers := standin.TriggersOf(s.Scenario)
	for i := range triggers {
		triggers[i].Partitions = s.Partitions
	}
	return triggers
}

// plansOf returns those of a checked object's triggers that have a stand-in.
func (t *Testbed) plansOf(scenario Scenario) (plans []standin.Plan) {
	if !t.HasStandIns() {
		return nil
	}
	for _, trigger := range scenario.triggers() {
		if plan, err := network.PlanFor(trigger); err == nil {
			plans = append(plans, plan)
		}
	}
	return plans
}

// needsOfStandIns keeps apart the objects that one stand-in could not answer at the same time.
func (t *Testbed) needsOfStandIns(scenario Scenario, mode Mode) steps.Needs {
	needs := steps.Needs{}
	for _, plan := range t.plansOf(scenario) {
		for _, address := range plan.Addresses {
			for key, need := range plan.Needs {
				needs[address+" "+key] = need
			}
			if plan.CountsConsumers && mode.isLoaded() {
				needs[address+" consumers of "+plan.Subject] = scenario.Name
			}
		}
	}
	if mode == Timed {
		for source, load := range sourcesOf(loadsAt(scenario, scenario.Timeline.LoadAt)) {
			needs["load of "+source] = fmt.Sprint(load)
		}
	}
	return needs
}

// prepareStandIns tells them again what an object needs, since another may have needed something else since.
func (t *Testbed) prepareStandIns(ctx context.Context, scenario Scenario) {
	if slices.ContainsFunc(t.plansOf(scenario), func(plan standin.Plan) bool { return len(plan.Needs) > 0 }) {
		t.Serve(ctx, scenario)
	}
}

// followConsumers keeps an object's stand-ins told of its replicas, until its load steps end.
func (t *Testbed) followConsumers(ctx context.Context, task *task) {
	plans := lo.Filter(t.plansOf(task.scenario), func(plan standin.Plan, _ int) bool { return plan.CountsConsumers })
	if len(plans) == 0 {
		return
	}
	standIns, _ := t.standIns() // There are plans only if there are stand-ins.
	task.test.FollowConsumers(ctx, func(consumers standin.Consumers) {
		for _, plan := range plans {
			// This fails only if the stand-ins have died, which the cluster reports as its fault.
			_ = standIns.SetConsumers(plan, consumers)
		}
	})
}

func (t *Testbed) serveTrigger(ctx context.Context, trigger standin.ResolvedTrigger) Served {
	standIns, unavailable := t.standIns()
	if unavailable != nil {
		return Served{PlayedTrigger: trace.PlayedTrigger{Type: trigger.Type, NoStandIn: unavailable.Error(), MayReachServer: t.config.Network == cluster.Open}}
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
