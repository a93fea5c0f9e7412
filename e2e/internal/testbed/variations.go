package testbed

import (
	"fmt"
	"maps"
	"slices"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/scenarios"
)

// variation is a scenario with harmless triggers in place of some. They are replaced and not left
// out, since a formula, a fallback or a minimum of zero may need them.
type variation struct {
	Scenario
	replaced  []string
	positions []int
}

// addVariations plays the variations that could show more than a trace does, and adds theirs to it.
func addVariations(list []Scenario, traces []*trace.Trace, except []int, play func([]Scenario) []*trace.Trace) {
	var all []variation
	var varied []Scenario
	var owners []int
	for i, own := range traces {
		if own == nil || slices.Contains(except, i) {
			continue
		}
		for _, v := range variationsOf(list[i], judge.Hides(own)) {
			v.triggers = slices.Clone(own.Triggers)
			for at := range v.triggers {
				if slices.Contains(v.positions, at) {
					v.triggers[at] = trace.Trigger{Type: "cron"}
				}
			}
			all, varied, owners = append(all, v), append(varied, v.Scenario), append(owners, i)
		}
	}
	if all == nil {
		return
	}
	played := play(varied)
	attach(traces, owners, played, func(seen *trace.Trace) trace.Event {
		v := all[slices.Index(played, seen)]
		return trace.Event{Variation: &trace.Variation{Replaced: v.replaced, Positions: v.positions, Trace: *seen}}
	})
}

// variationsOf tries each trigger that needs a server as the only one. It tries the object without
// any if KEDA stopped at such a trigger, and a ScaledJob that has others: from 2.20 the Events keep
// the words of only one failure in each poll.
func variationsOf(scenario Scenario, hidden judge.Hidden) []variation {
	if hidden == judge.NothingHidden {
		return nil
	}
	subject := subjectOf(scenario)
	types := triggerTypes(subject)
	var replaceable []int
	for i, triggerType := range types {
		if keda.NeedsServer(triggerType) {
			replaceable = append(replaceable, i)
		}
	}
	var groups [][]int
	if replaceable != nil && (hidden == judge.Everything || subject.Kind == "ScaledJob" && len(replaceable) < len(types)) {
		groups = append(groups, replaceable)
	}
	for _, kept := range replaceable {
		if len(replaceable) > 1 {
			groups = append(groups, without(replaceable, []int{kept}))
		}
	}
	var variations []variation
	for _, group := range groups {
		v := variation{Scenario: withoutTriggers(scenario, group), positions: group}
		for _, i := range group {
			v.replaced = append(v.replaced, fmt.Sprintf("trigger %d (%s)", i+1, types[i]))
		}
		variations = append(variations, v)
	}
	return variations
}

// withoutTriggers puts in cron triggers whose windows differ, as old releases name metrics after them.
func withoutTriggers(scenario Scenario, positions []int) Scenario {
	varied := editSubject(scenario, func(object *kube.Object) {
		for i, trigger := range triggersIn(object) {
			if !slices.Contains(positions, i) {
				continue
			}
			maps.DeleteFunc(trigger, func(key string, _ any) bool { return key != "name" && key != "metricType" })
			trigger["type"] = "cron"
			trigger["metadata"] = map[string]string{"timezone": "UTC", "start": fmt.Sprintf("%d %d 1 1 *", i%60, i/60%24), "end": "0 0 2 1 *", "desiredReplicas": "1"}
		}
	})
	// The object's own replay takes its made-up values out.
	varied.written = nil
	return withoutExpectations(varied)
}

// withoutExpectations is for a scenario whose triggers or servers are others than it was written for.
func withoutExpectations(scenario Scenario) Scenario {
	edited := *scenario.Scenario
	edited.Steps = slices.DeleteFunc(slices.Clone(edited.Steps), func(step scenarios.Step) bool { return step.Expect != nil || step.Times > 0 })
	scenario.Scenario = &edited
	return scenario
}
