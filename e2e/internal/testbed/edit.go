package testbed

import (
	"encoding/json"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/scenarios"
)

// subjectOf returns the subject as the last step that applies it has it.
func subjectOf(scenario Scenario) *scenarios.Object {
	reference, _ := scenario.SubjectReference()
	for _, step := range slices.Backward(scenario.Steps) {
		if step.Apply != nil && step.Apply.Reference == reference {
			return step.Apply
		}
	}
	return new(scenarios.Object)
}

// editSubject returns a copy of a scenario with its subject edited, in each step that applies it.
func editSubject(scenario Scenario, edit func(*kube.Object)) Scenario {
	reference, _ := scenario.SubjectReference()
	edited := *scenario.Scenario
	edited.Steps = slices.Clone(edited.Steps)
	for i, step := range edited.Steps {
		if step.Apply != nil && step.Apply.Reference == reference {
			object := new(kube.Object)
			_ = object.UnmarshalJSON(step.Apply.JSON) // A file that loads holds only objects.
			edit(object)
			text, _ := object.MarshalJSON()
			edited.Steps[i].Apply = &scenarios.Object{Reference: reference, JSON: text}
		}
	}
	scenario.Scenario = &edited
	return scenario
}

// triggersIn returns an object's triggers, to be edited in place: a typed copy would drop fields.
func triggersIn(object *kube.Object) (triggers []map[string]any) {
	value, _, _ := unstructured.NestedFieldNoCopy(object.Object, "spec", "triggers")
	items, _ := value.([]any)
	for _, item := range items {
		if trigger, isObject := item.(map[string]any); isObject {
			triggers = append(triggers, trigger)
		}
	}
	return triggers
}

func triggerTypes(object *scenarios.Object) []string {
	var typed struct {
		Spec struct{ Triggers []struct{ Type string } }
	}
	_ = json.Unmarshal(object.JSON, &typed) // One of another shape has none.
	var types []string
	for _, trigger := range typed.Spec.Triggers {
		types = append(types, trigger.Type)
	}
	return types
}
