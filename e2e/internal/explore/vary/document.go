package vary

import (
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/scenarios"
)

// document is an object of a case that is being edited.
type document struct {
	*keda.Document
	reference scenarios.Reference
}

func documentOf(object *scenarios.Object) *document {
	return &document{keda.Edit(object.JSON), object.Reference}
}

func newDocument(apiVersion, kind, name string) *document {
	created := &document{keda.Edit(nil), scenarios.Reference{APIVersion: apiVersion, Kind: kind, Name: name}}
	created.Set(keda.PathOf("apiVersion"), keda.ValueOf(apiVersion))
	created.Set(keda.PathOf("kind"), keda.ValueOf(kind))
	created.Set(keda.PathOf("metadata.name"), keda.ValueOf(name))
	return created
}

func (d *document) object() *scenarios.Object {
	return &scenarios.Object{Reference: d.reference, JSON: d.JSON()}
}

var (
	triggersPath = keda.PathOf("spec.triggers")
	jobSpecPath  = keda.PathOf("spec.jobTargetRef")
	podSpecPath  = jobSpecPath.With("template", "spec")
)

// namesOf is a path without the positions in its lists.
func namesOf(path keda.Path) []string {
	return where(path, func(element string) bool {
		_, isIndex := keda.IndexOf(element)
		return !isIndex
	})
}

// triggerDepth is the length of a trigger's own path, such as spec.triggers[0].
const triggerDepth = 3
