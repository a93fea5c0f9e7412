package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/matrix"
)

// hpaDifferences gives a line to each field on which the HPAs of one object differ.
func (x *index) hpaDifferences(object []*matrix.Cell) []detail {
	var cells []*matrix.Cell
	specs := map[*matrix.Cell]hpaFields{}
	all := hpaFields{}
	for _, cell := range object {
		fields := readHPA(cell.Evidence.HPA)
		if fields != nil {
			cells = append(cells, cell)
			specs[cell] = fields
			maps.Copy(all, fields)
		}
	}
	var lines []string
	for _, path := range slices.Sorted(maps.Keys(all)) {
		value := func(cell *matrix.Cell) string { return cmp.Or(specs[cell][path], "none") }
		var sides []string
		for _, alike := range groupBy(cells, value) {
			sides = append(sides, value(alike[0])+" on "+x.pairs(alike))
		}
		if len(sides) > 1 {
			lines = append(lines, path+": "+strings.Join(sides, "; "))
		}
	}
	return differs("the HPA's spec", lines)
}

// hpaFields holds the values of a spec by path, less what differs between versions to no effect.
type hpaFields map[string]string

// readHPA returns nil if there is no spec to compare.
func readHPA(raw json.RawMessage) hpaFields {
	var spec map[string]any
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	err := decoder.Decode(&spec)
	if err != nil || spec == nil {
		return nil
	}
	fields := hpaFields{}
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
func (f hpaFields) addMetrics(metrics []any) {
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
	resource, _ := source["name"].(string)
	container, _ := source["container"].(string)
	if container != "" {
		return resource + " of " + container
	}
	return cmp.Or(resource, kind)
}

// add takes null for absent, and keeps a list whole.
func (f hpaFields) add(path string, value any) {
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
		f[path] = fmt.Sprint(value)
	}
}
