package finding

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/scenarios"
)

func TestADraftTellsEachKindOfStep(t *testing.T) {
	for want, step := range map[string]scenarios.Step{
		"Apply:":                               {Apply: new(scenarios.Object)},
		"Apply, on the server side:":           {Apply: new(scenarios.Object), ServerSide: true},
		"Let pod 2 fail.":                      {Pods: scenarios.PodsFail, Pod: 2},
		"Let the pods have no readings.":       {Readings: &scenarios.Readings{Absent: true}},
		"Label the namespace:":                 {NamespaceLabels: map[string]string{"a": "b"}},
		"Let the servers answer without data.": {Metric: scenarios.MetricNone},
		"Let the servers report NaN.":          {Metric: scenarios.MetricNaN},
	} {
		words, _ := inWords(step)
		assert.Equal(t, want, words)
	}
}
