package vary

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
)

// parameterVariations returns those of each trigger's metadata.
func parameterVariations(releases Releases, starts []Case) (all []*variation) {
	for _, start := range starts {
		subject := start.subject()
		for _, trigger := range subject.triggers() {
			// The metric server answers few requests, and its limits must not become findings.
			if strings.Contains(string(subject.get(trigger)), metricServer) {
				continue
			}
			parameters := releases.parameters(subject.typeOf(trigger))
			for _, path := range subject.children(trigger.with("metadata")) {
				parameter := parameters[path.last()]
				parameter.Name = path.last()
				parameters[path.last()] = parameter
			}
			for _, name := range slices.Sorted(maps.Keys(parameters)) {
				path := trigger.with("metadata", name)
				own := variationsOf([]Case{start}, parameterChoices(parameters[name], subject.text(path)), func(to value) way {
					return func(start Case, _ *rand.Rand) Case { return start.changed(path, to) }
				})
				own[0].goesFirst = parameters[name].IsDeprecated()
				if subject.has(path) {
					own[0].ways = append(own[0].ways, fromEnvironment(path), fromSecret(path))
				}
				all = append(all, own...)
			}
		}
	}
	return all
}

// fromEnvironment moves a parameter into a variable of the target.
func fromEnvironment(parameter Path) way {
	return func(start Case, _ *rand.Rand) Case {
		text, _ := kube.NewDeployment("", "app").MarshalJSON() // It came from JSON.
		target := newDocument("apps/v1", "Deployment", "app")
		if start.applies(target.reference) || !start.subject().has(parameter) || start.subject().text(pathOf("spec.scaleTargetRef.name")) != "app" {
			return start
		}
		target.root = value(text).decode()
		target.set(pathOf("metadata.namespace"), absent)
		target.set(pathOf("spec.template.spec.containers.0.env"), value(fmt.Sprintf(`[{"name": "SETTING", "value": %s}]`, start.subject().get(parameter))))
		moved := start.changed(parameter[:len(parameter)-1].with(parameter.last()+"FromEnv"), `"SETTING"`)
		return moved.edited(start.Subject, func(subject *document) { subject.set(parameter, absent) }).beside(target.object())
	}
}

// fromSecret moves a parameter into a TriggerAuthentication.
func fromSecret(parameter Path) way {
	return func(start Case, _ *rand.Rand) Case {
		trigger, subject := parameter[:len(parameter)-2], start.subject()
		if subject.has(trigger.with("authenticationRef")) || !subject.has(parameter) {
			return start
		}
		return start.changed(parameter, absent).authenticated(trigger, map[string]string{parameter.last(): subject.text(parameter)})
	}
}
