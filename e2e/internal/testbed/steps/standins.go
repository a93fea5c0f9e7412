package steps

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/scenarios"
)

// servedTrigger is a scenario's trigger that has a stand-in. Its name is the label before ${STAND_IN} in its host.
type servedTrigger struct {
	name    string
	trigger standin.ResolvedTrigger
	plan    standin.Plan
}

// serve starts the stand-ins that the last of some steps needs.
func (r *run) serve(ctx context.Context, steps []scenarios.Step) error {
	if !r.namespace.scenario.UsesStandIns() || !steps[len(steps)-1].Apply.IsScalable() {
		return nil
	}
	domain := "." + r.values().StandInDomain
	for _, trigger := range standin.TriggersWith(&scenarios.Scenario{Steps: steps}, r.values()) {
		if !slices.ContainsFunc(lo.Values(trigger.Parameters), func(value string) bool { return strings.Contains(value, domain) }) {
			continue
		}
		plan, why, err := r.standIns.Serve(ctx, trigger)
		if err != nil {
			return err
		}
		// Any other host could be another scenario's too.
		if why == "" && !r.mayShareHost(trigger) && slices.ContainsFunc(plan.Addresses, func(address string) bool { return !strings.Contains(address, domain+":") }) {
			why = "one of its hosts does not end in ${STAND_IN}"
		}
		if why != "" {
			return fmt.Errorf("the %s trigger gets no stand-in: %s", trigger.Type, why)
		}
		host, _, _ := strings.Cut(plan.Addresses[0], domain)
		r.served = append(r.served, servedTrigger{name: host[strings.LastIndex(host, ".")+1:], trigger: trigger, plan: plan})
		r.trace.Add(trace.Event{Played: &trace.Played{Server: &trace.PlayedTrigger{Type: trigger.Type, StandIn: plan.Addresses, Supplied: plan.Supplied}}})
	}
	return r.setMetrics(ctx, r.metrics)
}

// mayShareHost allows a host that KEDA does not let a trigger choose, as long as no step changes its load.
func (r *run) mayShareHost(trigger standin.ResolvedTrigger) bool {
	return standin.HasFixedHost(trigger.Type) && !slices.ContainsFunc(r.namespace.scenario.Steps, func(step scenarios.Step) bool { return step.Metric != "" })
}

// noteLookUps records that KEDA never looked for a stand-in. A failure then cannot be a stand-in's,
// and the scenario need not be played again without them.
func (r *run) noteLookUps() {
	mayHaveBeenUsed := func(s servedTrigger) bool {
		was, err := r.standIns.WasLookedUp(s.plan)
		return was || err != nil
	}
	if r.served != nil && !slices.ContainsFunc(r.served, mayHaveBeenUsed) {
		r.trace.Add(trace.Event{Played: &trace.Played{NeverLookedUp: true}})
	}
}

// requests returns the distinct ones that the scenario's stand-ins have had.
func (r *run) requests() (all []string, err error) {
	for _, s := range r.served {
		requests, err := r.standIns.Requests(s.plan)
		if err != nil {
			return nil, err
		}
		all = append(all, requests...)
	}
	slices.Sort(all)
	return slices.Compact(all), nil
}

func (r *run) noteRequests() {
	// If the stand-ins have died, the testbed says so.
	if requests, _ := r.requests(); requests != nil {
		r.trace.Add(trace.Event{Requests: requests})
	}
}
