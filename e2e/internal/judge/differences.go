package judge

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/fields"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/matrix"
)

const metricsPath = "spec.metrics"

// lastWrite compares the HPA that the operator last sent with what was stored.
func lastWrite(state *trace.State) []matrix.Difference {
	if state == nil || state.HPA == nil || state.HPA.Sent == nil {
		return nil
	}
	sent := withoutDefaults(state.HPA.Sent, state.Behavior, state.ExternalMetrics+state.ResourceMetrics > 0)
	return differences(sent, state.HPA.Stored)
}

// differences compares two specs of an HPA. If the lists of metrics differ in their members or
// their order, that is one difference, and comes first.
func differences(sent, stored []byte) []matrix.Difference {
	var found []matrix.Difference
	before, after := fields.Leaves("spec", sent), fields.Leaves("spec", stored)
	reordered := metricNames(sent) != metricNames(stored)
	if reordered {
		found = append(found, matrix.Difference{Path: metricsPath, Sent: metricNames(sent), Stored: metricNames(stored)})
	}
	all := maps.Clone(before)
	maps.Copy(all, after)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		if before[path] != after[path] && (!reordered || !strings.HasPrefix(path, metricsPath)) {
			found = append(found, matrix.Difference{Path: path, Sent: before[path], Stored: after[path]})
		}
	}
	return found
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

// withoutDefaults returns the HPA spec that the operator sent. The audit log shows it only after
// the API server has filled in defaults, for the behavior and for an empty list of metrics.
func withoutDefaults(audited, behavior json.RawMessage, hasMetrics bool) []byte {
	var spec map[string]json.RawMessage
	if json.Unmarshal(audited, &spec) != nil || spec == nil {
		return audited
	}
	spec["behavior"] = behavior
	if !hasMetrics {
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
