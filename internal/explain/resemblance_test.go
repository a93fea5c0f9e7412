package explain

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

func TestAnObjectResemblesOnlyAProblemThatItCanHaveOnItsPair(t *testing.T) {
	known, err := scenarios.Load()
	require.NoError(t, err)
	const (
		noRequest  = "the scaledobject has a cpu trigger but the container main doesn't have the cpu request defined"
		noFallback = "at least one trigger (that is not cpu or memory) has to have the `AverageValue` type for the fallback to be enabled"
		oldType    = "scaler cpu info: The 'type' setting is DEPRECATED and is removed in v2.18"
		reordered  = "spec.metrics: sent cpu, memory; stored memory, cpu"
	)
	// Each object is that of a scenario. The one of memory-before-cpu has no target with limits.
	for name, test := range map[string]struct {
		object            string
		keda              matrix.Version
		reason            verdict.Reason
		words             string
		problem, scenario string
	}{
		"limits, where they do not count": {"cpu-limits-only", "2.12.1", verdict.RefusedByWebhook, noRequest, "cpu-limits-only", "cpu-limits-only"},
		"limits, where they count":        {"cpu-limits-only", "2.20.2", verdict.RefusedByWebhook, noRequest, "", ""},
		"no resources, old KEDA":          {"memory-before-cpu", "2.12.1", verdict.RefusedByWebhook, noRequest, "", ""},
		"no resources, new KEDA":          {"memory-before-cpu", "2.20.2", verdict.RefusedByWebhook, noRequest, "", ""},
		"requests on the pod":             {"pod-level-requests", "2.12.1", verdict.RefusedByWebhook, noRequest, "pod-level-requests", "pod-level-requests"},
		"another outcome":                 {"cpu-limits-only", "2.12.1", verdict.ReconcileFails, noRequest, "", ""},
		"a problem of several scenarios":  {"cpu-value", "2.20.2", verdict.ReconcileFails, oldType, "cpu-metadata-type", "cpu-metadata-type"},
		"a problem of no one scenario":    {"fallback-at-work", "2.17.0", verdict.RefusedByWebhook, noFallback, "fallback-needs-metric-type", ""},
		"a refusal that is right":         {"fallback-cpu-only", "2.20.2", verdict.RefusedByWebhook, noFallback, "fallback-cpu-only", "fallback-cpu-only"},
		"without its trigger":             {"fallback-at-work", "2.20.2", verdict.RefusedByWebhook, noFallback, "", ""},
		"two problems fit":                {"fallback-with-cpu", "2.17.0", verdict.RefusedByWebhook, noFallback, "", ""},
		"a warning":                       {"cpu-before-memory", "2.20.2", verdict.HPACreated, reordered, "cpu-before-memory", "cpu-before-memory"},
		"no finding":                      {"cpu-value", "2.20.2", verdict.TimedOut, oldType, "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			object := known[slices.IndexFunc(known, func(s *scenarios.Scenario) bool { return s.Name == test.object })]
			cell := matrix.Cell{Kubernetes: "1.30.3", KEDA: test.keda, Outcome: test.reason.Outcome(), Reason: string(test.reason)}
			if test.reason.IsFine() {
				cell.Evidence.Quotes = []matrix.Quote{{Text: test.words, Warning: matrix.RedundantUpdate}}
			} else {
				cell.Message = test.words
			}
			problem, scenario := Resemblance(known, object, cell)
			assert.Equal(t, test.problem, problem)
			assert.Equal(t, test.scenario, scenario)
		})
	}
}

func TestThePublishedRefusalsOfAFallbackHaveTheWebhooksAdvice(t *testing.T) {
	published, err := matrix.Published()
	require.NoError(t, err)
	refused := map[string]bool{}
	for _, cell := range published.Cells {
		if cell.KEDA == "2.17.0" && cell.Outcome == matrix.Rejected && cell.Verdict == matrix.VerdictKnownIssue && strings.Contains(cell.Message, "fallback") {
			refused[cell.Scenario] = true
			advice := AdviceFor(published, cell)
			require.Contains(t, advice.Workaround, "metricType: AverageValue", cell.Scenario)
			require.Equal(t, "https://github.com/kedacore/keda/issues/6696", advice.Source, cell.Scenario)
		}
	}
	assert.Len(t, refused, 6)
}
