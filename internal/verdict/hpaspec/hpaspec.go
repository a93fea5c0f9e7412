// Package hpaspec makes the specs of two HPAs comparable, whichever versions made them.
package hpaspec

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// Fields holds the values of a spec by path, less what differs between versions to no effect.
type Fields map[string]string

// Read returns nil if there is no spec to compare.
func Read(raw json.RawMessage) Fields {
	var spec map[string]any
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	err := decoder.Decode(&spec)
	if err != nil || spec == nil {
		return nil
	}
	fields := Fields{}
	metrics, _ := spec["metrics"].([]any)
	fields.addMetrics(metrics)
	delete(spec, "metrics")
	for name, value := range spec {
		fields.add(name, value)
	}
	return fields
}

// addMetrics files each metric's target under what it measures. Older API servers reorder the
// list, and KEDA's names and selectors for external metrics change with its releases.
func (f Fields) addMetrics(metrics []any) {
	seen := map[string]int{}
	for _, entry := range metrics {
		metric, _ := entry.(map[string]any)
		for _, kind := range slices.Sorted(maps.Keys(metric)) {
			source, isSource := metric[kind].(map[string]any)
			if !isSource {
				continue
			}
			name := metricName(kind, source)
			seen[name]++
			if kind == "external" || seen[name] > 1 {
				name = fmt.Sprint(name, " ", seen[name])
			}
			f.add("metrics["+name+"].target", source["target"])
		}
	}
}

// metricName is "cpu", "cpu of app" or, for a metric that is not a resource, its kind.
func metricName(kind string, source map[string]any) string {
	name, _ := source["name"].(string)
	container, _ := source["container"].(string)
	if container != "" {
		return name + " of " + container
	}
	return cmp.Or(name, kind)
}

// add takes null for absent, and keeps a list whole.
func (f Fields) add(path string, value any) {
	switch value := value.(type) {
	case nil:
	case map[string]any:
		for name, inner := range value {
			f.add(path+"."+name, inner)
		}
	case []any:
		// What was decoded from JSON always encodes.
		text, _ := json.Marshal(value)
		f[path] = string(text)
	default:
		f[path] = Canonical(path, fmt.Sprint(value))
	}
}

// Canonical gives a quantity one spelling: KEDA writes 2500m up to 2.19, and 2.500 after.
func Canonical(path, text string) string {
	quantity, err := resource.ParseQuantity(text)
	if err != nil || !strings.HasSuffix(path, ".averageValue") && !strings.HasSuffix(path, ".target.value") {
		return text
	}
	// The result of arithmetic has forgotten how it was written.
	quantity.Add(resource.Quantity{})
	return quantity.String()
}
