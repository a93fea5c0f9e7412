package keda

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// Pod is the part of a pod's spec that KEDA takes credentials from. Unlike corev1.PodSpec, it can
// be read when a quantity in the pod is invalid.
type Pod struct {
	ServiceAccountName, ServiceAccount string
	Containers                         []Container
}

// Container is one container of a Pod.
type Container struct {
	Name, Image string
	Args        []string
	Env         []corev1.EnvVar
	EnvFrom     []corev1.EnvFromSource
	Resources   struct{ Requests map[string]json.RawMessage }
}

// ReadPod returns the template of a workload's or a ScaledJob's pods, or nil if the object has none.
func ReadPod(kind string, object []byte) *Pod {
	type template struct{ Spec *Pod }
	var workload struct {
		Spec struct {
			Template     template
			JobTargetRef struct{ Template template }
		}
	}
	_ = json.Unmarshal(object, &workload) // A field of the wrong type is left empty.
	if kind == ScaledJob {
		return workload.Spec.JobTargetRef.Template.Spec
	}
	return workload.Spec.Template.Spec
}

// Container returns the container of a name, or the first if the name is empty. It returns an empty
// one if there is no such container, or no pod.
func (p *Pod) Container(name string) Container {
	if p == nil {
		return Container{}
	}
	for _, container := range p.Containers {
		if name == "" || container.Name == name {
			return container
		}
	}
	return Container{}
}

// Request adds up what one container, or all if none is named, requests of cpu or memory.
func (p *Pod) Request(name, container string) (total float64) {
	if p == nil {
		return 0
	}
	for _, c := range p.Containers {
		var request resource.Quantity
		if (container == "" || c.Name == container) && request.UnmarshalJSON(c.Resources.Requests[name]) == nil {
			total += request.AsApproximateFloat64()
		}
	}
	return total
}
