package subject

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/keda-compat/keda-compat/e2e/internal/input/build"
	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/scenarios"
)

// definition is the CustomResourceDefinition of a kind that some ScaledObject targets. Subjects
// share a cluster, so there is one for each kind, with every version that the input uses.
type definition struct {
	// Type is that of a made-up target of this kind.
	document.Type
	object   *scenarios.Object
	isMadeUp bool
}

// customKind is what KEDA sees of a definition. The user's schema is left out, because it would
// refuse a made-up target, and so is the conversion webhook, which does not run.
type customKind struct {
	group, kind, plural string
	// replicasPaths holds each served version's specReplicasPath, or "" if it cannot be scaled.
	replicasPaths map[string]string
	isMadeUp      bool
}

// kindID identifies a kind, whatever its version and its spelling.
func kindID(t document.Type) document.ID { return document.NewID(t.Group(), t.Kind, "", "") }

func definitionsOf(inv *build.Inventory) map[document.ID]definition {
	kinds := map[document.ID]*customKind{}
	for _, o := range inv.Scalables {
		target := targetOf(o).Type
		if o.Kind != keda.ScaledObject || !canBeCustom(target) {
			continue
		}
		kind := cmp.Or(kinds[kindID(target)], &customKind{group: target.Group(), kind: target.Kind, replicasPaths: map[string]string{}, isMadeUp: true})
		// Of two spellings, this takes the one with capitals, whatever the input's order.
		kind.kind = min(kind.kind, target.Kind)
		kind.serve(target)
		kinds[kindID(target)] = kind
	}
	// An object of the kind knows its spelling better than a reference to it does.
	for _, o := range inv.Objects {
		if kind := kinds[kindID(o.Type)]; kind != nil {
			kind.kind = o.Kind
			kind.serve(o.Type)
		}
	}
	// The user's own definition knows best. Definitions are large, so only those of the kind are read.
	for _, o := range inv.OfKind("apiextensions.k8s.io", document.Definition) {
		id := document.NewID(o.Texts("spec")["group"], o.Texts("spec", "names")["kind"], "", "")
		if kinds[id] == nil {
			continue
		}
		if own := readCustomKind(o); len(own.replicasPaths) > 0 {
			kinds[id] = own
		}
	}
	return lo.MapValues(kinds, func(kind *customKind, _ document.ID) definition { return kind.definition() })
}

func canBeCustom(t document.Type) bool {
	group, version, _ := strings.Cut(t.APIVersion, "/")
	isTaken := group == document.KEDAGroup || scheme.Scheme.IsGroupRegistered(group)
	faults := slices.Concat(validation.IsDNS1035Label(version), validation.IsDNS1035Label(strings.ToLower(t.Kind)+"list"))
	return strings.Contains(group, ".") && canBeName(group) && !isTaken && len(faults) == 0
}

func (k *customKind) serve(t document.Type) {
	if _, version, _ := strings.Cut(t.APIVersion, "/"); len(validation.IsDNS1035Label(version)) == 0 {
		k.replicasPaths[version] = ".spec.replicas"
	}
}

func readCustomKind(o *build.Object) *customKind {
	type subresources struct {
		Scale struct{ SpecReplicasPath string }
	}
	var view struct {
		Spec struct {
			Group string
			Names struct{ Kind, Plural string }
			// apiextensions.k8s.io/v1beta1 has one set of subresources for all versions.
			Subresources subresources
			Versions     []struct {
				Name         string
				Served       *bool
				Subresources subresources
			}
		}
	}
	o.Decode(&view)
	spec := view.Spec
	kind := &customKind{group: spec.Group, kind: spec.Names.Kind, plural: spec.Names.Plural, replicasPaths: map[string]string{}}
	for _, version := range spec.Versions {
		if lo.FromPtrOr(version.Served, true) {
			kind.replicasPaths[version.Name] = cmp.Or(version.Subresources, spec.Subresources).Scale.SpecReplicasPath
		}
	}
	return kind
}

func (k *customKind) definition() definition {
	names := slices.Sorted(maps.Keys(k.replicasPaths))
	var versions []block
	for i, name := range names {
		subresources := block{"status": block{}}
		path := k.replicasPaths[name]
		if path != "" {
			subresources["scale"] = block{"specReplicasPath": path, "statusReplicasPath": ".status.replicas", "labelSelectorPath": ".status.selector"}
		}
		versions = append(versions, block{
			"name": name, "served": true, "storage": i == 0,
			"subresources": subresources, "schema": block{"openAPIV3Schema": openSchema(strings.Split(path, ".")[1:])},
		})
	}
	guess, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: k.kind})
	plural := cmp.Or(k.plural, guess.Resource)
	fields := block{"spec.group": k.group, "spec.scope": "Namespaced", "spec.names": block{"kind": k.kind, "plural": plural}, "spec.versions": versions}
	// The API server demands this annotation in Kubernetes' own groups.
	if strings.HasSuffix("."+k.group, ".k8s.io") || strings.HasSuffix("."+k.group, ".kubernetes.io") {
		fields["metadata.annotations"] = block{"api-approved.kubernetes.io": "unapproved, made up"}
	}
	object := document.MakeUp(document.Type{APIVersion: "apiextensions.k8s.io/v1", Kind: document.Definition}, plural+"."+k.group, fields)
	return definition{document.Type{APIVersion: k.group + "/" + names[0], Kind: k.kind}, object, k.isMadeUp}
}

// openSchema admits anything. It gives the replicas a default, as the kind's controller would,
// because the scale subresource fails without them.
func openSchema(replicasPath []string) block {
	open := block{"type": "object", "x-kubernetes-preserve-unknown-fields": true}
	if len(replicasPath) == 0 {
		return open
	}
	field := block{"type": "integer", "default": 1}
	if len(replicasPath) > 1 {
		field = openSchema(replicasPath[1:])
		field["default"] = block{}
	}
	open["properties"] = block{replicasPath[0]: field}
	return open
}
