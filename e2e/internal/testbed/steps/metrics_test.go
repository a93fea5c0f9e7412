package steps

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/scenarios"
)

func TestAMetricOfOneTriggerLeavesTheOthers(t *testing.T) {
	all := metrics{everyTrigger: "1"}
	one := all.with(scenarios.Step{Metric: scenarios.MetricFails, Of: "orders"})
	assert.Equal(t, []string{scenarios.MetricFails, "1"}, []string{one.of("orders"), one.of("refunds")})
	assert.True(t, one.fail())
	assert.False(t, all.fail())
	assert.Equal(t, metrics{everyTrigger: "7"}, one.with(scenarios.Step{Metric: "7"}))
}

func TestAFailureEndsAtItsCount(t *testing.T) {
	for name, test := range map[string]struct {
		counts    []int
		threshold int
		overshot  bool
	}{
		"exactly":               {[]int{0, 1, 2, 3, 3, 0}, 3, false},
		"late, below the limit": {[]int{2, 4, 5, 0}, 9, false},
		"late, above the limit": {[]int{2, 3, 4, 0}, 3, true},
		"meant to pass it":      {[]int{2, 3, 4, 0}, 1, false},
		"after a stale success": {[]int{2, 0, 3, 0}, 3, false},
	} {
		recoveries := 0
		count := failureCount{wanted: 3, recover: func() error {
			recoveries++
			return nil
		}}
		last := len(test.counts) - 1
		for _, failures := range test.counts[:last] {
			require.NoError(t, count.note(failures), name)
		}
		assert.Equal(t, 1, recoveries, name)
		require.ErrorIs(t, count.note(test.counts[last]), errRecovered, name)
		assert.Equal(t, test.overshot, count.overshoot(test.threshold) != nil, name)
	}
}

func TestTheMetricServerAnswersAsPrometheusDoes(t *testing.T) {
	assert.Contains(t, string(metricAnswer(scenarios.MetricNaN)), `"value": [0, "NaN"]`)
	assert.Contains(t, string(metricAnswer(scenarios.MetricNone)), `"result": []`)
	assert.Contains(t, string(metricAnswer("3e9")), `"value": [0, "3000000000"]`)
	assert.Nil(t, metricAnswer(scenarios.MetricFails))
	for _, metric := range []string{scenarios.MetricNaN, scenarios.MetricNone, "-1"} {
		assert.True(t, json.Valid(metricAnswer(metric)), metric)
	}
}
