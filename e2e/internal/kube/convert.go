package kube

import "k8s.io/apimachinery/pkg/runtime"

// Into reads the fields that a struct with JSON tags names.
func Into(object *Object, typed any) error {
	return runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, typed)
}
