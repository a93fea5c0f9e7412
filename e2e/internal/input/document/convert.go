package document

import (
	"bytes"

	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/scenarios"
)

var (
	// clusterMetadata ties an object to the cluster that it was dumped from.
	clusterMetadata = []string{
		"namespace", "uid", "resourceVersion", "generation", "selfLink", "managedFields", "finalizers",
		"ownerReferences", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds",
	}
	// copyAnnotations repeat the whole object, secrets included.
	copyAnnotations = []string{"kubectl.kubernetes.io/last-applied-configuration", "kapp.k14s.io/original", "objectset.rio.cattle.io/applied"}
)

// Convert returns the object as a scenario applies it to a fresh cluster. It refuses an object that
// its file gives twice, in two ways.
func (d *Document) Convert() (*scenarios.Object, error) {
	if d.object != nil {
		return d.object, nil
	}
	text, err := d.JSON()
	if err != nil {
		return nil, err
	}
	content := keda.Edit(text)
	content.Set(keda.Path{"apiVersion"}, keda.ValueOf(d.APIVersion))
	content.Set(keda.Path{"kind"}, keda.ValueOf(d.Kind))
	forgetCluster(content, d.Kind)
	object := Pack(scenarios.Reference{APIVersion: d.APIVersion, Kind: d.Kind, Name: d.Name}, content)
	for _, repeat := range d.Repeats {
		other, err := repeat.Convert()
		if err != nil {
			return nil, err
		}
		if !bytes.Equal(other.JSON, object.JSON) {
			return nil, repeat.Errorf("%s %q differs from the one of the same name at %s; keep one of them, or give each a file of its own", d.Kind, d.Name, d.Origin())
		}
	}
	d.object = object
	return object, nil
}

// Equals reports whether a cluster would get the same object from both documents.
func (d *Document) Equals(other *Document) bool {
	own, ownErr := d.Convert()
	others, otherErr := other.Convert()
	return ownErr == nil && otherErr == nil && bytes.Equal(own.JSON, others.JSON)
}

func forgetCluster(content *keda.Document, kind string) {
	remove := func(path ...string) { content.Set(path, keda.Absent) }
	remove("status")
	for _, field := range clusterMetadata {
		remove("metadata", field)
	}
	for _, annotation := range copyAnnotations {
		remove("metadata", "annotations", annotation)
	}
	if content.Get(keda.PathOf("metadata.annotations")) == "{}" {
		remove("metadata", "annotations")
	}
	switch kind {
	case Secret, ConfigMap:
		remove("immutable")
		// A cluster deletes the token of a ServiceAccount that it does not have.
		if content.Text(keda.Path{"type"}) == "kubernetes.io/service-account-token" {
			remove("type")
		}
	case ServiceAccount:
		remove("secrets")
	}
}

// Pack makes an object for a scenario. It escapes each ${, which a scenario takes for a placeholder.
func Pack(reference scenarios.Reference, content *keda.Document) *scenarios.Object {
	return &scenarios.Object{Reference: reference, JSON: bytes.ReplaceAll(content.JSON(), []byte("${"), []byte("$${"))}
}

// Unpack undoes Pack. It returns a copy, since several subjects may share one object.
func Unpack(object *scenarios.Object) *keda.Document {
	return keda.Edit(bytes.ReplaceAll(object.JSON, []byte("$${"), []byte("${")))
}

// MakeUp returns an object that has only a type and a name, and the fields that are given by path.
func MakeUp(objectType Type, name string, fields map[string]any) *scenarios.Object {
	content := keda.Edit(nil)
	content.Set(keda.Path{"apiVersion"}, keda.ValueOf(objectType.APIVersion))
	content.Set(keda.Path{"kind"}, keda.ValueOf(objectType.Kind))
	content.Set(keda.PathOf("metadata.name"), keda.ValueOf(name))
	for path, value := range fields {
		content.Set(keda.PathOf(path), keda.ValueOf(value))
	}
	return Pack(scenarios.Reference{APIVersion: objectType.APIVersion, Kind: objectType.Kind, Name: name}, content)
}
