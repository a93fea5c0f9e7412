package standin

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/keda-compat/keda-compat/scenarios"
)

// applied is what triggers need of any object that a scenario applies.
type applied struct {
	Kind     string
	Metadata struct{ Name, Namespace string }
	// Data is base64 in a Secret.
	Data       json.RawMessage
	StringData map[string]string
	Spec       struct {
		Triggers []struct {
			Type              string
			Metadata          map[string]string
			AuthenticationRef struct{ Kind, Name string }
		}
		ScaleTargetRef         struct{ Kind, Name, EnvSourceContainerName string }
		EnvSourceContainerName string
		Template               corev1.PodTemplateSpec
		JobTargetRef           struct{ Template corev1.PodTemplateSpec }

		SecretTargetRef, ConfigMapTargetRef []struct{ Parameter, Name, Key string }
		Env                                 []struct{ Parameter, Name, ContainerName string }
		PodIdentity                         struct{ Provider string }
	}
}

type objects []applied

// TriggersOf resolves the triggers of a scenario's subject from the objects that it applies, which
// are the ones that KEDA gets: with their secrets in disguise.
func TriggersOf(scenario *scenarios.Scenario) []Trigger {
	return TriggersWith(scenario, scenarios.Values{})
}

// TriggersWith is TriggersOf with the placeholders filled in.
func TriggersWith(scenario *scenarios.Scenario, values scenarios.Values) []Trigger {
	var all objects
	for _, step := range scenario.Steps {
		var object applied
		if step.Apply != nil {
			// A field of the wrong type is left empty, for the API server to refuse.
			_ = json.Unmarshal(step.Apply.Expand(values), &object)
			all = append(all, object)
		}
	}
	reference, _ := scenario.SubjectReference()
	subject := all.find(reference.Kind, reference.Name, false).Spec
	pod, container := subject.JobTargetRef.Template.Spec, subject.EnvSourceContainerName
	if target := subject.ScaleTargetRef; reference.Kind == "ScaledObject" {
		pod, container = all.find(cmp.Or(target.Kind, "Deployment"), target.Name, false).Spec.Template.Spec, target.EnvSourceContainerName
	}
	var triggers []Trigger
	for _, written := range subject.Triggers {
		trigger := Trigger{Type: written.Type, Parameters: map[string]string{}}
		for key, value := range written.Metadata {
			if parameter, fromEnv := strings.CutSuffix(key, "FromEnv"); !fromEnv {
				trigger.Parameters[key] = value
			} else if written.Metadata[parameter] == "" {
				trigger.Parameters[parameter] = all.variable(pod, container, value)
			}
		}
		ref := written.AuthenticationRef
		all.authenticate(all.find(cmp.Or(ref.Kind, "TriggerAuthentication"), ref.Name, false), pod, trigger.Parameters)
		triggers = append(triggers, trigger)
	}
	return triggers
}

// authenticate adds what an authentication supplies. A cloud identity shows as the parameter podIdentity.
func (all objects) authenticate(authentication applied, pod corev1.PodSpec, parameters map[string]string) {
	inKEDAsNamespace := authentication.Kind == "ClusterTriggerAuthentication"
	set := func(parameter, value string) {
		if value != "" {
			parameters[parameter] = value
		}
	}
	for _, ref := range authentication.Spec.Env {
		set(ref.Parameter, all.variable(pod, ref.ContainerName, ref.Name))
	}
	for _, ref := range authentication.Spec.ConfigMapTargetRef {
		set(ref.Parameter, all.find("ConfigMap", ref.Name, inKEDAsNamespace).setting(ref.Key))
	}
	for _, ref := range authentication.Spec.SecretTargetRef {
		set(ref.Parameter, all.find("Secret", ref.Name, inKEDAsNamespace).setting(ref.Key))
	}
	if provider := authentication.Spec.PodIdentity.Provider; provider != "none" {
		set(PodIdentity, provider)
	}
}

// PodIdentity is the parameter that names a trigger's cloud identity, if it has one.
const PodIdentity = "podIdentity"

// find returns an object as it was last applied. Of the namespaces that steps name, only KEDA's is kept.
func (all objects) find(kind, name string, inKEDAsNamespace bool) applied {
	for _, object := range slices.Backward(all) {
		isThere := object.Metadata.Namespace == "keda" && !scenarios.Reference{Kind: object.Kind}.IsScalable()
		if strings.EqualFold(object.Kind, kind) && object.Metadata.Name == name && isThere == inKEDAsNamespace {
			return object
		}
	}
	return applied{}
}

func (a applied) setting(key string) string {
	if a.Kind == "ConfigMap" {
		var data map[string]string
		_ = json.Unmarshal(a.Data, &data)
		return data[key]
	}
	var data map[string][]byte
	_ = json.Unmarshal(a.Data, &data)
	return cmp.Or(a.StringData[key], string(data[key]))
}

// variable returns a container's variable. No name means the first container.
func (all objects) variable(pod corev1.PodSpec, containerName, name string) (value string) {
	i := slices.IndexFunc(pod.Containers, func(c corev1.Container) bool { return containerName == "" || c.Name == containerName })
	if i < 0 {
		return ""
	}
	for _, from := range pod.Containers[i].EnvFrom {
		if key, matches := strings.CutPrefix(name, from.Prefix); matches && from.SecretRef != nil {
			value = cmp.Or(all.find("Secret", from.SecretRef.Name, false).setting(key), value)
		} else if matches && from.ConfigMapRef != nil {
			value = cmp.Or(all.find("ConfigMap", from.ConfigMapRef.Name, false).setting(key), value)
		}
	}
	for _, variable := range pod.Containers[i].Env {
		switch from := variable.ValueFrom; {
		case variable.Name != name:
		case from != nil && from.SecretKeyRef != nil:
			value = all.find("Secret", from.SecretKeyRef.Name, false).setting(from.SecretKeyRef.Key)
		case from != nil && from.ConfigMapKeyRef != nil:
			value = all.find("ConfigMap", from.ConfigMapKeyRef.Name, false).setting(from.ConfigMapKeyRef.Key)
		default:
			value = variable.Value
		}
	}
	return value
}
