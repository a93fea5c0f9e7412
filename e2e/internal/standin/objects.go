package standin

import (
	"cmp"
	"encoding/json"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/scenarios"
)

// A scenario's objects all go into its own namespace, apart from those that name KEDA's.
const (
	ownNamespace  = ""
	kedaNamespace = "keda"
)

// objects holds the JSON of each object that a scenario applies, as it was last applied.
type objects map[objectKey][]byte

type objectKey struct{ kind, name, namespace string }

func objectsOf(scenario *scenarios.Scenario, values scenarios.Values) objects {
	all := objects{}
	for _, step := range scenario.Steps {
		if step.Apply == nil {
			continue
		}
		text := step.Apply.Expand(values)
		object := read[struct {
			Kind     string
			Metadata keda.Metadata
		}](text)
		namespace := ownNamespace
		if object.Metadata.Namespace == kedaNamespace && !keda.IsScalable(object.Kind) {
			namespace = kedaNamespace
		}
		all[objectKey{strings.ToLower(object.Kind), object.Metadata.Name, namespace}] = text
	}
	return all
}

// find returns nil for an object that is not there. KEDA takes a target's kind in any case.
func (all objects) find(kind, name, namespace string) []byte {
	return all[objectKey{strings.ToLower(kind), name, namespace}]
}

// podOf returns the pod whose variables an object's triggers can read.
func (all objects) podOf(subject keda.Scalable) *keda.Pod {
	owner := subject.Target()
	if subject.Kind == keda.ScaledJob {
		owner = keda.Target{Kind: subject.Kind, Name: subject.Metadata.Name}
	}
	return keda.ReadPod(owner.Kind, all.find(owner.Kind, owner.Name, ownNamespace))
}

func (all objects) secretValue(name, key, namespace string) string {
	text := all.find("Secret", name, namespace)
	// A KEDA that is restricted to the Secrets of its own namespace takes them all from there.
	if text == nil {
		text = all.find("Secret", name, kedaNamespace)
	}
	secret := read[corev1.Secret](text)
	return cmp.Or(secret.StringData[key], string(secret.Data[key]))
}

func (all objects) configMapValue(name, key, namespace string) string {
	return read[corev1.ConfigMap](all.find("ConfigMap", name, namespace)).Data[key]
}

// read leaves a field of the wrong type empty, since it is for the API server to refuse it.
func read[Object any](text []byte) (object Object) {
	_ = json.Unmarshal(text, &object)
	return object
}
