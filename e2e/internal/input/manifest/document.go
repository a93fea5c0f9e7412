package manifest

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/keda-compat/keda-compat/internal/yamlfile"
	"github.com/keda-compat/keda-compat/scenarios"
)

// document is one object of the input.
type document struct {
	typeMeta
	// namespace is empty if the object names none.
	namespace, name string
	bundle          *bundle
	file            string
	node            *yaml.Node
	repeats         []*document
	// unset holds the values that lack a variable. defaulted names the variables that took their default.
	unset     []unsetValue
	defaulted []string
	// isFollowed is set for a Flux Kustomization whose directory was found.
	isFollowed bool

	// object is set by convert, which only the objects that KEDA consults go through.
	object *scenarios.Object
}

func (d *document) identity() identity { return identify(d.group(), d.kind, d.namespace, d.name) }

func (d *document) origin() string { return fmt.Sprintf("%s:%d", d.file, d.node.Line) }

func (d *document) fault(message string) error {
	return &yamlfile.Error{File: d.file, Line: d.node.Line, Message: message}
}

// check refuses a document that must not be skipped as unrelated, but cannot be tried either.
func (d *document) check() error {
	if err := oddSpaceAt(d.node, true); err != nil {
		return err
	}
	template := bareTemplate(d.node)
	if name := child(d.node, "metadata", "name"); template == nil && name != nil && d.isWorkloadOrSetting() {
		template = quotedTemplate(name, anyAction)
	}
	if template == nil && d.isKEDAs() {
		template = quotedTemplate(d.node, anyAction)
	}
	hasTriggers := child(d.node, "spec", "triggers") != nil &&
		(child(d.node, "spec", "scaleTargetRef") != nil || child(d.node, "spec", "jobTargetRef") != nil)
	switch {
	case template != nil:
		return yamlfile.At(template, unrenderedTemplate)
	case d.group() == "keda.k8s.io":
		return yamlfile.At(d.node, "keda.k8s.io is the API group of KEDA v1, which KEDA 2 does not serve; migrate the object to %s: https://keda.sh/docs/latest/migration/", kedaAPIVersion)
	case d.kind == "" && (d.group() == kedaGroup || hasTriggers):
		return yamlfile.At(d.node, "this object has no kind; add one, such as `kind: ScaledObject`")
	case d.group() == kedaGroup && !d.isKEDAs() && !strings.HasSuffix(d.kind, "List"):
		return yamlfile.At(d.node, "%s has no kind %q; its kinds are %s, %s, %s and %s", kedaGroup, d.kind, kindScaledObject, kindScaledJob, kindAuthentication, kindClusterAuthentication)
	case d.isKEDAs() && d.group() != kedaGroup:
		return yamlfile.At(d.node, "this %s needs `apiVersion: %s`", d.kind, kedaAPIVersion)
	case d.isKEDAs() && d.name == "":
		return yamlfile.At(d.node, "this %s has no metadata.name; add one", d.kind)
	}
	return nil
}

func (d *document) isWorkloadOrSetting() bool {
	return d.group() == "apps" || d.kind == kindSecret || d.kind == kindConfigMap
}

// isEncrypted reports a Secret that SOPS has encrypted, or that was generated from such a file.
func (d *document) isEncrypted() bool {
	if d.kind != kindSecret {
		return false
	}
	for _, value := range entries(child(d.node, "data")) {
		if strings.Contains(decoded(value.Value), "ENC[AES256_GCM,") {
			return true
		}
	}
	return child(d.node, "sops") != nil
}

// namespaceFault says why no cluster has the object's namespace. The object is tried in another,
// so the API server would never say so.
func (d *document) namespaceFault() string {
	if d.namespace == "" {
		return ""
	}
	sent, _ := yamlfile.JSON(child(d.node, "metadata", "namespace")) // A failure gives no text either.
	switch {
	case len(validation.IsDNS1123Label(d.namespace)) > 0:
		return fmt.Sprintf("no cluster takes the namespace %q (%s); use at most 63 lower-case letters, digits and inner hyphens", d.namespace, d.origin())
	case !bytes.HasPrefix(sent, []byte(`"`)):
		return fmt.Sprintf("YAML does not read the namespace %s (%s) as text, so no cluster takes it; put it in quotes", d.namespace, d.origin())
	}
	return ""
}

