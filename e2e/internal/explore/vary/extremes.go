package vary

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/scenarios"
)

// extremeMetrics has one of each sort that extremeSort knows.
var extremeMetrics = []string{"-1", "0.0001", "2147483648", "10000000000000000", "10000000000000000000", scenarios.MetricNaN, scenarios.MetricNone}

// extremeSort says what is unusual about a metric, and is empty for an ordinary one. The bounds
// are those of the types on its way: the HPA gets thousandths in 64 bits, and counts replicas in 32.
func extremeSort(metric string) string {
	value, err := strconv.ParseFloat(metric, 64)
	switch {
	case metric == scenarios.MetricNone:
		return "a metric without data"
	case metric == scenarios.MetricNaN:
		return "a metric that is not a number"
	case err != nil:
		return ""
	case value < 0:
		return "a negative metric"
	case value > 0 && value < 0.001:
		return "a metric below a thousandth"
	case value > math.MaxInt64:
		return "a metric beyond 64 bits"
	case value > math.MaxInt64/1000:
		return "a metric with thousandths beyond 64 bits"
	case value > math.MaxInt32:
		return "a metric beyond 32 bits"
	}
	return ""
}

// Extreme returns the last extreme metric that a step sets, and its sort. Both are empty if there is none.
func (c Case) Extreme() (metric, sort string) {
	for _, step := range slices.Backward(c.Steps) {
		if sort := extremeSort(step.Metric); sort != "" {
			return step.Metric, sort
		}
	}
	return "", ""
}

// extremeVariations count the replicas under each extreme metric, one object after the other. A
// stand-in never gets one, since no queue has a length of -1.
func extremeVariations(starts []Case) (all []*variation) {
	for rank, start := range starts {
		if _, canBeCounted := countStep(start.subject()); !canBeCounted || !start.uses(metricServer) || start.uses(standInHost) {
			continue
		}
		own := []Case{start.beforeExtreme()}
		for _, metric := range extremeMetrics {
			counted := func(start Case, _ *rand.Rand) Case { return start.countedAt(metric, busyPercent, 1) }
			all = append(all, &variation{starts: own, ways: []way{counted}, rank: rank})
		}
	}
	return all
}

// beforeExtreme brings a ScaledObject to the middle of its range, where a count that is held differs
// from both ends. A ScaledJob stays idle, because its Jobs would not end.
func (c Case) beforeExtreme() Case {
	if c.HasCounts() {
		return c
	}
	c = c.edited(c.Subject, shortenTimers)
	if c.Subject.Kind == keda.ScaledJob {
		return c.startingIdle()
	}
	return c.countedAt(strconv.Itoa(busyReplicas), busyPercent, busyReplicas)
}
