package vary_test

import (
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/explore/vary"
	"github.com/keda-compat/keda-compat/e2e/internal/explore/vary/varytest"
)

func TestAMetricIsExtremeOnlyBeyondABound(t *testing.T) {
	for metric, want := range map[string]string{
		"fail":       "",
		"NaN":        "a metric that is not a number",
		"none":       "a metric without data",
		"0":          "",
		"-0.001":     "a negative metric",
		"0.001":      "",
		"0.0009":     "a metric below a thousandth",
		"2147483647": "",
		"2147483648": "a metric beyond 32 bits",
		"9.2e15":     "a metric beyond 32 bits",
		"9.3e15":     "a metric with thousandths beyond 64 bits",
		"9.2e18":     "a metric with thousandths beyond 64 bits",
		"9.3e18":     "a metric beyond 64 bits",
	} {
		_, sort := varytest.Case(t, varytest.Apply(varytest.OnMetricServer), "metric: "+metric).Extreme()
		assert.Equal(t, want, sort, metric)
	}
}

func extremesOf(t *testing.T, starts vary.Starts, pairs ...string) []vary.Case {
	g := vary.NewGenerator(1, varytest.Releases(t, "2.20.2"), starts, varytest.Pairs(pairs...))
	return lo.Filter(batches(g, 2), func(c vary.Case, _ int) bool {
		metric, _ := c.Extreme()
		return metric != ""
	})
}

func TestThePlainestObjectIsCountedUnderEverySortOfExtremeFirst(t *testing.T) {
	sorts := map[string]bool{}
	for _, c := range extremesOf(t, vary.Starts{OnMetricServer: vary.OnMetricServer()}, "1.33/2.20.2", "1.34/2.20.2") {
		metric, sort := c.Extreme()
		sorts[sort] = true
		assert.Contains(t, varytest.Spec(c), "minReplicaCount: 1")
		assert.Equal(t, metric, c.Steps[len(c.Steps)-2].Metric)
		assert.True(t, vary.IsCount(c.Steps[len(c.Steps)-1]))
	}
	assert.Len(t, sorts, 7)
}

func TestAnExtremeNeedsTheMetricServerAndAPairToCompareWith(t *testing.T) {
	counted := func(fields string) vary.Starts {
		return vary.Starts{Scenarios: []vary.Case{varytest.Case(t, varytest.Apply(fields), "metric: 3", varytest.Count)}}
	}
	const withStandIn = `triggers: [{type: a, metadata: {url: "${METRIC_SERVER}"}}, {type: redis, metadata: {address: "r.${STAND_IN}:6379"}}]`
	require.NotEmpty(t, extremesOf(t, counted(varytest.OnMetricServer), "1.33/2.20.2", "1.34/2.20.2"))
	assert.Empty(t, extremesOf(t, counted(varytest.OnMetricServer), "1.34/2.20.2"))
	assert.Empty(t, extremesOf(t, counted(withStandIn), "1.33/2.20.2", "1.34/2.20.2"))
}
