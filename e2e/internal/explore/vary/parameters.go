package vary

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/internal/keda"
)

// parameterVariations varies each key of each trigger's metadata.
func parameterVariations(releases Releases, starts []Case) (all []*variation) {
	for _, start := range starts {
		subject := start.subject()
		for _, trigger := range subject.Triggers() {
			// The metric server answers few requests, and its limits must not become findings.
			if strings.Contains(string(subject.Get(trigger)), metricServer) {
				continue
			}
			parameters := releases.parameters(subject.TypeOf(trigger))
			for _, path := range subject.Children(trigger.With("metadata")) {
				parameter := parameters[path.Last()]
				parameter.Name = path.Last()
				parameters[path.Last()] = parameter
			}
			for _, name := range slices.Sorted(maps.Keys(parameters)) {
				path := trigger.With("metadata", name)
				own := variationsOf([]Case{start}, parameterChoices(parameters[name], subject.Text(path)), func(to keda.Value) way {
					return func(start Case, _ *rand.Rand) Case { return start.changed(path, to) }
				})
				own[0].goesFirst = parameters[name].IsDeprecated()
				if subject.Has(path) {
					own[0].ways = append(own[0].ways, fromEnvironment(path), fromSecret(path))
				}
				all = append(all, own...)
			}
		}
	}
	return all
}

// fromEnvironment moves a parameter into a variable of the target.
func fromEnvironment(parameter keda.Path) way {
	return func(start Case, _ *rand.Rand) Case {
		text, _ := kube.NewDeployment("", "app").MarshalJSON() // It came from JSON.
		target := newDocument("apps/v1", "Deployment", "app")
		if start.applies(target.reference) || !start.subject().Has(parameter) || start.subject().Text(keda.PathOf("spec.scaleTargetRef.name")) != "app" {
			return start
		}
		target.Document = keda.Edit(text)
		target.Set(keda.PathOf("metadata.namespace"), keda.Absent)
		target.Set(keda.PathOf("spec.template.spec.containers.0.env"), keda.Value(fmt.Sprintf(`[{"name": "SETTING", "value": %s}]`, start.subject().Get(parameter))))
		moved := start.changed(parameter[:len(parameter)-1].With(parameter.Last()+"FromEnv"), `"SETTING"`)
		return moved.edited(start.Subject, func(subject *document) { subject.Set(parameter, keda.Absent) }).withObjects(target.object())
	}
}

// fromSecret moves a parameter into a TriggerAuthentication.
func fromSecret(parameter keda.Path) way {
	return func(start Case, _ *rand.Rand) Case {
		trigger := parameter[:len(parameter)-2]
		subject := start.subject()
		if subject.Has(trigger.With("authenticationRef")) || !subject.Has(parameter) {
			return start
		}
		return start.changed(parameter, keda.Absent).authenticated(trigger, map[string]string{parameter.Last(): subject.Text(parameter)})
	}
}
