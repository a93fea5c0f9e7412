package keda

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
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
