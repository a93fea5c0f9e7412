// Package document turns YAML and JSON text into Kubernetes objects that know their file and line.
// It fills in their variables, refuses what is broken, and holds the input to limits of size.
package document

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/internal/yamlfile"
	"github.com/keda-compat/keda-compat/scenarios"
)

// These are the API groups and kinds that several steps of reading treat specially.
const (
	KEDAGroup = "keda.sh"
	FluxGroup = "kustomize.toolkit.fluxcd.io"

	Secret         = "Secret"
	ConfigMap      = "ConfigMap"
	ServiceAccount = "ServiceAccount"
	Definition     = "CustomResourceDefinition"
)

// DefaultNamespace is where an object is that names no namespace.
const DefaultNamespace = "default"

// Type is an object's apiVersion and kind.
type Type struct{ APIVersion, Kind string }

// Group returns the API group, which is empty for the core API.
func (t Type) Group() string {
	if group, _, found := strings.Cut(t.APIVersion, "/"); found {
		return group
	}
	return ""
}

// IsScalable reports whether the kind is ScaledObject or ScaledJob.
func (t Type) IsScalable() bool { return keda.IsScalable(t.Kind) }

// IsKEDAs reports whether the kind is one of KEDA's four.
func (t Type) IsKEDAs() bool {
	return t.IsScalable() || t.Kind == keda.TriggerAuthentication || t.Kind == keda.ClusterTriggerAuthentication
}

// IsFluxKustomization tells Flux's object from a kustomization file, which has the same kind.
func (t Type) IsFluxKustomization() bool { return t.Kind == "Kustomization" && t.Group() == FluxGroup }

// ID tells the objects of one cluster apart.
type ID struct{ Group, Kind, Namespace, Name string }

// NewID puts the kind in lower case, since KEDA finds a "deployment" too.
func NewID(group, kind, namespace, name string) ID {
	if kind == keda.ClusterTriggerAuthentication {
		namespace = ""
	}
	return ID{group, strings.ToLower(kind), cmp.Or(namespace, DefaultNamespace), name}
}

// Document is one object of the input.
type Document struct {
	Type
	// Namespace is empty if the object names none.
	Namespace, Name string
	File            string
	// Repeats holds the later documents of the same file or build that have the same ID.
	Repeats []*Document

	// Unset holds the values that lack a variable.
	Unset []UnsetValue
	// Defaulted names the variables that took their default, where that matters.
	Defaulted []string
	// Unquoted names the fields of triggers that a variable has made a number or a switch.
	Unquoted []string

	node *yaml.Node
	// lacksValues is set for a Secret that a chart has filled from a variable without a value.
	lacksValues bool
	// These cache the conversions, which only the objects that matter go through.
	json     []byte
	scalable *keda.Scalable
	object   *scenarios.Object
}

// Header reads only the type and the name of a node.
func Header(file string, node *yaml.Node) *Document {
	return &Document{
		Type:      Type{yamlfile.Text(node, "apiVersion"), yamlfile.Text(node, "kind")},
		Namespace: yamlfile.Text(node, "metadata", "namespace"),
		Name:      yamlfile.Text(node, "metadata", "name"),
		File:      file,
		node:      node,
	}
}

// ID returns what the object is known by on a cluster.
func (d *Document) ID() ID { return NewID(d.Group(), d.Kind, d.Namespace, d.Name) }

// Line is where the object starts in its file.
func (d *Document) Line() int { return d.node.Line }

// Origin returns the object's file and line.
func (d *Document) Origin() string { return fmt.Sprintf("%s:%d", d.File, d.node.Line) }

// Errorf returns an error that points at the object.
func (d *Document) Errorf(format string, args ...any) error {
	return &yamlfile.Error{File: d.File, Line: d.node.Line, Message: fmt.Sprintf(format, args...)}
}

// Mentions reports whether any key or value below a path of keys matches. It is far cheaper than Decode.
func (d *Document) Mentions(pattern *regexp.Regexp, below ...string) bool {
	return d.Has(below...) && Mentions(yamlfile.Child(d.node, below...), pattern)
}

// Mentions reports whether any key or value at or below a node matches.
func Mentions(root *yaml.Node, pattern *regexp.Regexp) bool {
	for _, node := range yamlfile.All(root) {
		if pattern.MatchString(node.Value) {
			return true
		}
	}
	return false
}

var referenceField = regexp.MustCompile(`(?i)secret|configmap|valuesfrom|substitutefrom|credential`)

// RefersByName reports whether a field that names Secrets or ConfigMaps has a value that matches.
func (d *Document) RefersByName(name *regexp.Regexp) bool {
	for path, node := range yamlfile.All(d.node) {
		if name.MatchString(node.Value) && slices.ContainsFunc(path, referenceField.MatchString) {
			return true
		}
	}
	return false
}

// Has reports whether the object has a field at a path of keys.
func (d *Document) Has(path ...string) bool { return yamlfile.Child(d.node, path...) != nil }

// Texts returns the mapping at a path of keys, with each value as it is written.
func (d *Document) Texts(path ...string) map[string]string {
	mapping := yamlfile.Child(d.node, path...)
	texts := map[string]string{}
	for _, key := range yamlfile.Keys(mapping) {
		texts[key] = yamlfile.Text(mapping, key)
	}
	return texts
}

// Data returns one value of a Secret or a ConfigMap, or "" if it has no such key.
func (d *Document) Data(key string) string {
	if d.Has("stringData", key) {
		return yamlfile.Text(d.node, "stringData", key)
	}
	value := yamlfile.Text(d.node, "data", key)
	// If the author of a Secret forgot the base64, the value is taken as it stands.
	if plain, err := base64.StdEncoding.DecodeString(value); err == nil && d.Kind == Secret {
		return string(plain)
	}
	return value
}

// DataKeys returns the keys of a Secret or a ConfigMap.
func (d *Document) DataKeys() (keys []string) {
	for _, section := range []string{"data", "stringData", "binaryData"} {
		keys = append(keys, yamlfile.Keys(yamlfile.Child(d.node, section))...)
	}
	return keys
}

// HasUnknownValues reports a Secret of which only the keys are known. SOPS has encrypted it or the
// file that it was generated from, or a chart has made it from a value that the input lacks.
func (d *Document) HasUnknownValues() bool {
	if d.Kind != Secret {
		return false
	}
	isEncrypted := func(key string) bool { return strings.Contains(d.Data(key), "ENC[AES256_GCM,") }
	return d.Has("sops") || d.lacksValues || slices.ContainsFunc(d.DataKeys(), isEncrypted)
}

// HasTargetAndTriggers reports whether the object has what every whole ScaledObject or ScaledJob has.
func (d *Document) HasTargetAndTriggers() bool {
	return d.Has("spec", "triggers") && (d.Has("spec", "scaleTargetRef") || d.Has("spec", "jobTargetRef"))
}
