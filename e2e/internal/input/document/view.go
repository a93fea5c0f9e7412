package document

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"

	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

// The views in this file are lenient. A field of the wrong type is left empty, since it is for the
// API server to refuse it, and an object that cannot be converted is refused by Convert.

// JSON returns the object as kubectl would send it.
func (d *Document) JSON() ([]byte, error) {
	if d.json != nil {
		return d.json, nil
	}
	if sizeOf(d.node).values > MaxObjectValues {
		return nil, d.Errorf("%s %q holds more than the limit of %d values for one object", d.Kind, d.Name, MaxObjectValues)
	}
	text, err := yamlfile.JSON(d.node)
	if err != nil {
		// The library's message would quote the value.
		return nil, d.Errorf("%s %q holds a value that JSON cannot express, such as .inf, a list used as a key, or text after a !!tag; put the value in quotes", d.Kind, d.Name)
	}
	d.json = text
	return text, nil
}

// Decode fills a struct with as much of the object as fits.
func (d *Document) Decode(into any) {
	text, _ := d.JSON()
	_ = json.Unmarshal(text, into)
}

// Scalable returns the view of a ScaledObject or a ScaledJob. An HPA names its target in the same way.
func (d *Document) Scalable() keda.Scalable {
	if d.scalable == nil {
		text, _ := d.JSON()
		// An invalid quantity in a job's pod would end the reading before the triggers. Pod reads the pod.
		content := keda.Edit(text)
		content.Set(keda.PathOf("spec.jobTargetRef"), keda.Absent)
		d.scalable = new(keda.ReadScalable(content.JSON()))
		// An item of a typed list does not repeat its kind.
		d.scalable.Kind = d.Kind
	}
	return *d.scalable
}

// Authentication returns the view of a TriggerAuthentication or a ClusterTriggerAuthentication.
func (d *Document) Authentication() keda.Authentication {
	text, _ := d.JSON()
	return keda.ReadAuthentication(text)
}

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

// Pod returns the template of a workload's or a ScaledJob's pods, or nil if it has none.
func (d *Document) Pod() *Pod {
	type template struct{ Spec *Pod }
	var workload struct {
		Spec struct {
			Template     template
			JobTargetRef struct{ Template template }
		}
	}
	d.Decode(&workload)
	if d.Kind == keda.ScaledJob {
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
