package subject

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/scenarios"
)

// A shared object is one outside a subject's own namespace: a ClusterTriggerAuthentication, or one
// of its Secrets and ConfigMaps.

// sharedObjects holds the JSON of shared objects by kind and name, or "" for one that must be absent.
type sharedObjects map[scenarios.Reference]string

// SeparateShared renames the shared objects of subjects that disagree about one. An upgrade keeps
// all subjects on one cluster, where staging's would otherwise overwrite production's.
func SeparateShared(subjects []Subject) {
	var versions []sharedObjects
	for _, s := range subjects {
		needed := sharedObjectsOf(s.Scenario.Steps)
		number := slices.IndexFunc(versions, needed.agreesWith)
		if number < 0 {
			number = len(versions)
			versions = append(versions, sharedObjects{})
		}
		maps.Copy(versions[number], needed)
		if number > 0 {
			s.Scenario.Steps = withSuffix(s.Scenario.Steps, fmt.Sprint("-version-", number+1))
		}
	}
}

func (s sharedObjects) agreesWith(other sharedObjects) bool {
	for object, own := range s {
		if content, isKnown := other[object]; isKnown && content != own {
			return false
		}
	}
	return true
}

func sharedObjectsOf(steps []scenarios.Step) sharedObjects {
	needed := sharedObjects{}
	for _, step := range steps {
		content, names := sharedNames(step.Apply)
		for _, name := range names {
			object := scenarios.Reference{Kind: name.kind, Name: content.Text(name.path)}
			if name.isOwn() {
				needed[object] = string(step.Apply.JSON)
			} else if _, isKnown := needed[object]; !isKnown {
				needed[object] = ""
			}
		}
	}
	return needed
}

func withSuffix(steps []scenarios.Step, suffix string) []scenarios.Step {
	steps = slices.Clone(steps)
	for i, step := range steps {
		content, names := sharedNames(step.Apply)
		reference := step.Apply.Reference
		for _, name := range names {
			content.Set(name.path, keda.ValueOf(content.Text(name.path)+suffix))
			if name.isOwn() {
				reference.Name += suffix
			}
		}
		if names != nil {
			steps[i].Apply = document.Pack(reference, content)
		}
	}
	return steps
}

// sharedName is a field that names a shared object.
type sharedName struct {
	path keda.Path
	kind string
}

func (n sharedName) isOwn() bool { return n.path.String() == "metadata.name" }

func sharedNames(object *scenarios.Object) (content *keda.Document, names []sharedName) {
	// Most objects need not be taken apart.
	if !bytes.Contains(object.JSON, []byte(keda.ClusterTriggerAuthentication)) && !bytes.Contains(object.JSON, []byte(`"namespace":"`+kedaNamespace+`"`)) {
		return nil, nil
	}
	content = document.Unpack(object)
	isAuthentication := object.Kind == keda.ClusterTriggerAuthentication
	for _, parent := range content.Paths(nil) {
		name := sharedName{path: parent.With("name")}
		switch place := parent.InSchema(); {
		case content.Text(name.path) == "":
		case place == "metadata" && (isAuthentication || content.Text(parent.With("namespace")) == kedaNamespace):
			name.kind = object.Kind
		case isAuthentication && (place == "spec.secretTargetRef[]" || parent.Last() == "secretKeyRef"):
			name.kind = document.Secret
		case isAuthentication && place == "spec.configMapTargetRef[]":
			name.kind = document.ConfigMap
		case parent.Last() == "authenticationRef" && content.Text(parent.With("kind")) == keda.ClusterTriggerAuthentication:
			name.kind = keda.ClusterTriggerAuthentication
		}
		if name.kind != "" {
			names = append(names, name)
		}
	}
	return content, names
}
