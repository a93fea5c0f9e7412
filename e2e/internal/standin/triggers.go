package standin

import (
	"cmp"
	"strings"

	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/scenarios"
)

// PodIdentity is the parameter that names a trigger's cloud identity, if it has one.
const PodIdentity = "podIdentity"

// TriggersOf resolves the triggers of a scenario's subject from the objects that it applies, which
// are the ones that KEDA gets: with their secrets in disguise.
func TriggersOf(scenario *scenarios.Scenario) []ResolvedTrigger {
	return TriggersWith(scenario, scenarios.Values{})
}

// PodOf returns the pod of a scenario's target, or nil.
func PodOf(scenario *scenarios.Scenario, subject keda.Scalable) *keda.Pod {
	return objectsOf(scenario, scenarios.Values{}).podOf(subject)
}

// TriggersWith is TriggersOf with the placeholders filled in.
func TriggersWith(scenario *scenarios.Scenario, values scenarios.Values) []ResolvedTrigger {
	applied := objectsOf(scenario, values)
	reference, _ := scenario.SubjectReference()
	subject := keda.ReadScalable(applied.find(reference.Kind, reference.Name, ownNamespace))
	pod := applied.podOf(subject)
	var triggers []ResolvedTrigger
	for _, written := range subject.Spec.Triggers {
		parameters := map[string]string{}
		for key, value := range written.Metadata {
			parameter, fromEnv := strings.CutSuffix(key, "FromEnv")
			if !fromEnv {
				parameters[key] = value
			} else if written.Metadata[parameter] == "" {
				parameters[parameter] = applied.variableIn(pod.Container(subject.EnvSourceContainer()), value)
			}
		}
		applied.addAuthentication(parameters, written.AuthenticationRef, pod)
		triggers = append(triggers, ResolvedTrigger{Type: written.Type, Parameters: parameters})
	}
	return triggers
}

// addAuthentication adds what a trigger's authentication supplies to its parameters.
func (all objects) addAuthentication(parameters map[string]string, ref keda.AuthenticationRef, pod *keda.Pod) {
	authentication := keda.ReadAuthentication(all.find(ref.KindOrDefault(), ref.Name, ownNamespace))
	where := ownNamespace
	if authentication.Kind == keda.ClusterTriggerAuthentication {
		where = kedaNamespace
	}
	set := func(parameter, value string) {
		if value != "" {
			parameters[parameter] = value
		}
	}
	for _, ref := range authentication.Spec.Env {
		set(ref.Parameter, all.variableIn(pod.Container(ref.ContainerName), ref.Name))
	}
	for _, ref := range authentication.Spec.ConfigMapTargetRef {
		set(ref.Parameter, all.configMapValue(ref.Name, ref.Key, where))
	}
	for _, ref := range authentication.Spec.SecretTargetRef {
		set(ref.Parameter, all.secretValue(ref.Name, ref.Key, where))
	}
	if provider := authentication.Spec.PodIdentity.Provider; provider != "none" {
		set(PodIdentity, provider)
	}
}

// variableIn follows Kubernetes: a later source wins, and env wins over envFrom.
func (all objects) variableIn(container keda.Container, name string) (value string) {
	for _, from := range container.EnvFrom {
		key, matches := strings.CutPrefix(name, from.Prefix)
		if matches && from.SecretRef != nil {
			value = cmp.Or(all.secretValue(from.SecretRef.Name, key, ownNamespace), value)
		} else if matches && from.ConfigMapRef != nil {
			value = cmp.Or(all.configMapValue(from.ConfigMapRef.Name, key, ownNamespace), value)
		}
	}
	for _, variable := range container.Env {
		if variable.Name != name {
			continue
		}
		switch from := variable.ValueFrom; {
		case from != nil && from.SecretKeyRef != nil:
			value = all.secretValue(from.SecretKeyRef.Name, from.SecretKeyRef.Key, ownNamespace)
		case from != nil && from.ConfigMapKeyRef != nil:
			value = all.configMapValue(from.ConfigMapKeyRef.Name, from.ConfigMapKeyRef.Key, ownNamespace)
		default:
			value = variable.Value
		}
	}
	return value
}