// dropBulk frees the largest parts of a dumped object early.
func (d *document) dropBulk() {
	for _, bulk := range []*yaml.Node{child(d.node, "status"), child(d.node, "metadata", "managedFields")} {
		if bulk != nil {
			*bulk = yaml.Node{Kind: yaml.MappingNode}
		}
	}
}

// convert prepares the object for a fresh cluster.
func (d *document) convert() error {
	if d.object != nil {
		return nil
	}
	var own size
	own.count(d.node, 1)
	if own.values > maxObjectValues {
		return d.fault(fmt.Sprintf("%s %q holds more than the limit of %d values for one object", d.kind, d.name, maxObjectValues))
	}
	var content map[string]any
	text, err := yamlfile.JSON(d.node)
	if err == nil {
		err = json.Unmarshal(text, &content)
	}
	if err != nil {
		// The library's message would quote the value.
		return d.fault(fmt.Sprintf("%s %q holds a value that JSON cannot express, such as .inf, a list used as a key, or text after a !!tag; put the value in quotes", d.kind, d.name))
	}
	content["apiVersion"], content["kind"] = d.apiVersion, d.kind
	forgetCluster(&unstructured.Unstructured{Object: content})
	d.object = scenarioObject(d.typeMeta, d.name, content)
	return d.checkRepeats()
}

// forgetCluster removes what tied an object to the cluster that it was dumped from.
func forgetCluster(object *unstructured.Unstructured) {
	delete(object.Object, "status")
	for _, field := range []string{
		"namespace", "uid", "resourceVersion", "generation", "selfLink", "managedFields", "finalizers",
		"ownerReferences", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds",
	} {
		unstructured.RemoveNestedField(object.Object, "metadata", field)
	}
	// These repeat the whole object, secrets included.
	for _, annotation := range []string{"kubectl.kubernetes.io/last-applied-configuration", "kapp.k14s.io/original", "objectset.rio.cattle.io/applied"} {
		unstructured.RemoveNestedField(object.Object, "metadata", "annotations", annotation)
	}
	if annotations, _, err := unstructured.NestedMap(object.Object, "metadata", "annotations"); err == nil && len(annotations) == 0 {
		unstructured.RemoveNestedField(object.Object, "metadata", "annotations")
	}
	switch object.GetKind() {
	case kindSecret, kindConfigMap:
		delete(object.Object, "immutable")
		// A cluster deletes the token of a ServiceAccount that it does not have.
		if object.Object["type"] == "kubernetes.io/service-account-token" {
			delete(object.Object, "type")
		}
	case kindServiceAccount:
		delete(object.Object, "secrets")
	}
}

// scenarioObject encodes an object, guarding its text against the scenario's placeholders.
func scenarioObject(meta typeMeta, name string, content any) *scenarios.Object {
	text, _ := json.Marshal(content) // It came from JSON, or from a literal.
	return &scenarios.Object{
		Reference: scenarios.Reference{APIVersion: meta.apiVersion, Kind: meta.kind, Name: name},
		JSON:      bytes.ReplaceAll(text, []byte("${"), []byte("$${")),
	}
}

// contentOf undoes scenarioObject.
func contentOf(object *scenarios.Object) (content map[string]any) {
	_ = json.Unmarshal(bytes.ReplaceAll(object.JSON, []byte("$${"), []byte("${")), &content) // scenarioObject wrote it.
	return content
}

// isKEDAsHPA reports whether KEDA made this HPA, and so will make it again.
func (d *document) isKEDAsHPA() bool {
	return scalar(d.node, "metadata", "labels", "app.kubernetes.io/managed-by") == "keda-operator" ||
		slices.ContainsFunc(items(d.node, "metadata", "ownerReferences"), func(owner *yaml.Node) bool { return scalar(owner, "kind") == kindScaledObject })
}
