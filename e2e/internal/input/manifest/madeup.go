package manifest

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/scenarios"
)

// makeUp fills the gaps in a subject's triggers, and returns nil if it can fill none. It must run
// after protect, so that the user's secrets are in disguise and the made-up values are not.
func makeUp(subject Subject) *standin.MadeUp {
	filled := *subject.Scenario
	filled.Steps = slices.Clone(filled.Steps)
	var supplied []string
	triggers := standin.TriggersOf(&filled)
	for i, own := range subject.sources.byTrigger[:min(len(triggers), len(subject.sources.byTrigger))] {
		for _, from := range own {
			value := madeUpValue(triggers[i], from.parameter, own)
			if value == "" || !from.isUnseen || !fill(&filled, subject.sources.workload, from, value) {
				continue
			}
			supplied = append(supplied, fmt.Sprintf("%s (for %s), as %q", from, from.parameter, value))
			// Other parameters may come from the same place, or have to fit this one.
			triggers = standin.TriggersOf(&filled)
		}
	}
	supplied = append(supplied, nameAddresses(&filled, triggers)...)
	if supplied == nil {
		return nil
	}
	return &standin.MadeUp{Steps: filled.Steps, Supplied: supplied}
}

// fill puts a value where a source looks for it, and reports whether it could.
func fill(scenario *scenarios.Scenario, workload target, from source, value string) bool {
	if from.isVariable() {
		return editStep(scenario, workload.kind, workload.name, func(content literal) bool {
			return setVariable(containerOf(content, from.container), from.variable, value)
		})
	}
	setting := from.setting
	if len(validation.IsDNS1123Subdomain(setting.name)) > 0 || len(validation.IsConfigMapKey(setting.key)) > 0 {
		return false
	}
	if findStep(scenario, setting.kind, setting.name) < 0 {
		empty := standIn(typeMeta{"v1", setting.kind}, objectMeta{Name: setting.name}, nil)
		scenario.Steps = slices.Insert(scenario.Steps, 0, scenarios.Step{Apply: empty})
	}
	section := "data"
	if setting.kind == kindSecret {
		section = "stringData"
	}
	return editStep(scenario, setting.kind, setting.name, func(content literal) bool {
		if content[section] == nil {
			content[section] = literal{}
		}
		return unstructured.SetNestedField(content, value, section, setting.key) == nil
	})
}

// findStep looks in the subject's own namespace, which objects do not name.
func findStep(scenario *scenarios.Scenario, kind, name string) int {
	return slices.IndexFunc(scenario.Steps, func(step scenarios.Step) bool {
		if !strings.EqualFold(step.Apply.Kind, kind) || step.Apply.Name != name {
			return false
		}
		namespace, _, _ := unstructured.NestedString(contentOf(step.Apply), "metadata", "namespace")
		return namespace == ""
	})
}

// editStep gives a step a changed copy of its object, since other subjects share the original.
func editStep(scenario *scenarios.Scenario, kind, name string, change func(content literal) bool) bool {
	i := findStep(scenario, kind, name)
	if i < 0 {
		return false
	}
	object := scenario.Steps[i].Apply
	content := contentOf(object)
	if !change(content) {
		return false
	}
	scenario.Steps[i].Apply = scenarioObject(typeMeta{object.APIVersion, object.Kind}, name, content)
	return true
}

// containerOf returns a workload's container, or nil. No name means the first.
func containerOf(workload literal, name string) literal {
	path := []string{"spec", "template", "spec", "containers"}
	if workload["kind"] == kindScaledJob {
		path = slices.Insert(path, 1, "jobTargetRef")
	}
	value, _, _ := unstructured.NestedFieldNoCopy(workload, path...)
	containers, _ := value.([]any)
	for _, item := range containers {
		if name == "" || nameOf(item, "") == name {
			container, _ := item.(literal)
			return container
		}
	}
	return nil
}

func setVariable(container literal, name, value string) bool {
	if container == nil || len(validation.IsEnvVarName(name)) > 0 {
		return false
	}
	variables, _ := container["env"].([]any)
	var others []any
	for _, variable := range variables {
		if nameOf(variable, "") != name {
			others = append(others, variable)
		} else if !isReplaceable(variable.(literal)) {
			return false
		}
	}
	container["env"] = append(others, literal{"name": name, "value": value})
	return true
}

// isReplaceable is false for a variable that is optional, or that comes from a field of the pod:
// how KEDA copes with those is part of the test.
func isReplaceable(variable literal) bool {
	from, _ := variable["valueFrom"].(literal)
	for kind := range from {
		optional, _, _ := unstructured.NestedBool(from, kind, "optional")
		if optional || kind != "secretKeyRef" && kind != "configMapKeyRef" {
			return false
		}
	}
	return true
}
