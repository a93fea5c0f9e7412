package kube

import (
	"fmt"

	"k8s.io/apimachinery/pkg/runtime"
)

// Image is the image of the suite's own workloads. It is never pulled, as no pod starts.
const Image = "registry.k8s.io/pause:3.9"

// MustParse builds an object from JSON that the suite wrote itself.
func MustParse(format string, args ...any) *Object {
	object := new(Object)
	if err := object.UnmarshalJSON(fmt.Appendf(nil, format, args...)); err != nil {
		panic(err)
	}
	return object
}

// NewNamespace returns a namespace that carries a label.
func NewNamespace(name, label string) *Object {
	return MustParse(`{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": %q, "labels": {%q: "true"}}}`, name, label)
}

// NewDeployment returns a Deployment of one replica, whose container "main" has cpu and memory requests.
func NewDeployment(namespace, name string) *Object {
	return MustParse(`{"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"namespace": %q, "name": %q},
		"spec": {"replicas": 1, "selector": {"matchLabels": {"app": %[2]q}}, "template": {"metadata": {"labels": {"app": %[2]q}},
		"spec": {"containers": [{"name": "main", "image": %q, "resources": {"requests": {"cpu": "100m", "memory": "64Mi"}}}]}}}}`,
		namespace, name, Image)
}

// Into reads the fields that a struct with JSON tags names.
func Into(object *Object, typed any) error {
	return runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, typed)
}

// Condition is one entry of status.conditions.
type Condition struct {
	Type    string `json:"type"`
	Status  string `json:"status"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

// ConditionsOf returns the object's conditions.
func ConditionsOf(object *Object) []Condition {
	var typed struct {
		Status struct {
			Conditions []Condition `json:"conditions"`
		} `json:"status"`
	}
	_ = Into(object, &typed)
	return typed.Status.Conditions
}

// ConditionOf returns the object's condition of a type, or an empty one.
func ConditionOf(object *Object, conditionType string) Condition {
	for _, condition := range ConditionsOf(object) {
		if condition.Type == conditionType {
			return condition
		}
	}
	return Condition{}
}
