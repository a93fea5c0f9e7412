package document

import (
	"regexp"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

var objectInText = regexp.MustCompile(`(?m)^[ -]*kind: *["']?(Scaled(?:Object|Job)|(?:Cluster)?TriggerAuthentication)["']?\s*$`)

// Nested returns KEDA's objects inside an object of another kind, such as an OpenShift Template.
// Of those that stand in a text, such as a template, only the kind and the line are known.
func (d *Document) Nested() (objects, inText []*Document) {
	if d.IsKEDAs() || d.Kind == Definition || d.Kind == Secret {
		return nil, nil
	}
	for path, node := range yamlfile.All(d.node) {
		// These change or repeat an object, and make none.
		if lo.Some(path, []string{"patches", "patchesStrategicMerge", "annotations"}) {
			continue
		}
		// A mere reference to an object has no spec.
		if yamlfile.Child(node, "spec") != nil && Header(d.File, node).IsKEDAs() {
			objects = append(objects, Header(d.File, node))
		}
		if strings.Contains(node.Value, "spec:") {
			for _, match := range objectInText.FindAllStringSubmatch(node.Value, -1) {
				inText = append(inText, &Document{Type: Type{Kind: match[1]}, File: d.File, node: node})
			}
		}
	}
	return objects, inText
}
