package manifest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/keda-compat/keda-compat/scenarios"
)

// definition is the CustomResourceDefinition of a kind that some ScaledObject targets. Subjects
// share a cluster, so there is one for each kind, with every version that the input uses.
type definition struct {
	// typeMeta is the type of a stand-in of this kind.
	typeMeta
	object *scenarios.Object
	madeUp bool
}

// customKind is what KEDA sees of a definition. The user's schema is left out, because it would
// refuse a stand-in, and so is the conversion webhook, which does not run.
type customKind struct {
	group, kind, plural string
	// replicasPaths holds each served version's specReplicasPath, or "" if it cannot be scaled.
	replicasPaths map[string]string
	madeUp        bool
}

func (inv *inventory) definitions() map[identity]definition {
	kinds := map[identity]*customKind{}
	for _, d := range inv.scalables {
		if t := targetOf(d); d.kind == kindScaledObject && t.canBeCustom() {
			kind := cmp.Or(kinds[t.kindIdentity()], &customKind{group: t.group(), kind: t.kind, replicasPaths: map[string]string{}, madeUp: true})
			kind.kind = min(kind.kind, t.kind)
			kinds[t.kindIdentity()] = kind.serve(t.typeMeta)
		}
	}
	for _, d := range inv.documents {
		if kind := kinds[identify(d.group(), d.kind, "", "")]; kind != nil {
			kind.serve(d.typeMeta).kind = d.kind
		}
	}
	for _, d := range inv.ofKind("apiextensions.k8s.io", "CustomResourceDefinition") {
		own := readCustomKind(d)
		if key := identify(own.group, own.kind, "", ""); kinds[key] != nil && len(own.replicasPaths) > 0 {
			kinds[key] = own
		}
	}
	definitions := map[identity]definition{}
	for key, kind := range kinds {
		definitions[key] = kind.definition()
	}
	return definitions
}

func (t target) canBeCustom() bool {
	group, version, _ := strings.Cut(t.apiVersion, "/")
	return strings.Contains(group, ".") && group != kedaGroup && !scheme.Scheme.IsGroupRegistered(group) &&
		len(validation.IsDNS1123Subdomain(group)) == 0 && len(validation.IsDNS1035Label(version)) == 0 &&
		len(validation.IsDNS1035Label(strings.ToLower(t.kind)+"list")) == 0
}

func (k *customKind) serve(t typeMeta) *customKind {
	if _, version, _ := strings.Cut(t.apiVersion, "/"); len(validation.IsDNS1035Label(version)) == 0 {
		k.replicasPaths[version] = ".spec.replicas"
	}
	return k
}

func readCustomKind(d *document) *customKind {
	spec := child(d.node, "spec")
	kind := &customKind{group: scalar(spec, "group"), kind: scalar(spec, "names", "kind"), plural: scalar(spec, "names", "plural"), replicasPaths: map[string]string{}}
	for _, version := range items(spec, "versions") {
		if scalar(version, "served") != "false" {
			// apiextensions.k8s.io/v1beta1 has one set of subresources for all versions.
			subresources := cmp.Or(child(version, "subresources"), child(spec, "subresources"))
			kind.replicasPaths[scalar(version, "name")] = scalar(subresources, "scale", "specReplicasPath")
		}
	}
	return kind
}

func (k *customKind) definition() definition {
	names := slices.Sorted(maps.Keys(k.replicasPaths))
	var versions []literal
	for i, name := range names {
		subresources, fields := literal{"status": literal{}}, []string(nil)
		if path := k.replicasPaths[name]; path != "" {
			subresources["scale"] = literal{"specReplicasPath": path, "statusReplicasPath": ".status.replicas", "labelSelectorPath": ".status.selector"}
			fields = strings.Split(path, ".")[1:]
		}
		versions = append(versions, literal{
			"name": name, "served": true, "storage": i == 0,
			"subresources": subresources, "schema": literal{"openAPIV3Schema": openSchema(fields)},
		})
	}
	guess, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: k.kind})
	plural := cmp.Or(k.plural, guess.Resource)
	metadata := objectMeta{Name: plural + "." + k.group}
	if strings.HasSuffix("."+k.group, ".k8s.io") || strings.HasSuffix("."+k.group, ".kubernetes.io") {
		metadata.Annotations = map[string]string{"api-approved.kubernetes.io": "unapproved, a stand-in"}
	}
	object := standIn(typeMeta{"apiextensions.k8s.io/v1", "CustomResourceDefinition"}, metadata, literal{
		"group": k.group, "scope": "Namespaced", "names": literal{"kind": k.kind, "plural": plural}, "versions": versions,
	})
	return definition{typeMeta{k.group + "/" + names[0], k.kind}, object, k.madeUp}
}

// openSchema admits anything, and gives the replicas a default as the kind's controller would:
// the scale subresource fails without them.
func openSchema(replicasPath []string) literal {
	open := literal{"type": "object", "x-kubernetes-preserve-unknown-fields": true}
	if len(replicasPath) == 0 {
		return open
	}
	field := literal{"type": "integer", "default": 1}
	if len(replicasPath) > 1 {
		field = openSchema(replicasPath[1:])
		field["default"] = literal{}
	}
	open["properties"] = literal{replicasPath[0]: field}
	return open
}
