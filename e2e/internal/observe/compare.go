package observe

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/matrix"
)

const metricsPath = "spec.metrics"

// leaves maps the path of every scalar in a JSON document to its JSON text.
func leaves(root string, document []byte) map[string]string {
	found := map[string]string{}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case nil:
		case map[string]any:
			for key, child := range value {
				walk(strings.TrimPrefix(path+"."+key, "."), child)
			}
		case []any:
			for i, child := range value {
				walk(fmt.Sprintf("%s[%d]", path, i), child)
			}
		default:
			text, _ := json.Marshal(value)
			found[path] = string(text)
		}
	}
	var value any
	if json.Unmarshal(document, &value) == nil {
		walk(root, value)
	}
	return found
}

// Missing lists the paths, below root, of the values that were sent and are not in stored.
func Missing(root string, sent, stored []byte) []string {
	kept := leaves(root, stored)
	var paths []string
	for path, value := range leaves(root, sent) {
		// Built-in kinds leave out a field that has its zero value.
		if _, found := kept[path]; !found && !slices.Contains([]string{`""`, "false", "0"}, value) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// Differences compares two specs of an HPA. If the lists of metrics differ in their members or
// their order, that is one difference, and comes first.
func Differences(sent, stored []byte) []matrix.Difference {
	var differences []matrix.Difference
	before, after := leaves("spec", sent), leaves("spec", stored)
	reordered := metricNames(sent) != metricNames(stored)
	if reordered {
		differences = append(differences, matrix.Difference{Path: metricsPath, Sent: metricNames(sent), Stored: metricNames(stored)})
	}
	all := maps.Clone(before)
	maps.Copy(all, after)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		if before[path] != after[path] && (!reordered || !strings.HasPrefix(path, metricsPath)) {
			differences = append(differences, matrix.Difference{Path: path, Sent: before[path], Stored: after[path]})
		}
	}
	return differences
}

type hpaMetrics struct {
	Metrics []struct {
		Type              string
		Resource          struct{ Name string }
		ContainerResource struct{ Name, Container string }
		External          struct{ Metric struct{ Name string } }
	}
}

func metricNames(spec []byte) string {
	var typed hpaMetrics
	_ = json.Unmarshal(spec, &typed)
	var names []string
	for _, m := range typed.Metrics {
		names = append(names, cmp.Or(m.Resource.Name, m.External.Metric.Name, m.ContainerResource.Name, m.Type))
	}
	return strings.Join(names, ", ")
}

// WithoutDefaults returns the HPA spec that the operator sent. The audit log shows it only after
// the API server has filled in defaults, for the behavior and for an empty list of metrics.
func WithoutDefaults(audited, behavior []byte, hasMetrics bool) []byte {
	var spec map[string]json.RawMessage
	if json.Unmarshal(audited, &spec) != nil || spec == nil {
		return audited
	}
	if spec["behavior"] = behavior; !hasMetrics {
		delete(spec, "metrics")
	}
	sent, _ := json.Marshal(spec)
	return sent
}

// describe words the differences that matter most: a changed list of metrics, else changed or
// lost values, else the defaults that the API server added.
func describe(differences []matrix.Difference) string {
	changed := slices.DeleteFunc(slices.Clone(differences), func(d matrix.Difference) bool { return d.Sent == "" && d.Path != metricsPath })
	switch {
	case len(differences) == 0:
		return "the stored spec is the one that was sent"
	case len(changed) == 0:
		return "the API server adds defaults, such as " + differences[0].Path
	}
	var parts []string
	for _, d := range changed {
		parts = append(parts, fmt.Sprintf("%s: sent %s; stored %s", d.Path, cmp.Or(d.Sent, "none"), cmp.Or(d.Stored, "none")))
	}
	return strings.Join(parts, ". ")
}
