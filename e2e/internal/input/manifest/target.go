package manifest

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/keda-compat/keda-compat/scenarios"
)

// target is what a scaleTargetRef names, with KEDA's defaults.
type target struct {
	typeMeta
	namespace, name string
}

func targetOf(d *document) target {
	ref := child(d.node, "spec", "scaleTargetRef")
	meta := typeMeta{cmp.Or(scalar(ref, "apiVersion"), "apps/v1"), cmp.Or(scalar(ref, "kind"), "Deployment")}
	return target{meta, d.namespace, scalar(ref, "name")}
}

func (t target) identity() identity { return identify(t.group(), t.kind, t.namespace, t.name) }

// kindIdentity identifies the target's kind alone.
func (t target) kindIdentity() identity { return identify(t.group(), t.kind, "", "") }

// placeTarget places the user's target and returns its pod's spec, or else places a stand-in.
// A target that no cluster could have gets none, so that KEDA says what is wrong with it.
func (s *dependencies) placeTarget(t target) (pod *yaml.Node) {
	definition, isCustom := s.definitions[t.kindIdentity()]
	switch {
	case isCustom && definition.madeUp:
		s.supply(definition.object, "a definition of the kind %s.%s, with a scale subresource", definition.kind, t.group())
	case isCustom:
		s.place(definition.object, false)
	}
	if own := s.find(t.group(), t.kind, t.name); own != nil {
		s.bring(own)
		return child(own.node, "spec", "template", "spec")
	}
	if s.isRenamed(t.group(), t.kind, t.name) {
		return nil
	}
	meta, known := builtInWorkload(t.kind)
	if isCustom {
		meta, known = definition.typeMeta, true
	}
	if known && len(validation.IsDNS1123Subdomain(t.name)) == 0 {
		s.supply(standInWorkload(meta, t.name, s.containerNames(t)), "the target, %s %q, with cpu and memory requests", meta.kind, t.name)
	}
	return nil
}

func builtInWorkload(kind string) (typeMeta, bool) {
	for _, meta := range []typeMeta{{"apps/v1", "Deployment"}, {"apps/v1", "StatefulSet"}, {"apps/v1", "ReplicaSet"}, {"apps/v1", "DaemonSet"}, {"v1", "ReplicationController"}} {
		if strings.EqualFold(meta.kind, kind) {
			return meta, true
		}
	}
	return typeMeta{}, false
}

// containerNames returns the containers that the subject's objects expect a target to have.
func (s *dependencies) containerNames(t target) []string {
	var names []string
	for _, d := range s.competing {
		if targetOf(d).identity() != t.identity() {
			continue
		}
		names = append(names, scalar(d.node, "spec", "scaleTargetRef", "envSourceContainerName"))
		for _, trigger := range triggersOf(d) {
			if kind := scalar(trigger, "type"); kind == "cpu" || kind == "memory" {
				names = append(names, scalar(trigger, "metadata", "containerName"))
			}
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return len(validation.IsDNS1123Label(name)) > 0 })
	if len(names) == 0 {
		return []string{"main"}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// literal is a piece of a made-up object, on its way to JSON.
type literal = map[string]any

type objectMeta struct {
	Name        string            `json:"name"`
	Namespace   string            `json:"namespace,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

func standIn(meta typeMeta, metadata objectMeta, spec literal) *scenarios.Object {
	content := literal{"apiVersion": meta.apiVersion, "kind": meta.kind, "metadata": metadata}
	if spec != nil {
		content["spec"] = spec
	}
	return scenarioObject(meta, metadata.Name, content)
}

func standInWorkload(meta typeMeta, name string, containerNames []string) *scenarios.Object {
	var containers []literal
	for _, name := range containerNames {
		containers = append(containers, literal{
			"name": name, "image": "registry.k8s.io/pause:3.9",
			"resources": literal{"requests": literal{"cpu": "100m", "memory": "64Mi"}},
		})
	}
	labels := literal{"app": strings.TrimRight(name[:min(len(name), validation.LabelValueMaxLength)], ".-")}
	spec := literal{
		"selector": literal{"matchLabels": labels},
		"template": literal{"metadata": literal{"labels": labels}, "spec": literal{"containers": containers}},
	}
	switch meta.kind {
	case "ReplicationController":
		spec["selector"] = labels
	case "StatefulSet":
		spec["serviceName"] = "stand-in"
	}
	return standIn(meta, objectMeta{Name: name}, spec)
}
