package testbed

import (
	"encoding/json"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/trace"
	"github.com/keda-compat/keda-compat/scenarios"
)

// variation is a scenario with harmless triggers in place of some. They are replaced and not left
// out, since a formula, a fallback or a minimum of zero may need them.
type variation struct {
	Scenario
	replaced []string
}

// addVariations plays the variations that could show more than a trace does, and adds theirs to it.
func addVariations(list []Scenario, traces []*trace.Trace, play func([]Scenario) []*trace.Trace) {
	var all []variation
	var scenarios []Scenario
	var owners []int
	for i, own := range traces {
		if own == nil {
			continue
		}
		for _, v := range variationsOf(list[i], judge.Hides(own)) {
			all, scenarios, owners = append(all, v), append(scenarios, v.Scenario), append(owners, i)
		}
	}
	if all == nil {
		return
	}
	for i, played := range play(scenarios) {
		// An object is not judged by half of its evidence.
		if played == nil {
			traces[owners[i]] = nil
		} else if owner := traces[owners[i]]; owner != nil {
			owner.Events = append(owner.Events, trace.Event{
				Seconds: owner.Events[len(owner.Events)-1].Seconds, Variation: &trace.Variation{Replaced: all[i].replaced, Trace: *played},
			})
		}
	}
}

// variationsOf tries each trigger that needs a server as the only one and, if KEDA stopped at such
// a trigger, the object without any.
func variationsOf(scenario Scenario, hidden judge.Hidden) []variation {
	if hidden == judge.NothingHidden {
		return nil
	}
	subject, _ := scenario.SubjectReference()
	var types []string
	for _, step := range scenario.Steps {
		if step.Apply != nil && step.Apply.Reference == subject {
			types = triggerTypes(step.Apply)
		}
	}
	var replaceable []int
	for i, triggerType := range types {
		if judge.IsReadByKEDA(triggerType) && triggerType != "cron" {
			replaceable = append(replaceable, i)
		}
	}
	var groups [][]int
	if hidden == judge.Everything && replaceable != nil {
		groups = append(groups, replaceable)
	}
	for _, kept := range replaceable {
		if len(replaceable) > 1 {
			groups = append(groups, without(replaceable, []int{kept}))
		}
	}
	var variations []variation
	for _, group := range groups {
		v := variation{Scenario: withoutTriggers(scenario, subject, group)}
		for _, i := range group {
			v.replaced = append(v.replaced, fmt.Sprintf("trigger %d (%s)", i+1, types[i]))
		}
		variations = append(variations, v)
	}
	return variations
}

func triggerTypes(object *scenarios.Object) []string {
	var typed struct {
		Spec struct{ Triggers []struct{ Type string } }
	}
	_ = json.Unmarshal(object.JSON, &typed) // The API server has admitted it.
	var types []string
	for _, trigger := range typed.Spec.Triggers {
		types = append(types, trigger.Type)
	}
	return types
}

func withoutTriggers(scenario Scenario, subject scenarios.Reference, positions []int) Scenario {
	varied := *scenario.Scenario
	// What the scenario expects holds only for the real triggers.
	varied.Steps = slices.DeleteFunc(slices.Clone(varied.Steps), func(step scenarios.Step) bool { return step.Expect != nil })
	for i, step := range varied.Steps {
		if step.Apply != nil && step.Apply.Reference == subject {
			varied.Steps[i].Apply = &scenarios.Object{Reference: subject, JSON: replaceTriggers(step.Apply.JSON, positions)}
		}
	}
	scenario.Scenario = &varied
	return scenario
}

// replaceTriggers puts in cron triggers whose windows differ, as old releases name metrics after them.
func replaceTriggers(text json.RawMessage, positions []int) json.RawMessage {
	object := new(kube.Object)
	_ = object.UnmarshalJSON(text) // A file that loads holds only objects.
	value, _, _ := unstructured.NestedFieldNoCopy(object.Object, "spec", "triggers")
	triggers, _ := value.([]any)
	for _, i := range positions {
		if i >= len(triggers) {
			continue
		}
		harmless := kube.MustParse(`{"kind": "Trigger", "type": "cron", "metadata": {"timezone": "UTC",
			"start": "%d %d 1 1 *", "end": "0 0 2 1 *", "desiredReplicas": "1"}}`, i%60, i/60%24).Object
		delete(harmless, "kind")
		original, _ := triggers[i].(map[string]any)
		for _, key := range []string{"name", "metricType"} {
			if kept, found := original[key]; found {
				harmless[key] = kept
			}
		}
		triggers[i] = harmless
	}
	varied, _ := object.MarshalJSON()
	return varied
}
