package document

import (
	"bytes"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

// check refuses a document that cannot be tried, and that must not be skipped as unrelated either.
func (d *Document) check() error {
	if err := CheckSpaces(d.node); err != nil {
		return err
	}
	template := bareTemplate(d.node)
	mayBeConsulted := d.Group() == "apps" || d.Kind == Secret || d.Kind == ConfigMap
	if template == nil && mayBeConsulted && d.Name != "" {
		template = quotedTemplate(yamlfile.Child(d.node, "metadata", "name"))
	}
	if template == nil && d.IsKEDAs() {
		template = quotedTemplate(d.node)
	}
	switch {
	case template != nil:
		return yamlfile.At(template, UnrenderedTemplate)
	case d.Group() == "keda.k8s.io":
		return yamlfile.At(d.node, "keda.k8s.io is the API group of KEDA v1, which KEDA 2 does not serve; migrate the object to %s: https://keda.sh/docs/latest/migration/", keda.APIVersion)
	case d.Kind == "" && (d.Group() == KEDAGroup || d.HasTargetAndTriggers()):
		return yamlfile.At(d.node, "this object has no kind; add one, such as `kind: ScaledObject`")
	case d.Group() == KEDAGroup && !d.IsKEDAs() && !strings.HasSuffix(d.Kind, "List"):
		return yamlfile.At(d.node, "%s has no kind %q; its kinds are ScaledObject, ScaledJob, TriggerAuthentication and ClusterTriggerAuthentication", KEDAGroup, d.Kind)
	case d.IsKEDAs() && d.Group() != KEDAGroup:
		return yamlfile.At(d.node, "this %s needs `apiVersion: %s`", d.Kind, keda.APIVersion)
	case d.IsKEDAs() && d.Name == "":
		return yamlfile.At(d.node, "this %s has no metadata.name; add one", d.Kind)
	}
	return nil
}

// NamespaceFault says why no cluster has the object's namespace, or returns "". The object is tried
// in a namespace of its own, so the API server would never say so.
func (d *Document) NamespaceFault() string {
	if d.Namespace == "" {
		return ""
	}
	// The namespace may be that of the object's release.
	isWritten := yamlfile.Text(d.node, "metadata", "namespace") != ""
	var sent []byte
	if isWritten {
		// A value that cannot be converted is no text either.
		sent, _ = yamlfile.JSON(yamlfile.Child(d.node, "metadata", "namespace"))
	}
	switch {
	case len(validation.IsDNS1123Label(d.Namespace)) > 0:
		return fmt.Sprintf("no cluster takes the namespace %q (%s); use at most 63 lower-case letters, digits and inner hyphens", d.Namespace, d.Origin())
	case isWritten && !bytes.HasPrefix(sent, []byte(`"`)):
		return fmt.Sprintf("YAML does not read the namespace %s (%s) as text, so no cluster takes it; put it in quotes", d.Namespace, d.Origin())
	}
	return ""
}
