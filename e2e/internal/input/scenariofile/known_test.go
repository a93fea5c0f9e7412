package scenariofile

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

func cellWith(reason verdict.Reason, message string) matrix.Cell {
	return matrix.Cell{
		Scenario: "shop/orders", Kubernetes: "1.30.3", KEDA: "2.20.2", Outcome: reason.Outcome(),
		Reason: string(reason), Message: message, Signature: verdict.Signature(reason, message),
	}
}

func TestASavedSymptomHasNothingThatAReplayWouldChange(t *testing.T) {
	for message, want := range map[string]string{
		"no scaler found for type: cpuu":                                                       "no scaler found for type",
		`error parsing threshold: strconv.Atoi: parsing "2.5": invalid syntax`:                 "error parsing threshold",
		"no value for env LICENSE in namespace shop":                                           "no value for env LICENSE in namespace",
		"cannot log in with REDACTED today":                                                    "cannot log in with",
		"dial tcp 127.0.0.1:4001: the server hung up":                                          "the server hung up",
		`[kind must be set, <nil>: Invalid value: null: rules were not checked]`:               "[kind must be set",
		"The 'type' setting is DEPRECATED and is removed in v2.18 - Use 'metricType' instead.": "setting is DEPRECATED and is removed in",
		"EOF": "",
	} {
		assert.Equal(t, want, symptomOf(cellWith(verdict.ReconcileFails, message)), message)
	}
}

func TestASavedScenarioNamesWhatWasSeen(t *testing.T) {
	refused := cellWith(verdict.RefusedByWebhook, "no triggers are defined")
	failed := cellWith(verdict.ReconcileFails, "no scaler found for type: cpuu")
	saved := WithKnown(scenarios.Scenario{Want: matrix.Rejected}, []matrix.Cell{refused, failed, failed, cellWith(verdict.TimedOut, "it took too long")})

	assert.Equal(t, scenarios.AnyOf{"refused-by-webhook"}, saved.WantReason)
	assert.Equal(t, scenarios.AnyOf{"no triggers are defined"}, saved.WantSymptom)
	assert.Equal(t, []scenarios.Known{{
		Kubernetes: "1.30", KEDA: "2.20.2", Outcome: matrix.Error,
		Reason: scenarios.AnyOf{"reconcile-fails"}, Symptom: scenarios.AnyOf{"no scaler found for type"},
	}}, saved.Known)
}
