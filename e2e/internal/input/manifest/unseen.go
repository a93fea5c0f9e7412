package manifest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// noteUnseen accounts for the objects that make other objects only on the user's cluster.
func (b *bundle) noteUnseen(left leftOut) {
	for _, d := range b.documents {
		deploys := d.kind == "HelmRelease" || d.kind == "HelmChart" && d.group() == "helm.cattle.io" ||
			d.group() == "argoproj.io" && (d.kind == "Application" || d.kind == "ApplicationSet") ||
			d.isFluxKustomization() && !d.isFollowed
		if deploys {
			left.add("what these deploy, which was not seen", fmt.Sprintf("%s %s (%s)", d.kind, d.name, d.origin()))
		}
		if !d.isKEDAs() && d.kind != "CustomResourceDefinition" && d.kind != kindSecret {
			d.noteNested(d.node)
		}
	}
}

var objectInText = regexp.MustCompile(`(?m)^[ -]*kind: *["']?(Scaled(?:Object|Job)|(?:Cluster)?TriggerAuthentication)["']?\s*$`)

func (d *document) noteNested(node *yaml.Node) {
	nested := &document{
		typeMeta: typeMeta{scalar(node, "apiVersion"), scalar(node, "kind")}, bundle: d.bundle, file: d.file, node: node,
		namespace: scalar(node, "metadata", "namespace"), name: scalar(node, "metadata", "name"),
	}
	// A reference to an object has no spec.
	if nested.isKEDAs() && child(node, "spec") != nil {
		d.giveUpNested(nested, labelOf(nested, nil))
		return
	}
	if strings.Contains(node.Value, "spec:") {
		for _, match := range objectInText.FindAllStringSubmatch(node.Value, -1) {
			nested.kind = match[1]
			label := labelWithKind(d)
			label.object = nested.kind + " in " + label.object
			d.giveUpNested(nested, label)
		}
	}
	for i, member := range node.Content {
		// These change or repeat an object, and make none.
		isValue := node.Kind == yaml.MappingNode && i%2 == 1
		if !isValue || !slices.Contains([]string{"patches", "patchesStrategicMerge", "annotations"}, node.Content[i-1].Value) {
			d.noteNested(member)
		}
	}
}

func (d *document) giveUpNested(nested *document, label label) {
	why := fmt.Sprintf("the %s at %s is nested in the %s %q; render that, and check the output", nested.kind, nested.origin(), d.kind, d.name)
	if nested.isScalable() {
		d.bundle.untried = append(d.bundle.untried, Untried{label: label, Origin: nested.origin(), Why: why})
	} else {
		d.bundle.notice("not tried: %s", why)
	}
}
