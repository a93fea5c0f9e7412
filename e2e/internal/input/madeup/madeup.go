// Package madeup makes up the credentials and addresses that the input lacks, so that a trigger
// reaches its stand-in.
package madeup

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/e2e/internal/input/subject"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

// Fill returns a subject's steps with the gaps in its triggers filled, or nil if it can fill none.
// The subject's secrets must be in disguise already, or the made-up values would be disguised too.
func Fill(s subject.Subject) *standin.MadeUp {
	filled := *s.Scenario
	filled.Steps = slices.Clone(filled.Steps)
	var supplied []string
	var kinds []matrix.MadeUp
	triggers := standin.TriggersOf(&filled)
	for i := range min(len(triggers), len(s.Sources)) {
		for _, source := range s.Sources[i] {
			value := valueFor(triggers[i], source.Parameter, s.Sources[i])
			if value == "" || !source.IsUnseen || !fill(&filled, s.Workload, source, value) {
				continue
			}
			shown := strconv.Quote(value)
			if strings.Contains(value, "PRIVATE KEY") {
				shown = "a key that opens nothing"
			}
			supplied = append(supplied, fmt.Sprintf("%s (for %s), as %s", source, source.Parameter, shown))
			kinds = append(kinds, kindOf(source.Parameter))
			// Other parameters may come from the same place, or have to fit this one.
			triggers = standin.TriggersOf(&filled)
		}
	}
	supplied = append(supplied, nameAddresses(&filled, triggers)...)
	if supplied == nil {
		return nil
	}
	return &standin.MadeUp{Steps: filled.Steps, Supplied: supplied, Kinds: lo.Uniq(kinds)}
}

// fill puts a value where a source looks for it, and reports whether it could.
func fill(scenario *scenarios.Scenario, workload scenarios.Reference, source subject.Source, value string) bool {
	if source.IsVariable() {
		return editStep(scenario, workload.Kind, workload.Name, func(content *keda.Document) bool {
			return setVariable(content, source, value)
		})
	}
	key := source.Key
	if len(validation.IsDNS1123Subdomain(key.Name)) > 0 || len(validation.IsConfigMapKey(key.Key)) > 0 {
		return false
	}
	if findStep(scenario, key.Kind, key.Name) < 0 {
		empty := document.MakeUp(document.Type{APIVersion: "v1", Kind: key.Kind}, key.Name, nil)
		scenario.Steps = slices.Insert(scenario.Steps, 0, scenarios.Step{Apply: empty})
	}
	section := keda.Path{"data"}
	if key.Kind == document.Secret {
		section = keda.Path{"stringData"}
	}
	return editStep(scenario, key.Kind, key.Name, func(content *keda.Document) bool {
		// Set would take a key of digits for the index of a list, unless the block is there.
		content.Set(section, cmp.Or(content.Get(section), "{}"))
		content.Set(section.With(key.Key), keda.ValueOf(value))
		return true
	})
}

// findStep looks in the subject's own namespace, which its objects do not name.
func findStep(scenario *scenarios.Scenario, kind, name string) int {
	return slices.IndexFunc(scenario.Steps, func(step scenarios.Step) bool {
		return strings.EqualFold(step.Apply.Kind, kind) && step.Apply.Name == name && !document.Unpack(step.Apply).Has(keda.PathOf("metadata.namespace"))
	})
}

// editStep gives a step a changed copy of its object, since other subjects share the original.
func editStep(scenario *scenarios.Scenario, kind, name string, change func(*keda.Document) bool) bool {
	i := findStep(scenario, kind, name)
	if i < 0 {
		return false
	}
	step := &scenario.Steps[i]
	content := document.Unpack(step.Apply)
	if !change(content) {
		return false
	}
	step.Apply = document.Pack(step.Apply.Reference, content)
	return true
}

func setVariable(workload *keda.Document, source subject.Source, value string) bool {
	containers := keda.PathOf("spec.template.spec.containers")
	if workload.Text(keda.Path{"kind"}) == keda.ScaledJob {
		containers = keda.PathOf("spec.jobTargetRef.template.spec.containers")
	}
	container, found := lo.Find(workload.Children(containers), func(path keda.Path) bool {
		return source.Container == "" || workload.Text(path.With("name")) == source.Container
	})
	if !found || len(validation.IsEnvVarName(source.Variable)) > 0 {
		return false
	}
	env := container.With("env")
	var variables []any
	for _, path := range workload.Children(env) {
		if workload.Text(path.With("name")) != source.Variable {
			variables = append(variables, workload.Get(path).Decode())
		} else if isOptional(workload, path) {
			// How KEDA copes without an optional variable is part of the test.
			return false
		}
	}
	workload.Set(env, keda.ValueOf(append(variables, corev1.EnvVar{Name: source.Variable, Value: value})))
	return true
}

func isOptional(workload *keda.Document, variable keda.Path) bool {
	return slices.ContainsFunc(workload.Children(variable.With("valueFrom")), func(ref keda.Path) bool {
		return workload.Get(ref.With("optional")) == "true"
	})
}
