package judge

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"
	autoscalingv2 "k8s.io/api/autoscaling/v2"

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
	before := fields.Leaves("spec", sent)
	after := fields.Leaves("spec", stored)
	reordered := metricNames(sent) != metricNames(stored)
	if reordered {
		found = append(found, matrix.Difference{Path: metricsPath, Sent: metricNames(sent), Stored: metricNames(stored)})
	}
	for _, path := range slices.Sorted(maps.Keys(lo.Assign(before, after))) {
		if before[path] != after[path] && (!reordered || !strings.HasPrefix(path, metricsPath)) {
			found = append(found, matrix.Difference{Path: path, Sent: before[path], Stored: after[path]})
		}
	}
	return found
}

// readHPASpec reads the spec of an HPA of autoscaling/v2 or of v2beta2, which have the same fields.
func readHPASpec(text []byte) autoscalingv2.HorizontalPodAutoscalerSpec {
	var spec autoscalingv2.HorizontalPodAutoscalerSpec
	_ = json.Unmarshal(text, &spec) // The API server has checked the types.
	return spec
}

func metricNames(spec []byte) string {
	var names []string
	for _, metric := range readHPASpec(spec).Metrics {
		resource := cmp.Or(lo.FromPtr(metric.Resource).Name, lo.FromPtr(metric.ContainerResource).Name)
		names = append(names, cmp.Or(string(resource), lo.FromPtr(metric.External).Metric.Name, string(metric.Type)))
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
	changed := lo.Filter(differences, func(d matrix.Difference, _ int) bool { return d.Sent != "" || d.Path == metricsPath })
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
